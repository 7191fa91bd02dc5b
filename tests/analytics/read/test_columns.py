import numpy as np
import pytest


def roles(reading):
    return " ".join(column.role for column in reading.columns)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("id,symbol,a\ng1,Actb,1\ng2,Myc,2", "id annotation sample"),
        ("id,a,width\ng1,1,900\ng2,2,800", "id sample length"),
        ("Length,gene,a\n900,g1,1\n800,g2,2", "length id sample"),
        ("id,Length,eff_length,a\ng1,900,700,1\ng2,800,600,2", "id length annotation sample"),
        ("id,Entrez Gene ID,GWEIGHT,a\ng1,11461,1,1\ng2,14433,1,2", "id annotation annotation sample"),
        ("id,Chr,Start,End,a\ng1,1,5,9,1\ng2,X,7,8,2", "id annotation annotation annotation sample"),
        ("id,start,end,a\ng1,5000,9000,1\ng2,70,800,2", "id annotation annotation sample"),
        ("id,a,b,Total\ng1,1,2,3\ng2,4,5,9", "id sample sample annotation"),
        ("id,wt1,wt2,ko1,wt_mean\ng1,1,2,9,1.5\ng2,4,6,9,5", "id sample sample sample annotation"),
        ("id,a,logFC,t,P.Value\ng1,1,-2,3,0.1\ng2,4,5,9,0.5", "id sample annotation annotation annotation"),
        ("id,a,b,padj\ng1,1,2,0.1\ng2,4,5,0.5", "id sample sample annotation"),
        ("id,a,b\ng1,1,NA\ng2,2,", "id sample ignored"),
        (",gene,a\n1,Actb,5\n2,Myc,6", "annotation id sample"),
        ("kind,title,a\nx,Actb,1\nx,Myc,2\ny,Fos,3\ny,Jun,4", "annotation id sample"),
        ("a,b,gene\n5,1,Actb\n9,2,Myc", "sample sample id"),
        ("Entrez,Symbol,a\n11461,Actb,1\n17869,Myc,2", "id annotation sample"),
        ("gene,isoform,a\nActb,t1,1\nActb,t2,2", "id annotation sample"),
        ("code,a,b\n11461,1,2\n17869,3,4", "id sample sample"),
        ("a,b\n1.5,2.5\n0.5,3.5", "sample sample"),
        ("s1,s2\n15,25\n5,35", "sample sample"),
    ],
)
def test_each_column_gets_its_role(read, text, expected):
    assert roles(read(text)) == expected


@pytest.mark.parametrize(
    "names",
    [
        "start,mid,end",
        "pos,neg,GC",
        "Total,nuclear,cytoplasm",
        "T,B,NK",
        "RNA,Protein,Target",
        "SD,YPD,thyroid",
        "a_mean,b_mean,c_mean",
    ],
)
def test_a_sample_with_a_suggestive_name_stays_a_sample(read, names):
    assert roles(read(f"id,{names}\ng1,500,20,3\ng2,7,90,4000\n")) == "id sample sample sample"


def test_what_is_set_aside_is_noted_with_its_option(read):
    notes = read("id,entrez,Length,a\ng1,0011,900,1\n").notes
    assert any('"entrez"' in note and "read.sample_columns" in note for note in notes)
    assert any('"Length"' in note and "read.length_column" in note for note in notes)


def test_annotation_keeps_its_spelling_and_lengths_their_gaps(read):
    table = read("id,entrez,Length,a\ng1,0011,900,1\ng2,NA,,2\n").table
    assert table.genes.rows() == [("g1", "0011"), ("g2", None)]
    np.testing.assert_array_equal(table.lengths, [900, np.nan])


def test_a_title_is_never_taken_for_a_pattern(read):
    assert read("^id$,^note$,a\ng1,x,1\n").table.genes.rows() == [("g1", "x")]


def test_rows_without_ids_are_numbered(read):
    reading = read("a,b\n1.5,2.5\n0.5,3.5")
    assert reading.table.gene_ids.to_list() == ["1", "2"]
    assert "numbered" in reading.notes[0]


def test_options_override_every_role(read):
    reading = read(
        "gene,code,bases,size,dose,bad,a\nActb,007,900,1,02,x,3\nMyc,008,800,4,05,6,7\n",
        id_column="code",
        length_column="bases",
        sample_columns=["size"],
        annotation_columns=["dose"],
        ignore_columns=["bad"],
    )
    assert roles(reading) == "annotation id length sample annotation ignored sample"
    assert reading.table.genes.rows() == [("007", "Actb", "02"), ("008", "Myc", "05")]
    assert reading.columns[-1].first_cells == ["3", "7"]


def test_a_first_column_made_a_sample_does_not_turn_the_next_into_ids(read):
    assert roles(read("x1,y,z\n5,10,3\n9,20,4\n", sample_columns=["x1"])) == "sample sample sample"


@pytest.mark.parametrize("option", ["id_column", "length_column"])
def test_an_unknown_name_is_refused_with_the_nearest(refusal, option):
    assert refusal("id,liver\ng1,1\n", **{option: "livr"}) == (
        f'read.{option} names "livr", but the table has no such column. Did you mean "liver"?'
    )


@pytest.mark.parametrize("option", ["sample_columns", "annotation_columns", "ignore_columns", "ignore_rows"])
def test_an_unknown_name_in_a_list_is_refused(refusal, option):
    assert refusal("id,liver\ng1,1\n", **{option: ["Xist"]}).startswith(f'read.{option} names "Xist"')


def test_a_column_cannot_have_two_roles(refusal):
    assert "both read.id_column and read.ignore_columns" in refusal("id,a\ng,1", id_column="id", ignore_columns=["id"])


def test_repeated_sample_names_are_kept_apart(read):
    text = "id,wt,wt,ko\ng1,1,2,3\n"
    assert read(text).table.sample_ids.to_list() == ["wt", "wt_2", "ko"]
    assert any("Repeated sample names" in note for note in read(text).notes)
    assert read(text, ignore_columns=["wt_2"]).table.values.tolist() == [[1, 3]]


def test_with_genes_in_columns_the_rules_turn_too(read):
    text = "sample,age,tissue,MAX,GC,MAX\nLength,,,900,800,700\ns1,61,lung,1,20,3\ns2,45,skin,4,50,6\n"
    table = read(text, orientation="genes_in_columns", duplicates="sum").table
    assert table.gene_ids.to_list() == ["MAX", "GC"]
    assert table.samples.rows() == [("s1", "61", "lung"), ("s2", "45", "skin")]
    assert table.values.tolist() == [[4, 10], [20, 50]]
    assert table.lengths.tolist() == [900, 800]
    assert table.values.flags.f_contiguous


def test_gene_ids_in_the_header_suggest_the_other_orientation(read):
    assert any("read.orientation" in note for note in read(",ENSG00000141956,ENSG00000141959\ns1,1,2\n").notes)


@pytest.mark.parametrize("title", ["^a$", "^.*$", "*"])
@pytest.mark.parametrize("orientation", ["genes_in_rows", "genes_in_columns"])
def test_a_heading_that_looks_like_a_pattern_is_only_a_name(read, title, orientation):
    table = read(f"{title},{title},s\ng1,x,1\ng1,y,2\ng2,z,3\n", orientation=orientation).table
    assert table.values.size == 3
    assert sorted([table.genes.width, table.samples.width]) == [1, 2]


@pytest.mark.parametrize(
    "text", ["id,a,,b\ng1,1,NA,2\ng2,3,NA,4\n", "id,a,x,b\ng1,1,,2\ng2,3,,4\n", "g1,1,,2\ng2,3,,4\n"]
)
def test_a_sample_with_no_values_is_left_out_with_a_note(read, text):
    assert any("1 column with no values" in note for note in read(text).notes)


def test_only_the_first_columns_of_a_wide_table_are_previewed(read):
    columns = read("id" + "".join(f",s{at}" for at in range(300)) + "\ng" + ",1" * 300).columns
    assert [len(column.first_cells) for column in columns] == [1] * 200 + [0] * 101


def test_genes_that_are_dropped_for_missing_values_are_listed(read):
    assert list(read("id,a,b\ng1,1,NA\ng2,3,4\n", missing="drop").dropped) == ["g1"]
