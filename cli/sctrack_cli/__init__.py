"""The `sctrack` command and the lineage browser."""
