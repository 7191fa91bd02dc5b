"""The output of counting tools, with one file for each sample."""
