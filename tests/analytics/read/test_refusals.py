import contextlib
import gzip
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analytics.errors import InputError
from analytics.read.delimited import grid as delimited

# More rows than the layout is settled on, so that a fault after them meets the quick parser.
LONG = "id\ta\tb\n" + "".join(f"g{number}\t{number}.5\t{number}\n" for number in range(1200))

MALFORMED = [
    (b"", "The file is empty"),
    ("\n \n,,\n", "The file is empty"),
    ("id\ta\tb\n", "a header but no rows"),
    ("gene,1,2\n,,\n", "a header but no rows"),
    ("Actb\nGapdh\n", "only one column"),
    ("id,kind\nActb,coding\nXist,long\n", 'no column of values to analyse: column "kind" has "coding"'),
    (b"%PDF-1.7\n\xe2\xe3", "is a PDF document"),
    ("@r1\nACGT\n+\nIIII\n", "is a FASTQ file"),
    (gzip.compress(b"@r1\nACGT\n+\nIIII\n"), "is a FASTQ file"),
    (">chr1\nACGT\n", "is a FASTA file"),
    ("<!DOCTYPE html><html>", "is a web page"),
    (b"PK\x03\x04\x14\x00", "is a workbook or a zip archive"),
    (bytes(range(256)), "is a binary file"),
    (LONG * 3 + "\0\0\0", "holds binary data"),
    (gzip.compress(LONG.encode())[:-40], "damaged or cut off"),
    ("6 2 1\n# ALL AML\n0 0 0 1 1 1\n", "is a CLS file"),
    ("apoptosis\tna\tBAX\tTP53\tCASP3\ncycle\tna\tCDK1\tMYC\n", "is a GMT file"),
    ("a\t1\t11\t12\nb\t2\t13\nc\t3\t14\t15\t16\n", "is a GMT file"),
    ('chr1\thavana\texon\t1\t9\t.\t+\t.\tgene_id "g";\n', "is a GTF or GFF annotation"),
    ("id,a,b,c\ng1,1,5%,2\ng2,2,7%,3\n", 'column "b": "5%" is not a number'),
    ("id,a,b\ng1,1,1.2.3\ng2,2,<0.5\n", 'column "b": "1.2.3" is not a number'),
    (LONG + "Actb\t4\tn.d\n", 'Row 1,202 (Actb), column "b": "n.d" is not a number. Correct the cell'),
    (LONG + "Actb\t4\t1 2\n", '"1 2" is not a number'),
    (LONG + "Actb\t4\t1.2.3\n", '"1.2.3" is not a number'),
    (LONG + 'Actb\t4\t"', '""" is not a number'),
    (LONG + "Actb\t4\t1e\n", '"1e" is not a number'),
    (LONG + "Actb\t4\t-\n", '"-" is not a number'),
    (LONG + "Actb\t4\t1,5\n", '"1,5" is not a number when the decimal mark is "."'),
    (LONG + "Actb\t-Inf\t1\n", 'Row 1,202 (Actb), column "a": "-inf" is infinite'),
    (LONG + "Actb\t1e999\tNA\n", "is infinite"),
    (LONG + "Actb\t4", "Row 1,202 (Actb) has 2 cells, but the table has 3 columns"),
    (LONG + "Actb\t4\nMyc\t\t\n", "Row 1,202 (Actb) has 2 cells"),
    (LONG + '"A\tb"\t4\n', "has 2 cells"),
    (LONG + "Act", "Row 1,202 (Act) has 1 cell"),
    (LONG + "Actb\t4\t5\t6\n", "Row 1,202 (Actb) has 4 cells"),
    (LONG + "Actb\t4\t5\t6\nMyc\t1\n", "Row 1,202 (Actb) has 4 cells"),
    (LONG + "id\ta\tb\n", 'Row 1,202 (id), column "a": "a" is not a number'),
    ("id,a,b,c\ng1,1,2\ng2,3,4\n", "Row 2 (g1) has 3 cells, but the table has 4 columns"),
    ("id,a\ng1,1,2,3\ng2,3,4,5\n", "Row 2 (g1) has 4 cells, but the table has 2 columns"),
    ("gene,a,b\ng1,1,2,3\ng2,4,5,6\n", "Row 2 (g1) has 4 cells, but the table has 3 columns"),
    ("# note\n\nid,a,b\n\ng1,1,x\ng2,3,4\n", 'Row 5 (g1), column "b": "x"'),
    ("id,a,b\ng1,n.d,n.d\ng2,3,4\ng3,5,6\n", 'Row 2 (g1), column "a": "n.d"'),
    ("id,a\ng1,low\ng2,3\ng3,5\n", 'Row 2 (g1), column "a": "low"'),
    ("id,a,b\ng1,1,low\ng2,2,low\ng3,3,low\ng4,4,5\n", "2 more such cells"),
    ("id,a,b\ng1,1,#DIV/0!\ng2,2,#DIV/0!\n", '"#DIV/0!" is not a number'),
    ("id\ta\tb\ng1\t1,200\t3,450\ng2\t2,125\t7\n", 'Row 2, column "a": the comma in "1,200" could mark decimals'),
    ("id;a;b\ng1;1.200;3.450\ng2;2.125;7\n", 'the point in "1.200" could mark decimals or thousands'),
]


@pytest.mark.parametrize(("contents", "message"), MALFORMED, ids=[message for _, message in MALFORMED])
def test_a_malformed_file_gets_its_message(refusal, contents, message):
    assert message in refusal(contents)


@pytest.mark.parametrize(
    ("variable", "at_limit", "message"),
    [("CORAZON_MAX_ROWS", 1200, "more than 1,199 rows"), ("CORAZON_MAX_VALUES", 2400, "the limit is 2,399 values")],
)
def test_a_table_is_read_at_a_limit_and_refused_past_it(read, refusal, monkeypatch, variable, at_limit, message):
    monkeypatch.setenv(variable, str(at_limit))
    assert read(LONG + "\t\t\n" * 50).table.values.shape == (1200, 2)
    monkeypatch.setenv(variable, str(at_limit - 1))
    assert message in refusal(LONG)
    assert variable in refusal(LONG)


def test_too_many_columns_are_refused(refusal, monkeypatch):
    monkeypatch.setenv("CORAZON_MAX_ROWS", "10")
    assert "more than 10 columns" in refusal("id" + ",a" * 11 + "\ng" + ",1" * 11)


@pytest.mark.parametrize(
    ("variable", "limit"),
    [("CORAZON_MAX_UNPACKED_MB", "30"), ("CORAZON_MAX_ROWS", "9000"), ("CORAZON_MAX_VALUES", "99")],
)
def test_a_gzip_bomb_is_refused_without_being_held(refusal, monkeypatch, variable, limit):
    monkeypatch.setenv(variable, limit)
    monkeypatch.setattr(delimited, "HELD_UNMEASURED_BYTES", 1_000_000)
    bomb = gzip.compress((b"g" + b"\t1" * 499 + b"\n") * 1000) * 40
    tracemalloc.start()
    try:
        assert variable in refusal(bomb)
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()


def test_a_file_that_is_measured_first_is_read_whole(read, monkeypatch):
    monkeypatch.setattr(delimited, "HELD_UNMEASURED_BYTES", 1000)
    assert read(gzip.compress(LONG.encode())).table.values.shape == (1200, 2)


PIECES = [
    *"\t\t,,; \n\n\r\"#'",
    "1",
    "2.5",
    "1,200",
    "-3",
    "NA",
    "inf",
    "1e308",
    "a",
    "gene",
    "Length",
    "Total",
    "TIME",
    "é",
]
SOUP = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)
CELLS = st.sampled_from(["", *PIECES[10:]])
TABLES = st.integers(1, 4).flatmap(
    lambda width: st.lists(st.lists(CELLS, min_size=width, max_size=width).map("\t".join), max_size=5).map("\n".join)
)


@settings(derandomize=True, max_examples=600, deadline=None, database=None)
@given(
    contents=st.binary(max_size=60) | SOUP | TABLES,
    orientation=st.sampled_from([None, "genes_in_columns"]),
    duplicates=st.sampled_from(["keep", "sum"]),
)
def test_any_bytes_give_a_table_or_a_refusal(read, contents, orientation, duplicates):
    with contextlib.suppress(InputError):
        table = read(contents, orientation=orientation, duplicates=duplicates).table
        assert table.values.shape == (table.gene_ids.n_unique(), table.sample_ids.n_unique())
        assert table.values.size
        assert not np.isinf(table.values).any()
        assert not table.gene_ids.has_nulls()
