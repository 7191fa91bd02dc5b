"""The normalized table as GCT: version 1.3 where there is annotation or a clustering, else 1.2."""

from itertools import islice
from pathlib import Path

from analytics.errors import InputError
from analytics.export.annotation import annotation_in
from analytics.export.cells import text_line
from analytics.export.finished import Finished
from analytics.phrases import in_bytes
from analytics.table import made_unique

ABSENT = "na"
LARGEST_TABLE = 500_000_000


def write_gct(result: Finished, target: Path) -> None:
    if (size := (result.folder / "normalized.tsv").stat().st_size) > LARGEST_TABLE:
        raise InputError(
            f"The normalized table takes {in_bytes(size)}, and a GCT file is made for up to {in_bytes(LARGEST_TABLE)}. "
            "Download normalized.tsv instead."
        )
    rows = result.rows("normalized")
    samples, genes = next(rows)[1:], result.summary["table"]["genes"]
    of_genes, of_samples = _Traits(result, "genes", taken=samples), _Traits(result, "samples", taken=[])
    if of_genes.titles or of_samples.titles:
        top = ["#1.3", f"{genes}\t{len(samples)}\t{len(of_genes.titles)}\t{len(of_samples.titles)}"]
        top.append(text_line(["id", *of_genes.titles, *samples]))
        by_title = zip(*(of_samples.cells(place, name) for place, name in enumerate(samples)), strict=True)
        for title, cells in zip(of_samples.titles, by_title, strict=True):
            top.append(text_line([title, *[ABSENT] * len(of_genes.titles), *cells]))
        description = []
    else:
        top = ["#1.2", f"{genes}\t{len(samples)}", text_line(["Name", "Description", *samples])]
        description = [ABSENT]
    with target.open("w", encoding="utf-8", newline="") as file:
        file.writelines(f"{line}\n" for line in top)
        for place, (name, *values) in enumerate(rows):
            file.write("\t".join([text_line([name, *description, *of_genes.cells(place, name)]), *values]) + "\n")


class _Traits:
    """The annotation of the genes or of the samples, and their clusters if they have any."""

    def __init__(self, result: Finished, side: str, *, taken: list[str]) -> None:
        self._columns = annotation_in(result.views, side)
        is_clustered = result.recipe.cluster and result.recipe.objects == side
        self._clusters = {row[0]: row[1] for row in islice(result.rows("clusters"), 1, None)} if is_clustered else {}
        titles = [*["cluster"] * bool(self._clusters), *self._columns]
        self.titles = made_unique(["id", *taken, *titles])[1 + len(taken) :]

    def cells(self, place: int, name: str) -> list[str]:
        cluster = [self._clusters.get(name, ABSENT)] if self._clusters else []
        return [*cluster, *(column[place] or ABSENT for column in self._columns.values())]
