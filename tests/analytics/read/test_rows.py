import numpy as np
import pytest

NAN = np.nan


def test_ids_stay_as_written(read):
    ids = ["nan", "NA", "0012", "1e5", "#N/A", "null"]
    assert read("id\ta\n" + "".join(f"{name}\tNA\n" for name in ids) + "g\t1").table.gene_ids.to_list() == [*ids, "g"]


def test_a_result_file_reads_back(read):
    reading = read("gene\t'-x\tb\n'=1+1\t-1.5e-05\tNA\n'@x\t2\t3\n'+\t4\t5\n'kept\t6\t7\n")
    assert reading.table.gene_ids.to_list() == ["=1+1", "@x", "+", "'kept"]
    assert reading.table.sample_ids.to_list() == ["-x", "b"]
    np.testing.assert_array_equal(reading.table.values[0], [-1.5e-05, NAN])


@pytest.mark.parametrize("marker", ["", "NA", "NaN", "N/A", "#N/A", "null", " na "])
@pytest.mark.parametrize("rows_before", [1, 500])
def test_missing_markers_are_missing_wherever_they_come(read, marker, rows_before):
    rows = "".join(f"g{number},1,2\n" for number in range(rows_before))
    np.testing.assert_array_equal(read(f"id,a,b\n{rows}x,3,{marker}\n").table.values[-1], [3, NAN])


@pytest.mark.parametrize(
    ("rule", "expected"), [("impute", [[1, NAN], [3, 4]]), ("zero", [[1, 0], [3, 4]]), ("drop", [[3, 4]])]
)
def test_the_rule_for_missing_values_is_applied_and_noted(read, rule, expected):
    reading = read("id,a,b\ng1,1,\ng2,3,4\n", missing=rule)
    np.testing.assert_array_equal(reading.table.values, expected)
    assert "read.missing" in reading.notes[-1]


def test_dropping_every_gene_is_refused(refusal):
    assert "none is left" in refusal("id,a,b\ng1,1,\ng2,,4\n", missing="drop")


@pytest.mark.parametrize(
    ("rule", "ids", "expected"),
    [
        ("keep", ["Y", "Actb", "Y_2"], [[1, 2, NAN], [5, 6, 7], [10, NAN, NAN]]),
        ("sum", ["Y", "Actb"], [[11, 2, NAN], [5, 6, 7]]),
        ("mean", ["Y", "Actb"], [[5.5, 2, NAN], [5, 6, 7]]),
    ],
)
def test_repeated_ids_follow_the_option(read, rule, ids, expected):
    reading = read("id,a,b,c\nY,1,2,\nActb,5,6,7\nY,10,,\n", duplicates=rule)
    assert reading.table.gene_ids.to_list() == ids
    np.testing.assert_array_equal(reading.table.values, expected)
    assert reading.table.kind == "counts"
    assert any('"Y"' in note and "read.duplicates" in note for note in reading.notes)


@pytest.mark.parametrize("date", ["1-Mar", "Sep-02", "01/03/2024", "2024-09-02 00:00:00", "45352"])
def test_an_id_turned_into_a_date_is_noted_and_kept(read, date):
    reading = read(f"id,a\nActb,1\n{date},2\nMyc,3\n")
    assert reading.table.gene_ids[1] == date
    assert any(date in note for note in reading.notes)


def test_gene_names_and_entrez_ids_are_not_taken_for_dates(read):
    assert not any("dates" in note for note in read("id,a\nSEPT2,1\n45352,2\n11461,3\n").notes)


def test_rows_under_the_header_annotate_the_samples(read):
    table = read("id,a,b\nTIME,0,10\nER status,1,0\nstudy,NKI,UNC\ng1,1.5,2\ng2,3,4\n").table
    assert table.samples.columns == ["sample", "TIME", "ER status", "study"]
    assert table.samples.rows() == [("a", "0", "1", "NKI"), ("b", "10", "0", "UNC")]
    assert table.values.tolist() == [[1.5, 2], [3, 4]]


def test_words_below_a_gene_are_an_error_not_annotation(refusal):
    assert refusal("id,a,b\ng1,1,2\ng2,low,high\ng3,3,4\ng4,5,6\n").startswith("Row 3 (g2)")


def test_tallies_and_totals_are_not_genes(read):
    reading = read("g1\t1\t2\ng2\t3\t4\n__no_feature\t9\t9\nTotal\t13\t15\n")
    assert reading.table.gene_ids.to_list() == ["g1", "g2"]
    assert any("__no_feature" in note for note in reading.notes)


def test_an_ignored_row_may_hold_anything(read):
    table = read("id,a,b\ng1,1,2\nodd,x,inf\ng1,3,4\ng2,5,6\n", ignore_rows=["odd", "g1_2"]).table
    assert table.values.tolist() == [[1, 2], [5, 6]]


def test_a_row_without_an_id_is_named_by_its_line(read):
    assert read("id,a\ng1,1\n,2\n").table.gene_ids.to_list() == ["g1", "row_3"]
