"""Every option with its default, bounds and help text, declared once."""

from analytics.recipe.model import Recipe
from analytics.recipe.parse import parse_recipe

__all__ = ["Recipe", "parse_recipe"]
