"""One class per reduction. Its `method` names the module in `analytics.reduce` that does the work."""

from typing import Literal

from pydantic import ConfigDict

from analytics.recipe.base import Options, option


class Pca(Options):
    """Shows the directions in which the objects vary most."""

    model_config = ConfigDict(title="PCA")

    method: Literal["pca"]
    dimensions: int = option(2, "Dimensions", "How many principal components to keep.", ge=1)

    def in_words(self) -> str:
        return "PCA"


Reduction = Pca
