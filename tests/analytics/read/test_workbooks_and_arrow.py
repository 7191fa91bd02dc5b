import gzip
import subprocess
import sys
from datetime import date

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from tests.analytics.read.examples import FRAME, ROWS, feather, ods_members, xlsx


def test_every_binary_form_gives_the_same_table(read, zipped):
    forms = [xlsx({"One": ROWS}), zipped(ods_members(ROWS)), feather(), FRAME.to_parquet(), gzip.compress(feather())]
    for contents in forms:
        table = read(contents).table
        assert (table.gene_ids.to_list(), table.values.tolist()) == (["Actb", "Myc"], [[1, 2], [3, 4]])


def test_the_first_sheet_of_values_is_read_unless_another_is_named(read, refusal):
    about = [["Sheet", "Holds"], ["Counts", "counts"], ["More", "more"]]
    book = xlsx({"About": about, "Counts": [["Table S1"], [], *ROWS], "More": ROWS[:2]})
    reading = read(book)
    assert (reading.table.values.shape, reading.choices) == ((2, 2), {"sheet": ["About", "Counts", "More"]})
    assert read(book, sheet="More").table.values.shape == (1, 2)
    assert 'sheets are "About", "Counts" and "More"' in refusal(book, sheet="Other")


def test_numbers_and_dates_among_the_ids_become_text(read):
    reading = read(xlsx({"One": [["gene", "a"], [11461, 1.125], ["0012", 7], [date(2024, 3, 1), 3]]}))
    assert reading.table.gene_ids.to_list() == ["11461", "0012", "2024-03-01"]
    assert reading.table.values[:, 0].tolist() == [1.125, 7, 3]
    assert any("dates" in note for note in reading.notes)


def test_a_bad_cell_is_named_by_its_row_in_the_sheet(refusal):
    assert 'Row 6 (Xist), column "b": "n.d"' in refusal(xlsx({"One": [[], [], *ROWS, ["Xist", 1, "n.d"]]}))


def test_a_workbook_without_a_table_is_refused(refusal, zipped):
    assert "No sheet of the workbook holds a table" in refusal(xlsx({"One": [["Hello"]], "Two": []}))
    assert "cannot be read as a workbook" in refusal(zipped({"[Content_Types].xml": "", "word/document.xml": ""}))
    assert "cannot be read as a workbook" in refusal(b"\xd0\xcf\x11\xe0" + bytes(2000))


def test_two_distant_cells_do_not_exhaust_the_memory(refusal):
    book = xlsx({"One": [["a"], *[[]] * 200_000, [None] * 16_000 + [1]]})
    assert "spread over too large an area" in refusal(book)


@pytest.mark.parametrize("index", [pd.Index([11461, 17869]), pd.RangeIndex(5, 7, name="entrez")])
def test_a_stored_index_of_numbers_is_the_ids(read, index):
    table = read(FRAME.set_axis(index).to_parquet()).table
    assert (table.gene_ids.to_list(), table.sample_ids.to_list()) == (list(map(str, index)), ["a", "b"])


def test_an_arrow_file_that_is_no_table_is_refused(refusal):
    assert "is empty" in refusal(FRAME[:0].to_parquet())
    assert 'Column "c" holds lists' in refusal(FRAME.assign(c=[[1], [2]]).to_parquet())
    assert "damaged or cut off" in refusal(feather()[:-20])


@pytest.mark.parametrize("contents", [xlsx({"One": ROWS}), feather(), FRAME.to_parquet()], ids=["xlsx", "ipc", "pq"])
def test_the_limit_on_values_holds(refusal, monkeypatch, contents):
    monkeypatch.setenv("CORAZON_MAX_VALUES", "3")
    assert "CORAZON_MAX_VALUES" in refusal(contents)


def test_no_heavy_library_is_imported_before_it_is_needed():
    heavy = {"h5py", "python_calamine", "pyarrow", "scipy"}
    code = f"import sys, analytics.read.load; sys.exit(bool({heavy} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_long_text_that_every_row_repeats_counts_in_full(refusal, monkeypatch):
    monkeypatch.setenv("CORAZON_MAX_UNPACKED_MB", "1")
    frame = pd.DataFrame({"gene": pd.Categorical(["g" * 10_000] * 200), "a": 1})
    for contents in (feather(frame), frame.astype({"gene": str}).to_parquet()):
        assert "CORAZON_MAX_UNPACKED_MB" in refusal(contents)


@pytest.mark.filterwarnings("ignore:Feather V1")
def test_feather_of_version_1_and_from_polars_is_read(read, tmp_path):
    FRAME.reset_index().to_feather(old := tmp_path / "old", version=1)
    pl.from_pandas(FRAME.reset_index()).write_ipc(new := tmp_path / "new", compression="zstd")
    for table in (read(old).table, read(new).table):
        assert (table.gene_ids.to_list(), table.values.tolist()) == (["Actb", "Myc"], [[1, 2], [3, 4]])


@pytest.mark.parametrize("store", [list, pd.Categorical], ids=["batch", "dictionary"])
def test_a_huge_compressed_batch_is_refused_unopened(refusal, monkeypatch, store):
    contents = feather(pd.DataFrame({"gene": store(["g" * 2_000_000]), "a": 1}))
    monkeypatch.setenv("CORAZON_MAX_UNPACKED_MB", "1")
    monkeypatch.delattr(pa.ipc, "open_file")
    assert "CORAZON_MAX_UNPACKED_MB" in refusal(contents)
