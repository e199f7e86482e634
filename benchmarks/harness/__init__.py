"""What the timing benchmarks share."""
