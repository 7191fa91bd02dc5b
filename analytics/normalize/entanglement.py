"""Tells what batch removal does to groups that are unevenly spread over the batches."""

import numpy as np
import polars as pl

from analytics.design import annotation_column, classes_of
from analytics.explain.agreement import cross_table
from analytics.journal import Journal
from analytics.phrases import joined, quoted
from analytics.read.vocabulary import DONOR, TECHNICAL
from analytics.recipe.normalize import Normalize
from analytics.table import Indices

# From about this share, protected groups of pure noise lie apart on the first principal component.
LEAST_TOLD = 0.05
MOST_TOLD, MOST_GROUPS = 3, 200


def note_entanglement(samples: pl.DataFrame, batch_of: Indices, options: Normalize, journal: Journal) -> None:
    groupings, kept = _groupings(samples, options), options.keep_effect
    if kept is not None:
        protected = classes_of(annotation_column(samples, kept, "normalize.keep_effect"))[1]
        note = f"The batch was removed with {quoted(kept)} protected (normalize.keep_effect)."
        if _are_groups(protected) and _shared(protected, batch_of) >= LEAST_TOLD:
            note += (
                " Its groups are unevenly spread over the batches, so they will lie apart in maps and trees even if "
                "they do not differ. Only a comparison of the groups can show that they do."
            )
        journal.note(note)
        # A column that only joins protected groups is protected with them.
        groupings = {
            name: it for name, it in groupings.items() if len({*zip(protected, it, strict=True)}) > protected.max() + 1
        }
    elif not groupings:
        journal.note(
            "The batch was removed with no effect protected (normalize.keep_effect). If the groups of interest are "
            "unevenly spread over the batches, some of their difference went with it."
        )
    shares = sorted(((_shared(it[it >= 0], batch_of[it >= 0]), name) for name, it in groupings.items()), reverse=True)
    if lost := [f"{share:.0%} of the differences in {quoted(name)}" for share, name in shares if share >= LEAST_TOLD]:
        journal.note(
            f"Some groups are unevenly spread over the batches, so about {joined(lost[:MOST_TOLD])} may have gone "
            "with the batch effect. Protecting a column (normalize.keep_effect) keeps its differences, but sets its "
            "groups apart in maps and trees even if they do not differ."
        )


def _groupings(samples: pl.DataFrame, options: Normalize) -> dict[str, Indices]:
    """Those that an experiment may be about."""
    batch = (options.remove_batch or "").casefold()
    names = [
        name for name in samples.columns[1:] if not (name.casefold() == batch or name in TECHNICAL or name in DONOR)
    ]
    return {name: groups for name in names if _are_groups(groups := classes_of(samples.get_column(name))[1])}


def _are_groups(group_of: Indices) -> bool:
    return 1 < int(group_of.max()) + 1 <= min(MOST_GROUPS, (len(group_of) + 1) / 2)


def _shared(group_of: Indices, batch_of: Indices) -> float:
    """The largest share of a difference between groups that the batches explain: the squared canonical correlation."""
    counts = cross_table(group_of, batch_of)
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / len(group_of)
    return float(
        np.linalg.norm((counts - expected) / np.sqrt(np.where(expected > 0, expected, 1)), 2) ** 2 / len(group_of)
    )
