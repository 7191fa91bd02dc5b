"""Turns an analysis into the tables, summary and files that its user takes away."""
