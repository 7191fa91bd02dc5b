"""Tables from the Expression Atlas, which leave a cell blank where the value is below a cutoff."""

import re
from dataclasses import replace

from analytics.read.grid import Grid

BASELINE = re.compile(r"# Expression Atlas.*\n.*\b(?:TPM|FPKM)\b")


def with_atlas_rules(grid: Grid, notes: list[str]) -> Grid:
    if not BASELINE.search("\n".join(grid.preamble)):
        return grid
    notes.append(
        "An Expression Atlas table holds abundances, and is blank where they are below its cutoff "
        "(read.kind, read.missing)."
    )
    return replace(grid, kind="abundance", missing="zero")
