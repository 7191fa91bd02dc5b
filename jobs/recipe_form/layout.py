"""Arranges the fields, with their current text, as the Submit page shows them."""

from dataclasses import dataclass
from typing import Any

from jobs.recipe_form.draft import CLUSTER_METHOD, Values
from jobs.recipe_form.fields import Field, fields_of, methods_of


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

    return {
        **{section: group(fields_of(section)) for section in ("read", "normalize", "select")},
        "general": group(fields_of("")),
        "cluster_method": values[CLUSTER_METHOD],
        "cluster": [(method, group(method.fields)) for method in methods_of("cluster")],
        "reduce": [(method, group(method.fields), values[f"reduce.{method.name}"]) for method in methods_of("reduce")],
    }
