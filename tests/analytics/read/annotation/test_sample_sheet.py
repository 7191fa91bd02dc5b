import gzip
import io
import zipfile

import pandas as pd
import pytest
import xlsxwriter

from analytics.errors import InputError
from analytics.read.annotation.sample_sheet import with_sample_sheet

SAMPLES = ["S1", "S2", "S3"]
PLAIN = "sample\tgroup\tdonor\nS3\tcoração\t010\nS1\tliver\t007\nS2\tliver\t1.50\n"
JOINED = {"group": ["liver", "liver", "coração"], "donor": ["007", "1.50", "010"]}


def annotation(reading):
    return {column.name: column.to_list() for column in reading.table.samples.get_columns()[1:]}


def workbook(text):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data) as book:
        page = book.add_worksheet()
        for row, line in enumerate(text.splitlines()):
            page.write_row(row, 0, line.split("\t"))
    return data.getvalue()


def zipped(*texts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for number, text in enumerate(texts):
            archive.writestr(f"sheet{number}.txt", text)
    return data.getvalue()


SPELLINGS = {
    "tabs": PLAIN,
    "commas": PLAIN.replace("\t", ","),
    "semicolons and CRLF": PLAIN.replace("\t", ";").replace("\n", "\r\n"),
    "spaces": PLAIN.replace("\t", "   "),
    "padded": PLAIN.replace("\t", " , "),
    "utf-16": PLAIN.encode("utf-16"),
    "windows": PLAIN.encode("cp1252"),
    "gzip": gzip.compress(PLAIN.encode()),
    "zip": zipped(PLAIN),
    "parquet": pd.DataFrame({"sample": SAMPLES, **JOINED}).to_parquet(),
    "titles": "Samples of the study, 2024\nMade by:\tAna\n\n" + PLAIN,
    "comments": "# one, two, three\n" + PLAIN + "# the end\n",
    "commented header": "#" + PLAIN,
    "empty margins": "\t\t\t\n" + "".join(f"\t{line}\t\n" for line in PLAIN.splitlines()),
    "row names from R": PLAIN.removeprefix("sample\t"),
    "row numbers from R": '"","sample","group","donor"\n"1",S3,coração,010\n"2",S1,liver,007\n"3",S2,liver,1.50\n',
    "on its side": "sample,S1,S2,S3\ngroup,liver,liver,coração\ndonor,007,1.50,010\n",
    "key last": "group,donor,name\nliver,007,S1\nliver,1.50,S2\ncoração,010,S3\n",
    "other samples first": PLAIN.replace("S3", "S9\tlung\t3\nS3"),
    "sequencer's sections": "[Header],,\nDate,2024,\n[Data],,\n" + PLAIN.replace("\t", ","),
    "workbook": workbook(PLAIN),
    "workbook with a title": workbook("Our samples\n\n" + PLAIN),
    "frame": pd.DataFrame({"sample": SAMPLES, **JOINED}),
    "frame with an index": pd.DataFrame(JOINED, index=SAMPLES),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_cells_as_written(join_sheet, spelling):
    assert annotation(join_sheet(SAMPLES, SPELLINGS[spelling])) == JOINED


@pytest.mark.parametrize("above", ["", "S0\ta\n", "My samples\n"])
def test_a_sheet_needs_no_header(join_sheet, above):
    reading = join_sheet(SAMPLES, above + "S1\ta\nS2\ta\nS3\tb\n")
    assert list(annotation(reading).values()) == [["a", "a", "b"]]


@pytest.mark.parametrize(
    ("sample", "name"),
    [
        ("WT-1", "wt.1"),
        ("X12h", "12h"),
        ("treated1", "treated1fb"),
        ("S1_L001_R1", "S1"),
        ("/data/bam/S1.sorted.bam", "S1"),
        ("S1.bam", "S1.fastq.gz"),
        ("CD4.", "CD4+"),
    ],
)
def test_a_name_may_be_spelled_otherwise_or_go_on(join_sheet, sample, name):
    reading = join_sheet([sample, "other"], f"sample,group\nother_x,b\n{name},a\n")
    assert annotation(reading) == {"group": ["a", "b"]}
    assert any("Matched" in note for note in reading.notes)


@pytest.mark.parametrize(
    ("samples", "names"),
    [
        (["S10"], ["S1"]),
        (["S1"], ["S10"]),
        (["S11"], ["S1_1"]),
        (["dose1.5"], ["dose1"]),
        (["CD4+"], ["CD4-"]),
        (["p53+/-"], ["p53-/-"]),
        (["ctrl_AB"], ["ctrl_A"]),
        (["wt_a", "wt_b"], ["wt"]),
        (["wt"], ["wt_a", "wt_b"]),
        (["wt-a", "wt_a"], ["WT.A"]),
        (["sample_a"], []),
    ],
)
def test_a_doubtful_name_is_left_unmatched_and_named(join_sheet, samples, names):
    reading = join_sheet([*samples, "other"], "sample,group\nother,b\n" + "".join(f"{name},a\n" for name in names))
    assert annotation(reading) == {"group": [*[None] * len(samples), "b"]}
    assert any("No row" in note and samples[0] in note for note in reading.notes)


@pytest.mark.parametrize("ending", ["", "_L001"])
def test_a_title_that_starts_the_samples_names_is_still_a_title(join_sheet, ending):
    reading = join_sheet([f"Mouse_{number}{ending}" for number in (1, 2, 3)], "Mouse,diet\nMouse_2,b\nMouse_1,a\n")
    assert annotation(reading) == {"diet": ["a", "b", None]}


def test_a_sample_that_was_left_out_keeps_its_row_from_others(join_sheet):
    reading = join_sheet(["wt", "wt_heat", "ko"], "sample,group\nwt,a\nko,b\n", ignore_columns=["wt"])
    assert annotation(reading) == {"group": [None, "b"]}


def test_row_numbers_are_not_taken_for_names(join_sheet):
    sheet = ",library,group\n1,2_ko,ko\n2,1_wt,wt\n3,lost,wt\n"
    assert annotation(join_sheet(["1_wt", "2_ko", "3_ko"], sheet)) == {"group": ["wt", "ko", None]}


def test_a_column_of_partners_is_not_the_key(join_sheet):
    reading = join_sheet(["a", "b"], "partner,sample,group\nb,a,x\na,b,y\n")
    assert annotation(reading) == {"partner": ["b", "a"], "group": ["x", "y"]}


def test_rows_for_lanes_give_what_they_agree_on(join_sheet):
    sheet = "sample,fastq_1,group\nS1,S1_L1.fq.gz,a\nS1,S1_L2.fq.gz,a\nS2,S2_L1.fq.gz,a\nS2,S2_L2.fq.gz,b\n"
    reading = join_sheet(["S1", "S2"], sheet)
    assert annotation(reading) == {"group": ["a", None]}
    assert any('"S2" that differ in "group"' in note for note in reading.notes)


def test_groups_that_differ_only_in_case_are_pointed_out(join_sheet):
    reading = join_sheet(SAMPLES, "sample,group\nS1,Liver\nS2,liver\nS3,lung\n")
    assert any('"Liver" and "liver" count as different' in note for note in reading.notes)


def test_columns_join_and_replace_those_that_the_table_has(read, given):
    before = read("gene\tS1\tS2\ngroup\tx\ty\nsex\tf\tm\ng1\t1\t2\ng2\t5\t3\n")
    after = with_sample_sheet(before, given("id,group,sample,^a$\nS1,a,u,1\nS2,NA,v,2\n"))
    assert annotation(after) == {"sex": ["f", "m"], "group": ["a", None], "sample": ["u", "v"], "(a)": ["1", "2"]}
    assert after.table.sample_ids.to_list() == ["S1", "S2"]
    assert any('own "group"' in note for note in after.notes)
    assert list(after.sha256) == ["table.txt", "extra.txt"]
    assert annotation(before)["group"] == ["x", "y"]


@pytest.mark.parametrize(
    ("cls", "classes"),
    [
        ("3 2 1\n# ALL AML\n0 0 1\n", ["ALL", "ALL", "AML"]),
        ("3\t2\t1\t\r\n#B cell\tT cell\r\n1\t0\t0\r\n", ["T cell", "B cell", "B cell"]),
        ("3 2 1\n# ALL AML\n1 2 2", ["ALL", "AML", "AML"]),
        ("3 2 1\n# ALL AML\nAML ALL\nAML\n", ["AML", "ALL", "AML"]),
        ("3 2 1\n# normal tumour\nN T T\n", ["normal", "tumour", "tumour"]),
    ],
)
def test_cls_labels_are_names_or_numbers(join_sheet, cls, classes):
    assert annotation(join_sheet(SAMPLES, cls)) == {"class": classes}


def test_leaving_out_columns_does_not_shift_cls_labels(read, given):
    table = "gene\tnote\tS1\tS2\tS3\ng1\tx\t1\t2\t9\ng2\ty\t5\t3\t1\n"
    reading = with_sample_sheet(read(table, ignore_columns=["note", "S1"]), given("3 3 1\n# a b c\n0 1 2\n"))
    assert annotation(reading) == {"class": ["b", "c"]}


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ("", "It is empty"),
        ("S1\nS2\nS3\n", "only one column"),
        (b"%PDF-1.4\n", "neither text nor a workbook"),
        pytest.param(gzip.compress(PLAIN.encode())[:-9], "damaged or cut off", id="cut gzip"),
        ("sample,group\nA,x\nB,x\n", '"S1", "S2" and "S3": it has names like "B"'),
        ("sample,group,sex\nS1,heat, 2 h,f\nS2,a,m\nS3,b,m\n", 'Row 2 ("S1") has 4 cells'),
        pytest.param(zipped(PLAIN, PLAIN), "holds 2 files", id="two in a zip"),
        ("left,right\nS1,S2\nS2,S3\nS3,S1\n", "Columns 1 and 2 both hold"),
        ("4 2 1\n# a b\n0 0 1\n", "announces 4 samples, but it has 3 labels"),
        ("4 2 1\n# a b\n0 0 1 1\n", "4 labels, but the table has 3 samples"),
        ("3 2 1\n# a b\n0 1 2\n", "do not fit its classes"),
        ("3 2 1\n# a b\nb c c\n", "do not fit its classes"),
    ],
)
def test_a_refusal_names_the_file_and_the_cause(join_sheet, sheet, message):
    with pytest.raises(InputError, match=r'^Sample sheet "extra\.txt": ') as refused:
        join_sheet(SAMPLES, sheet)
    assert message in str(refused.value)


@pytest.mark.parametrize(
    ("table", "sheet", "column", "first", "groups"),
    [
        ("pasilla_gene_counts.tsv", "pasilla_sample_annotation.csv", "condition", "untreated", 2),
        ("GSE60450_Lactation-GenewiseCounts.txt", "GSE60450_targets.txt", "Status", "virgin", 3),
        ("nanostring_GSE117751_counts.csv", "nanostring_GSE117751_samples.csv", "Sample_Type", "RNA", 1),
    ],
)
def test_public_sheets_describe_every_sample(read, given, real_table, table, sheet, column, first, groups):
    cells = annotation(with_sample_sheet(read(real_table(table)), given(real_table(sheet))))[column]
    assert (cells[0], len(set(cells))) == (first, groups)
