"""Whether each sample is most like its own replicates, which one with a swapped label is not."""

import numpy as np
import polars as pl

from analytics.design import classes_of
from analytics.figures.blocks import Text
from analytics.phrases import listed, quoted
from analytics.read.vocabulary import DONOR, TECHNICAL
from analytics.recipe import Recipe
from analytics.sections.conditions import Conditions
from analytics.table import Indices, Mask, Matrix

# A clear stray's gap (1 − r) to its nearest replicate is this many times the gap of either to its nearest sample.
CLEAR_RATIO = 1.5
# Among fewer genes, chance makes such gaps.
FEWEST_GENES = 100
# A swap shows only where nearly all other samples lie with their groups.
MOST_UNEXPLAINED = 0.1
# One swap between groups of two makes this many strays.
SWAPPED_PAIRS = 4
MOST_TOLD = 3


def replicates_verdict(
    correlations: Matrix, genes: int, sheet: pl.DataFrame, groups: Conditions, recipe: Recipe
) -> Text:
    own, samples, ids = groups.of_sample, np.arange(len(sheet)), sheet.to_series().to_list()
    gaps = 1 - correlations
    np.fill_diagonal(gaps, np.inf)
    by, closest, explaining = f"The groups are those of {groups.source}.", gaps.argmin(axis=1), []
    for column in _pairings(sheet, recipe):
        gaps[related := _related_strangers(classes_of(column)[1], own)] = np.inf
        explaining += [column.name] * bool(related[samples, closest].any())
    if explaining:
        by += f" A likeness that a shared {listed(explaining)} explains is not counted."
    nearest, replicate = gaps.argmin(axis=1), np.where(own[:, None] == own, gaps, np.inf).argmin(axis=1)
    least, to_replicate = gaps[samples, nearest], gaps[samples, replicate]
    replicated = np.bincount(own)[own] > 1
    if not (strays := replicated & (to_replicate > least)).any():
        which = "sample" if replicated.all() else "sample that has replicates"
        return Text(f"Every {which} is most like another of its own group. {by}", "finding")
    # A replicate that is far from everything is merely a poor sample, which says nothing of this one's label.
    is_clear = strays & (to_replicate > CLEAR_RATIO * np.maximum(least, least[replicate]))
    clear, unexplained = np.flatnonzero(is_clear), strays & ~is_clear & ~is_clear[nearest]
    are_groups_sound = unexplained.mean() <= MOST_UNEXPLAINED and len(clear) <= max(SWAPPED_PAIRS, len(own) / 2)
    if not (len(clear) and are_groups_sound and genes >= FEWEST_GENES):
        return Text(
            f"{strays.sum():,} of the {len(own):,} samples {'is' if strays.sum() == 1 else 'are'} most like one of "
            f"another group, as is usual where groups differ little, or donors or batches differ much. {by}",
            "finding",
        )
    told = [
        f"{quoted(ids[at])}, of {quoted(groups.names[own[at]])}, is nearest to {quoted(ids[nearest[at]])}, of "
        f"{quoted(groups.names[own[nearest[at]]])}"
        for at in clear[np.argsort(least[clear] / to_replicate[clear], kind="stable")][:MOST_TOLD].tolist()
    ]
    more = f"; and {len(clear) - len(told):,} more" * (len(clear) > len(told))
    return Text(
        f"Some samples are much more like another group than their own: {'; '.join(told)}{more}. Unless they share a "
        f"donor or a batch, check the labels for a swap. {by}",
        "caution",
    )


def _pairings(sheet: pl.DataFrame, recipe: Recipe) -> list[pl.Series]:
    named = [recipe.compare and recipe.compare.block, recipe.evaluate and recipe.evaluate.group]
    wanted = {name.casefold() for name in named if name}
    return [
        it for it in sheet.get_columns()[1:] if it.name.casefold() in wanted or it.name in DONOR or it.name in TECHNICAL
    ]


def _related_strangers(level: Indices, own: Indices) -> Mask:
    """For each sample, those of other groups that share its donor or batch, if none of its replicates does."""
    related = (level[:, None] == level) & (level >= 0)
    np.fill_diagonal(related, False)
    return related & ~(related & (own[:, None] == own)).any(axis=1, keepdims=True)
