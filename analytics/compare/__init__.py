"""Which genes differ between two groups of samples."""
