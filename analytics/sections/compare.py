"""The genes that differ: a sentence, the volcano and MA plots, and a table to search."""

from collections.abc import Iterator

import numpy as np

from analytics.analysis import Analysis
from analytics.compare.groups import Comparison
from analytics.figures.blocks import Block, Figure, Heading, Listing, Offer, Section, Text
from analytics.figures.chart import Axis, Chart, Colour, Mark, Panel, Points, Rule
from analytics.figures.display import descriptions_of, display_names, short_labels
from analytics.figures.labels import uncrowded
from analytics.figures.long_table import LongTable
from analytics.figures.stored import Views
from analytics.phrases import counted, quoted
from analytics.sections.clouds import colourings_of
from analytics.table import Vector

MOST_NAMED = 25
# A p-value can round to zero, which has no logarithm.
LEAST_P = 1e-300


def sections(analysis: Analysis, views: Views) -> Iterator[Section]:
    found = analysis.findings["compare"]
    assert isinstance(found, Comparison)
    options, counts = found.options, found.summary()["compare"]
    first, second = map(quoted, options.groups)
    unit = "pool" if options.replicate else analysis.noun("samples")[:-1]
    blocks: list[Block] = [
        Text(
            f"Of {counted(counts['tested'], 'gene')} tested, {counts['higher']:,} are higher in {first} "
            f"({counted(found.sizes[0], unit)}) and {counts['lower']:,} in {second} "
            f"({counted(found.sizes[1], unit)}), with an adjusted p below {options.alpha:g}.",
            "finding",
        ),
        Text(f"A positive log2 fold change is higher in {first}: 1 is twice as high as in {second}, and −1 half."),
    ]
    if analysis.reading.table.kind == "logged" and not analysis.recipe.normalize.log2:
        blocks += [Text("That holds if your values are log2. With another log, or scaled values, it is in their unit.")]
    if options.replicate:
        blocks += [
            Text(f"A pool holds the {analysis.noun('samples')} of one {quoted(options.replicate)} in one group.")
        ]
    elif analysis.reading.cells:
        caution = (
            "Cells of one donor are not replicates of each other, so these p-values are too small. Use them to rank. "
            "If the cells come from several donors, name their column under “Pool by”."
        )
        blocks += [Text(caution, "caution")]
    if options.significant_only:
        caution = f"Only these genes were analysed, so {first} and {second} separate by construction in every figure."
        blocks += [Text(caution, "caution")]
    elif counts["significant"]:
        blocks += [Offer("job-cluster-significant", "Cluster the significant genes")]
    if counts["tested"]:
        blocks += _plots(found, _colours(analysis, found))
    yield Section("compare", "Genes that differ", [*blocks, Heading("Gene by gene"), _table(found, views)])


def _colours(analysis: Analysis, found: Comparison) -> list[Colour]:
    """Those that the two groups have in the other figures."""
    by, groups = found.options.by.casefold(), found.options.groups
    for known in colourings_of(analysis.normalized.raw.samples, analysis.recipe.label):
        if known.name.casefold() == by and known.classes and set(groups) <= set(known.classes):
            return [known.colour_of(known.classes.index(group)) for group in groups]
    return ["warning", "main"]


def _plots(found: Comparison, colours: list[Colour]) -> Iterator[Block]:
    first, second = short_labels(found.options.groups)
    change, evidence = Axis(f"log2 fold change, {first} − {second}"), -np.log10(np.maximum(found.p, LEAST_P))
    limit = [Rule("y", evidence[found.significant].min())] if found.significant.any() else []
    volcano = Panel(change, Axis("−log10 p"), [*_points(found, colours, found.log_fold_change, evidence), *limit])
    by_level = Panel(
        Axis("Mean, log2"), change, [*_points(found, colours, found.mean, found.log_fold_change), Rule("y", 0)]
    )
    yield Heading("Volcano plot")
    yield Figure(
        "volcano", "Each gene’s evidence against its fold change", Chart("Volcano plot", [volcano], height=420)
    )
    yield Heading("MA plot")
    yield Text("If the normalization suits the data, the grey cloud lies level around zero.")
    yield Figure("ma", "Each gene’s fold change against its mean", Chart("MA plot", [by_level], height=340))


def _points(found: Comparison, colours: list[Colour], x: Vector, y: Vector) -> list[Mark]:
    names, tested, (first, second) = display_names(found.genes), np.isfinite(found.p), found.options.groups
    kinds: list[tuple[str, Colour, np.ndarray]] = [
        ("Not significant", 0, tested & ~found.significant),
        (f"Higher in {first}", colours[0], found.significant & (found.log_fold_change > 0)),
        (f"Higher in {second}", colours[1], found.significant & (found.log_fold_change < 0)),
    ]
    size = 4 if len(names) > 2000 else 7
    marks: list[Mark] = [
        Points(x[some], y[some], colour=colour, name=name, hover=names[some].tolist(), size=size)
        for name, colour, some in kinds
        if some.any()
    ]
    best = np.argsort(found.p, kind="stable")[: min(MOST_NAMED, found.significant.sum())]
    places = np.column_stack([x, y])
    return [*marks, uncrowded(places[best], names[best].tolist(), np.ptp(places[tested], axis=0))]


def _table(found: Comparison, views: Views) -> Listing:
    order = np.argsort(found.p, kind="stable")
    ids, symbols = found.genes.to_series().to_numpy()[order].tolist(), display_names(found.genes)[order].tolist()
    names = {"ID": ids} | ({} if symbols == ids else {"Symbol": symbols})
    if descriptions := descriptions_of(found.genes):
        names["Description"] = [descriptions[at] for at in order]
    numbers = {
        "log2 fold change": (found.log_fold_change, ".2f"),
        "Mean": (found.mean, ".2f"),
        "t": (found.t, ".2f"),
        "p": (found.p, ".2g"),
        "Adjusted p": (found.adjusted_p, ".2g"),
    }
    values, formats = zip(*numbers.values(), strict=True)
    views.keep("table_comparison", table := LongTable(list(names.values()), np.column_stack(values)[order], formats))
    return Listing(
        "The comparison, gene by gene",
        [
            *((name, "detail" if name == "Description" else "text") for name in names),
            *((name, "number") for name in numbers),
        ],
        table.search()[0],
        more_in="comparison",
    )
