from pydantic import ConfigDict

from analytics.recipe.base import option
from analytics.recipe.explain import Study


class Evaluate(Study):
    """Measures how well the values predict an annotation, on objects that the model has not seen."""

    model_config = ConfigDict(title="Evaluate a predictor")

    target: str = option(..., "Predict", "Classes, or a number.", empty="Choose", names_of="object_column")
