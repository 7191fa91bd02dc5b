"""Turns the files that people bring into a Table."""
