import gzip
from collections import defaultdict

import numpy as np
import pandas as pd
import pytest

from analytics.errors import InputError
from analytics.read.annotation import gtf
from analytics.read.annotation.gene_info import with_gene_info


def line(feature, start, end, attributes, sequence="chr1"):
    return f"{sequence}\tsource\t{feature}\t{start}\t{end}\t.\t+\t.\t{attributes}\n"


GTF = "#!genome-build test\n" + "".join(
    [
        line("gene", 1, 900, 'gene_id "ENSG01.4"; havana_gene "no"; gene_name "Actb"; gene_type "protein_coding";'),
        line("exon", 301, 400, 'gene_id "ENSG01.4"; transcript_id "ENST01.1";'),
        line("exon", 1, 200, 'gene_id "ENSG01.4"; transcript_id "ENST01.1";'),
        line("CDS", 1, 900, 'gene_id "ENSG01.4"; transcript_id "ENST01.1";'),
        line("exon", 51, 60, 'gene_id "ENSG01.4"; transcript_id "ENST02.1";'),
        line("exon", 151, 250, 'gene_id "ENSG01.4"; transcript_id "ENST02.1";'),
        line("exon", 1, 70, 'transcript_id "ENST03.1"; gene_id "ENSG02.1"; gene_name "Shox";', "chrX"),
        line("exon", 101, 170, 'transcript_id "ENST03.1"; gene_id "ENSG02.1"; gene_name "Shox";', "chrY"),
    ]
)


def annotation(reading):
    return {column.name: column.to_list() for column in reading.table.genes.get_columns()[1:]}


@pytest.mark.parametrize("ids", [["ENSG02.1", "ENSG01.4"], ["ENSG02", "ENSG01.7"], ["SHOX", "Actb"]])
@pytest.mark.parametrize("file", [GTF, gzip.compress(GTF.encode()), GTF.replace("\n", "\r\n")], ids=["", "gz", "crlf"])
def test_a_genes_length_is_the_union_of_its_exons(join_info, ids, file):
    reading = join_info([*ids, "spike"], file)
    np.testing.assert_array_equal(reading.table.lengths, [70, 350, np.nan])
    assert annotation(reading)["gene_biotype"] == [None, "protein_coding", None]
    assert any("matches 2 of 3 IDs" in note for note in reading.notes)


def test_transcripts_get_their_gene_whatever_the_size_of_a_block(join_info, monkeypatch):
    monkeypatch.setattr(gtf, "BLOCK_BYTES", 150)
    reading = join_info(["ENST02.1|ENSG01.4|Actb-202|", "ENST01"], GTF)
    assert reading.table.lengths.tolist() == [110, 300]
    assert annotation(reading)["gene_id"] == ["ENSG01.4", "ENSG01.4"]
    assert annotation(reading)["gene_name"] == ["Actb", "Actb"]


def test_a_biomart_export_gives_one_row_for_each_gene(join_info):
    export = (
        "Gene name,Gene stable ID,GO term name,Transcript length (including UTRs and CDS)\n"
        "Actb,ENSG01,motility,100\nActb,ENSG01,binding,300\nActb,ENSG01,binding,1100\nShox,ENSG02,,50\n"
    )
    reading = join_info(["ENSG02.5", "ENSG01.1"], export)
    assert annotation(reading) == {"Gene name": ["Shox", "Actb"], "GO term name": [None, "motility; binding"]}
    assert reading.table.lengths.tolist() == [50, 300]


def test_genes_that_differ_only_in_case_are_not_confused(join_info):
    reading = join_info(["Dl", "dl", "ACT", "h"], "symbol,about\nDl,Delta\nact,one\nAct,two\nH,Hairless\nh,hairy\n")
    assert annotation(reading) == {"about": ["Delta", None, None, "hairy"]}


def test_lengths_are_not_taken_for_entrez_ids(join_info):
    reading = join_info(["100", "200", "300"], "length\tentrez\n200\t100\n100\t200\n300\t7\n")
    np.testing.assert_array_equal(reading.table.lengths, [200, 100, np.nan])


@pytest.mark.parametrize("above", ["", "tx0\tgeneZ\n"])
def test_transcripts_and_genes_need_no_header(join_info, above):
    reading = join_info(["tx1", "tx2"], above + "tx2\tgeneB\ntx1\tgeneA\n")
    assert annotation(reading) == {"gene_id": ["geneA", "geneB"]}


@pytest.mark.parametrize(
    ("info", "lengths"),
    [
        ("a\t1200\nb\t800\n", [1200, 800]),
        ("id;Length\na;1.200\nb;800\n", [1200, 800]),
        ('id,Length\na,"1,200"\nb,NA\n', [1200, np.nan]),
        ("id;Length\na;1200,5\nb;0\n", [1200.5, np.nan]),
        ("id,Length\na,523.125\nb,811.250\n", [523.125, 811.25]),
        (pd.DataFrame({"length": [800, 1200]}, index=["b", "a"]), [1200, 800]),
    ],
)
def test_lengths_are_read_in_any_spelling(join_info, info, lengths):
    np.testing.assert_array_equal(join_info(["a", "b"], info).table.lengths, lengths)


def test_the_tables_own_lengths_are_kept(read, given):
    reading = with_gene_info(read("gene\tLength\ta\tb\nActb\t999\t1\t2\nShox\t555\t4\t3\n"), given(GTF))
    assert reading.table.lengths.tolist() == [999, 555]
    assert any("own lengths" in note for note in reading.notes)


@pytest.mark.parametrize(
    ("info", "message"),
    [
        ("id,symbol\nFBgn1,Dl\n", 'such as "Actb", is in it: it has names like "FBgn1"'),
        ("id,length\nActb,long\n", '"length" of "Actb" is "long"'),
        (GTF + "chr1\tsource\texon\t12", "Line 10 "),
        (GTF + line("exon", 9, 5, 'gene_id "a";'), "Line 10 "),
        (line("exon", 1, 9, "ID=exon1;Parent=tx1"), "GFF3"),
        (gzip.compress(GTF.encode() * 200)[:-30], "damaged or cut off"),
    ],
    ids=range(6),
)
def test_a_refusal_names_the_file_and_the_cause(join_info, info, message):
    with pytest.raises(InputError, match=r'^Gene information "extra\.txt": ') as refused:
        join_info(["Actb", "Shox"], info)
    assert message in str(refused.value)


@pytest.mark.parametrize("text", [GTF, "id,name\nActb,actin\n"], ids=["gtf", "table"])
def test_a_small_file_that_unpacks_past_the_limit_is_refused(join_info, monkeypatch, text):
    monkeypatch.setenv("CORAZON_MAX_UNPACKED_MB", "1")
    with pytest.raises(InputError, match="CORAZON_MAX_UNPACKED_MB"):
        join_info(["Actb", "Shox"], gzip.compress(text.encode() + b"\n" * 2_000_000))


def test_gencodes_lengths_are_the_bases_that_exons_cover(read, given, real_table):
    path = real_table("gtex_gencode.v26.chr21.gtf.gz")
    counts = read(real_table("gtex_lung.first30.chr21.csv.gz"), orientation="genes_in_columns")
    table = with_gene_info(counts, given(path)).table
    bases = defaultdict(set)
    for fields in (row.split("\t") for row in gzip.decompress(path.read_bytes()).decode().splitlines()):
        if fields[2] == "exon":
            bases[fields[8].split('"')[1]].update(range(int(fields[3]), int(fields[4]) + 1))
    assert table.lengths.tolist() == [len(bases[name]) for name in table.gene_ids]
