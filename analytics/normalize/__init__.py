"""The normalization steps, one module each; `steps` runs them in order."""
