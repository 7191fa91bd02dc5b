"""The study that compares two groups, gene by gene."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from analytics.analysis import Analysis
from analytics.compare.design import Design, design_of, require_comparable
from analytics.compare.moderated import moderated_test
from analytics.compare.plain import t_test
from analytics.compare.pools import FEWEST_CELLS, Pools, pools_of
from analytics.errors import InputError
from analytics.explain.false_discoveries import benjamini_hochberg
from analytics.figures.display import display_names
from analytics.normalize.refusals import refuse_extreme
from analytics.normalize.scaling import row_means
from analytics.phrases import counted, quoted
from analytics.recipe.compare import Compare
from analytics.recipe.read import COUNTED_KINDS
from analytics.report.frames import frame_of
from analytics.table import Mask, Table, Vector


@dataclass(frozen=True)
class Comparison:
    """Of the `compared` genes. The fold change is the first group minus the second, on the log2 scale."""

    options: Compare
    sizes: tuple[int, int]
    compared: Mask
    genes: pl.DataFrame
    log_fold_change: Vector
    t: Vector
    p: Vector
    adjusted_p: Vector
    mean: Vector

    @property
    def significant(self) -> Mask:
        return self.adjusted_p < self.options.alpha

    def tables(self) -> dict[str, pl.DataFrame]:
        columns = [(name, getattr(self, name)) for name in ("log_fold_change", "t", "p", "adjusted_p", "mean")]
        ids, symbols = self.genes.to_series(), display_names(self.genes).tolist()
        return {"comparison": frame_of(ids, columns + [("symbol", symbols)] * (symbols != ids.to_list()))}

    def summary(self) -> dict[str, Any]:
        changes = self.log_fold_change[self.significant]
        counts = {"significant": len(changes), "higher": int((changes > 0).sum()), "lower": int((changes < 0).sum())}
        tested = int(np.isfinite(self.p).sum())
        return {"compare": {"groups": self.options.groups, "sizes": list(self.sizes), "tested": tested, **counts}}


def check(analysis: Analysis) -> None:
    _design(analysis)


def study(analysis: Analysis) -> Comparison:
    if isinstance(done := analysis.findings.get("compare"), Comparison):
        return done
    (options, design, pools), normalized = _design(analysis), analysis.normalized
    raw, compared = normalized.raw, analysis.selection.expressed
    if pools:
        table, compared = pools.table(normalized, compared, analysis.journal)
        _note_pools(analysis, pools, compared)
    else:
        values = normalized.before_batch_removal.T[design.used].compress(compared, axis=1).T
        table = Table(values, raw.genes.filter(compared), raw.samples.filter(design.used), raw.kind)
    values = table.values
    refuse_extreme(table, "comparing groups")
    if options.test == "moderated":
        test = moderated_test(values, design.matrix)
    else:
        test = t_test(values[:, design.in_first], values[:, ~design.in_first], pooled=options.test == "student")
    if not (tested := np.isfinite(p := test.p)).all():
        analysis.journal.note(
            f"{counted((~tested).sum(), 'gene')} could not be compared, having too few values or none that vary, and "
            "comparison.tsv has NA there."
        )
    sizes = int(design.in_first.sum()), int((~design.in_first).sum())
    adjusted = benjamini_hochberg(p)
    return Comparison(options, sizes, compared, table.genes, test.difference, test.t, p, adjusted, row_means(values))


def keep_significant(analysis: Analysis) -> None:
    comparison = analysis.findings["compare"] = study(analysis)
    significant = comparison.compared.copy()
    significant[significant] = comparison.significant
    analysis.selection.require(significant, "not significant in the comparison (compare.significant_only)")
    first, second = map(quoted, comparison.options.groups)
    analysis.journal.note(
        f"The analysed genes were chosen because they differ between {first} and {second}. Those groups will "
        "therefore separate by construction, and that they do is no further evidence."
    )


def _design(analysis: Analysis) -> tuple[Compare, Design, Pools | None]:
    options, raw = analysis.recipe.compare, analysis.normalized.raw
    assert options
    require_comparable(raw.kind, analysis.recipe.normalize)
    if not analysis.selection.expressed.any():
        raise InputError(f"No gene is left to compare: {analysis.selection.tally()}. Loosen the filters.")
    batch = analysis.recipe.normalize.remove_batch
    if not (pools := pools_of(raw.samples, options, batch, cells=analysis.reading.cells)):
        return options, design_of(raw.samples, options), None
    # Told now, since the recipe no longer names that block when the design is made again.
    if dropped := pools.dropped_block:
        analysis.journal.note(f"Each pool has its own {quoted(dropped)}, which therefore is no block (compare.block).")
    # What was found belongs in recipe.json and the methods paragraph.
    analysis.recipe = analysis.recipe.model_copy(update={"compare": pools.options})
    return pools.options, pools.design, pools


def _note_pools(analysis: Analysis, pools: Pools, compared: Mask) -> None:
    noun, column = analysis.noun("samples"), quoted(pools.options.replicate or "")
    paired = ", and compared in pairs" * (pools.options.block == pools.options.replicate)
    note = f"For the comparison, the {noun} of each {column} were pooled in each group{paired} (compare.replicate)."
    if pools.left_out:
        small = f", or in a pool of under {FEWEST_CELLS}" * analysis.reading.cells
        note += f" Left out, being without a {column}{small}: {counted(pools.left_out, noun[:-1])}."
    if analysis.normalized.raw.kind in COUNTED_KINDS:
        note += (
            f" The summed counts were normalized by TMM, and {counted(compared.sum(), 'gene')} had enough to be tested."
        )
    analysis.journal.note(note)
