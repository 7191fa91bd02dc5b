import numpy as np
import pytest

from tests.analytics.read.examples import PLAIN, featurecounts, htseq, kallisto, rsem, salmon, star, two_columns


@pytest.mark.parametrize("write", [salmon, kallisto, rsem, featurecounts, htseq, star, two_columns])
def test_files_are_joined_into_counts_and_named_up_to_the_first_dot(read, write):
    table = read([("a.out.txt", write(10, 30)), ("b.out.txt", write(20, 40))]).table
    assert (table.values.tolist(), table.kind) == ([[10, 20], [30, 40]], "counts")
    assert (table.gene_ids.to_list(), table.sample_ids.to_list()) == (["Actb", "Myc"], ["a", "b"])


@pytest.mark.parametrize(
    ("files", "names"),
    [
        (["run/x/quant.sf", "run/y/quant.sf"], ["x", "y"]),
        (["x/salmon/quant.sf", "y\\salmon\\quant.sf"], ["x", "y"]),
        (["wt.1.sf.gz", "wt.2.sf.gz"], ["wt.1", "wt.2"]),
        (["quant.sf", "quant.sf"], ["quant_1", "quant_2"]),
    ],
)
def test_repeated_file_names_give_way_to_what_differs(read, files, names):
    reading = read([(name, salmon(1, 2)) for name in files])
    assert reading.table.sample_ids.to_list() == names
    assert len(reading.sha256) == 2
    assert any("zip" in note for note in reading.notes) == (files[0] == files[1])


def test_effective_lengths_are_averaged(read):
    assert read([("a", salmon(1, 2, 100)), ("b", salmon(1, 2, 200))]).table.lengths.tolist() == [150, 50]


def test_a_sample_can_be_left_out(read):
    reading = read([("quant.sf", salmon(1, 2)), ("quant.sf", salmon(3, 4))], ignore_columns=["quant_1"])
    assert reading.table.values.tolist() == [[3], [4]]
    assert [column.role for column in reading.columns] == ["id", "length", "ignored", "sample"]


def test_rows_are_matched_by_id_and_absent_ones_are_missing(read):
    reading = read([("a", "g1\t1\ng2\t2\ng3\t3\n"), ("b", "id\tn_reads\ng4\t7\ng3\t6\ng1\t4\n")])
    np.testing.assert_array_equal(reading.table.values, [[1, 4], [2, np.nan], [3, 6], [np.nan, 7]])
    assert any("absent" in note for note in reading.notes)


def test_one_strand_is_read_for_all_samples(read):
    files = [("a", star(10, 30)), ("b", star(20, 40, forward=60))]
    reading = read(files)
    assert reading.table.values[0].tolist() == [11, 81]
    assert any("differ in strandedness" in note for note in reading.notes)
    assert read(files, strand="forward").table.values[0].tolist() == [0, 60]


MALFORMED = [
    ([("a", salmon(1, 2)), ("b", kallisto(1, 2))], 'is from salmon, but that of "b" is from kallisto'),
    ([("a", htseq(1, 2)), ("b", "x\t1\ny\t2\n")], "shares few IDs"),
    ([("a", htseq(1, 2)), ("b.tsv", PLAIN)], '"b.tsv": The file has several columns of values'),
    ([("x/q.sf", salmon(1, 2)), ("y/q.sf", salmon(1, "?"))], '"q.sf" in the folder "y": Row 3 (Myc)'),
]


@pytest.mark.parametrize(("files", "message"), MALFORMED, ids=[message for _, message in MALFORMED])
def test_files_that_do_not_belong_together_get_their_message(refusal, files, message):
    assert message in refusal(files)


def test_too_many_files_are_refused_after_the_first(refusal, monkeypatch):
    monkeypatch.setenv("CORAZON_MAX_VALUES", "5")
    assert "CORAZON_MAX_VALUES" in refusal([("a", salmon(1, 2)), ("b", ""), ("c", "")])


def test_a_trailing_tab_does_not_turn_strands_into_samples(read):
    assert read(star(10, 30).replace("\n", "\t\n")).table.values.tolist() == [[10], [30]]


def test_the_header_that_the_gdc_adds_to_star_is_read(read):
    def gdc(count):
        return (
            "# gene-model: GENCODE v36\n"
            "gene_id\tgene_name\tgene_type\tunstranded\tstranded_first\tstranded_second\ttpm_unstranded\n"
            "N_unmapped\t\t\t7\t7\t7\t\nN_noFeature\t\t\t1\t900\t900\t\n"
            f"ENSG1.5\tACTB\tprotein_coding\t{count}\t5\t5\t0.5\nENSG2.1\tXIST\tlncRNA\t30\t14\t16\t9.25\n"
        )

    table = read([("a.tsv", gdc(10)), ("b.tsv", gdc(11))]).table
    assert table.values.tolist() == [[10, 11], [30, 30]]
    assert table.genes.rows() == [("ENSG1.5", "ACTB", "protein_coding"), ("ENSG2.1", "XIST", "lncRNA")]


def test_kallistos_bootstraps_are_no_samples(read, zipped):
    names = [f"{sample}/{file}.tsv" for sample in "ab" for file in ("abundance", "bs_abundance_0")]
    assert read(zipped(dict.fromkeys(names, kallisto(1, 2)))).table.sample_ids.to_list() == ["a", "b"]


def test_a_tools_file_that_a_spreadsheet_gave_decimal_commas_is_read(read):
    text = "Name;Length;EffectiveLength;TPM;NumReads\nActb;1.900;1.700;9,5;1,5\nMyc;800;50;0,5;2,25\n"
    table = read([("a", text), ("b", text)]).table
    assert (table.values[:, 0].tolist(), table.lengths.tolist()) == ([1.5, 2.25], [1700, 50])


def test_a_tool_is_known_in_any_letter_case(read):
    assert read(salmon(1, 2).upper()).table.values.tolist() == [[1], [2]]


def test_a_point_in_stars_counts_is_never_taken_for_a_decimal_mark(refusal):
    assert "decimals or thousands" in refusal(star(10, 3000).replace("3000", "3.000"))


def test_a_first_gene_with_several_exons_is_no_annotation_row(read):
    assert read(featurecounts(10, 30)).table.values.tolist() == [[10], [30]]
