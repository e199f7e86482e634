"""Rebuilds the default linker's weights: `python -m sctrack.training`."""
