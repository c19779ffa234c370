"""A server that misbehaves."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from pydantic import BaseModel

from causal_cartographer.errors import ModelError, ModelSetupError, ModelUnavailableError
from causal_cartographer.models.backend import Request
from causal_cartographer.models.hosted.pacing import Pacer
from support.model_server import Answer, ModelServer, anthropic_message, completion, failure

ASK = Request("Be brief.", "Rents?")
CLAUDE = "anthropic:claude-sonnet-4-5"


@pytest.fixture
def clock(monkeypatch):
    """Waits take no time, and move this clock instead."""

    class Clock:
        now = 0.0

        def monotonic(self):
            return self.now

        def sleep(self, seconds):
            self.now += seconds

    clock = Clock()
    monkeypatch.setattr("causal_cartographer.models.hosted.pacing.time", clock)
    monkeypatch.setattr(Pacer, "sleep", clock.sleep)
    return clock


@pytest.mark.parametrize(
    "fault",
    [
        failure(429),
        failure(500),
        failure(503),
        failure(408),
        Answer(b"<html>Bad gateway</html>", 502, {"Content-Type": "text/html"}),
        Answer(status=None),
        Answer(b'{"choices": [{"mess'),
        Answer(b"<html>Hello</html>", headers={"Content-Type": "text/html"}),
        Answer({"choices": []}),
        Answer([1, 2]),
        Answer({"error": {"message": "Upstream failed", "code": 502}}),
    ],
)
def test_a_passing_fault_is_retried_and_counted(server, hosted, fault):
    server.script = [fault, fault, "ok"]
    model = hosted()
    assert model.ask(ASK, str) == "ok"
    assert (model.usage.calls, model.usage.retries, model.usage.input_tokens) == (3, 2, 100)


def test_an_overloaded_anthropic_is_retried(server, hosted):
    server.script = [failure(529, "Overloaded", type="overloaded_error"), anthropic_message("ok")]
    assert hosted(CLAUDE).ask(ASK, str) == "ok"


def test_retry_after_is_obeyed(server, hosted, clock, caplog):
    server.script = [failure(429, headers={"Retry-After": 42}), "ok"]
    assert hosted().ask(ASK, str) == "ok"
    assert clock.now == pytest.approx(42)
    assert "Trying again in 42 s" in caplog.text


def test_a_rate_limit_holds_back_the_other_calls(clock):
    pacer = Pacer(4, None)
    pacer.hold_all(30)
    with pacer.turn():
        assert clock.now == 30


def test_requests_are_spaced_retries_included(server, hosted, clock):
    starts, answers = [], iter([failure(500), "ok", "ok"])
    server.script = lambda body: starts.append(clock.now) or next(answers)
    model = hosted(requests_per_minute=20)
    for _ in range(2):
        model.ask(ASK, str)
    assert starts == pytest.approx([0, 3, 6])


@pytest.mark.parametrize(
    ("spec", "fault", "error", "words"),
    [
        ("openai:gpt-4.1", failure(429, code="insufficient_quota"), ModelUnavailableError, "quota"),
        ("openai:gpt-4.1", failure(402), ModelUnavailableError, "credit"),
        ("my-model", failure(429, headers={"Retry-After": 7200}), ModelUnavailableError, "120 min"),
        ("openai:gpt-4.1", failure(401), ModelSetupError, "Set CTG_API_KEY"),
        ("my-model", failure(403), ModelSetupError, "refused the key"),
        ("my-model", failure(400, "API key not valid."), ModelSetupError, "refused the key"),
        ("openai:gpt-41", failure(404, code="model_not_found"), ModelSetupError, "no model"),
        ("my-model", failure(400, "Invalid model: my-model"), ModelSetupError, "no model"),
        ("ollama:qwen3", failure(404, "model not found"), ModelSetupError, "ollama pull"),
        ("my-model", Answer(status=307, headers={"Location": "/b"}), ModelSetupError, "base-url"),
        (CLAUDE, failure(401, type="authentication_error"), ModelSetupError, "refused the key"),
        (
            CLAUDE,
            failure(400, "Your credit balance is too low", type="invalid_request_error"),
            ModelUnavailableError,
            "credit",
        ),
        ("my-model", failure(400, code="context_length_exceeded"), ModelError, "too long"),
        ("my-model", failure(400, "Flagged\nby policy."), ModelError, "Flagged by policy"),
        ("my-model", completion(None, refusal="I cannot."), ModelError, "refused"),
        ("my-model", completion("", "content_filter"), ModelError, "refused"),
        (CLAUDE, anthropic_message("", "refusal"), ModelError, "refused"),
    ],
)
def test_a_final_fault_is_one_line_and_not_retried(server, hosted, spec, fault, error, words):
    server.script = [fault]
    model = hosted(spec)
    with pytest.raises(error, match=words) as caught:
        model.ask(ASK, str)
    assert type(caught.value) is error
    assert "\n" not in str(caught.value)
    assert len(server.requests) == 1


def test_a_bad_key_is_no_call_to_the_model(server, hosted):
    server.script = [failure(401)]
    model = hosted()
    with pytest.raises(ModelSetupError):
        model.ask(ASK, str)
    assert model.usage.calls == 0


def test_a_server_that_stays_down_fails_calls_and_then_the_run(server, hosted):
    server.script = [failure(500)]
    model = hosted()
    for _ in range(3):
        with pytest.raises(ModelError, match="HTTP 500"):
            model.ask(ASK, str)
    with pytest.raises(ModelUnavailableError, match="call after call"):
        model.ask(ASK, str)
    assert (model.usage.calls, model.usage.retries) == (len(server.requests), 16)
    server.script = ["ok"]
    assert model.ask(ASK, str) == "ok"


def test_a_rate_limit_that_never_lifts_stops_the_run(server, hosted, clock):
    server.script = [failure(429)]
    with pytest.raises(ModelUnavailableError, match="--requests-per-minute"):
        hosted().ask(ASK, str)


def test_a_server_that_has_stopped(hosted):
    with ModelServer() as stopped:
        model = hosted(base_url=stopped.url)
    with pytest.raises(ModelUnavailableError, match=r"Cannot connect to 127\.0\.0\.1"):
        model.ask(ASK, str)


def test_a_time_out(server, hosted):
    server.script = [replace(completion("late"), delay=60)]
    model = hosted(timeout=0.05)
    with pytest.raises(ModelError, match="Raise --timeout"):
        model.ask(ASK, str)
    assert model.usage.retries == 2


@pytest.mark.parametrize(
    ("spec", "cut", "whole"),
    [
        ("my-model", completion("Rents ro", "length"), completion("Rents rose.")),
        (CLAUDE, anthropic_message("Rents ro", "max_tokens"), anthropic_message("Rents rose.")),
    ],
)
def test_a_reply_that_is_cut_off_is_asked_for_with_more_room(server, hosted, spec, cut, whole):
    server.script = [cut, whole]
    assert hosted(spec).ask(ASK, str) == "Rents rose."
    assert [body["max_tokens"] for body in server.bodies] == [256, 512]


def test_a_reply_that_ignores_the_schema_is_sent_back_with_the_error(server, hosted):
    class Rent(BaseModel):
        amount: int

    server.script = ["Rents are high.", '{"amount": "high"}', '{"amount": 3}']
    assert hosted().fill(ASK, Rent).amount == 3
    assert "amount: Input should be a valid integer" in server.bodies[2]["messages"][-1]["content"]


def test_calls_run_together_up_to_the_limit_even_when_nested(server, hosted):
    together = threading.Barrier(3)

    def echo(body):
        together.wait(30)
        return body["messages"][-1]["content"]

    server.script = echo
    model = hosted(concurrency=3)

    def ask_all(word):
        return list(model.map(lambda n: model.ask(replace(ASK, user=word + n), str), "123"))

    assert list(model.map(ask_all, "ab")) == [["a1", "a2", "a3"], ["b1", "b2", "b3"]]
    assert server.most_in_flight == 3


def test_a_bad_key_stops_the_calls_that_are_waiting(server, hosted):
    server.script = [failure(401)]
    model = hosted(concurrency=2)
    with pytest.raises(ModelSetupError):
        list(model.map(lambda n: model.ask(ASK, str), range(50)))
    assert len(server.requests) <= 2


@pytest.mark.parametrize(
    "answer", [replace(completion("late"), delay=200), failure(429, headers={"Retry-After": 200})]
)
def test_closing_ends_a_call_that_is_waiting(server, hosted, answer):
    arrived = threading.Event()
    server.script = lambda body: arrived.set() or answer
    model = hosted()
    with ThreadPoolExecutor(1) as pool:
        call = pool.submit(model.ask, ASK, str)
        assert arrived.wait(60)
        model.backend.close()
        with pytest.raises(ModelUnavailableError, match="closed"):
            call.result(60)


def test_requests_sent_elsewhere_put_off_the_next_turn(monkeypatch):
    monkeypatch.setattr("causal_cartographer.models.hosted.pacing.time.monotonic", lambda: 100.0)
    pacer, waits = Pacer(1, requests_per_minute=6), []
    pacer.sleep = lambda seconds: (waits.append(seconds), pacer.stop())
    pacer.count(3)
    with pacer.turn():
        assert waits == [30]
