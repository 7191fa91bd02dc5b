"""Reads gene sets: GMT, or a row for each pair of a set and a gene."""

import polars as pl

from analytics.errors import InputError
from analytics.phrases import counted, listed, quoted
from analytics.read.annotation.gene_ids import loosely
from analytics.read.annotation.set_cells import SETS_NEEDED, filled_cells
from analytics.read.inputs import Input
from analytics.read.vocabulary import Names, names_the_rows
from analytics.table import made_unique

TITLE_OF_SETS = Names(
    "(?:(?:gene)?set|gs|go|(?:go)?term|pathway|module|signature|category|celltype)s?(?:name|id|accession)?",
    "ont|tf|regulator|group|class|cluster",
)
TITLE_OF_GENES = Names("members?|markers?")
# No gene is called 0, -3 or 2.5.
MEASUREMENT = r"^(?:0|-\d+|-?\d*\.\d+(?:[eE][-+]?\d+)?)$"
MOST_MEASUREMENTS = 0.02
# Enrichr's weights, and the decimals that pandas gives to a column of Entrez IDs with a gap in it.
AFTER_THE_NAME = r"^(.*[A-Za-z].*),[01]\.\d+$|^(\d+)\.0$"
# A spreadsheet may show the Entrez ID 11865 as 11,865, which is not a list of two genes.
THOUSANDS_MARK = r"[,\s]"
IN_THOUSANDS = rf"^\d{{1,3}}(?:{THOUSANDS_MARK}\d{{3}})+$"


def read_gene_sets(source: Input, notes: list[str], known: pl.Series | None = None) -> pl.DataFrame:
    """A row for each `set` and `gene` in it. The `known` names of genes, spelled `loosely`, settle what is unclear."""
    known = pl.Series(dtype=pl.String) if known is None else known
    cells = _without_row_numbers(filled_cells(source, notes))
    widths = cells["line"].rle().struct.field("len")
    if (widths == 2).sum() > (widths > 2).sum():
        pairs = _of_two_columns(cells, known, notes)
    elif (titled := _of_titled_columns(cells, known, notes)) is not None:
        pairs = titled
    else:
        pairs = _of_gmt(cells, known, notes)
    if pairs["set"].n_unique() == len(pairs):
        raise InputError(f"It has no set of more than one gene. {SETS_NEEDED}")
    if pairs["gene"].str.contains(MEASUREMENT).sum() > MOST_MEASUREMENTS * len(pairs):
        value = pairs["gene"].filter(pairs["gene"].str.contains(MEASUREMENT))[0]
        raise InputError(f"It has values, such as {quoted(value)}, where genes should be. {SETS_NEEDED}")
    return pairs


def _count_known(names: pl.Series, known: pl.Series) -> int:
    return int(loosely(names.drop_nulls().unique()).is_in(known.implode()).sum())


def _are_mostly_known(names: pl.Series, known: pl.Series) -> bool:
    return 2 * _count_known(names, known) > names.n_unique()


def _column(cells: pl.DataFrame, place: int, name: str) -> pl.DataFrame:
    return cells.filter(place=place).select("line", pl.col("cell").alias(name))


def _without_row_numbers(cells: pl.DataFrame) -> pl.DataFrame:
    """R and pandas write them before the two columns, and R puts the header one place too far left."""
    if cells["place"].max() != 2:
        return cells
    full = _column(cells, 0, "number").join(_column(cells, 2, "last"), "line", maintain_order="left")
    numbers = full["number"][1:].cast(pl.Int64, strict=False)
    if len(numbers) < 2 or numbers.has_nulls() or not (numbers.diff() > 0).all():
        return cells
    is_short_header = (pl.col("line") < full["line"][0]) & (pl.col("place").max().over("line") < 2)
    is_short_header &= pl.col("cell").first().over("line").cast(pl.Int64, strict=False).is_null()
    return cells.with_columns(pl.col("place") - (~is_short_header).cast(pl.Int32)).filter(pl.col("place") >= 0)


def _is_title_of_genes(cell: str) -> bool:
    return cell in TITLE_OF_GENES or (names_the_rows(cell) and cell not in TITLE_OF_SETS and cell.lower() != "name")


def _of_two_columns(cells: pl.DataFrame, known: pl.Series, notes: list[str]) -> pl.DataFrame:
    rows = cells.group_by("line", maintain_order=True).agg("cell").filter(pl.col("cell").list.len() > 1)
    widths = rows["cell"].list.len()
    start = (widths == 2).arg_true()[0]
    if len(wide := rows[start:].filter(widths[start:] > 2)):
        raise InputError(
            f"Row {wide['line'][0]:,} ({quoted(wide['cell'][0][0])}) has {counted(len(wide['cell'][0]), 'cell')}, but "
            "most have two. Put quotes around a name that holds the separator."
        )
    one, other = (rows["cell"][start:].list.get(place) for place in (0, 1))

    def likeness_to_genes(genes: pl.Series, sets: pl.Series) -> tuple[bool, bool, int, int]:
        """Compared in order. Both columns hold genes where the sets are named for their regulators."""
        members = _listed_genes(_bare(genes.unique())).explode()
        found = _count_known(members, known)
        return found > 0, _is_title_of_genes(genes[0]) or sets[0] in TITLE_OF_SETS, found, members.n_unique()

    genes, sets = max((other, one), (one, other), key=lambda order: likeness_to_genes(*order))
    notes.append(f"The gene sets are read as two columns, with the genes in the {'first' if genes is one else 'last'}.")
    has_header = (sets == sets[0]).sum() == 1 and (_is_title_of_genes(genes[0]) or sets[0] in TITLE_OF_SETS)
    return _paired(sets[int(has_header) :], genes[int(has_header) :])


def _of_titled_columns(cells: pl.DataFrame, known: pl.Series, notes: list[str]) -> pl.DataFrame | None:
    """A wider table, such as msigdbr's or BioMart's, whose header says which two columns are meant."""
    header = cells.filter(line=cells["line"][(cells["place"] > 1).arg_max() or 0])
    titles: dict[int, str] = dict(header.select("place", "cell").rows())
    of_sets = [place for place, title in titles.items() if title in TITLE_OF_SETS]
    of_genes = [place for place, title in titles.items() if _is_title_of_genes(title)]
    if not of_sets or not of_genes or (cells["place"] > max(titles)).any():
        return None
    body = cells.filter(pl.col("line") > header["line"][0])
    set_place = max(of_sets, key=lambda place: titles[place].lower().endswith("name"))
    gene_place = max(of_genes, key=lambda place: _count_known(_column(body, place, "gene")["gene"], known))
    rows = _column(body, set_place, "set").join(_column(body, gene_place, "gene"), "line", maintain_order="left")
    # A spreadsheet of sets in rows may have a header too: set, description, gene, gene, gene.
    if len(of_genes) > 2 and rows["set"].is_unique().all():
        return _of_gmt(body, known, notes)
    notes.append(f"The gene sets are read from the columns {listed([titles[set_place], titles[gene_place]])}.")
    return _paired(rows["set"], rows["gene"])


def _listed_genes(cells: pl.Series) -> pl.Series:
    return cells.str.extract_all(r"[^,;\s](?:[^,;]*[^,;\s])?")


def _paired(sets: pl.Series, genes: pl.Series) -> pl.DataFrame:
    """A cell may list several genes, or several GO terms as topGO's files do."""
    terms = pl.col("set").str.extract_all(r"GO:\d+")
    several = pl.when(pl.col("set").str.contains(r"^(?:GO:\d+[,;| ]*)+$")).then(terms).otherwise(pl.concat_list("set"))
    rows = pl.DataFrame({"set": sets, "gene": _listed_genes(_bare(genes))}).with_columns(set=several)
    return rows.explode("set").explode("gene").drop_nulls()


def _bare(genes: pl.Series) -> pl.Series:
    has_marks = genes.str.contains(THOUSANDS_MARK)
    if has_marks.any() and genes.filter(has_marks).str.contains(IN_THOUSANDS).all():
        genes = genes.str.replace_all(THOUSANDS_MARK, "")
    return genes.str.replace(AFTER_THE_NAME, "${1}${2}") if genes.str.contains(".", literal=True).any() else genes


def _of_gmt(cells: pl.DataFrame, known: pl.Series, notes: list[str]) -> pl.DataFrame:
    members = cells.filter(pl.col("place") > 1)
    if members.is_empty():
        raise InputError(f"It has only one column, so it does not say which genes belong together. {SETS_NEEDED}")
    names = _column(cells, 0, "set").filter(pl.col("line").is_in(members["line"].unique().implode()))
    if len(nameless := members.filter(~pl.col("line").is_in(names["line"].implode()))):
        raise InputError(f"Row {nameless['line'][0]:,} does not start with the name of a set. {SETS_NEEDED}")
    first_row = members.filter(line=names["line"][0])["cell"]
    is_table = len(first_row) + 1 == cells["place"].max() and not _count_known(first_row, known)
    if 2 * names["set"].n_unique() < len(names) or (is_table and _are_mostly_known(names["set"], known)):
        raise InputError(f"It has more than two columns, but its rows are not one set each. {SETS_NEEDED}")
    seconds = names.join(cells.filter(place=1), "line").filter(pl.col("cell") != pl.col("set"))["cell"]
    if 2 * len(seconds) > len(names) and _are_mostly_known(seconds, known):
        notes.append("The gene sets have no descriptions: the second cell of each row is read as a gene.")
        members = cells.filter(pl.col("place") > 0)
    if repeated := names["set"].filter(names["set"].is_duplicated()).unique(maintain_order=True).to_list():
        notes.append(f"Several gene sets are called {listed(repeated)}. Each is kept, with a number after its name.")
        names = names.with_columns(set=pl.Series(made_unique(names["set"])))
    pairs = members.join(names, "line", maintain_order="left")
    return pl.DataFrame({"set": pairs["set"], "gene": _bare(pairs["cell"])})
