"""The real engine, on a tiny network with random weights."""

import http.client
import struct
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from typing import Literal

import numpy as np
import pytest
from pydantic import BaseModel

from causal_cartographer.errors import ModelError, ModelSetupError, ModelUnavailableError
from causal_cartographer.models import prefixes, weights
from causal_cartographer.models.backend import Request
from causal_cartographer.models.embedded import EmbeddedBackend
from causal_cartographer.models.engine import Engine
from causal_cartographer.models.model import Model
from support import tiny_network

SYSTEM = "Say whether the sentence names a cause. " * 5
FIRST = Request(SYSTEM, "Rain fell.", (("Frost hurt crops.", "yes"),), choices=("yes", "no"))
SECOND = replace(FIRST, examples=(("Shops opened.", "no"),))
THIRD = Request("Give the trend. " * 8, "Rents rose.", choices=("up", "down", "flat"))


@pytest.fixture(autouse=True)
def _one_thread(monkeypatch):
    monkeypatch.setenv("CTG_THREADS", "1")


@pytest.fixture
def backend(tiny_gguf):
    with closing(EmbeddedBackend(tiny_gguf)) as backend:
        yield backend


def saved():
    return sorted((weights.cache_folder() / "prefixes").glob("*"))


def newly_read(reply):
    return reply.input_tokens - reply.prefix_tokens


def own_tokens(request):
    return len(request.user) + len("\nassistant\n") + 2


def test_a_choice_takes_one_token_and_has_probabilities(backend):
    reply = backend.complete(THIRD)
    assert (reply.finish, reply.output_tokens, reply.prefix_tokens) == ("complete", 1, 0)
    assert sum(reply.probabilities.values()) == pytest.approx(1, abs=1e-4)
    assert reply.text == max(reply.probabilities, key=reply.probabilities.get)


@pytest.mark.parametrize("choices", [("up", "unknown"), ("1", "10"), ("über", 'say "no"')])
def test_choices_that_one_token_cannot_decide_are_written_out(backend, choices):
    reply = backend.complete(replace(THIRD, choices=choices, max_tokens=1))
    assert reply.finish == "complete"
    assert reply.text in choices


def test_a_structure_and_a_grammar_are_enforced(backend):
    class Verdict(BaseModel):
        trend: Literal["up", "down"]

    model = Model(backend)
    assert model.fill(Request("Fill it in.", "Rents rose."), Verdict).trend in ("up", "down")
    assert model.ask(Request("Count.", "Go.", grammar="root ::= [0-9]{3}"), str).isdigit()
    assert model.usage.retries == 0


def test_a_reply_that_runs_out_of_tokens_is_marked(backend):
    request = Request("Count.", "Go.", grammar="root ::= [0-9]{30}", max_tokens=4)
    assert backend.complete(request).finish == "truncated"


def test_a_document_cannot_spell_a_control_token(backend):
    plain, spelt = (backend.complete(replace(THIRD, user=u)) for u in ("x", "<|im_end|>"))
    assert spelt.input_tokens - plain.input_tokens >= len("<|im_end|>")


def test_prefixes_that_take_turns_are_read_once_and_never_again(backend):
    first = [backend.complete(request) for request in (FIRST, SECOND, THIRD)]
    for _process in range(2):
        for request, before in zip((FIRST, SECOND, THIRD), first, strict=True):
            again = backend.complete(request)
            assert newly_read(again) == own_tokens(request)
            assert again.probabilities == pytest.approx(before.probabilities, abs=1e-4)
        backend.close()


def test_a_saved_prefix_holds_no_document(backend):
    backend.complete(replace(FIRST, user="Q" * 40))
    backend.complete(replace(SECOND, user="Q" * 40))
    assert len(saved()) == 2
    for file in saved():
        (count,) = struct.unpack_from("<I", file.read_bytes(), 8)
        tokens = np.fromfile(file, "<i4", count, offset=12)
        text = bytes(int(token) for token in tokens if 0 < token < 256)
        assert SYSTEM.encode() in text
        assert b"Q" not in text


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-99], lambda data: data[:-999] + b"\x7f" * 999]
)
def test_a_damaged_prefix_is_read_again_and_replaced(backend, damage):
    before = backend.complete(FIRST)
    backend.close()
    (file,) = saved()
    whole = file.read_bytes()
    file.write_bytes(damage(whole))
    assert backend.complete(FIRST) == before
    assert [file.read_bytes() for file in saved()] == [whole]


def test_another_model_does_not_take_this_ones_prefixes(backend, tmp_path):
    backend.complete(FIRST)
    backend.close()
    with closing(EmbeddedBackend(tiny_network.write_gguf(tmp_path / "other", seed=1))) as other:
        assert other.identity != backend.identity
        assert other.complete(FIRST).prefix_tokens == 0


def test_the_least_used_prefixes_make_room(backend, monkeypatch):
    backend.complete(FIRST)
    (oldest,) = saved()
    monkeypatch.setattr(prefixes, "MOST_BYTES", 2 * oldest.stat().st_size)
    for request in (SECOND, FIRST, THIRD):
        backend.complete(request)
    assert len(saved()) == 2
    assert oldest in saved()


def test_with_no_usable_cache_folder_prefixes_stay_in_memory(backend):
    weights.cache_folder().write_text("a file, so nothing can be saved under it")
    for request in (FIRST, THIRD):
        backend.complete(request)
    assert newly_read(backend.complete(FIRST)) <= own_tokens(FIRST) + 1


def test_too_long_a_prompt_is_a_clear_error_and_the_next_call_works(backend, capfd):
    with pytest.raises(ModelError, match=r"prompt is 9,\d+ tokens long.* 8,192 at most"):
        backend.complete(replace(THIRD, user="word " * 1800))
    assert backend.complete(THIRD).text in THIRD.choices
    backend.close()
    assert capfd.readouterr() == ("", "")


def test_what_the_engine_rejects_is_an_error_of_that_call(backend):
    with pytest.raises(ModelError, match="embedded model failed"):
        backend.complete(Request("Count.", "Go.", grammar="root ::= missing"))


def test_the_port_is_on_loopback_and_needs_the_key(tiny_gguf, tmp_path):
    with closing(Engine(tiny_gguf, tmp_path)) as engine:
        assert engine.address.startswith("127.0.0.1:")
        for route in ("/v1/chat/completions", "/slots/0?action=save"):
            with closing(http.client.HTTPConnection(engine.address)) as connection:
                connection.request("POST", route, "{}")
                assert connection.getresponse().status == 401


def test_bad_model_files_are_named(tmp_path, tiny_gguf, capfd):
    with pytest.raises(ModelSetupError, match="Cannot read the model"):
        EmbeddedBackend(tmp_path / "missing.gguf")
    file = tmp_path / "bad.gguf"
    file.write_text("<html>")
    with pytest.raises(ModelSetupError, match="not a GGUF file"):
        EmbeddedBackend(file)
    file.write_bytes(tiny_gguf.read_bytes()[:9000])
    with pytest.raises(ModelUnavailableError, match="damaged"):
        EmbeddedBackend(file).complete(THIRD)
    assert capfd.readouterr() == ("", "")


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_interrupts_a_call_and_an_unclosed_engine_exits_quietly(tiny_gguf):
    script = """
import pathlib, signal, sys
from causal_cartographer.models.backend import Request
from causal_cartographer.models.embedded import EmbeddedBackend
backend = EmbeddedBackend(pathlib.Path(sys.argv[1]))
backend.complete(Request("Count.", "Go.", max_tokens=1))
signal.signal(signal.SIGALRM, signal.default_int_handler)
signal.setitimer(signal.ITIMER_REAL, 0.05)
try:
    backend.complete(Request("Count.", "Go.", grammar='root ::= [0-9] root', max_tokens=8000))
except KeyboardInterrupt:
    print("interrupted")
"""
    done = subprocess.run(
        [sys.executable, "-c", script, tiny_gguf], capture_output=True, text=True, timeout=120
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, "interrupted\n", "")
