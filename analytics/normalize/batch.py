from dataclasses import replace

import numpy as np
import polars as pl

from analytics.design import sample_groups
from analytics.errors import InputError
from analytics.journal import Journal
from analytics.linear_model import parts_by_gaps
from analytics.normalize.entanglement import note_entanglement
from analytics.phrases import counted, listed, quoted
from analytics.recipe.normalize import Normalize
from analytics.recipe.read import COUNTED_KINDS
from analytics.table import Indices, Matrix, Table, Vector

# A protected column of numbers with more values than this is a quantity, such as age, unless each has replicates.
MOST_NUMBERED_GROUPS = 10


def without_batch_effect(table: Table, options: Normalize, journal: Journal) -> Table:
    """Fit each gene to the protected effect plus the batches, and subtract the batches' part (limma)."""
    assert options.remove_batch is not None
    _check_scale(table, options, journal)
    names, batch_of = sample_groups(table.samples, options.remove_batch, "normalize.remove_batch")
    if len(names) == 1:
        journal.note(f"All samples are in one batch of {quoted(options.remove_batch)}, so nothing was removed.")
        return table
    # Effects that sum to zero over the batches leave each gene's level where it was.
    batches = np.vstack([np.eye(len(names) - 1), -np.ones(len(names) - 1)])[_ranks(names)[batch_of]]
    protected = _protected(table, options.keep_effect, journal)
    design = np.hstack([protected, batches])
    if options.keep_effect is not None and np.linalg.matrix_rank(design) < design.shape[1]:
        raise InputError(
            f"The batch {quoted(options.remove_batch)} (normalize.remove_batch) is confounded with "
            f"{quoted(options.keep_effect)} (normalize.keep_effect): the one cannot be removed without the other. "
            "Leave the batch in, add samples that mix the groups across batches, or protect nothing and lose the "
            "differences that go with the batch."
        )
    if len(names) == len(batch_of):
        raise InputError(
            f"Each sample has its own {quoted(options.remove_batch)}, so removing it (normalize.remove_batch) would "
            "remove everything. Name a column that groups the samples."
        )
    if alone := table.sample_ids.filter(np.bincount(batch_of)[batch_of] == 1).to_list():
        journal.note(
            f"A sample that is alone in its batch loses its own variation with the batch effect: {listed(alone)} "
            "(normalize.remove_batch)."
        )
    note_entanglement(table.samples, batch_of, options, journal)
    effects = _coefficients(table.values, design)[:, protected.shape[1] :]
    return replace(table, values=table.values - (batches @ effects.T).T)


def _ranks(names: list[str]) -> Indices:
    """In the order of R's levels, which decides the result for a gene that is missing from a whole batch."""
    numbers = _as_numbers(names)
    return np.argsort(np.argsort([name.casefold() for name in names] if numbers is None else numbers, kind="stable"))


def _as_numbers(names: list[str]) -> Vector | None:
    numbers = pl.Series(names).cast(pl.Float64, strict=False).to_numpy()
    return numbers if np.isfinite(numbers).all() else None


def _check_scale(table: Table, options: Normalize, journal: Journal) -> None:
    if options.log2 or table.kind in ("logged", "measurements"):
        return
    if table.kind in COUNTED_KINDS:
        raise InputError(
            "A batch effect multiplies counts, so it can be subtracted only from their logs. Turn on log2 "
            "(normalize.log2), or leave the batch in (normalize.remove_batch)."
        )
    journal.note(
        "The batch effect was subtracted from values that are not logged, which leaves some of it in and can make "
        "values negative. Turn on log2 (normalize.log2)."
    )


def _protected(table: Table, column: str | None, journal: Journal) -> Matrix:
    if column is None:
        return np.ones((len(table.samples), 1))
    names, group_of = sample_groups(table.samples, column, "normalize.keep_effect")
    numbers = _as_numbers(names)
    if numbers is not None and len(names) > MOST_NUMBERED_GROUPS and np.bincount(group_of).min() == 1:
        journal.note(f"{quoted(column)} holds {counted(len(names), 'number')}, and was protected as a linear trend.")
        # Near 1, so that dates or doses in any unit do not swamp the test for confounding.
        trend = numbers / (np.abs(numbers).max() or 1)
        trend -= trend.mean()
        return np.column_stack([np.ones(len(group_of)), (trend / (np.abs(trend).max() or 1))[group_of]])
    return np.eye(len(names))[group_of]


def _coefficients(values: Matrix, design: Matrix) -> Matrix:
    """Least squares for each gene, on the samples where it has a value."""
    coefficients = np.zeros((len(values), design.shape[1]))
    for part in parts_by_gaps(values, design):
        coefficients[np.ix_(part.genes, np.array(part.terms, dtype=np.intp))] = (
            part.values @ np.linalg.pinv(part.design).T
        )
    return coefficients
