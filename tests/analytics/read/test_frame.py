import subprocess
import sys

import numpy as np
import pandas as pd


def test_the_index_is_the_ids_and_numbers_are_exact(read):
    frame = pd.DataFrame({"Length": [900, 800], "entrez": [11461, None], 0: [0.1 + 0.2, 1.125]}, index=[7, 12])
    reading = read(frame)
    assert reading.table.genes.rows() == [("7", "11461"), ("12", None)]
    assert reading.table.sample_ids.to_list() == ["0"]
    assert reading.table.values.tolist() == [[0.1 + 0.2], [1.125]]
    assert reading.table.lengths.tolist() == [900, 800]
    assert reading.sha256 == {}


def test_with_a_plain_index_the_columns_are_read_as_a_file_is(read):
    frame = pd.DataFrame({"gene": ["NA", "0012"], "a": pd.array([1, None], dtype="Int64"), "b": ["2.5", "NA"]})
    table = read(frame).table
    assert table.gene_ids.to_list() == ["NA", "0012"]
    np.testing.assert_array_equal(table.values, [[1, 2.5], [np.nan, np.nan]])


def test_a_bare_matrix_has_numbered_rows(read):
    assert read(pd.DataFrame(np.arange(6).reshape(3, 2))).table.values.shape == (3, 2)


def test_the_callers_frame_is_left_alone(read):
    frame = pd.DataFrame({"a": [1.0, np.nan]}, index=["g1", "g2"])
    read(frame, missing="zero").table.values[:] = 9
    np.testing.assert_array_equal(frame["a"], [1, np.nan])


def test_bad_cells_and_empty_frames_are_refused(refusal):
    assert refusal(pd.DataFrame({"a": [1, "x", 2]}, index=["g1", "g2", "g3"])).startswith('Row 2 (g2), column "a"')
    assert "is infinite" in refusal(pd.DataFrame({"a": [np.inf]}, index=["g1"]))
    assert "empty" in refusal(pd.DataFrame())


def test_the_reader_does_not_import_pandas():
    code = "import sys, analytics.read.load; sys.exit('pandas' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
