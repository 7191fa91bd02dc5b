"""Guesses what kind of values a table holds."""

import numpy as np

from analytics.recipe.read import KINDS, Kind
from analytics.table import Matrix, Vector

SAMPLED_VALUES = 250_000
FEWEST_SAMPLED_COLUMNS = 4
MILLION = 1e6
# log2 of the largest counts and intensities.
LARGEST_LOG = 30
# Logs of expression have a skewness below 2. Unlogged values have one far above it, however small they are.
LONG_TAIL_SKEWNESS = 2.5
FEWEST_VALUES_FOR_A_TAIL = 500


def guess_kind(values: Matrix, lowest: float, notes: list[str]) -> Kind:
    return _noted(*_kind_and_reason(values, lowest), notes)


def guess_kind_of_cells(values: Matrix, lowest: float, notes: list[str]) -> Kind:
    """Cells are counted, perhaps rescaled, until they are logged. They are never an array's intensities."""
    if lowest < 0:
        return _noted("logged", "some are negative", notes)
    sampled = values[:, :: 1 + values.size // SAMPLED_VALUES]
    if np.nanmax(sampled, initial=0) <= LARGEST_LOG and (sampled % 1 > 0).any():
        return _noted("logged", f"they are fractions that stay under {LARGEST_LOG}", notes)
    return _noted("single_cell", "the samples are cells and the values are not logged", notes)


def _noted(kind: Kind, reason: str, notes: list[str]) -> Kind:
    label = KINDS[kind]
    notes.append(f"The values are taken to be {label[0].lower()}{label[1:]}, because {reason} (read.kind).")
    return kind


def _kind_and_reason(values: Matrix, lowest: float) -> tuple[Kind, str]:
    """Looks at whole columns, spread over the table, so that their sums count."""
    wanted = max(FEWEST_SAMPLED_COLUMNS, SAMPLED_VALUES // len(values))
    sampled = values[:, :: -(-values.shape[1] // wanted)]
    known = sampled.ravel(order="F")
    known = known[~np.isnan(known)]
    with np.errstate(all="ignore"):
        sums = np.nansum(sampled, axis=0)
        if lowest < 0:
            if np.abs(known).max(initial=0) > 200:
                return "intensities", "they are large and some are negative"
            return "logged", "they are small and some are negative"
        if (np.abs(sums / MILLION - 1) < 0.01).all():
            return "abundance", "each sample adds up to about a million"
        if (known == np.floor(known)).all():
            return "counts", "they are whole numbers and none is negative"
        return _kind_of_fractions(known, float(np.median(sums)))


def _kind_of_fractions(known: Vector, usual_sum: float) -> tuple[Kind, str]:
    positive = known[known > 0]
    if positive.max() <= LARGEST_LOG:
        if _has_long_tail(positive):
            return "abundance", "they are fractions with a long tail of high values"
        return "logged", f"they are fractions that stay under {LARGEST_LOG}"
    # Where reads are shared between genes, the rest keep whole counts. Rounded abundances keep fractions only below 1.
    above_one = positive[positive > 1]
    whole_share = np.mean(above_one == np.floor(above_one))
    if 0.3 <= whole_share < 1:
        return "counts", "many are whole numbers, as in estimated counts"
    # An array has a background, where sequencing finds nothing at all of many genes.
    if len(known) >= FEWEST_VALUES_FOR_A_TAIL and known.min() > 0 and np.quantile(known, 0.01) > 2:
        return "intensities", "they are large fractions and none is near zero"
    if usual_sum > 3 * MILLION:
        return "counts", "each sample adds up to millions, as estimated counts do"
    return "abundance", "they are fractions with a wide range and none is negative"


def _has_long_tail(positive: Vector) -> bool:
    if len(positive) < FEWEST_VALUES_FOR_A_TAIL:
        return False
    deviations = positive - positive.mean()
    squares = deviations * deviations
    return bool(np.mean(squares * deviations) > LONG_TAIL_SKEWNESS * squares.mean() ** 1.5)
