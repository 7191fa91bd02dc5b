"""Chooses among STAR's three columns of counts."""

from typing import get_args

import numpy as np

from analytics.recipe.read import Strand
from analytics.table import Matrix

STRANDS: tuple[Strand, ...] = get_args(Strand)
# An unstranded library has half its reads on each strand, and a stranded one over nine in ten on one.
STRANDED_SHARE = 0.8


def strand_column(totals: Matrix, chosen: Strand | None, notes: list[str]) -> int:
    """`totals` has each sample's reads in genes, by column. Counts of different strands cannot be compared."""
    if chosen:
        return STRANDS.index(chosen)
    votes = {_strand(forward, reverse) for _, forward, reverse in totals if forward + reverse > 0}
    if len(votes) > 1:
        notes.append("The samples differ in strandedness, so STAR's unstranded counts are read for all (read.strand).")
        return 0
    strand = votes.pop() if votes else "unstranded"
    _, forward, reverse = np.sum(totals, axis=0)
    notes.append(
        f"Of STAR's three columns, the {strand} counts are read, because {forward / max(1, forward + reverse):.0%} of "
        "the reads in genes lie on the forward strand (read.strand)."
    )
    return STRANDS.index(strand)


def _strand(forward: float, reverse: float) -> Strand:
    if max(forward, reverse) < STRANDED_SHARE * (forward + reverse):
        return "unstranded"
    return "forward" if forward > reverse else "reverse"
