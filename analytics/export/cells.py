"""Names in the plain-text exports, which people open in spreadsheets too."""

import re
from collections.abc import Iterable

from analytics.report.files import FORMULA, NUMBER

# Other quotes are left bare, since few readers of these formats would take them off again.
NEEDS_QUOTES = re.compile(r'^"|[\t\r\n]')


def text_cell(name: str) -> str:
    """Guarded as in the result files."""
    if re.match(FORMULA, name) and not re.match(NUMBER, name):
        name = f"'{name}"
    return '"' + name.replace('"', '""') + '"' if NEEDS_QUOTES.search(name) else name


def text_line(names: Iterable[str]) -> str:
    return "\t".join(map(text_cell, names))
