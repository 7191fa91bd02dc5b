import h5py
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from tests.analytics.read.examples import BARCODES, FEATURES, TENX, annotated, cell_ranger, h5ad, hdf5

# The second cell is empty.
COUNTS = np.array([[1.0, 3], [0, 0], [2, 4]])


def assert_two_cells(reading):
    assert (reading.table.values.tolist(), reading.table.kind, reading.cells) == ([[1, 2], [3, 4]], "single_cell", True)
    assert reading.table.sample_ids.to_list() == BARCODES[::2]
    assert any("1 empty cell" in note for note in reading.notes)


def tenx(**changed):
    return [(name, changed.get(name.partition(".")[0], text)) for name, text in TENX.items()]


@pytest.mark.parametrize("store", [np.array, sparse.csr_matrix, sparse.csc_matrix])
def test_h5ad_is_read_however_it_is_stored(read, store):
    assert_two_cells(read(h5ad(annotated(store(COUNTS), BARCODES))))


def test_obs_annotates_the_samples_and_a_few_are_no_cells(read):
    data = annotated(COUNTS + 1)
    data.obs["type"] = pd.Categorical(["T", None, "B"])
    data.obs["age"] = pd.array([3, 4, None], dtype="Int64")
    data.var["length"] = [100, 200]
    reading = read(h5ad(data), ignore_rows=["g0"])
    assert reading.table.samples.rows() == [("s0", "T", "3"), ("s1", None, "4"), ("s2", "B", None)]
    assert (reading.table.kind, reading.cells, reading.table.lengths.tolist()) == ("counts", False, [200])


def test_a_layer_or_raw_can_be_chosen(read, refusal):
    data = annotated(COUNTS, BARCODES)
    data.raw = data.copy()
    data = data[:, :1].copy()
    data.layers["counts"] = data.X.copy()
    data.X = data.X - 1.5
    contents = h5ad(data)
    scaled = read(contents)
    assert (scaled.table.kind, scaled.cells, scaled.choices) == ("logged", True, {"layer": ["X", "raw", "counts"]})
    assert read(contents, layer="counts").table.values.tolist() == [[1, 2]]
    assert_two_cells(read(contents, layer="raw"))
    assert 'has only "X", "raw" and "counts"' in refusal(contents, layer="other")


@pytest.mark.parametrize("way", ["link", "virtual", "external"])
def test_data_in_another_file_is_never_read(refusal, tmp_path, way):
    other = tmp_path / "other.h5"
    other.write_bytes(hdf5({"X": COUNTS}))

    def point_away(root):
        del root["X"]
        if way == "link":
            root["X"] = h5py.ExternalLink(other, "X")
        elif way == "external":
            root.create_dataset("X", COUNTS.shape, float, external=[(other, 0, COUNTS.nbytes)])
        else:
            layout = h5py.VirtualLayout(COUNTS.shape, float)
            layout[:] = h5py.VirtualSource(other, "X", COUNTS.shape)
            root.create_virtual_dataset("X", layout)

    assert "links are not followed" in refusal(h5ad(annotated(COUNTS), point_away))


def test_a_huge_declared_matrix_is_refused(refusal):
    def inflate(root):
        del root["X"]
        root.create_dataset("X", (10**6, 10**6), float, chunks=(10, 10))

    assert "CORAZON_MAX_UNPACKED_MB" in refusal(h5ad(annotated(COUNTS), inflate))


@pytest.mark.parametrize("genes", [{"genes": [b"E1", b"E2"], "gene_names": [b"Actb", b"Myc"]}, FEATURES])
def test_cell_rangers_hdf5_is_read(read, genes):
    assert_two_cells(read(cell_ranger(genes)))


def test_h5ad_from_before_version_0_7_is_read(read):
    obs = np.array(list(zip(BARCODES, [1, 0, -1], strict=True)), [("index", "S18"), ("type", "i1")])
    var = np.array([("Actb",), ("Myc",)], [("index", "S4")])
    reading = read(hdf5({"X": COUNTS, "obs": obs, "var": var, "uns/type_categories": [b"B", b"T"]}))
    assert_two_cells(reading)
    assert reading.table.samples["type"].to_list() == ["T", None]


def test_h5ad_from_version_0_7_is_read(read):
    def age(root):
        root["obs"].update({"type": np.array([1, 0, -1]), "__categories/type": np.array([b"B", b"T"])})
        root["obs"].attrs["column-order"] = ["type"]
        shape = root["X"].attrs["shape"]
        root["X"].attrs.clear()
        root["X"].attrs.update(h5sparse_format="csr", h5sparse_shape=shape)

    reading = read(h5ad(annotated(sparse.csr_matrix(COUNTS), BARCODES), age))
    assert_two_cells(reading)
    assert reading.table.samples["type"].to_list() == ["T", None]


def test_a_text_table_of_cells_loses_its_empty_ones(read, refusal):
    text = f"gene,{','.join(BARCODES)}\nActb,1,0,2\nMyc,3,NA,4\n"
    assert_two_cells(read(text, kind="single_cell"))
    assert len(read(text, kind="counts").table.samples) == 3
    assert "nothing but zeros" in refusal("gene,a,b\nActb,0,0\n", kind="single_cell")


@pytest.mark.parametrize(
    "files",
    [
        tenx(),
        tenx()[::-1],
        tenx(features="E1\tActb\nE2\tMyc\n"),
        tenx(matrix="%%MatrixMarket matrix coordinate real general\n3 2 4\n1 1 1\n1 2 3\n3 1 2\n3 2 4\n"),
    ],
    ids=["version 3", "any order", "version 2", "cells in rows"],
)
def test_matrix_market_is_read(read, files):
    assert_two_cells(read(files))


def test_antibody_tags_are_not_genes(read):
    reading = read(tenx(features="E1\tActb\tGene Expression\nCD3\tCD3\tAntibody Capture\n"))
    assert (reading.table.gene_ids.to_list(), list(reading.dropped)) == (["E1"], ["CD3"])


def test_the_limits_count_neither_empty_cells_nor_empty_genes(read, refusal, monkeypatch):
    files = tenx(matrix=TENX["matrix.mtx"].replace("2 3 4\n1", "3 3 4\n1"), features="E1\nE2\nE3\n")
    assert read(files).table.values.shape == (3, 2)
    monkeypatch.setenv("CORAZON_MAX_VALUES", "4")
    assert list(read(files).dropped) == ["E3"]
    monkeypatch.setenv("CORAZON_MAX_VALUES", "3")
    assert "CORAZON_MAX_VALUES" in refusal(files)


MALFORMED = [
    (tenx()[:1], "together with its features.tsv"),
    (tenx(barcodes="A\n" * 9), "pair up to name them"),
    (tenx(matrix=TENX["matrix.mtx"][:-6]), "damaged or cut off"),
    (tenx(matrix=TENX["matrix.mtx"].replace("2 1 3", "9 1 3")), "outside its own rows and columns"),
    (tenx(matrix=TENX["matrix.mtx"].replace("general", "symmetric")), "not a general matrix"),
    (tenx() + tenx(), "There are 2 Matrix Market files"),
    (hdf5({"matrix": COUNTS}), "neither h5ad nor a matrix from Cell Ranger"),
    (hdf5({"matrix": COUNTS})[:900], "an HDF5 file that is damaged"),
]


@pytest.mark.parametrize(("contents", "message"), MALFORMED, ids=[message for _, message in MALFORMED])
def test_a_malformed_matrix_gets_its_message(refusal, contents, message):
    assert message in refusal(contents)
