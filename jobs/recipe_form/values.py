"""From a recipe to the text of every field, and back."""

from typing import Any

from analytics.recipe import Recipe
from analytics.recipe.model import STUDIES
from jobs.recipe_form.fields import Field, fields_of, methods_of, study_of

type Values = dict[str, str]

PLAIN_SECTIONS = ("read", "normalize", "select")
CLUSTER_METHOD = "cluster.method"


def values_of(recipe: Recipe) -> Values:
    options = recipe.model_dump(mode="json")
    values = _texts(fields_of(""), options)
    for section in PLAIN_SECTIONS:
        values |= _texts(fields_of(section), options[section])
    cluster = options["cluster"] or {"method": ""}
    values[CLUSTER_METHOD] = cluster["method"]
    for method in methods_of("cluster"):
        # Options that methods share, such as k, carry over to those that are not chosen.
        values |= _texts(method.fields, cluster)
    reductions = {reduction["method"]: reduction for reduction in options["reduce"]}
    for method in methods_of("reduce"):
        values[f"reduce.{method.name}"] = "on" if method.name in reductions else ""
        values |= _texts(method.fields, reductions.get(method.name, {"components": cluster.get("components")}))
    for name in STUDIES:
        values |= {name: "" if options[name] is None else "on"} | _texts(study_of(name).fields, options[name] or {})
    return values


def _texts(fields: tuple[Field, ...], options: dict[str, Any]) -> Values:
    return {field.name: field.text_of(options.get(field.key, field.default)) for field in fields}


def options_from(values: Values, names: set[str]) -> dict[str, Any]:
    """The recipe keys for these fields. The clustering and the reductions are each taken whole or not at all."""

    def read(fields: tuple[Field, ...], wanted: set[str]) -> dict[str, Any]:
        filled_in = (field for field in fields if field.name in wanted and (values[field.name] or not field.required))
        return {field.key: field.value_of(values[field.name]) for field in filled_in}

    options = read(fields_of(""), names)
    options |= {section: chosen for section in PLAIN_SECTIONS if (chosen := read(fields_of(section), names))}
    touched, every = {name.partition(".")[0] for name in names}, set(values)
    if "cluster" in touched:
        name = values[CLUSTER_METHOD]
        fields = next((method.fields for method in methods_of("cluster") if method.name == name), ())
        options["cluster"] = {"method": name, **read(fields, every)} if name else None
    if "reduce" in touched:
        ticked = [method for method in methods_of("reduce") if values[f"reduce.{method.name}"]]
        options["reduce"] = [{"method": method.name, **read(method.fields, every)} for method in ticked]
    return options | {name: read(study_of(name).fields, every) for name in STUDIES if name in touched and values[name]}
