import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from causal_cartographer.documents import json_files
from support.files import documents, load, refusal

RECORDS = [
    {"id": "a", "title": "Oil", "date": "2020-03-04", "text": "Oil fell.", "tags": ["x"], "n": 1.5},
    {"id": 7, "headline": "Gas", "body": "Gas rose."},
]
LINES = "\n".join(map(json.dumps, RECORDS))


@pytest.fixture(params=["whole", "streamed"])
def _either_way(request, monkeypatch):
    if request.param == "streamed":
        monkeypatch.setattr(json_files, "STREAMED_FROM_BYTES", 0)


@pytest.mark.usefixtures("_either_way")
@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "piped"])
@pytest.mark.parametrize(
    "data",
    [
        LINES,
        json.dumps(RECORDS),
        json.dumps(RECORDS, indent=2),
        "\n".join(json.dumps(record, indent=2) for record in RECORDS),
        json.dumps({"status": "ok", "articles": RECORDS}),
        json.dumps({"title": "A feed", "description": "News.", "items": RECORDS}, indent=1),
        json.dumps({"response": {"page": 1, "docs": RECORDS}}),
        json.dumps({"count": 2, "clippings": RECORDS}),
        json.dumps({"first": RECORDS[0], "second": RECORDS[1]}),
    ],
)
def test_every_wrapping_gives_the_same_documents(name, data):
    assert [(d.id, d.title, d.date, d.text, d.metadata) for d in documents(name, data)] == [
        ("a", "Oil", "2020-03-04", "Oil fell.", {"tags": ["x"], "n": 1.5}),
        ("7", "Gas", None, "Gas rose.", {}),
    ]


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
@pytest.mark.parametrize(
    "data",
    [
        '```json\n[\n// 2\n {"id": 1, "text": "a, } // b",},\n{"id": 2, "text": "c"},\n]\n```',
        '# two of them\n{"id": 1, "text": "a, } // b",}\n{"id": 2, "text": "c"}',
        '{"id": {"0": 1, "1": 2}, "text": {"0": "a, } // b", "1": "c"}}',
        '{"id": [1, 2], "text": ["a, } // b", "c"]}',
    ],
)
def test_json_that_was_typed_pasted_or_saved_by_column(name, data):
    assert [(d.id, d.text) for d in documents(name, data)] == [("1", "a, } // b"), ("2", "c")]


def test_event_registry_events_prefer_english():
    event = {"uri": "e-1", "eventDate": "2020-03-09", "title": {"deu": "Öl", "eng": "Oil"}}
    event |= {"summary": {"deu": "Öl fiel."}, "stories": [{"title": "Another"}]}
    for shape in (event, {"events": {"results": [event]}}, {"e-1": {"info": event}}):
        (d,) = documents("a.json", json.dumps(shape))
        assert (d.id, d.title, d.date, d.text) == ("e-1", "Oil", "2020-03-09", "Öl fiel.")


def test_newsapi_articles_lose_the_cut_mark_and_keep_the_description():
    article = {"source": {"id": None, "name": "Wire"}, "url": "https://example.com/a"}
    article |= {"publishedAt": "2020-03-04T10:00:00Z", "description": "Demand slumped."}
    articles = [article | {"content": c} for c in ("<p>Oil fell as</p>… [+912 chars]", None)]
    cut, bare = documents("a.json", json.dumps({"articles": articles}))
    assert cut.text == "Demand slumped.\n\nOil fell as…" and bare.text == "Demand slumped."
    assert (cut.date, cut.source) == ("2020-03-04", "https://example.com/a")
    assert cut.metadata["publisher"] == "Wire"


def test_a_records_own_spacing_is_kept():
    text = "Rates\xa0rose.  \n\nLoans fell."
    assert documents("a.jsonl", json.dumps({"text": text}))[0].text == text


def test_nested_fields_can_be_named():
    data = json.dumps([{"key": "k", "fields": {"prose": "Oil fell."}}])
    assert "--text-field one of: key, fields" in refusal("a.json", data)
    (document,) = documents("a.json", data, text_field="fields.prose", id_field="key")
    assert (document.id, document.text) == ("k", "Oil fell.")


def test_bad_lines_are_told_and_the_rest_go_on():
    deep = '{"text": "x", "m": ' + "[" * 70 + "]" * 70 + "}"
    lines = ['{"text": "One."}', "{oops", "", "3", '{"text": null}', deep, "[" * 9999, '"Two."']
    found, problems = load("a.jsonl", "\n".join(lines))
    assert [d.text for d in found] == ["One.", "Two."]
    assert [problem.line for problem in problems] == [2, 4, 5, 6]
    assert "64 levels" in problems[-1].message and "line 7" in problems[-1].message


@pytest.mark.usefixtures("_either_way")
def test_faults_in_a_json_file_have_their_lines():
    assert load("a.json", '[\n {"text": "One."},\n {\n  "text": ""}\n]')[1][0].line == 3
    assert load("a.json", '[\n {"text": "One."},\n {"text" "Two."}\n]')[1][0].line == 3
    assert "64 levels" in refusal("a.json", "[" * 5000)
    assert "ctg import" in refusal("a.json", '{"format": "causal-atlas", "version": 1}')
    assert "no records" in refusal("a.json", '{"articles": []}')


def test_what_sqlite_and_json_cannot_hold_is_mended():
    (document,) = documents("a.jsonl", '{"text": "Oil\\ud83d\\u0000 fell.", "m": [NaN]}')
    assert (document.text, document.metadata) == ("Oil\ufffd fell.", {"m": [None]})


KEYS = st.sampled_from(["text", "title", "date", "id", "items", "source", "eng", "x"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=9),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=8,
)


@given(VALUES)
def test_any_json_gives_documents_or_problems(value):
    found, problems = load("a.json", json.dumps(value))
    assert found or problems
    assert all(d.id and d.text and json.dumps(d.metadata, allow_nan=False) for d in found)
