"""Whether each sample is most like its own replicates, which one with a swapped label is not."""

import numpy as np

from analytics.figures.blocks import Text
from analytics.phrases import quoted
from analytics.sections.conditions import Conditions
from analytics.table import Matrix

# A clear stray's gap (1 − r) to its nearest replicate is this many times the gap of either to its nearest sample.
CLEAR_RATIO = 1.5
# Among fewer genes, chance makes such gaps.
FEWEST_GENES = 100
# A swap shows only where nearly all other samples lie with their groups.
MOST_UNEXPLAINED = 0.1
# One swap between groups of two makes this many strays.
SWAPPED_PAIRS = 4
MOST_TOLD = 3


def replicates_verdict(correlations: Matrix, genes: int, ids: list[str], groups: Conditions) -> Text:
    own, samples = groups.of_sample, np.arange(len(ids))
    gaps = 1 - correlations
    np.fill_diagonal(gaps, np.inf)
    nearest, replicate = gaps.argmin(axis=1), np.where(own[:, None] == own, gaps, np.inf).argmin(axis=1)
    least, to_replicate = gaps[samples, nearest], gaps[samples, replicate]
    replicated = np.bincount(own)[own] > 1
    by = f"The groups are those of {groups.source}."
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
