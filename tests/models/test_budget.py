from dataclasses import replace

import pytest

from causal_cartographer.errors import BudgetError, ModelSetupError
from causal_cartographer.models.backend import Request
from causal_cartographer.models.model import Model
from causal_cartographer.models.specs import ModelOptions, make_backend
from support import ScriptedBackend
from support.model_server import completion, failure

ASK = Request("Be brief.", "rent " * 60, max_tokens=20)


def ask_until_stopped(model, option):
    with pytest.raises(BudgetError, match=f"Stopped before passing {option}"):
        list(model.map(lambda _: model.ask(ASK, str), range(500)))
    return model.usage


@pytest.mark.parametrize("concurrency", [1, 8])
@pytest.mark.parametrize("counted", [100, 400], ids=["as expected", "more than expected"])
def test_max_tokens_is_nearly_reached_and_never_passed(server, hosted, concurrency, counted):
    server.script = [completion("ok", usage=(counted, 10))]
    usage = ask_until_stopped(hosted(max_tokens=1500, concurrency=concurrency), "--max-tokens 1500")
    assert usage.calls == len(server.requests)
    assert 1500 - 2 * counted < usage.input_tokens + usage.output_tokens <= 1500


def test_max_cost_under_concurrency(hosted):
    usage = ask_until_stopped(hosted(max_cost=0.003, concurrency=8), "--max-cost 0.003")
    assert 0.002 < usage.cost <= 0.003


def test_room_to_think_counts_before_the_call(server, hosted):
    ask_until_stopped(hosted("openai:o3-mini", max_tokens=1000), "--max-tokens")
    assert server.requests == []


def test_a_failed_call_gives_its_share_back(server, hosted):
    server.script = [failure(401), "ok"]
    model = hosted(max_tokens=200)
    with pytest.raises(ModelSetupError):
        model.ask(ASK, str)
    assert model.ask(ASK, str) == "ok"


def test_max_cost_needs_a_price(server, hosted):
    with pytest.raises(ModelSetupError, match=r"No price is known.*--max-tokens"):
        hosted("my-model", max_cost=5).ask(ASK, str)
    assert server.requests == []


def test_the_embedded_model_is_free_but_its_tokens_count(tiny_gguf):
    backend = make_backend(f"local:{tiny_gguf}", ModelOptions(max_cost=0, max_tokens=1000))
    request = replace(ASK, choices=("up", "down"))
    tokens = sum(backend.complete(request).input_tokens for _ in range(2))
    assert 500 < tokens < 1000
    with pytest.raises(BudgetError):
        backend.complete(request)
    backend.close()


def test_a_back_end_of_the_users_own():
    model = Model(make_backend(ScriptedBackend(lambda request: "ok"), ModelOptions(max_tokens=300)))
    assert ask_until_stopped(model, "--max-tokens").calls == 3
