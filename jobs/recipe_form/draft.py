"""A recipe while it is being edited: the user's choices, over what is recommended for the table."""

import json
from dataclasses import dataclass
from typing import Self

from django.http import QueryDict

from analytics.errors import InputError
from analytics.recipe import Recipe, parse_recipe
from analytics.recipe.preset import TableFacts, fitted_to
from analytics.recipe.read import Read
from jobs.recipe_form.values import CLUSTER_METHOD, Values, options_from, values_of

# The choices that the recommendation for the other fields depends on.
STEERING = {"objects", "label", "normalize.remove_batch", "normalize.keep_effect", "normalize.average_by"}


@dataclass(frozen=True)
class Draft:
    """`facts` is None until a worker has read the table."""

    choices: Values
    recommended: Values
    facts: TableFacts | None

    @classmethod
    def of(cls, choices: Values, facts: TableFacts | None) -> Self:
        steering = {name: text for name, text in choices.items() if name in STEERING}
        if choices.get(CLUSTER_METHOD) == "":
            steering[CLUSTER_METHOD] = ""
        if choices.get("compare"):
            steering |= {name: text for name, text in choices.items() if name.startswith("compare")}
        if choices.get("evaluate"):
            # Before a target is chosen too, since the columns on offer are those of the objects.
            steering.setdefault("objects", (facts or TableFacts()).described_by(choices.get("evaluate.target", "")))
        try:
            return cls(choices, _recommended(steering, facts or TableFacts()), facts)
        except InputError:
            return cls(choices, _recommended({}, facts or TableFacts()), facts)

    @property
    def values(self) -> Values:
        return self.recommended | self.choices

    @property
    def baseline(self) -> dict[str, str | None]:
        """What the page compares its fields with. No text equals None, so a field that was once chosen stays so."""
        return {**self.recommended, **dict.fromkeys(self.choices)}

    @property
    def baseline_json(self) -> str:
        return json.dumps(self.baseline)

    def verdict(self) -> tuple[str, str]:
        """The recipe in words, or else what is wrong with it."""
        try:
            return self.as_shown().in_words(), ""
        except InputError as error:
            return "", str(error)

    def read_options(self) -> Read | None:
        try:
            return parse_recipe(options_from(self.values, {name for name in self.choices if name[:5] == "read."})).read
        except InputError:
            return None

    def as_shown(self) -> Recipe:
        recipe = parse_recipe(options_from(self.values, set(self.values)))
        if self.facts is None:
            return recipe
        return fitted_to(recipe, self.facts).model_copy(update={"read": Read(kind=self.facts.kind)})

    def recipe(self) -> Recipe:
        """The user's choices over the preset, so that the rest fits the table even if it has not been read yet."""
        self.as_shown()
        chosen = set(self.choices)
        if "select.min_value" in chosen:
            chosen.add("select.min_reads")  # the preset would drop it, though the form shows it
        return parse_recipe(options_from(self.values, chosen) | {"preset": "recommended"})


def posted_choices(data: QueryDict) -> Values:
    try:
        baseline = dict(json.loads(data.get("baseline", "")))
    except (ValueError, TypeError):
        return {}
    texts = {name: "\n".join(data.get(name, "").strip().splitlines()) for name in values_of(Recipe())}
    return {name: text for name, text in texts.items() if text != baseline.get(name)}


def choices_in(recipe: Recipe) -> Values:
    """The fields that this recipe settles. Without a preset that is all of them."""
    values, given = values_of(recipe), recipe.as_given()
    if recipe.preset != "recommended":
        return values

    def is_given(name: str) -> bool:
        section, key = name.partition(".")[0], name.rpartition(".")[2]
        return section in given and (not isinstance(given[section], dict) or key in given[section] or key == section)

    chosen = {name: text for name, text in values.items() if is_given(name)}
    # The preset gives way to these two choices, and the form does not.
    if recipe.normalize.unit == "tpm":
        chosen["normalize.depth"] = "none"
    if recipe.select.min_value is not None:
        chosen["select.min_reads"] = values["select.min_reads"]
    return chosen


def _recommended(steering: Values, facts: TableFacts) -> Values:
    options = options_from(values_of(Recipe()) | steering, set(steering))
    return values_of(fitted_to(parse_recipe(options | {"preset": "recommended"}), facts))
