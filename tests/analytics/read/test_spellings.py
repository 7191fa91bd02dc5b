import csv
import gzip
import hashlib
import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

CLEAN = "gene\t2day-A\tfígado 1\tWT.3\nActb\t1.5\t1200\t0\nGapdh\t-2.25\t7\t31.125\nMüller1\t0.5\t12\t4\n"
CSV = CLEAN.replace("\t", ",")
SPELLINGS = {
    "tabs": CLEAN,
    "commas": CSV,
    "decimal commas": "gene;2day-A;fígado 1;WT.3\nActb;1,5;1.200;0\nGapdh;-2,25;7;31,125\nMüller1;0,5;12;4",
    "quoted thousands": CSV.replace("1200", '"1,200"'),
    "spaces in thousands": CLEAN.replace("1200", "1\u00a0200"),
    "typographic minus": CLEAN.replace("-2.25", "−2.25"),
    "padding and exponents": CLEAN.replace("1200", "1.2E+03").replace("\t", " \t "),
    "padding before quotes": CSV.replace(",", ", ").replace("fígado 1", '"fígado 1"').replace("Actb", ' "Actb"'),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "CR CR LF": CLEAN.replace("\n", "\r\r\n"),
    "byte order mark": CSV.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "gzip": gzip.compress(CLEAN.encode("utf-16")),
    "comments": "# made by, 1, 2\n#\n" + CSV.replace("Gapdh", "# a remark\nGapdh"),
    "commented header": "# made by hand\n#" + CLEAN,
    "titles": "Table 2,,,\nExported,2024,,\n,,,\n" + CSV,
    "title as wide as the table": "Counts, by gene, in liver, raw\n" + CSV,
    "separator hint": "sep=,\n" + CSV,
    "blank rows": CSV.replace("\n", "\n,,,\n\n"),
    "blank columns": "".join(f",{line},,\n" for line in CSV.splitlines()),
    "separator after each row": CLEAN.replace("\n", "\t\n").replace("\t\n", "\n", 1),
    "separator after the header": CLEAN.replace("\n", "\t\n", 1),
    "footnote": CSV + "\nSource: our own lab\n",
    "padded footnote": CSV + "* mean of two runs,,,\n",
    "empty first header cell": CLEAN.removeprefix("gene"),
    "short header": CLEAN.removeprefix("gene\t"),
    "short header saved by a spreadsheet": CLEAN.removeprefix("gene\t").replace("\n", "\t\n", 1),
    "R's write.table": '"2day-A" "fígado 1" "WT.3"\n"Actb" 1.5 1200 0\n"Gapdh" -2.25 7 31.125\n"Müller1" 0.5 12 4\n',
    "aligned with spaces": CLEAN.replace("fígado 1", '"fígado 1"').replace("\t", "    "),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_same_table(read, spelling):
    table = read(SPELLINGS[spelling]).table
    assert table.genes.rows() == [("Actb",), ("Gapdh",), ("Müller1",)]
    assert table.samples.rows() == [("2day-A",), ("fígado 1",), ("WT.3",)]
    assert table.values.tolist() == [[1.5, 1200, 0], [-2.25, 7, 31.125], [0.5, 12, 4]]
    assert table.values.flags.f_contiguous
    assert table.values.flags.writeable


def test_the_digest_is_of_the_bytes_as_given(read):
    packed = gzip.compress(CLEAN.encode())
    assert read(packed).sha256 == {"table.txt": hashlib.sha256(packed).hexdigest()}


def test_a_file_without_a_header_loses_no_row(read):
    reading = read("Actb\t1\t2\nGapdh\t3\t4\n")
    assert reading.table.gene_ids.to_list() == ["Actb", "Gapdh"]
    assert reading.table.sample_ids.to_list() == ["column_2", "column_3"]
    assert "no header" in reading.notes[0]


@pytest.mark.parametrize(("corner", "options"), [("gene,", {}), (",", {}), ("", {}), ("x,", {"id_column": "x"})])
def test_samples_may_be_named_by_numbers(read, corner, options):
    table = read(f"{corner}0,010,1e2\nActb,1,2,3\nGapdh,4,5,6\n", **options).table
    assert table.sample_ids.to_list() == ["0", "010", "1e2"]
    assert table.values.tolist() == [[1, 2, 3], [4, 5, 6]]


def test_spaces_inside_ids_do_not_separate(read):
    assert read("name,a,b\nGene 1,100,200\nGene 2,300,400\n").table.values.tolist() == [[100, 200], [300, 400]]


def test_semicolons_inside_a_csv_do_not_separate(read):
    assert read("id,Start,a\ng1,100;200;300,5\ng2,400;500;600,6\n").table.values.tolist() == [[5], [6]]


def test_stray_quotes_swallow_no_rows(read):
    table = read('id\tnote\ta\ng1\t"5 prime\t1\ng2\tplain\t2\ng3\t3 prime"\t3\n').table
    assert table.genes["note"].to_list() == ['"5 prime', "plain", '3 prime"']


def test_a_line_break_in_a_quoted_cell_counts_as_a_line(read, refusal):
    text = 'id,note,a\ng1,"one\ntwo",1\ng2,"say ""hi""",2\n'
    assert read(text).table.genes["note"].to_list() == ["one two", 'say "hi"']
    assert refusal(text + "g3,x,oops\n").startswith("Row 5 (g3)")


@pytest.mark.parametrize(("decimal", "expected"), [(".", [[1200, 7]]), (",", [[1.2, 7]])])
def test_the_decimal_option_settles_an_ambiguous_file(read, decimal, expected):
    assert read("id\ta\tb\ng1\t1,200\t7\n", decimal=decimal).table.values.tolist() == expected


def test_points_between_thousands_are_seen_far_down(read):
    rows = "".join(f"g{number};5;6\n" for number in range(500))
    assert read(f"id;a;b\n{rows}x;1.520;7\ny;3;1.234.567\n").table.values[-2:].tolist() == [[1520, 7], [3, 1234567]]
    assert read("id;a;b\nx;1.520;7\ny;3;1.234.567\n").table.values.tolist() == [[1520, 7], [3, 1234567]]


def far_down(usual, last):
    return "id;a;b\n" + "".join(f"g{number};{usual};{usual}\n" for number in range(500)) + f"x;{last}\n"


@pytest.mark.parametrize(
    ("usual", "last", "expected"),
    [("5", "0.5;1e3", [0.5, 1000]), ("5", "3000000001;-7", [3000000001, -7]), ("0,5", "1.200;1,200", [1200, 1.2])],
)
def test_numbers_far_down_need_not_look_like_the_first(read, usual, last, expected):
    assert read(far_down(usual, last)).table.values[-1].tolist() == expected


@pytest.mark.parametrize("usual", ["5", "0.5", "0,5"])
@pytest.mark.parametrize(("last", "message"), [("1", "has 2 cells"), ("1;inf", "infinite"), ("1;2x", "not a number")])
def test_a_fault_far_down_is_found(refusal, usual, last, message):
    assert message in refusal(far_down(usual, last))


def test_decimal_commas_are_noted_and_admit_no_decimal_point(read, refusal):
    assert any('because of "0,5"' in note for note in read(far_down("0,5", "1;2")).notes)
    assert '"1.5" is not a number' in refusal(far_down("0,5", "1;1.5"))
    assert '"1.5" is not a number' in refusal(far_down("5", "1;1.5"), decimal=",")


NAMES = st.text("abXY019 _-.,;'\"çµ", max_size=6).map(lambda tail: f"q{tail}".strip())
VALUES = st.integers(0, 10**9).map(float) | st.floats(-1e6, 1e6) | st.just(np.nan)


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(
    data=st.data(),
    ids=st.lists(NAMES, min_size=1, max_size=6, unique=True),
    samples=st.lists(NAMES, min_size=1, max_size=4, unique=True),
    separator=st.sampled_from("\t,; "),
    decimal=st.sampled_from(".,"),
    missing=st.sampled_from(["NA", "NaN", "N/A", "#N/A", "null"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    newline=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    pack=st.sampled_from([bytes, gzip.compress]),
)
def test_what_is_written_is_read_back(
    read, data, ids, samples, separator, decimal, missing, quoting, newline, encoding, pack
):
    row_of_values = st.lists(VALUES, min_size=len(samples), max_size=len(samples))
    values = [[0.5] * len(samples), *(data.draw(row_of_values) for _ in ids[1:])]
    text = io.StringIO()
    # Between spaces, names with commas of their own need quotes, which R always writes.
    quoting = csv.QUOTE_ALL if separator == " " else quoting
    writer = csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=newline)
    writer.writerow(["gene", *samples])
    for name, row in zip(ids, values, strict=True):
        writer.writerow([name, *(missing if np.isnan(value) else repr(value).replace(".", decimal) for value in row)])

    table = read(pack(text.getvalue().encode(encoding))).table
    assert table.gene_ids.to_list() == ids
    assert table.sample_ids.to_list() == samples
    np.testing.assert_array_equal(table.values, values)
