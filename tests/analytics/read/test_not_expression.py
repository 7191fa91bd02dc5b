import pytest

from tests.analytics.read.examples import DISTANCES, MEASUREMENTS


def test_measurements_have_objects_in_rows_and_no_rules_about_names(read):
    table = read(MEASUREMENTS, kind="measurements").table
    assert (table.gene_ids.to_list(), table.values[0].tolist()) == (["length", "total"], [5.1, 4.9, 6.3])
    assert table.samples.rows() == [("1", "setosa"), ("2", "setosa"), ("3", "virginica")]


def test_too_few_measurements_to_be_guessed_are_refused_with_the_option_that_reads_them(read, refusal):
    text = "length,width,species\n5.1,3.5,setosa\n7.0,3.2,versicolor\n"
    assert 'set read.kind to "measurements"' in refusal(text)
    assert read(text, kind="measurements").table.values.tolist() == [[5.1, 7.0], [3.5, 3.2]]


@pytest.mark.parametrize(
    ("text", "ids"),
    [("Id,age,x\n7,30,1\n9,40,2\n", ["7", "9"]), ("age,x,city\n30,1,Natal\n40,2,Lima\n", ["Natal", "Lima"])],
)
def test_measurements_may_have_ids(read, text, ids):
    table = read(text, kind="measurements").table
    assert (table.sample_ids.to_list(), table.gene_ids.to_list()) == (ids, ["age", "x"])


def flowers(header, first=""):
    rows = (f"{first.format(n=n, far=1000 + 7 * n)}{n % 5 + 4.5},{n % 3 + 0.25},{'ab'[n % 2]}" for n in range(1, 13))
    return "\n".join([header, *rows])


@pytest.mark.parametrize(
    ("text", "is_measured"),
    [
        (flowers("length,width,species"), True),
        (flowers("sep=,\nlength,width,species"), True),
        (flowers(",length,width,class", "{n},"), True),
        (flowers("Id,length,width,species", "{n},"), True),
        (flowers("x,liver,heart,family", "g{n},"), False),
        (flowers("x,liver,heart,family", "{far},"), False),
        (flowers("liver,heart,biotype"), False),
        (flowers("s1,s2,regulation"), False),
    ],
)
def test_unnamed_rows_in_classes_are_taken_for_measurements(read, text, is_measured):
    reading = read(text)
    assert (reading.table.kind == "measurements") == is_measured
    assert reading.table.values.shape == ((2, 12) if is_measured else (12, 2))


@pytest.mark.parametrize(("row", "kind"), [("{n},{m}", "counts"), ("{n}.5,{m}.5", "logged")])
def test_columns_on_one_scale_are_samples_even_beside_a_class(read, row, kind):
    rows = (f"{row.format(n=n % 7, m=n % 9)},{'ab'[n % 2]}" for n in range(30))
    assert read("\n".join(["liver,heart,regulation", *rows])).table.kind == kind


def test_repeated_symbols_under_an_unknown_heading_are_no_classes(read):
    rows = (f"g{n // 3},{n % 3 + 0.5},{n % 3 + 9.5}" for n in range(120))
    assert read("\n".join(["hit,liver,heart", *rows])).table.kind == "logged"


FORMS = {
    "square": DISTANCES,
    "lower": ",a,b,c\na,0,,\nb,1,0,\nc,2,3,0\n",
    "lower, with short rows": ",a,b,c\na\nb,1\nc,2,3\n",
    "lower, as R prints it": ",a,b\nb,1,\nc,2,3\n",
    "upper": "id,a,b,c\na,,1,2\nb,,,3\nc,,,\n",
    "upper, over zeros": ",a,b,c\na,0,1,2\nb,0,0,3\nc,0,0,0\n",
    "short header": "a b c\na 0 1 2\nb 1 0 3\nc 2 3 0\n",
    "no row names": "a,b,c\n0,1,2\n1,0,3\n2,3,0\n",
    "rows in another order": ",a,b,c\nc,2,3,0\na,0,1,2\nb,1,0,3\n",
}


@pytest.mark.parametrize("form", FORMS)
def test_distances_become_a_full_square(read, form):
    table = read(FORMS[form], kind="distances").table
    assert table.values.tolist() == [[0, 1, 2], [1, 0, 3], [2, 3, 0]]
    assert table.gene_ids.to_list() == table.sample_ids.to_list() == ["a", "b", "c"]


def test_distances_are_guessed_but_correlations_are_not(read):
    reading = read(DISTANCES)
    assert (reading.table.kind, reading.options.kind) == ("distances", "distances")
    assert any("taken to be distances" in note for note in reading.notes)
    assert read(DISTANCES.replace("\n", ",\n,,,,\n")).table.kind == "distances"
    assert read(",a,b\na,1,0.5\nb,0.5,1\n").table.kind != "distances"


@pytest.mark.parametrize("option", ["ignore_rows", "ignore_columns"])
def test_an_object_is_left_out_on_both_sides(read, option):
    assert read(DISTANCES, **{option: ["b"]}).table.values.tolist() == [[0, 2], [2, 0]]


MALFORMED = [
    (DISTANCES.replace("a,0,1", "a,0,5"), 'from "a" to "b" differs from the distance back'),
    (DISTANCES.replace("3", "-3"), "is negative"),
    (DISTANCES.replace("0", "1"), "is not zero"),
    (DISTANCES.replace("3", "NA"), 'from "b" to "c" is missing'),
    (",a,b,c\nx,0,1,2\ny,1,0,3\n", "is not square"),
    (",a,b\na,0,1\na,1,0\n", "the same name"),
]


@pytest.mark.parametrize(("contents", "message"), MALFORMED, ids=[message for _, message in MALFORMED])
def test_what_is_no_matrix_of_distances_gets_its_message(refusal, contents, message):
    assert message in refusal(contents, kind="distances")
