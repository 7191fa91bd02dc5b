"""A finished result, read back from its folder."""

import csv
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from analytics.export.methods import methods_of
from analytics.figures.blocks import Methods, Section
from analytics.figures.catalogue import sections_in
from analytics.figures.stored import Views
from analytics.read.grid import GUARDED_FORMULA
from analytics.recipe import Recipe, parse_recipe

MISSING = "NA"
LONGEST_CELL = 2**31 - 1


@dataclass(frozen=True)
class Finished:
    folder: Path
    views: Views
    # The figures that are drawn already, as SVG by name.
    images: dict[str, bytes] = field(default_factory=dict)

    @cached_property
    def summary(self) -> dict[str, Any]:
        return json.loads((self.folder / "summary.json").read_bytes())

    @cached_property
    def recipe(self) -> Recipe:
        return parse_recipe((self.folder / "recipe.json").read_bytes())

    @cached_property
    def sections(self) -> list[Section]:
        """They end with the methods, which are written now for a result that was stored without them."""
        sections = sections_in(self.views) if self.views.has("sections") else []
        if any(section.name == "methods" for section in sections):
            return sections
        return [*sections, Section("methods", "Methods", [methods_of(self.recipe, self.summary)])]

    @property
    def methods(self) -> Methods:
        return next(block for section in self.sections for block in section.blocks if isinstance(block, Methods))

    def rows(self, table: str) -> Iterator[list[str]]:
        """The header and then each row, one at a time, with names as they were uploaded."""
        with (self.folder / f"{table}.tsv").open(encoding="utf-8", newline="") as file:
            records = csv.reader(file, delimiter="\t")
            while row := _next_row(records):
                is_guarded = "'" in "".join(row)
                yield [re.sub(GUARDED_FORMULA, r"\1", cell) for cell in row] if is_guarded else row


def _next_row(records: Iterator[list[str]]) -> list[str] | None:
    """The limit on a cell's length belongs to the process, and the readers of uploads rely on the usual one."""
    usual = csv.field_size_limit(LONGEST_CELL)
    try:
        return next(records, None)
    finally:
        csv.field_size_limit(usual)
