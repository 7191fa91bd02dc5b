"""One module per reduction, each with `embed` and its `cost`; `dispatch` runs and judges those that a recipe names."""
