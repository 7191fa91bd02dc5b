"""How well a model predicts an annotation, and the measures of any predictions."""
