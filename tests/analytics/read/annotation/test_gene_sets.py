import gzip
import random
from contextlib import suppress

import pandas as pd
import polars as pl
import pytest
import xlsxwriter

from analytics.errors import InputError
from analytics.read.annotation.set_members import members_of_sets

GENES = pl.DataFrame({"gene": ["Actb", "Myh11", "Tagln", "Csn2", "Wap", "Krt8"]})
SETS = {"smooth muscle": ["Actb", "Myh11", "Tagln"], "milk": ["Csn2", "Wap"]}
GMT = "smooth muscle\thttp://a\tActb\tMyh11\tTagln\nmilk\tna\tCsn2\tWap\n"
PAIRS = pd.DataFrame([(name, gene) for name, genes in SETS.items() for gene in genes], columns=["term", "gene"])
SPELLINGS = {
    "GMT": GMT,
    "gzipped": gzip.compress(GMT.encode()),
    "UTF-16 with CRLF": GMT.replace("\n", "\r\n").encode("utf-16"),
    "saved as CSV": "My sets,,,,\nsmooth muscle,,Actb,Myh11,Tagln\n,,,,\nmilk,,Csn2, Wap ,NA\n",
    "no descriptions": "smooth muscle\tActb\tMyh11\tTagln\nmilk\tCsn2\tWap\n",
    "weights, and a repeat": "smooth muscle\t\tACTB,1.0\tMYH11,0.5\tTAGLN,1.0\tactb\nmilk\t\tCSN2,1.0\tWAP,1.0\n",
    "pairs": PAIRS.to_csv(index=False),
    "pairs, genes first, no header": PAIRS[["gene", "term"]].to_csv(sep="\t", index=False, header=False),
    "pairs from pandas": PAIRS.to_csv(),
    "pairs from R": PAIRS.to_csv(sep="\t", index_label=False),
    "lists in cells": "smooth muscle\tActb, Myh11, Tagln\nmilk\tCsn2;Wap\n",
    "a wide table": PAIRS.assign(gs_cat="H", entrez_gene=range(5)).to_csv(index=False),
    "a frame": PAIRS,
    "an indexed frame": PAIRS.set_index("gene"),
    "a filtered frame": PAIRS.set_axis([2, 5, 6, 9, 11]),
    "a GMT frame": pd.Series(GMT.splitlines()).str.split("\t", expand=True),
}


@pytest.fixture
def sets_in(given):
    def sets_in(source, genes=GENES):
        members = members_of_sets(given(source), genes, [])
        rows = members.pairs.sort("row").rows()
        return {name: [genes[row, 0] for at, row in rows if at == place] for place, name in enumerate(members.names)}

    return sets_in


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_same_sets(sets_in, spelling):
    assert sets_in(SPELLINGS[spelling]) == SETS


def test_workbooks_and_parquet_are_read(sets_in, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "sets.xlsx") as book:
        sheet = book.add_worksheet()
        for row, line in enumerate(GMT.splitlines()):
            sheet.write_row(row, 0, line.split("\t"))
    PAIRS.to_parquet(tmp_path / "sets.parquet")
    assert sets_in(tmp_path / "sets.xlsx") == sets_in(tmp_path / "sets.parquet") == SETS


def test_pairs_may_outnumber_the_rows_of_a_table(sets_in, monkeypatch):
    monkeypatch.setenv("CORAZON_MAX_ROWS", "3")
    assert sets_in(SPELLINGS["pairs"]) == SETS


def test_a_gene_may_list_its_go_terms(sets_in):
    assert sets_in("Actb\tGO:01, GO:02\nWap\tGO:02\n") == {"GO:01": ["Actb"], "GO:02": ["Actb", "Wap"]}


def test_commas_in_entrez_ids_are_told_from_lists(sets_in):
    genes = pl.DataFrame({"entrez": ["11", "865", "11865", "12753"]})
    assert sets_in("a\t11,865\na\t12,753\n", genes) == {"a": ["11865", "12753"]}
    assert sets_in("a\t11,865\nb\t11865,12753\n", genes) == {"a": ["11", "865"], "b": ["11865", "12753"]}


def test_the_header_settles_two_columns_of_genes(sets_in):
    assert sets_in("target,tf\nWap,Actb\nWap,Krt8\nCsn2,Krt8\nCsn2,Tagln\n")["Krt8"] == ["Csn2", "Wap"]


def test_sets_of_one_name_stay_apart(sets_in):
    assert sets_in("a\t-\tActb\tWap\na\t-\tKrt8\n") == {"a": ["Actb", "Wap"], "a_2": ["Krt8"]}


def test_any_column_of_names_matches_but_positions_do_not(sets_in):
    ids = ["ENSG01.5", "ENSG02.1", "ENSG03.2", "ENSG04.1"]
    genes = pl.DataFrame({"id": ids, "symbol": ["dl", "Dl", "A1 /// A2", None], "start": ["7", "8", "9", "10"]})
    found = sets_in("versions\t\tensg01\tENSG04.9\ncase\t\tDl\ta2\nentrez\t\t7\t8\t9\t10\n", genes)
    assert found == {"versions": [ids[0], ids[3]], "case": ids[1:3], "entrez": []}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("Actb\nWap\n", "only one column"),
        ("%PDF-1.4", "neither text nor a workbook"),
        ('{"milk": ["Wap", "Csn2"]}', "JSON file. Give a GMT"),
        ("Actb\tx\nWap\ty\n", "no set of more than one gene"),
        ("gene\ta\tb\tc\nActb\t5\t7\t9\nWap\t1\t2\t3\n", "not one set each"),
        ("muscle\tmilk\tskin\nActb\tWap\tKrt8\nTagln\tCsn2\tKrt5\nMyh11\n", "not one set each"),
        ("x\ta\tb\tc\ny\t0.5\t7.1\t9.2\n", "values, such as"),
        ("a,Actb\nb, c,Wap\na,Krt8\n", "Row 2 .* has 3 cells"),
        ("a\t\t11\t12\n", 'None of its 2 IDs, such as "12", is in the table, whose genes have names like "Actb"'),
    ],
)
def test_what_is_not_gene_sets_is_refused(sets_in, content, message):
    with pytest.raises(InputError, match=f'^Gene sets "extra.txt": .*{message}'):
        sets_in(content)


def test_any_bytes_give_sets_or_a_refusal(sets_in):
    chance = random.Random(0)
    seeds = [text.encode() for text in SPELLINGS.values() if isinstance(text, str)]
    for _ in range(300):
        data = bytearray(chance.choice(seeds))
        for _ in range(chance.randint(1, 5)):
            at = chance.randrange(len(data) + 1)
            data[at : at + chance.choice([0, 1, 4, 30])] = chance.choice(
                [b"", b"NA", *(b"%c" % it for it in b'\t\n ,;"#0\xff')]
            )
        with suppress(InputError):
            assert any(sets_in(bytes(data)).values())
