"""Matrices that are stored apart from their names, mostly of single cells: h5ad and the formats of 10x."""
