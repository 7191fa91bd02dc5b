import json
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import analytics
from analytics import InputError
from corazon_web.cli import main

MELTING = pd.DataFrame(
    {
        "measured": [12.5, 67.0, 71.2, 115.9, 32.7, 45.7, 79.8, 127.3, 57.6, 37.2],
        "model": [14.0, 71.3, 68.7, 121.0, 29.8, 49.3, 76.8, 125.1, 50.2, 33.8],
    }
)


@pytest.fixture
def score(tmp_path):
    def of_text(text, **options):
        (tmp_path / "t.csv").write_text(text)
        return analytics.score(tmp_path / "t.csv", **options)

    return of_text


def test_the_screening_example_has_its_true_mcc_from_cells_and_from_rows(score):
    rows = "a,p\n" + "sick,sick\n" * 2 + "well,sick\n" * 18 + "sick,well\n" + "well,well\n" * 182
    for found in (analytics.score(tp=2, fp=18, fn=1, tn=182, positive="sick"), score(rows, actual="a", predicted="p")):
        assert (round(found["mcc"], 4), found["positive"], found["ppv"]) == (0.2335, "sick", 0.1)
        assert found["baseline"]["accuracy"] == pytest.approx(200 / 203)


def test_the_melting_points_have_their_true_r2_however_they_are_saved(score, tmp_path):
    names = {"actual": "measured", "predicted": "model"}
    MELTING.to_excel(tmp_path / "t.xlsx", engine="xlsxwriter")
    found = [
        analytics.score(MELTING, **names),
        analytics.score(tmp_path / "t.xlsx", **names),
        score("Melting points\n\n" + MELTING.to_csv(sep=";", decimal=",", index=False), **names),
        score(MELTING.to_csv(sep="\t", index=False, header=False)),
    ]
    assert [round(it["r2"], 3) for it in found] == [0.987] * 4
    assert "read." not in " ".join(note for it in found for note in it["notes"])


def test_scores_give_an_auc_and_are_cut_at_a_threshold_that_is_told():
    random = np.random.default_rng(0)
    truth = random.choice(["a", "b", "c"], 80)
    frame = pd.DataFrame({"actual": truth, "predicted": (random.random(80) + (truth == "b") / 3).round(1) / 2})
    found = analytics.score(frame, positive="b")
    assert found["auc"] == pytest.approx(metrics.roc_auc_score(truth == "b", frame.predicted))
    assert found["accuracy"] == pytest.approx(np.mean((frame.predicted >= 0.5) == (truth == "b")))
    assert "from 0.5 up" in found["notes"][-1]
    assert analytics.score(frame, positive="b", threshold=0)["sensitivity"] == 1


def test_numbers_that_are_classes_match_however_they_are_spelled(score):
    found = score("actual,predicted\n1,1.0\n0,0.0\n0,1.0\n1,NA\n", positive=1)
    assert (found["classes"], found["confusion"]) == (["0", "1"], [[1, 1], [0, 1]])
    assert "row 5" in found["notes"][-1]
    assert score("actual,predicted\n1,2\n2,2\n3,3\n", task="number")["mae"] == pytest.approx(1 / 3)


def test_a_row_of_totals_is_left_out_and_classes_that_look_alike_are_pointed_out(score):
    found = score("id,actual,predicted\na,1,2\nb,3,5\nc,4,4\nTotal,8,11\n")
    assert (found["predictions"], found["mae"]) == (3, pytest.approx(1))
    found = score("actual,predicted\ns\u00e3o,sa\u0303o\nill,Ill\nill,ill\n")
    assert found["classes"] == ["Ill", "ill", "são"]
    assert '"Ill" and "ill" are scored as different' in " ".join(found["notes"])


def test_columns_of_words_without_a_header_keep_their_first_row(score):
    assert score("sick\twell\nsick\tsick\nwell\twell\n")["confusion"] == [[1, 1], [0, 1]]


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("a,b,c\n1,2,3\n", {"actual": "x", "predicted": "b"}, 'no column "x".*"a", "b" and "c"'),
        ("a,b,c\n1,2,3\n", {}, r"\(actual\) must be given"),
        ("a,b\n1,2\n", {"actual": "a", "predicted": "a"}, "both"),
        ("a,b\n1.5,2\n2.5,n.d.\n3,4\n", {}, 'Row 3, column "b": "n.d."'),
        ("a,b\n1.5,2\ninf,1\n3,4\n", {}, 'Row 3, column "a"'),
        ("a,b\nyes,0.2\nno,0.4\n", {}, r'\(positive\) can be "no" or "yes"'),
        ("a,b\nyes,no\nno,no\n", {"positive": "maybe"}, 'cannot be "maybe"'),
        ("a,b\nyes,Y\nno,N\n", {}, "Spell them alike"),
        ("a,b\nyes,yes\n", {}, "two classes"),
        ("a\tb\n1,200\t1,300\n2,100\t2,500\n", {}, "Set decimal"),
        ("a,b\n1,2\n", {"tp": 1}, "either"),
        ("a,b\n1,2\n", {"colour": 1}, 'no option "colour"'),
    ],
)
def test_what_cannot_be_scored_is_refused_with_its_cause(score, text, options, words):
    with pytest.raises(InputError, match=words):
        score(text, **options)


@pytest.mark.parametrize(
    ("words", "status"), [("--tp 2 --fp 18 --fn 1 --tn 182", 0), ("--tp 2 --fp -1 --fn 1 --tn 1", 2), ("absent.csv", 2)]
)
def test_the_command_prints_json_or_exits_with_two(monkeypatch, capsys, words, status):
    monkeypatch.setattr(sys, "argv", ["corazon", "score", *words.split()])
    with pytest.raises(SystemExit) as ended:
        main()
    out, error = capsys.readouterr()
    assert ended.value.code == status
    assert error if status else json.loads(out)["sensitivity"] == pytest.approx(2 / 3)
