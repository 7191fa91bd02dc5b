"""A recipe while it is being edited: the text of every field, beside what is recommended for it."""

import json
from dataclasses import dataclass
from typing import Any, Self

from django.http import QueryDict

from analytics.errors import InputError
from analytics.recipe import Recipe, parse_recipe
from analytics.recipe.preset import TableFacts, fitted_to
from jobs.recipe_form.fields import Field, fields_of, methods_of

Values = dict[str, str]

PLAIN_SECTIONS = ("read", "normalize", "select")
CLUSTER_METHOD = "cluster.method"
# The choices that the recommendation for the other fields depends on.
STEERING = {"objects", CLUSTER_METHOD}


@dataclass(frozen=True)
class Draft:
    """A field that differs from `baseline` is the user's choice. The others follow the recommendation as it moves."""

    values: Values
    baseline: Values

    @classmethod
    def recommended(cls, facts: TableFacts) -> Self:
        return cls.with_choices({}, facts)

    @classmethod
    def posted(cls, data: QueryDict, facts: TableFacts) -> Self:
        blank = values_of(Recipe())
        try:
            shown = dict(json.loads(data.get("baseline", "")))
        except (ValueError, TypeError):
            return cls.recommended(facts)
        texts = {name: "\n".join(data.get(name, "").strip().splitlines()) for name in blank}
        return cls.with_choices({name: text for name, text in texts.items() if text != shown.get(name)}, facts)

    @classmethod
    def with_choices(cls, choices: Values, facts: TableFacts) -> Self:
        steering = {name: text for name, text in choices.items() if name in STEERING}
        if steering.get(CLUSTER_METHOD):
            del steering[CLUSTER_METHOD]  # only whether to cluster steers, not how
        plain = _recommended_values({}, facts)
        try:
            steered = _recommended_values(steering, facts)
        except InputError:
            steered = plain
        # A steering choice must keep differing from the baseline, or the next check would take it back.
        baseline = steered | {name: plain[name] for name in STEERING}
        return cls(baseline | choices, baseline)

    @property
    def baseline_json(self) -> str:
        return json.dumps(self.baseline)

    def verdict(self) -> tuple[str, str]:
        """The recipe in words, or else what is wrong with it."""
        try:
            return self.as_shown().in_words(), ""
        except InputError as error:
            return "", str(error)

    def as_shown(self) -> Recipe:
        return parse_recipe(_options(self.values, set(self.values)))

    def recipe(self) -> Recipe:
        """The user's choices over the preset, so that the rest fits the table once a worker has read it."""
        self.as_shown()
        chosen = {name for name, text in self.values.items() if text != self.baseline[name]}
        if "select.min_value" in chosen:
            chosen.add("select.min_reads")  # the preset would drop it, though the form shows it
        return parse_recipe(_options(self.values, chosen) | {"preset": "recommended"})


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
        values |= _texts(method.fields, reductions.get(method.name, {}))
    return values


def _recommended_values(steering: Values, facts: TableFacts) -> Values:
    recipe = parse_recipe(_options(values_of(Recipe()) | steering, set(steering)) | {"preset": "recommended"})
    return values_of(fitted_to(recipe, facts))


def _texts(fields: tuple[Field, ...], options: dict[str, Any]) -> Values:
    return {field.name: field.text_of(options.get(field.key, field.default)) for field in fields}


def _options(values: Values, names: set[str]) -> dict[str, Any]:
    """The recipe keys for these fields. The clustering and the reductions are each taken whole or not at all."""

    def read(fields: tuple[Field, ...], wanted: set[str]) -> dict[str, Any]:
        return {field.key: field.value_of(values[field.name]) for field in fields if field.name in wanted}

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
    return options
