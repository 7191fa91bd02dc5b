"""Judges clusters and says what they mean."""
