import os
import time

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from jobs.tools import scorings, tasks
from jobs.tools.scorings import Scoring, clear_old_scorings
from tests.support.quick import lend_for_quick_tasks

TABLE = b"id,truth,chance\n1,sick,0.9\n2,well,0.6\n3,sick,0.4\n4,well,0.1\n"
CELLS = {"tp": 2, "fp": 18, "fn": 1, "tn": 182}


@pytest.fixture
def messages(monkeypatch):
    sent = []
    monkeypatch.setattr("jobs.tasks._publish", lambda task, *arguments: sent.append((task, arguments)))
    return sent


@pytest.fixture
def work(messages, child, monkeypatch):
    lend_for_quick_tasks(child, monkeypatch)

    def through_the_queue():
        while messages:
            task, arguments = messages.pop()
            task(*arguments)

    return through_the_queue


def submit(client, **fields):
    return client.post("/api/v1/tools/score", fields).json()


def table():
    return SimpleUploadedFile("calls.csv", TABLE)


def test_the_api_scores_in_a_child_and_the_id_is_in_no_path_or_message(client, work, messages, settings):
    state = submit(client, table=table(), actual="truth", predicted="chance", positive="sick")
    assert state["status"] == "running"
    assert state["id"] not in f"{messages} {list(settings.DATA_DIR.rglob('*'))}"
    work()
    assert client.get(f"/api/v1/tools/results/{state['id']}").json()["measures"]["auc"] == 0.75
    assert "TP 2, FP 1" in client.get(f"/tools/results/{state['id']}/figures/roc?threshold=0.4").json()["caption"]
    assert client.get(f"/api/v1/tools/results/{'0' * 24}").status_code == 404

    address = f"/tools/results/{state['id']}/exports/roc.svg"
    assert client.get(address).status_code == 202
    work()
    assert b"<svg" in client.get(address).getvalue()
    assert client.get(address.replace("roc", "fit")).status_code == 404


def test_a_refused_table_is_kept_so_that_only_the_option_has_to_change(client, work):
    fields = {"form": "columns", "columns.actual": "truth", "columns.predicted": "chance"}
    first = client.post("/tools", fields | {"table": table()}).url
    assert client.get(first).status_code == 202
    work()
    assert "which class a high score stands for" in client.get(first).text
    second = client.post("/tools", fields | {"columns.positive": "sick", "earlier": first.rpartition("/")[2]}).url
    assert client.get(second).status_code == 202
    work()
    assert "ROC curve" in client.get(second).text
    assert client.get(f"{second}/measures.json").json()["positive"] == "sick"


def test_a_lost_message_is_sent_again(client, messages):
    scoring = Scoring.find(submit(client, **CELLS)["id"])
    os.utime(scoring.slot.path("asked"), (0, 0))
    assert tasks.measures_of(scoring) is None
    assert len(messages) == 2


@pytest.mark.parametrize(
    ("fields", "words"),
    [({}, "either a table"), (CELLS | {"tn": "many"}, "True negatives (tn)"), ({"table": "a,b"}, "one file")],
)
def test_a_bad_request_is_refused_at_once(client, fields, words):
    answer = client.post("/api/v1/tools/score", fields)
    assert answer.status_code == 422
    assert words in answer.json()["message"]


def test_what_is_stored_is_bounded_in_size_number_and_age(client, messages, monkeypatch):
    monkeypatch.setattr(scorings, "LARGEST_TABLE", 10)
    assert "at most 10 bytes" in submit(client, table=table())["message"]
    monkeypatch.setattr(scorings, "MOST_KEPT", 2)
    ids = []
    for hours in (3, 2, 25, 4):
        ids.append(submit(client, **CELLS)["id"])
        os.utime(Scoring.find(ids[-1]).folder, (0, time.time() - hours * 3600))
    clear_old_scorings()
    assert [bool(Scoring.find(it)) for it in ids] == [True, True, False, False]
    monkeypatch.setattr(scorings, "LIFE_SECONDS", 2.5 * 3600)
    clear_old_scorings()
    assert [bool(Scoring.find(it)) for it in ids] == [False, True, False, False]
    assert "kept for a day" in client.get(f"/tools/results/{ids[2]}").text


def test_a_single_test_answers_by_api_and_keeps_what_was_typed_on_the_page(client):
    def ask(body):
        return client.post("/api/v1/tools/tests/z", body, content_type="application/json")

    assert ask({"values": [1, 3], "mean": 0, "sd": 2**0.5}).json()["statistic"] == pytest.approx(2)
    assert [ask(body).status_code for body in ("{", "[]", {"values": [1], "name": 1})] == [422] * 3
    page = client.post("/tools/tests", {"form": "t", "t.first": "1 <b> 3", "t.second": "4 5"})
    assert page.status_code == 422
    assert page.text.count("&lt;b&gt;") == 2
    assert "/api/v1/tools/tests/{name}" in client.get("/api/v1/openapi.json").json()["paths"]
