"""Arranges the fields, with their current text, as the Submit page shows them."""

from dataclasses import dataclass
from typing import Any

from analytics.recipe.model import STUDIES
from jobs.recipe_form.fields import Field, Method, fields_of, methods_of, study_of
from jobs.recipe_form.values import CLUSTER_METHOD, Values


@dataclass(frozen=True)
class Group:
    shown: list[tuple[Field, str]]
    folded: list[tuple[Field, str]]

    @property
    def folded_in_use(self) -> bool:
        return any(text != field.text_of(field.default) for field, text in self.folded)


def sections(values: Values) -> dict[str, Any]:
    def group(fields: tuple[Field, ...]) -> Group:
        shown = [(field, values[field.name]) for field in fields if not field.advanced]
        return Group(shown, [(field, values[field.name]) for field in fields if field.advanced])

    def tick(name: str, method: Method) -> tuple[str, Method, Group, str]:
        return name, method, group(method.fields), values[name]

    return {
        **{section: group(_without_design(fields_of(section))) for section in ("read", "normalize", "select")},
        "design": group(tuple(field for field in fields_of("normalize") if field.names_of == "sample_column")),
        "general": group(fields_of("")),
        "cluster_method": values[CLUSTER_METHOD],
        "cluster": [(method, group(method.fields)) for method in methods_of("cluster")],
        "reduce": [tick(f"reduce.{method.name}", method) for method in methods_of("reduce")],
        "studies": [tick(name, study_of(name)) for name in STUDIES],
    }


def _without_design(fields: tuple[Field, ...]) -> tuple[Field, ...]:
    """The options that name a sample-sheet column stand beside the sheet."""
    return tuple(field for field in fields if field.names_of != "sample_column")
