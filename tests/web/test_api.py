import threading
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from causal_cartographer import Atlas
from causal_cartographer.errors import ModelUnavailableError
from causal_cartographer.web.app import build_app
from causal_cartographer.web.guards import Access
from support import ScriptedBackend, reading
from support.exploring import CUT, OIL, SUPPOSE, bearish, until

ASKED = {"do": {"OPEC output": "up"}, "world": "april", "target": "gasoline prices"}


def serve(atlas):
    return TestClient(build_app(atlas, Access()), base_url="http://localhost/api")


def finished(client, path, job):
    return until(
        lambda: client.get(f"{path}/{job['id']}").json(),
        lambda now: now["state"] not in ("running", "cancelling"),
    )


@pytest.fixture
def client(imported):
    return serve(imported(OIL))


def test_every_route_is_described_and_typed(client):
    paths = client.get("http://localhost/openapi.json").json()["paths"]
    assert len(paths) > 20
    for path, methods in paths.items():
        for operation in methods.values():
            assert operation["description"], path
            [reply] = (r for status, r in operation["responses"].items() if status < "300")
            if path not in ("/api/picture", "/api/page"):
                assert reply["content"]["application/json"]["schema"], path


def test_evidence_leads_from_a_name_to_its_place_in_a_document(client):
    card = client.get("name?name=crude").json()
    assert [value["trend"] for value in card["values"]] == ["down", "up", "up"]
    link = client.get("link", params={"cause": "OPEC output", "effect": card["name"]}).json()
    passage = link["parts"][0]["statements"][0]["passage"]
    text = client.get("document", params={"world": passage["world"]}).json()["text"]
    assert text[passage["start"] : passage["end"]] == CUT


@pytest.mark.parametrize(
    ("limit", "effects"),
    [
        ("", {"gasoline prices": 2, "retail gasoline prices": 1}),
        ("min_support=2", {"gasoline prices": 2}),
        ("until=2020-05", {"gasoline prices": 1}),
        ("where=id=july", {}),
        ("where=desk=retail&since=2020", {"gasoline prices": 1, "retail gasoline prices": 1}),
    ],
)
def test_filters_limit_the_evidence(client, limit, effects):
    card = client.get(f"name?name=crude&{limit}").json()
    assert {link["effect"]: link["support"] for link in card["effects"]} == effects


@pytest.mark.parametrize(
    ("path", "status", "complaint"),
    [
        ("name?name=oil+prise", 404, 'Did you mean "oil prices"'),
        ("link?cause=driving&effect=weather", 404, "There is no link"),
        ("map/main?since=soon", 400, "is not a date"),
        ("map/main?where=desk", 400, "FIELD=VALUE"),
        ("map/main?since=2031", 400, "Dates run from 2020-04-13"),
        ("map/around?name=crude&hops=9", 422, "query.hops"),
        ("answers/nothing", 404, "no such job"),
        ("nothing", 404, "/openapi.json"),
    ],
)
def test_an_error_is_one_line(client, path, status, complaint):
    reply = client.get(path)
    assert (reply.status_code, complaint in reply.json()["error"]) == (status, True)


def test_analysis(client):
    [path] = client.get("paths?start=OPEC+output&end=driving").json()["paths"]
    assert (path["sign"], path["steps"][0]["citations"][0]["quote"]) == (1, CUT)
    assert [loop["sign"] for loop in client.get("loops").json()["loops"]] == [-1]
    assert client.get("stats").json()["contested_links"] == 1
    assert client.get("changes?split=2020-06").json()["before"]["worlds"] == ["april"]
    assert client.get("timeline?name=OPEC+output").json()["series"][0]["shares"] == [1, 0, 0]
    assert sum(map(len, client.get("topics").json()["groups"].values())) == 8
    assert client.get("search?text=shale&k=1").json() == ["shale output"]


@pytest.mark.parametrize(
    "edit",
    [
        {"kind": "merge", "name": "oil prices", "other": "driving", "inverse": True},
        {"kind": "rename", "name": "driving", "new_name": "traffic"},
        {"kind": "reject", "cause": "driving", "effect": "crude"},
        {"kind": "sign", "cause": "driving", "effect": "crude", "sign": None},
    ],
)
def test_an_edit_changes_the_map_and_its_undo_restores_it(client, edit):
    before = client.get("map/whole").json()
    made = client.post("edits", json=edit).json()
    assert client.get("edits").json() == [made]
    assert client.get("map/whole").json() != before
    client.delete(f"edits/{made['number']}")
    assert client.get("map/whole").json() == before


def test_a_scene_comes_back_as_a_picture_unless_it_is_broken(client):
    scene = client.post("preview", json=ASKED).json()["scene"]
    assert "was down" in client.post("picture", json={"scene": scene, "format": "svg"}).text
    scene["arrows"][0]["cause"] = 99
    assert client.post("picture", json={"scene": scene, "format": "svg"}).status_code == 422


def test_a_preview_calls_no_model_and_a_job_does(imported):
    model = ScriptedBackend(bearish)
    client = serve(imported(OIL, model))
    assert client.post("preview", json=ASKED).json()["verdict"]["answer"]["change"] == "lower"
    assert model.requests == []
    job = finished(client, "answers", client.post("whatif", json=ASKED).json())
    assert [step["solver"] for step in job["outcome"]["steps"]] == ["given", "model", "model"]


def test_steps_show_as_they_come_and_cancelling_stops_the_calls(imported):
    go_on = threading.Event()
    model = ScriptedBackend(lambda request: go_on.wait(20) and bearish(request))
    client = serve(imported(OIL, model))
    job = client.post("whatif", json=ASKED).json()
    until(lambda: model.requests, bool)
    partway = client.delete(f"answers/{job['id']}").json()
    assert (partway["state"], len(partway["outcome"]["steps"])) == ("cancelling", 1)
    go_on.set()
    last = finished(client, "answers", job)
    assert (last["state"], last["outcome"]["verdict"]) == ("cancelled", None)
    assert "gasoline prices" not in [step["variable"] for step in last["outcome"]["steps"]]


def test_cancelling_does_not_wait_for_steps_that_a_formula_holds_back(imported):
    go_on = threading.Event()
    model = ScriptedBackend(lambda request: go_on.wait(20) and bearish(request))
    atlas = imported(OIL, model)
    atlas.edit_formula("driving", "100 - {gasoline prices}")
    client = serve(atlas)
    job = client.post("whatif", json=ASKED | {"target": "driving"}).json()
    until(lambda: model.requests, bool)
    client.delete(f"answers/{job['id']}")
    go_on.set()
    assert finished(client, "answers", job)["state"] == "cancelled"
    assert len(model.requests) == 1


def test_a_long_document_is_cancelled_between_calls_and_resumes(monkeypatch):
    reading.use_line_reader(monkeypatch)
    go_on = threading.Event()
    model = ScriptedBackend(lambda request: go_on.wait(20) and reading.answer(request))
    files = [("files", ("farm.txt", "Rain raised yields. Yields raised exports."))]
    with Atlas.open("new.atlas", model) as atlas:
        client = serve(atlas)
        job = client.post("uploads", files=files).json()
        until(lambda: model.requests, bool)
        client.delete(f"uploads/{job['id']}")
        go_on.set()
        assert finished(client, "uploads", job)["state"] == "cancelled"
        assert len(model.requests) == 1
        finished(client, "uploads", client.post("uploads", files=files).json())
        assert len(atlas.graph.links) == len(model.requests) == 2


def test_a_model_that_is_down_fails_the_job_with_its_reason(imported):
    client = serve(imported(OIL, ScriptedBackend(lambda _: ModelUnavailableError("No key."))))
    job = finished(client, "answers", client.post("whatif", json=ASKED).json())
    assert (job["state"], job["error"]) == ("failed", "No key.")


def test_a_bug_fails_the_job_and_the_log_says_where(imported, caplog):
    client = serve(imported(OIL, ScriptedBackend(lambda _: KeyError("odd"))))
    job = finished(client, "answers", client.post("whatif", json=ASKED).json())
    assert job["state"] == "failed" and "KeyError('odd')" in job["error"]
    assert "< model.py:" in caplog.messages[-1]


def test_typed_questions_are_understood(imported):
    client = serve(imported(OIL, ScriptedBackend(bearish)))

    def read(text):
        return client.post("interpret", json={"text": text, "world": "april"}).json()

    asked = read(SUPPOSE)
    assert {key: asked[key] for key in ASKED} == ASKED
    assert read("What drives gasoline prices?")["subject"] == ["gasoline prices", "concepts"]
    job = client.post("why", json={"name": "gasoline prices", "world": "april"}).json()
    assert "because of oil prices" in finished(client, "answers", job)["explanation"]


def test_a_date_filter_does_not_make_a_question_lose_the_chosen_world(imported):
    client = serve(imported(OIL, ScriptedBackend(bearish)))
    asked = client.post("interpret?since=2020", json={"text": SUPPOSE, "world": "april"}).json()
    assert (asked["world"], asked["since"]) == ("april", "2020")


def test_an_upload_makes_the_atlas_and_its_name_is_never_a_path(monkeypatch):
    reading.use_line_reader(monkeypatch)
    Path("secret.txt").write_text("Secrets raised alarm.")
    files = [
        ("files", (str(Path("secret.txt").resolve()), "Rain raised yields.")),
        ("files", ("..\\..\\broken.json", "{")),
    ]
    with Atlas.open("new.atlas", reading.backend()) as atlas:
        client = serve(atlas)
        assert client.get("status").json()["variables"] == 0
        job = finished(client, "uploads", client.post("uploads", files=files).json())
        assert (job["done"], job["outcomes"][0]["claims"]) == (1, 1)
        assert job["problems"][0].startswith("broken.json")
        assert list(atlas.graph.links) == [("rain", "yields")]
        assert [world.source for world in atlas.worlds()] == ["secret.txt"]


def test_one_upload_runs_at_a_time_and_a_cancelled_one_keeps_what_it_read(monkeypatch):
    reading.use_line_reader(monkeypatch)
    go_on = threading.Event()
    model = ScriptedBackend(lambda request: go_on.wait(20) and reading.answer(request))
    files = [("files", (f"{name}.txt", f"{name} raised yields.")) for name in ("rain", "sun")]
    with Atlas.open("new.atlas", model) as atlas:
        client = serve(atlas)
        job = client.post("uploads", files=files).json()
        until(lambda: model.requests, bool)
        assert [running["id"] for running in client.get("uploads").json()] == [job["id"]]
        assert "still running" in client.post("uploads", files=files).json()["error"]
        client.delete(f"uploads/{job['id']}")
        go_on.set()
        assert finished(client, "uploads", job)["state"] == "cancelled"
        assert len(atlas.worlds()) == len(model.requests) == 1
