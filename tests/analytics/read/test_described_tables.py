import pytest

from tests.analytics.read.examples import CDT, GCT_2, GCT_3, GEO, PCL


@pytest.mark.parametrize("text", [GCT_2, GCT_3, PCL, CDT, GEO], ids=["gct 1.2", "gct 1.3", "pcl", "cdt", "geo"])
@pytest.mark.parametrize(("old", "new"), [("", ""), ("\n", "\r\n"), ("\t", ",")])
def test_only_the_values_are_analysed(read, text, old, new):
    table = read(text.replace(old, new)).table
    assert table.values.tolist() == [[1, 2], [3, 4]]
    assert table.gene_ids[1] == "Myc"


def test_gct_declares_the_roles_whatever_the_names(read):
    table = read(GCT_2).table
    assert (table.sample_ids.to_list(), table.genes.rows()) == (["Length", "b"], [("0012", None), ("Myc", "7")])


@pytest.mark.parametrize("text", [GCT_2, GCT_3], ids=["1.2", "1.3"])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_titles_above_a_gct_file_are_skipped(read, text, end):
    reading = read(f"Table S2: coração\t\t\n\t\t\nExported in May\n\n{text}".replace("\n", end))
    assert reading.table.values.tolist() == [[1, 2], [3, 4]]
    assert "Table S2: coração" in reading.notes[0]


def test_gct_annotates_the_samples(read):
    assert read(GCT_3).table.samples.rows() == [("a", "10", "A375"), ("b", None, "PC3")]


def test_options_override_the_roles_that_a_format_declares(read):
    reading = read(GCT_3, id_column="entrez", ignore_columns=["a"])
    assert [column.role for column in reading.columns] == ["annotation", "id", "ignored", "sample"]
    assert reading.table.samples.rows() == [("b", None, "PC3")]


@pytest.mark.parametrize("title", ["!Sample_title", "!SAMPLE TITLE"])
def test_geo_characteristics_are_filed_by_their_tags(read, title):
    samples = read(GEO.replace("!Sample_title", title)).table.samples
    assert samples.columns == ["sample", "title", "sex", "age"]
    assert samples.rows() == [("GSM1", "liver", "F", "5"), ("GSM2", "brain", None, "3")]


MALFORMED = [
    (GCT_2.replace("2\t2", "3\t2", 1), "declares 3 rows, but it has 2"),
    (GCT_2.replace("2\t2", "2\t1", 1), "declares 1 sample, but it has 2"),
    (GCT_2.replace("2\t2", "900000\t2", 1), "CORAZON_MAX_ROWS"),
    (GCT_3.replace("\t1\t2\nid", "\t1\t9\nid"), "a GCT file that is damaged"),
    (GCT_3.replace("\t3\t4", "\t3\tlow"), 'Row 7 (Myc), column "b": "low"'),
    (GEO.replace('"Actb"\t1\t2\n"Myc"\t3\t4\n', ""), "supplementary files"),
    (GEO[:-30], "damaged or cut off"),
    ("^SERIES = GSE1\n!Series_title = x\n", "is a GEO SOFT file"),
]


@pytest.mark.parametrize(("contents", "message"), MALFORMED, ids=[message for _, message in MALFORMED])
def test_a_malformed_file_gets_its_message(refusal, contents, message):
    assert message in refusal(contents)
