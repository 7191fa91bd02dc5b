"""Each cluster's members, in the form that enrichment sites and genome browsers take."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from analytics.cluster.numbering import UNASSIGNED
from analytics.export.cells import text_cell, text_line
from analytics.export.finished import MISSING, Finished
from analytics.figures.display import SYMBOL_COLUMNS


def write_lists(result: Finished, target: Path) -> None:
    rows = result.rows("clusters")
    symbol = next((at for at, title in enumerate(next(rows)) if at and title.lower() in SYMBOL_COLUMNS), None)
    ids: dict[int, list[str]] = defaultdict(list)
    symbols: dict[int, list[str]] = defaultdict(list)
    for row in rows:
        ids[int(row[1])].append(row[0])
        if symbol and row[symbol] != MISSING:
            symbols[int(row[1])].append(row[symbol])

    sets = []
    with ZipFile(target, "w", ZIP_DEFLATED) as archive:
        for number, members in sorted(ids.items()):
            name = "unassigned" if number == UNASSIGNED else f"cluster_{number}"
            archive.writestr(f"{name}_ids.txt", _lines(map(text_cell, members)))
            if symbols[number]:
                archive.writestr(f"{name}_symbols.txt", _lines(map(text_cell, dict.fromkeys(symbols[number]))))
            if number != UNASSIGNED:
                sets.append(text_line([name, f"CORAZON cluster {number}", *members]))
        archive.writestr("clusters.gmt", _lines(sets))


def _lines(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in lines)
