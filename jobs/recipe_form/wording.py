"""Notes and refusals name an option by its key, which suits a script. A page names it as the form does."""

import re
from functools import cache

from analytics.recipe.model import STUDIES
from jobs.recipe_form.fields import fields_of, methods_of, study_of
from jobs.recipe_form.values import PLAIN_SECTIONS

# What stands in straight quotes is the user's own text. A key without a dot is a plain word unless it is in brackets.
QUOTE_OR_KEY = re.compile(r'"[^"]*"|(\(?)\b([a-z]+\.[a-z_0-9]+|(?<=\()[a-z]+(?=\)))')


def in_form_words(text: str) -> str:
    def titled(found: re.Match[str]) -> str:
        title = _titles().get(found[2])
        return f"{'(option ' * len(found[1])}“{title}”" if title else found[0]

    return QUOTE_OR_KEY.sub(titled, text)


@cache
def _titles() -> dict[str, str]:
    plain = [field for section in ("", *PLAIN_SECTIONS) for field in fields_of(section)]
    titles = {field.name: field.title for field in (*plain, *(it for name in STUDIES for it in study_of(name).fields))}
    for section in ("cluster", "reduce"):
        titles |= {f"{section}.{field.key}": field.title for method in methods_of(section) for field in method.fields}
    return titles | {"cluster": "Algorithm"}
