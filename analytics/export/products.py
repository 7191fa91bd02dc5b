"""Makes what `offers` lists, from a finished result's folder."""

from collections.abc import Callable
from pathlib import Path

from analytics.errors import InputError
from analytics.export.finished import Finished
from analytics.export.gct import write_gct
from analytics.export.gene_lists import write_lists
from analytics.export.newick import write_newick
from analytics.export.offers import offered
from analytics.export.report import write_report
from analytics.export.workbook import write_workbook
from analytics.figures.stored import Views
from analytics.phrases import listed, quoted


def _write_methods(result: Finished, target: Path) -> None:
    target.write_text(f"{result.methods.as_text}\n", encoding="utf-8")


WRITERS: dict[str, Callable[[Finished, Path], None]] = {
    "report.html": write_report,
    "results.xlsx": write_workbook,
    "methods.txt": _write_methods,
    "clusters.zip": write_lists,
    "normalized.gct": write_gct,
    "tree.nwk": write_newick,
}


def make(name: str, result: Path, views: Views, target: Path) -> None:
    finished = Finished(result, views)
    if name not in (possible := list(offered(finished.summary["files"]))):
        raise InputError(f"This result has no {quoted(name)}. It can give {listed(possible, most=len(possible))}.")
    WRITERS[name](finished, target)
