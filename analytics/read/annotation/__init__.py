"""Adds to a table what other files say about its samples and genes."""
