import json
import sqlite3
import threading
from contextlib import closing
from pathlib import Path

import pytest

from causal_cartographer import Atlas, Document, InputError
from causal_cartographer.documents.inputs import Upload
from causal_cartographer.errors import (
    BudgetError,
    ModelError,
    ModelSetupError,
    ModelUnavailableError,
)
from support import ScriptedBackend
from support.reading import answer, backend, use_line_reader

RAIN = Document("a", "Rain raised yields. Frost raised prices.")
WAR = Document("a", "War raised freight. Tolls raised costs.")
QUIET = Document("q", "Nothing happened.")
PATH = Path("causal.atlas")


@pytest.fixture(autouse=True)
def made(monkeypatch):
    return use_line_reader(monkeypatch)


def add(*inputs, model=None, path=PATH, **options):
    with Atlas.open(path, model or backend()) as atlas:
        return atlas.add(*inputs, **options)


def rows(query, path=PATH):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(query).fetchall()


def texts(path=PATH):
    return dict(rows("SELECT id, text FROM worlds", path))


def statuses(report):
    return [outcome.status for outcome in report.documents]


def test_paths_uploads_and_documents_are_read_and_reported():
    Path("b.txt").write_text("Heat raised demand. That is a rumour.")
    steps = []
    report = add([RAIN, "b.txt"], Upload("c.md", b"Wind raised output."), progress=steps.append)
    assert statuses(report) == ["added"] * 3
    assert (report.claims, report.dropped, report.usage.calls) == (4, {"no quote": 1}, 4)
    assert report.ok and report.seconds_per_document == report.seconds / 3
    assert json.loads(json.dumps(report.to_json()))["documents"][0]["claims"] == 2
    assert [(step.stage, step.done, step.total) for step in steps] == [
        *(("reading", done, 3) for done in range(4)),
        ("merging", 3, 3),
    ]
    assert {source for (source,) in rows("SELECT source FROM worlds")} == {None, "b.txt", "c.md"}


def test_the_same_document_twice_costs_nothing_but_resumes_merging(made):
    assert statuses(add(RAIN, RAIN)) == ["added", "unchanged"]
    before = PATH.read_bytes()
    report = add(RAIN, model=ScriptedBackend([]))
    assert statuses(report) == ["unchanged"] and report.seconds_per_document is None
    assert PATH.read_bytes() == before
    assert len(made[1]) == 2


def test_with_no_model_merging_gets_none(made):
    add(QUIET, model="none")
    assert made[1] == [None]


def test_changed_fields_are_told_and_replace_updates_them_for_free():
    add(RAIN)
    dated = Document("a", RAIN.text, date="2020-01-02")
    assert "--replace" in add(dated).documents[0].message
    assert statuses(add(dated, model=ScriptedBackend([]), replace=True)) == ["replaced"]
    assert rows("SELECT date FROM worlds") == [("2020-01-02",)]


def test_the_same_id_with_other_text_keeps_both_and_says_so():
    add(RAIN)
    (outcome,) = add(WAR).documents
    assert texts() == {"a": RAIN.text, outcome.id: WAR.text}
    assert outcome.id in outcome.message and "--replace" in outcome.message
    assert statuses(add(WAR, RAIN)) == ["unchanged"] * 2


def test_replace_after_a_clash_leaves_one_document_and_pays_nothing():
    add(RAIN)
    add(WAR)
    assert statuses(add(WAR, model=ScriptedBackend([]), replace=True)) == ["replaced"]
    assert texts() == {"a": WAR.text}
    assert rows("SELECT world FROM replies") == [("a",)] * 2


@pytest.mark.parametrize("replace", [False, True])
def test_within_a_run_order_does_not_decide_ids_or_sources(replace):
    copies = [Upload("x.txt", b"Ice raised costs."), Upload("y.txt", b"Ice raised costs.\r\n")]
    given = [RAIN, WAR, *copies]
    add(given, path="one", replace=replace)
    add(given[::-1], path="other", replace=replace)
    query = "SELECT id, text, source FROM worlds ORDER BY id"
    assert rows(query, "one") == rows(query, "other") and len(rows(query, "one")) == 3


def test_limit_counts_the_input_not_what_is_new():
    given = [Document(str(number), f"Rain raised crop{number}.") for number in range(5)]
    add(given, limit=2)
    assert statuses(add(given, limit=3)) == ["unchanged", "unchanged", "added"]
    with pytest.raises(InputError, match="1 or more"):
        add(given, limit=0)


def test_a_failure_in_mid_document_is_stored_as_failed_and_resumed():
    report = add(RAIN, QUIET, model=backend(Frost=ModelError("It timed out.")))
    assert statuses(report) == ["failed", "added"] and not report.ok
    assert rows("SELECT state, error FROM worlds WHERE id = 'a'") == [("failed", "It timed out.")]
    assert rows("SELECT * FROM claims") == []
    again = backend()
    assert statuses(add(RAIN, QUIET, model=again)) == ["added", "unchanged"]
    assert [request.user for request in again.requests] == ["Frost raised prices."]


def test_a_failed_replace_keeps_the_old_and_a_resumed_one_clears_it():
    add(RAIN)
    report = add(WAR, model=backend(Tolls=ModelError("No.")), replace=True)
    assert statuses(report) == ["failed"] and "kept" in report.documents[0].message
    assert texts() == {"a": RAIN.text} and len(rows("SELECT * FROM claims")) == 2
    assert add(WAR, replace=True).usage.calls == 1
    assert texts() == {"a": WAR.text}
    assert b"yields" not in PATH.read_bytes()
    assert add(WAR, replace=True).usage.calls == 0


@pytest.mark.parametrize("fault", [ModelSetupError("No key."), ModelUnavailableError("No hub.")])
def test_a_model_that_cannot_start_changes_nothing(fault):
    with pytest.raises(type(fault)) as raised:
        add(QUIET, RAIN, model=backend(Rain=fault))
    assert "resumes" not in str(raised.value)
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize("concurrency", [1, 3])
def test_a_budget_stops_the_run_and_it_resumes_without_paying_again(made, concurrency):
    given = [Document(f"d{n}", f"Rain raised crop{n}. Sun raised herb{n}.") for n in range(20)]
    first, second = backend(herb5=BudgetError("Over budget.")), backend()
    first.concurrency = concurrency
    with pytest.raises(BudgetError, match=r"Over budget\. The atlas has \d+ of the 20 .* resumes"):
        add(given, model=first)
    assert 1 <= len(texts()) < 12 and "d5" not in texts() and made[1] == []
    assert add(given, model=second).ok and len(texts()) == 20
    assert len(first.requests) + len(second.requests) == 41


def test_documents_are_read_at_once_but_the_agent_sees_each_before_the_next(made):
    together = threading.Barrier(3, timeout=30)
    wide = ScriptedBackend(lambda request: (together.wait(), answer(request))[1])
    wide.concurrency = 3
    given = [Document(str(number), f"Rain raised crop{number}.") for number in range(3)]
    assert add(given, model=wide).ok
    wide.script = answer
    add(given, model=wide, path="agent", reader="agent")
    assert made[0][-1].worlds_seen == [0, 1, 2]
    assert statuses(add(given, path="agent", reader="agent", replace=True)) == ["unchanged"] * 3


def test_an_id_taken_by_another_writer_meanwhile_is_not_overwritten():
    def script(request):
        add(WAR)
        return answer(request)

    (outcome,) = add(RAIN, model=ScriptedBackend(script)).documents
    assert texts() == {"a": WAR.text, outcome.id: RAIN.text}
    for table in ("claims", "replies"):
        counts = rows(f"SELECT world, count(*) FROM {table} GROUP BY world")
        assert dict(counts) == {"a": 2, outcome.id: 2}


def test_bad_input_is_reported_and_the_rest_goes_on():
    Path("n.jsonl").write_text('{"text": "Rain raised yields."}\n{"text": \n{"text": "Calm."}\n')
    report = add("missing.txt", "n.jsonl")
    assert statuses(report) == ["added"] * 2 and not report.ok
    assert [(p.file, p.line) for p in report.problems] == [("missing.txt", None), ("n.jsonl", 2)]


def test_nothing_usable_is_an_error_and_makes_no_atlas():
    with pytest.raises(InputError, match=r"e\.txt: It is empty"):
        add(Upload("e.txt", b""))
    assert not PATH.exists()


def test_an_estimate_writes_nothing_and_counts_only_what_is_new():
    with Atlas.open(PATH, ScriptedBackend([])) as atlas:
        assert atlas.estimate_add(RAIN, QUIET).input_tokens == 8
        assert not PATH.exists()
        add(RAIN)
        estimate = atlas.estimate_add(RAIN, QUIET)
    assert (estimate.documents, estimate.unchanged, estimate.input_tokens) == (2, 1, 2)
