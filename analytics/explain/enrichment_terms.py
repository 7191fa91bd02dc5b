"""What enrichment asks of a recipe, and adds to its words. A file turns it on, so the recipe does not know of it.

The site and the command use this without loading any numerical library.
"""

from analytics.errors import InputError
from analytics.phrases import quoted
from analytics.recipe import Recipe
from analytics.recipe.read import noun_for

SMALLEST_SET, LARGEST_SET = 10, 500


def require_gene_clusters(recipe: Recipe) -> None:
    """Of a recipe as it was given, or as it was fitted to the table."""
    if recipe.objects != "genes":
        raise InputError(
            f"Gene sets are tested in clusters of genes, but this recipe groups the "
            f"{noun_for(recipe.objects, recipe.read.kind)}. Group the genes (objects), or leave out the gene sets."
        )
    is_left_to_the_preset = recipe.preset == "recommended" and "cluster" not in recipe.model_fields_set
    if recipe.cluster is None and not is_left_to_the_preset:
        raise InputError(
            "Gene sets are tested in clusters of genes, but this recipe has no clustering. Choose an algorithm "
            "(cluster), or leave out the gene sets."
        )


def with_enrichment(recipe_in_words: str, gene_sets: object | None) -> str:
    """`gene_sets` prints as the name of their file."""
    if gene_sets is None:
        return recipe_in_words
    return f"{recipe_in_words}; enrichment in the gene sets {quoted(str(gene_sets))}"
