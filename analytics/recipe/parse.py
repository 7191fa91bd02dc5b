"""Turns JSON into a recipe, or into a refusal that names each wrong key and value."""

import json
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from functools import cache
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from analytics.errors import InputError
from analytics.phrases import quoted
from analytics.recipe.model import Recipe

MOST_FAULTS_TOLD = 5


def parse_recipe(given: str | bytes | Mapping[str, Any] | Recipe) -> Recipe:
    if isinstance(given, Recipe):
        return given
    try:
        return Recipe.model_validate(dict(given) if isinstance(given, Mapping) else _from_json(given))
    except ValidationError as error:
        sentences = {_key_of(fault): _sentence(fault) for fault in reversed(error.errors())}
        raise InputError(" ".join(list(reversed(sentences.values()))[:MOST_FAULTS_TOLD])) from None


def _from_json(text: str | bytes) -> dict[str, Any]:
    try:
        recipe = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"The recipe is not valid JSON: {error}.") from None
    if not isinstance(recipe, dict):
        raise InputError('The recipe must be a JSON object, such as {"preset": "recommended"}.')
    return recipe


@cache
def _known_keys() -> frozenset[str]:
    schema = Recipe.model_json_schema()
    return frozenset(key for section in [schema, *schema["$defs"].values()] for key in section.get("properties", {}))


def _key_of(fault: ErrorDetails) -> str:
    """The dotted key, without the names of union members that pydantic puts into a location."""

    def parts() -> Iterator[str]:
        for position, part in enumerate(fault["loc"], 1):
            if part in _known_keys() or (fault["type"] == "extra_forbidden" and position == len(fault["loc"])):
                yield str(part)

    return ".".join(parts())


def _sentence(fault: ErrorDetails) -> str:
    key, context = _key_of(fault), fault.get("ctx", {})
    match fault["type"]:
        case "value_error":
            return str(context["error"])
        case "extra_forbidden":
            name = str(fault["loc"][-1])
            close = get_close_matches(name, _known_keys() - {name}, n=1, cutoff=0.75)
            return f"The recipe has no option {quoted(key)} here." + (f' Did you mean "{close[0]}"?' if close else "")
        case "missing":
            return f"The recipe needs {key}."
        case "union_tag_not_found":
            return f"The recipe needs {key}.method."
        case "union_tag_invalid":
            return f"{key}.method cannot be {quoted(context['tag'])}: choose from {context['expected_tags']}."
        case "model_type" | "model_attributes_type":
            return f"{key} must be a JSON object of options."
    reason = fault["msg"].replace("Input should", "it should").partition(", unable")[0]
    return f"{key} cannot be {quoted(str(fault['input']))}: {reason}."
