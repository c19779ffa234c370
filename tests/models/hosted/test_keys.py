"""Which key goes where, and that none is kept or shown. All keys here are made up."""

import base64
import logging
import traceback

import pytest

from causal_cartographer import Atlas
from causal_cartographer.errors import CartographerError, ModelSetupError
from causal_cartographer.models.backend import Request
from causal_cartographer.models.hosted.endpoints import locate
from support.model_server import anthropic_message, failure

ASK = Request("Be brief.", "Rents?")
KEY = "madeup0123456789abcdef"
SPECS = [
    ("openai:gpt-4.1", "OPENAI_API_KEY", "OPENAI_BASE_URL", "ok"),
    ("ollama:qwen3", "OLLAMA_API_KEY", "OLLAMA_HOST", "ok"),
    (
        "anthropic:claude-haiku-4-5",
        "ANTHROPIC_API_KEY",
        "ANTHROPIC_BASE_URL",
        anthropic_message("ok"),
    ),
]


@pytest.mark.parametrize(("spec", "key_variable", "url_variable", "answer"), SPECS)
def test_a_providers_key_goes_only_where_the_user_pointed_it(
    server, hosted, monkeypatch, spec, key_variable, url_variable, answer
):
    server.script = [answer]
    monkeypatch.setenv(key_variable, KEY)
    hosted(spec).ask(ASK, str)
    monkeypatch.setenv("CTG_API_KEY", "for-this-server")
    hosted(spec).ask(ASK, str)
    monkeypatch.setenv(url_variable, server.url)
    hosted(spec, base_url=None).ask(ASK, str)
    sent = [(KEY in str(r.headers), "for-this-server" in str(r.headers)) for r in server.requests]
    assert sent == [(False, False), (False, True), (True, False)]


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_a_missing_key_is_named(provider):
    with pytest.raises(ModelSetupError, match=f"Set {provider.upper()}_API_KEY"):
        locate(provider, "any", None).key()


def test_a_key_that_cannot_be_sent_is_an_error_of_the_first_call(hosted, monkeypatch):
    monkeypatch.setenv("CTG_API_KEY", f"“{KEY}”")
    model = hosted()
    with pytest.raises(ModelSetupError, match="CTG_API_KEY holds") as caught:
        model.ask(ASK, str)
    assert KEY not in str(caught.value)


def test_a_login_and_a_query_in_the_address_reach_the_server(server, hosted):
    hosted(base_url=server.url.replace("//", "//ann:p%40ss@") + "?api-version=1").ask(ASK, str)
    (request,) = server.requests
    assert request.path == "/v1/chat/completions?api-version=1"
    assert request.headers["authorization"] == "Basic " + base64.b64encode(b"ann:p@ss").decode()


@pytest.mark.parametrize(
    "address",
    ["http://{}/v1", f"http://ann:{KEY}@{{}}", f"http://{{}}?key={KEY}", f"http://{{}}/{KEY}/v1"],
)
def test_a_key_that_the_server_echoes_is_never_kept_or_shown(
    server, monkeypatch, tmp_path, caplog, address
):
    caplog.set_level(logging.DEBUG)
    if KEY not in address:
        monkeypatch.setenv("CTG_API_KEY", KEY)
    server.script = [f"Your key is {KEY}", *(failure(s, f"No: {KEY}") for s in (400, 401, 500))]
    url = address.format(f"127.0.0.1:{server.server_port}")
    with Atlas.open(tmp_path / "keys.atlas", "my-model", base_url=url) as atlas:
        model = atlas._model.scoped("a-world")
        shown = [model.ask(ASK, str), model.backend.identity, repr(vars(model.backend))]
        for _ in range(3):
            with pytest.raises(CartographerError) as caught:
                model.ask(Request("Be brief.", "Wages?"), str)
            shown += traceback.format_exception(caught.value)
    stored = b"".join(file.read_bytes() for file in tmp_path.glob("keys.atlas*"))
    assert b"Your key is [hidden]" in stored
    assert KEY not in "".join(shown) + caplog.text + stored.decode("latin-1")
