"""Runs jobs in supervised child processes, and recovers those whose worker died."""
