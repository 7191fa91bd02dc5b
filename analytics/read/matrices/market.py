"""10x's Matrix Market folder: the matrix, the list of its features and the list of its barcodes."""

import io
import re
import warnings
from collections.abc import Iterator
from functools import partial

import numpy as np

from analytics.errors import InputError
from analytics.phrases import counted, listed, quoted
from analytics.read.delimited.records import records
from analytics.read.delimited.text import decoded
from analytics.read.files import damaged, first_bytes, opened, opening, refused_if_damaged, size_and_lines
from analytics.read.inputs import InputFile
from analytics.read.matrices.stored import BARCODE, FEATURE_TYPE, Entries, Labels, Loaded, Stored, ids_of, loaded
from analytics.read.size import check_shape, check_unpacked_size
from analytics.recipe.read import Read
from analytics.table import made_unique

WHAT = "a Matrix Market file"
HEADER = re.compile(
    rb"(?i)%%MatrixMarket\s+matrix\s+coordinate\s+(?:integer|real|double)\s+general\s*?\n"
    rb"(?:(?:%.*|[ \r]*)\n)*[ \t]*(\d{1,15})[ \t]+(\d{1,15})[ \t]+(\d{1,15})[ \t\r]*\n"
)
BLOCK_BYTES = 1 << 22
# An unfiltered matrix lists every barcode of the kit, some seven million, nearly all of them empty.
MOST_BARCODES = 10_000_000
FEATURE_TITLES = ["gene", "symbol", FEATURE_TYPE, "chromosome", "start", "end"]
THREE_FILES = (
    "Give one matrix.mtx together with its features.tsv (or genes.tsv) and barcodes.tsv, or a zip of the three."
)


def is_matrix_market(file: InputFile) -> bool:
    return first_bytes(file, 14).lower() == b"%%matrixmarket"


def market_matrix(files: list[InputFile], options: Read) -> Loaded:
    matrix, *more = filter(is_matrix_market, files)
    if more:
        raise InputError(f"There are {len(more) + 1} Matrix Market files. {THREE_FILES}")
    if not (header := HEADER.match(opening(matrix))):
        raise InputError(
            f"{quoted(matrix.base_name)} is {WHAT}, but not a general matrix of numbers in coordinate form as 10x "
            "writes it. Save it so, or as h5ad."
        )
    rows, columns, count = map(int, header.groups())
    check_shape(min(rows, columns), 0)
    if max(rows, columns) > MOST_BARCODES:
        check_shape(0, max(rows, columns))
    others = [file for file in files if file is not matrix]
    of_rows, of_columns = _lists(matrix, others, rows, columns)
    # Some pipelines write a cell in each row.
    is_turned = _likeness_to_barcodes(of_rows) > _likeness_to_barcodes(of_columns)
    genes, cells = (of_columns, of_rows) if is_turned else (of_rows, of_columns)
    gene_count, cell_count = (columns, rows) if is_turned else (rows, columns)
    entries = partial(_entries, matrix, header.end(), count, is_turned=is_turned)
    stored = Stored(
        _labels(genes, gene_count, FEATURE_TITLES), _labels(cells, cell_count, ["barcode"]), entries, of_cells=True
    )
    return loaded(stored, options, [])


def _lists(matrix: InputFile, files: list[InputFile], rows: int, columns: int) -> tuple[Labels, Labels]:
    """The lists that name the rows and the columns, known by their lengths. Either may have a header."""
    sizes = {file: size_and_lines(file) for file in files}
    lists = [
        _columns(file, size)
        for file, (size, lines) in sizes.items()
        if min(abs(lines - rows), abs(lines - columns)) < 5
    ]
    pairs = [
        (first, second)
        for first in lists
        for second in lists
        if first is not second and len(ids_of(first)) - rows in (0, 1) and len(ids_of(second)) - columns in (0, 1)
    ]
    if not pairs:
        found = f"none of {listed([file.base_name for file in files])} pair up to name them" if files else "no names"
        raise InputError(
            f"{quoted(matrix.base_name)} is {WHAT} with {counted(rows, 'row')} and {counted(columns, 'column')}, and "
            f"{found}. {THREE_FILES}"
        )
    return min(pairs, key=lambda pair: (sum(len(ids_of(side)) for side in pair), _likeness_to_barcodes(pair[0])))


def _columns(file: InputFile, size: int) -> Labels:
    text = decoded(first_bytes(file, size))
    separator = "," if b"," in text.source[:1000] and b"\t" not in text.source[:1000] else "\t"
    columns: list[list[str | None]] = [[]]
    for row, record in enumerate(records(text, separator)):
        columns = columns if row else [[] for _ in record.cells]
        for position, column in enumerate(columns):
            column.append(record.cells[position].strip() if position < len(record.cells) else None)
    return {str(position): np.array(column, dtype=object) for position, column in enumerate(columns)}


def _likeness_to_barcodes(columns: Labels) -> bool:
    return any(BARCODE.search(str(name)) for name in ids_of(columns)[:10])


def _labels(columns: Labels, count: int, usual_titles: list[str]) -> Labels:
    has_header = len(ids_of(columns)) > count
    titles = [str(cells[0] or "") for cells in columns.values()] if has_header else usual_titles[: len(columns)]
    titles += [f"column_{number + 1}" for number in range(len(titles), len(columns))]
    return dict(zip(made_unique(titles), (cells[int(has_header) :] for cells in columns.values()), strict=True))


def _entries(file: InputFile, start: int, count: int, *, is_turned: bool) -> Iterator[Entries]:
    layout = np.dtype([("row", np.intp), ("column", np.intp), ("value", np.float64)])
    size = 0
    with opened(file) as stream:
        stream.seek(start)
        while block := stream.read(BLOCK_BYTES) + stream.readline(1000):
            size += len(block)
            check_unpacked_size(size)
            with refused_if_damaged(file, WHAT), warnings.catch_warnings(action="ignore"):  # of a blank block
                entries = np.loadtxt(io.BytesIO(block), dtype=layout, comments="%", ndmin=1)
            count -= len(entries)
            rows, columns = entries["row"] - 1, entries["column"] - 1
            yield Entries(columns, rows, entries["value"]) if is_turned else Entries(rows, columns, entries["value"])
    if count:
        raise damaged(file, WHAT)
