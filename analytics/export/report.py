"""The result page as one HTML file, with no script and nothing to fetch."""

from base64 import b64encode
from collections.abc import Iterator, Sequence
from html import escape
from importlib.resources import files
from pathlib import Path
from typing import assert_never

from analytics.export.drawers import as_svg
from analytics.export.finished import Finished
from analytics.figures.blocks import Block, Explorer, Figure, Folded, Heading, Listing, Methods, Offer, Text, figures_in
from analytics.figures.catalogue import chart_in
from analytics.figures.palette import colour_of_cluster
from analytics.phrases import listed
from analytics.recipe.read import noun_for

POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
# It is empty until the reader picks a gene.
SKIPPED_FIGURE = "gene"
# A section can have a folded part for each cluster. Only the first few are drawn.
MOST_PARTS_DRAWN = 8
LARGEST_SVG = 1_000_000
MOST_COLUMNS_AT_FULL_SIZE = 10


def write_report(result: Finished, target: Path) -> None:
    target.write_text("\n".join(_page(result)) + "\n", encoding="utf-8")


def _tag(name: str, text: object, style: str = "") -> str:
    opening = f'{name} class="{style}"' if style else name
    return f"<{opening}>{escape(str(text), quote=False)}</{name}>"


def _page(result: Finished) -> Iterator[str]:
    summary = result.summary
    yield '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">'
    yield f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">'
    yield '<meta name="viewport" content="width=device-width, initial-scale=1">\n<title>CORAZON report</title>'
    yield f"<style>\n{files(__package__).joinpath('report.css').read_text(encoding='utf-8')}</style>"
    yield "</head>\n<body>\n<main>\n<h1>CORAZON report</h1>"
    if inputs := [Path(name).name for name in summary["input_sha256"]]:
        yield _tag("p", f"From {listed(inputs)}.", "hint")
    yield _tag("p", f"{summary['recipe_in_words']}.")
    yield "<dl>"
    yield from (f"<div>{_tag('dt', title)}{_tag('dd', value)}</div>" for title, value in _key_numbers(result))
    yield '</dl>\n<nav aria-label="Contents">'
    yield from (f'<a href="#{section.name}">{escape(section.title)}</a>' for section in result.sections)
    yield "</nav>"
    if summary["notes"]:
        yield from ("<h2>Notes</h2>\n<ul>", *(_tag("li", note) for note in summary["notes"]), "</ul>")
    for section in result.sections:
        yield f'<section id="{section.name}">{_tag("h2", section.title)}'
        yield from _blocks(result, section.blocks, level=3)
        yield "</section>"
    yield "</main>\n</body>\n</html>"


def _key_numbers(result: Finished) -> Iterator[tuple[str, str]]:
    summary, table = result.summary, result.summary["table"]
    genes, samples = (
        noun_for(side, table["kind"], cells=table.get("cells", False)).capitalize() for side in ("genes", "samples")
    )
    has_genes, cluster = table["kind"] != "distances", summary.get("cluster", {})
    numbers = [
        (genes, table["genes"] if has_genes else None, ","),
        (samples, table["samples"], ","),
        (
            f"{genes} analysed",
            summary["analysed"]["genes"] if has_genes and (cluster or "reduce" in summary) else None,
            ",",
        ),
        ("Clusters", cluster.get("k"), ","),
        ("Mean silhouette", cluster.get("silhouette"), "z.2f"),
        ("Bandwidth", cluster.get("bandwidth"), ".4g"),
        ("Unassigned", cluster.get("unassigned") or None, ","),
    ]
    return ((title, format(number, style)) for title, number, style in numbers if number is not None)


def _blocks(result: Finished, blocks: Sequence[Block], *, level: int, draw: bool = True) -> Iterator[str]:
    parts_with_figures = 0
    for block in blocks:
        match block:
            case Heading():
                yield _tag(f"h{level}", block.text)
            case Text():
                yield _tag("p", block.text, block.tone)
            case Listing():
                yield from _table(block)
            case Figure():
                if draw and block.name != SKIPPED_FIGURE:
                    yield from _figure(result, block)
            case Explorer():
                yield from _blocks(result, block.blocks, level=level)
            case Folded():
                parts_with_figures += (has_figures := any(figures_in(block.blocks)))
                if has_figures and parts_with_figures == MOST_PARTS_DRAWN + 1:
                    yield _tag("p", "The figures of the parts below are on the result page only.", "hint")
                yield _tag(f"h{level}", block.title)
                yield from _blocks(result, block.blocks, level=4, draw=draw and parts_with_figures <= MOST_PARTS_DRAWN)
            case Methods():
                yield _tag("p", block.paragraph)
                yield from ("<ol>", *(_tag("li", reference) for reference in block.references), "</ol>")
            case Offer():
                pass
            case _:
                assert_never(block)


def _table(listing: Listing) -> Iterator[str]:
    wide = " wide" * (len(listing.columns) > MOST_COLUMNS_AT_FULL_SIZE)
    yield f'<div class="table{wide}" tabindex="0"><table aria-label="{escape(listing.label)}">'
    yield f"<thead><tr>{''.join(_tag('th', title, style) for title, style in listing.columns)}</tr></thead><tbody>"
    for row in listing.styled_rows:
        first, style = row[0]
        colour = f' style="--colour: {colour_of_cluster(int(first))}"' if style == "cluster" else ""
        yield f"<tr{colour}>{''.join(_cell(*cell) for cell in row)}</tr>"
    yield "</tbody></table></div>"


def _cell(cell: str | int, style: str) -> str:
    if style == "bar":
        return f'<td class="bar"><span style="width: {float(cell):g}%"></span></td>'
    if style == "cluster":
        return f'<td class="cluster"><span style="--colour: {colour_of_cluster(int(cell))}"></span>{int(cell)}</td>'
    return _tag("td", cell, style)


def _figure(result: Finished, figure: Figure) -> Iterator[str]:
    """As an image, since the styles and IDs of inline drawings would reach into each other."""
    if (chart := chart_in(result.views, figure.name, {})) is None:
        return
    image, kind = result.images.get(figure.name) or as_svg(chart), "svg+xml"
    if len(image) > LARGEST_SVG:
        from analytics.export.drawing import drawn

        image, kind = drawn(chart, "png"), "png"
    choices = [f"{it.title}: {it.chosen}" for it in chart.controls if len(it.options) > 1]
    shown = f"({'; '.join(choices)}. The result page has other views.)" * bool(choices)
    yield f'<figure><img alt="{escape(figure.label)}" src="data:image/{kind};base64,{b64encode(image).decode()}">'
    if caption := f"{chart.caption} {shown}".strip():
        yield _tag("figcaption", caption)
    yield "</figure>"
