import pytest

from causal_cartographer.models.backend import NoBackend
from causal_cartographer.models.embedded import EmbeddedBackend
from causal_cartographer.models.estimates import Estimate, estimate
from support import ScriptedBackend


def named(identity, concurrency=1):
    backend = ScriptedBackend([], is_small=False)
    backend.identity, backend.concurrency = identity, concurrency
    return backend


def test_the_embedded_model_is_free_but_takes_time():
    expected = estimate(EmbeddedBackend(), 3000, 80)
    assert expected.cost == 0
    assert expected.seconds > estimate(named("openai:gpt-4.1"), 3000, 80).seconds


def test_no_model_takes_nothing():
    assert estimate(NoBackend(), 3000, 80) == Estimate(0, 0)


@pytest.mark.parametrize("identity", ["openai:gpt-4.1", "openai:gpt-4.1 at gateway.example"])
def test_a_known_model_has_its_list_price(identity):
    assert estimate(named(identity), 1_000_000, 100_000).cost == pytest.approx(2.8)


def test_a_large_total_is_not_priced_as_one_long_prompt():
    model = named("anthropic:claude-sonnet-4-5")
    assert estimate(model, 1_000_000, 0).cost == pytest.approx(1000 * estimate(model, 1000, 0).cost)


@pytest.mark.parametrize("identity", ["openai:mystery", "ollama:qwen3", "scripted"])
def test_an_unknown_price_is_none(identity):
    assert estimate(named(identity), 1000, 100).cost is None


def test_concurrent_calls_share_the_time():
    one, eight = (estimate(named("openai:gpt-4.1", n), 8000, 800).seconds for n in (1, 8))
    assert one == pytest.approx(8 * eight)
