"""One module per reduction, each with a function `embed`."""
