"""Workers that call a server: keys, prices and the rate limit."""

import json
import os
import pickle
from pathlib import Path

import pytest

from causal_cartographer import Atlas, BudgetError, InputError
from causal_cartographer.cluster import remote
from causal_cartographer.cluster.recipes import recipe_for
from causal_cartographer.models.options import ModelChoice, ModelOptions
from causal_cartographer.models.specs import make_backend
from support.cluster import WORKER_KEY, documents
from support.model_server import ModelServer, failure


@pytest.fixture
def server():
    with ModelServer(["none"]) as running:
        yield running


def add(address, url, model="openai:gpt-4.1", **options):
    with Atlas.open("causal.atlas", model, base_url=url, **options) as atlas:
        return atlas.add(documents(3), reader="sentence", cluster=address)


def recipe(model, url=None):
    options = ModelOptions(url, max_tokens=5)
    return recipe_for(ModelChoice(model, options), make_backend(model, options))


def test_the_command_uses_the_workers_key_and_counts_their_calls(ctg, address, server, monkeypatch):
    monkeypatch.setenv("CTG_API_KEY", "the-writers-key")
    lines = (json.dumps({"id": each.id, "text": each.text}) for each in documents(3))
    Path("d.jsonl").write_text("\n".join(lines))
    model = ["--model", "openai:gpt-4.1", "--base-url", server.url, "--reader", "sentence"]
    done = ctg("add", "d.jsonl", "--cluster", address, *model)
    assert done.status == 0 and "3 added" in done.out
    assert f"Model: {len(server.requests)} calls" in done.err and "$0.00" in done.err
    assert {each.headers["authorization"] for each in server.requests} == {f"Bearer {WORKER_KEY}"}
    assert WORKER_KEY.encode() not in Path("causal.atlas").read_bytes()


@pytest.mark.parametrize(
    "url",
    [
        "http://me:secret-secret-secret@127.0.0.1:1/v1",
        "http://127.0.0.1:1/v1?key=secret-secret-secret",
        "http://127.0.0.1:1/secret-secret-secret/v1",
    ],
)
def test_no_key_is_sent(url, monkeypatch):
    monkeypatch.setenv("CTG_API_KEY", "secret-in-the-environment")
    assert b"secret" not in pickle.dumps(recipe("openai:gpt-4.1", url))
    assert b"secret" not in pickle.dumps(recipe("local", url))


def test_an_address_with_a_key_comes_from_the_workers_environment(address, dask_client, server):
    url = f"{server.url}?key=the-writers"
    with pytest.raises(InputError, match="Set CTG_BASE_URL on the worker"):
        add(address, url)
    dask_client.run(lambda own: os.environ.update(CTG_BASE_URL=own), f"{server.url}?key=their-own")
    try:
        assert add(address, url).ok
    finally:
        dask_client.run(lambda: os.environ.pop("CTG_BASE_URL"))
    assert {each.path.partition("?")[2] for each in server.requests} == {"key=their-own"}


def test_a_bad_key_stops_the_run_and_names_the_worker(address, server):
    server.script = [failure(401, f"Bad key {WORKER_KEY}")]
    with pytest.raises(InputError, match=r"On the worker tcp://127\.0\.0\.1") as raised:
        add(address, server.url)
    assert WORKER_KEY not in str(raised.value) and not Path("causal.atlas").exists()


def test_the_budget_leaves_room_for_a_models_thinking(address, server):
    with pytest.raises(BudgetError, match="--max-tokens 4000"):
        add(address, server.url, "openai:o3-mini", max_tokens=4000)
    assert not server.requests


def test_one_rate_limit_counts_every_workers_requests_and_retries(address, server, monkeypatch):
    counted, made = [], []

    class CountingPacer(remote.Pacer):
        def __init__(self, *limits):
            super().__init__(*limits)
            made.append(limits[1])

        def turn(self):
            counted.append(1)
            return super().turn()

        def count(self, requests):
            counted.append(requests)

    monkeypatch.setattr(remote, "Pacer", CountingPacer)
    server.script = [failure(500), "none"]
    assert add(address, server.url, requests_per_minute=60_000).usage.retries == 1
    assert made == [60_000] and sum(counted) == len(server.requests)


def test_a_model_file_is_found_in_a_workers_cache_and_must_be_the_same(tmp_path):
    (tmp_path / "model-cache").mkdir()
    Path("m.gguf").write_bytes(b"GGUF one")
    sent = recipe("local:m.gguf")
    assert sent.model == f"local:{tmp_path / 'm.gguf'}"
    moved = Path("m.gguf").replace("model-cache/m.gguf")
    assert sent.make().identity == sent.identity
    moved.write_bytes(b"GGUF two")
    with pytest.raises(InputError, match="the same model file"):
        sent.make()
    moved.unlink()
    with pytest.raises(InputError, match="Cannot read the model"):
        sent.make()
