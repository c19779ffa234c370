from pathlib import Path

import pytest

from causal_cartographer.errors import BudgetError, ModelError, ModelSetupError
from support.reading import backend, use_line_reader

NEWS = (
    '{"id": "a", "title": "Rain", "date": "4 March 2020", "text": "Rain raised yields."}\n'
    '{"id": "b", "text": "Frost raised prices."}\n'
)


@pytest.fixture(autouse=True)
def faults(monkeypatch):
    use_line_reader(monkeypatch)
    Path("news.jsonl").write_text(NEWS)
    planted = {}
    monkeypatch.setattr(
        "causal_cartographer.atlas.base.make_backend", lambda *_: backend(**planted)
    )
    return planted


def test_add_reports_each_document_the_totals_and_the_usage(ctg):
    result = ctg("add", "news.jsonl")
    assert result.status == 0 and result.out.startswith("2 documents: 2 added. 2 claims found")
    assert "[2/2] b: added, 1 claim" in result.err and "Model: 2 calls" in result.err
    again = ctg("add", "news.jsonl", "--json")
    assert [(line["id"], line["status"]) for line in again.json] == [
        ("a", "unchanged"),
        ("b", "unchanged"),
    ]


def test_dry_run_prints_exactly_its_fields_and_writes_nothing(ctg, faults):
    faults["raised"] = AssertionError("the model was called")
    result = ctg("add", "news.jsonl", "--dry-run", "--json", "--limit", 1)
    text = "Rain raised yields."
    assert result.json == [
        {"id": "a", "title": "Rain", "date": "2020-03-04", "text": text, "estimated_tokens": 5}
    ]
    assert "about 3 tokens in and 2 out" in result.err and "no known price" in result.err
    assert result.status == 0 and list(Path().iterdir()) == [Path("news.jsonl")]


@pytest.mark.parametrize("flags", [[], ["--dry-run"]])
def test_a_bad_record_is_status_1_and_nothing_usable_is_2(ctg, flags):
    Path("empty.txt").touch()
    alone = ctg("add", "empty.txt", *flags)
    assert (alone.status, alone.out, len(alone.err.splitlines())) == (2, "", 1)
    assert not Path("causal.atlas").exists()
    Path("news.jsonl").write_text(NEWS + "{broken\n")
    result = ctg("add", "news.jsonl", "empty.txt", *flags)
    assert result.status == 1 and "2 documents" in result.out
    assert "news.jsonl, line 3: It is not valid JSON" in result.err and "empty.txt" in result.err


def test_a_failed_document_is_status_1_and_is_listed_as_failed(ctg, faults):
    faults["Frost"] = ModelError("It timed out.")
    result = ctg("add", "news.jsonl")
    assert result.status == 1 and "b: failed. It timed out." in result.err
    assert [world["state"] for world in ctg("worlds", "--json").json].count("failed") == 1


@pytest.mark.parametrize(
    ("fault", "status"), [(BudgetError("Spent."), 1), (KeyboardInterrupt(), 130)]
)
def test_a_stop_says_how_to_resume(ctg, faults, fault, status):
    faults["Frost"] = fault
    result = ctg("add", "news.jsonl")
    assert result.status == status and "1 of the 2 documents given. The same command" in result.err
    faults.clear()
    assert "1 added, 1 unchanged" in ctg("add", "news.jsonl").out


def test_a_missing_key_is_one_line_and_no_atlas(ctg, faults):
    faults["raised"] = ModelSetupError("Set the key.")
    result = ctg("add", "news.jsonl")
    assert (result.status, result.err) == (2, "Error: Set the key.\n")
    assert not Path("causal.atlas").exists()


def test_file_options_reach_the_readers(ctg):
    Path("t.dat").write_bytes("ключ;когда;о чём\nk;01.02.2024;Цены\n".encode("cp1251"))
    flags = [
        "--format",
        "csv",
        "--encoding",
        "cp1251",
        "--date-format",
        "dmy",
        "--id-field",
        "ключ",
    ]
    flags += ["--date-field", "когда", "--text-field", "о чём"]
    (line,) = ctg("add", "t.dat", "--dry-run", "--json", *flags).json
    assert (line["id"], line["date"], line["text"]) == ("k", "2024-02-01", "Цены")


def test_control_characters_do_not_reach_the_terminal(ctg):
    Path("news.jsonl").write_text('{"id": "a\\u001b[2J", "text": "Rain\\u001b[31m raised yields."}')
    for result in (ctg("add", "news.jsonl", "--dry-run"), ctg("add", "news.jsonl")):
        assert "a\\x1b[2J" in result.out + result.err and "\x1b" not in result.out + result.err
