"""A recipe while it is being edited: the user's choices, over what is recommended for the table."""

import json
from dataclasses import dataclass
from typing import Self

from django.http import QueryDict

from analytics.errors import InputError
from analytics.recipe import Recipe, parse_recipe
from analytics.recipe.model import STUDIES
from analytics.recipe.preset import TableFacts, fitted_to
from analytics.recipe.read import Read
from jobs.recipe_form.fields import study_of
from jobs.recipe_form.values import CLUSTER_METHOD, Values, options_from, values_of

# The choices that the recommendation for the other fields depends on.
STEERING = {"objects", "label", "normalize.remove_batch", "normalize.keep_effect", "normalize.average_by"}
FIND_GROUP = "evaluate.find_group"
MOST_FOR_MANY_TREES = 5000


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
        known, suggested = facts or TableFacts(), {FIND_GROUP: "on"}
        if choices.get("evaluate"):
            if known.only_grouping and choices.get("objects") != "genes":
                suggested["evaluate.target"] = known.only_grouping
            target = (suggested | choices).get("evaluate.target", "")
            # Before a target is chosen too, since the columns on offer are those of the objects.
            steering.setdefault("objects", known.described_by(target))
            steering |= {"evaluate": "on", "evaluate.target": target} if target else {}
        try:
            recommended = _recommended(steering, known)
        except InputError:
            recommended = _recommended({"objects": "samples"} if steering.get("objects") == "samples" else {}, known)
        if (recommended | choices)["label"]:
            suggested["markers.of"] = "classes"
        return cls(choices, recommended | suggested, facts)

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
        values = self.values
        for study in map(study_of, filter(values.get, STUDIES)):
            if field := next((it for it in study.fields if it.required and not values[it.name]), None):
                return "", (
                    f"Under “{study.title}”, choose “{field.title}”. "
                    "The choices come from your sample sheet, or from the groups that you type in step 2."
                )
        try:
            return self.as_shown().in_words(cells=bool(self.facts and self.facts.cells)), ""
        except InputError as error:
            return "", str(error)

    @property
    def is_better_by_kmeans(self) -> bool:
        """Influence builds the tree again for every attribute, and a tree of many objects shifts with any noise."""
        values, facts = self.values, self.facts
        if not (facts and values["influence"] and values[CLUSTER_METHOD] == "hierarchical"):
            return False
        kept = values["select.top_variable"]
        genes = min(facts.genes, int(kept)) if kept.isdecimal() and len(kept) < 10 else facts.genes
        return (genes if values["objects"] == "genes" else facts.samples) > MOST_FOR_MANY_TREES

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
    except ValueError, TypeError:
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
        is_whole = section in STUDIES or key == section or not isinstance(given.get(section), dict)
        return section in given and (is_whole or key in given[section])

    chosen = {name: text for name, text in values.items() if is_given(name)}
    if "find_group" not in (given.get("evaluate") or {}):
        chosen.pop(FIND_GROUP, None)
    # The preset gives way to these two choices, and the form does not.
    if recipe.normalize.unit == "tpm":
        chosen["normalize.depth"] = "none"
    if recipe.select.min_value is not None:
        chosen["select.min_reads"] = values["select.min_reads"]
    return chosen


def _recommended(steering: Values, facts: TableFacts) -> Values:
    options = options_from(values_of(Recipe()) | steering, set(steering))
    return values_of(fitted_to(parse_recipe(options | {"preset": "recommended"}), facts))
