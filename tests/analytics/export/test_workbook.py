import zipfile

import numpy as np
import polars as pl
import pytest
from python_calamine import CalamineWorkbook

import analytics
from analytics.export import workbook
from analytics.report.tables import result_tables
from tests.analytics.examples import blobs, counts, frame, run
from tests.support.exports import Exports

NAMES = [
    *("SEPT2", "=1+1", "007", "1e5", "-1.5", "https://example.org/a", "'quoted", "''=a", "NA", "TRUE", "{=1+1}"),
    *("@a", "<r><t>x</t></r>", "<img src=x onerror=alert(1)>", "$\\frac{$", "coração", 'say "a"', "_x0041_"),
    *("a\x01b", "_x0041_x0042_", "a & b"),
]


def sheets_of(exports):
    book = CalamineWorkbook.from_path(exports.file("results.xlsx"))
    return {name: book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names}


def as_stored(cell):
    return "" if cell is None else cell


def test_every_name_is_text_as_uploaded(tmp_path):
    table = frame(counts(len(NAMES), 3), symbol=[f"={name}" for name in NAMES]).set_axis(NAMES)
    table = table.rename(columns={"s0": "=s", "s1": "007"})
    exports = Exports(run(table, cluster={"method": "kmeans", "k": 2}), tmp_path)
    sheets = sheets_of(exports)
    assert [row[0] for row in sheets["normalized"][1:]] == NAMES
    assert sheets["normalized"][0][1:] == [row[0] for row in sheets["factors"][1:]] == ["=s", "007", "s2"]
    assert [row[3] for row in sheets["clusters"][1:]] == list(table["symbol"])
    with zipfile.ZipFile(tmp_path / "results.xlsx") as archive:
        xml = [archive.read(name).decode() for name in archive.namelist() if "worksheets/sheet" in name]
    assert not any("<f>" in sheet or "<f " in sheet or "<hyperlink" in sheet for sheet in xml)
    assert all('state="frozen"' in sheet for sheet in xml[1:])


def test_each_table_keeps_its_types_when_every_name_looks_like_a_number(tmp_path):
    points, _ = blobs()
    points = np.column_stack([points, points + 1])
    points[0, 0] = np.nan
    ids = [str(number) for number in range(100, 160)]
    table = (
        frame(points, symbol=[f"9{name}" for name in ids])
        .set_axis(ids)
        .rename(columns=lambda it: it if it == "symbol" else it[1:])
    )
    recipe = {
        "read": {"kind": "logged", "annotation_columns": ["symbol"]},
        "cluster": {"method": "hierarchical", "k": "auto"},
        "reduce": [{"method": "pca"}],
        "stability": {"rounds": 2},
        "influence": True,
        "markers": True,
    }
    (sets := tmp_path / "sets.gmt").write_text("\t".join(["42", "", *ids[:12], ids[-1]]) + "\n")
    result = analytics.analyse(table, recipe, gene_sets=sets)
    sheets, tables = sheets_of(Exports(result, tmp_path)), result_tables(result._analysis)
    assert list(sheets) == ["Notes and methods", *tables]
    for name, expected in tables.items():
        if name.startswith("marker"):
            expected = expected.cast({"cluster": pl.Int64})
        assert sheets[name][0] == expected.columns
        for row, cells in zip(sheets[name][1:], expected.rows(), strict=True):
            assert row == [as_stored(cell) for cell in cells], name


def test_the_first_sheet_has_the_notes_and_the_methods(tmp_path):
    exports = Exports(run(counts(), preset="recommended"), tmp_path)
    lines = [row[0] for row in sheets_of(exports)["Notes and methods"]]
    assert set(exports.result.summary["notes"]) < set(lines)
    assert exports.text("methods.txt").splitlines()[0] in " ".join(lines)


@pytest.mark.parametrize(
    ("limit", "value", "reason"),
    [("MOST_CELLS", 100, "past 100 cells"), ("EXCEL_ROWS", 60, "60 rows"), ("EXCEL_COLUMNS", 6, "7 columns")],
)
def test_a_table_past_a_limit_is_left_out_whole_with_the_reason(tmp_path, monkeypatch, limit, value, reason):
    monkeypatch.setattr(workbook, limit, value)
    sheets = sheets_of(Exports(run(counts(60, 6)), tmp_path))
    assert list(sheets) == ["Notes and methods", "factors", "excluded"]
    assert "normalized.tsv" in (told := sheets["Notes and methods"][1][0])
    assert reason in told


def test_a_cell_too_long_for_excel_says_that_it_was_cut(tmp_path):
    table = frame(counts(3, 3), remark=["x" * 200_000, "b", "c"])
    cell = sheets_of(Exports(run(table, cluster={"method": "kmeans", "k": 2}), tmp_path))["clusters"][1][3]
    assert len(cell) == 32_767
    assert "cut short" in cell
