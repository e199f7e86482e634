"""The commands. Each imports its work inside its function, so that `--help` and `list` answer at once."""
