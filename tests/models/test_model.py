import threading
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from causal_cartographer.errors import ModelError, ModelSetupError
from causal_cartographer.models.backend import NoBackend, Reply, Request
from causal_cartographer.models.choices import choice_probabilities
from causal_cartographer.models.model import Model
from causal_cartographer.models.threads import ordered_map
from support import ScriptedBackend

ASK = Request("Count.", "How many?")


class Cache(dict):
    """Empty at first, and so false, as a user's own cache may be."""

    def get(self, key, world):
        return super().get(key)

    def put(self, key, world, reply):
        self[key], self.world = reply, world


def test_an_invalid_reply_is_sent_back_and_only_the_valid_one_is_cached():
    backend, cache = ScriptedBackend(["many", "3"]), Cache()
    model = Model(backend, cache)
    assert model.ask(ASK, int) == model.ask(ASK, int) == 3
    ((reply, complaint),) = backend.requests[1].follow_ups
    assert (reply, "invalid literal" in complaint) == ("many", True)
    assert (model.usage.calls, model.usage.retries, model.usage.cached_calls) == (2, 1, 1)


@pytest.mark.parametrize(
    ("reply", "calls"), [("many", 3), (Reply("3", "truncated"), 3), (Reply("3", "refused"), 1)]
)
def test_an_unusable_reply_is_an_error_and_is_never_cached(reply, calls):
    cache = Cache()
    model = Model(ScriptedBackend(lambda request: reply), cache)
    with pytest.raises(ModelError):
        model.ask(ASK, int)
    assert (model.usage.calls, cache) == (calls, {})


def test_the_cache_tells_models_prompts_and_settings_apart():
    cache, other = Cache(), ScriptedBackend(["4"])
    other.identity = "other"
    model = Model(ScriptedBackend("123"), cache)
    requests = (ASK, replace(ASK, user="And now?"), replace(ASK, seed=1), ASK)
    assert [model.ask(request, int) for request in requests] == [1, 2, 3, 1]
    assert Model(other, cache).ask(ASK, int) == 4


@pytest.mark.parametrize("stored", ["{", "[]", '{"text": "many"}'])
def test_a_cached_reply_that_cannot_be_used_is_asked_again(stored):
    cache = Cache()
    model = Model(ScriptedBackend("12"), cache)
    model.ask(ASK, int)
    cache.update(dict.fromkeys(cache, stored))
    assert model.ask(ASK, int) == 2


def test_a_choice_keeps_its_probabilities_in_the_cache():
    model = Model(
        ScriptedBackend([Reply('"Up".', probabilities={"up": 0.9, "down": 0.1})]), Cache()
    )
    first, again = (model.choose(replace(ASK, choices=("up", "down"))) for _ in range(2))
    assert first == again
    assert (first.choice, first.probabilities["up"]) == ("up", 0.9)


def test_a_scope_has_its_own_count_and_world():
    cache = Cache()
    model = Model(ScriptedBackend("12"), cache)
    model.ask(ASK, int)
    scope = model.scoped("w1").scoped()
    scope.ask(replace(ASK, seed=1), int)
    assert (scope.usage.calls, model.usage.calls, cache.world) == (1, 2, "w1")


def test_no_model():
    model = Model(NoBackend())
    with pytest.raises(ModelSetupError, match="needs a language model"):
        model.ask(ASK, int)
    assert model.is_none
    assert model.usage.calls == 0


def test_results_come_in_order_from_a_bounded_number_of_items():
    items, second_done = iter(range(1000)), threading.Event()

    def work(item):
        assert item or second_done.wait(30)
        second_done.set()
        return item

    results = ordered_map(work, items, 2)
    assert [next(results) for _ in range(3)] == [0, 1, 2]
    assert next(items) < 12


def test_a_failure_starts_no_more_work_and_lets_running_work_finish():
    started, finished = threading.Event(), []

    def work(item):
        if item == 0:
            started.wait(30)
            raise ModelError("failed")
        started.set()
        threading.Event().wait(0.2)
        finished.append(item)

    with pytest.raises(ModelError):
        list(ordered_map(work, range(100), 2))
    assert finished == [1]


@given(st.dictionaries(st.text("unpk UP", max_size=3), st.floats(-30, 0), min_size=1))
def test_probabilities_sum_to_one_or_are_not_given(candidates):
    top = [{"token": token, "logprob": logprob} for token, logprob in candidates.items()]
    found = choice_probabilities(top[0] | {"top_logprobs": top}, ("up", "unknown", "no"))
    assert found is None or sum(found.values()) == pytest.approx(1, abs=1e-5)


def test_a_first_token_that_fits_two_choices_gives_no_probabilities():
    token = {"token": "1", "logprob": -0.1, "top_logprobs": [{"token": "2", "logprob": -3}]}
    assert choice_probabilities(token, ("1", "10", "2")) is None


def test_map_widens_when_the_back_end_does():
    backend, together = ScriptedBackend([]), threading.Barrier(5)
    backend.concurrency = 2

    def work(item):
        backend.concurrency = 5
        if item >= 20:
            together.wait(30)
        return item

    assert list(Model(backend).map(work, range(25))) == list(range(25))


def test_results_that_are_ready_come_together_and_none_waits_for_a_later_one():
    backend, last_began, first_group_came = (
        ScriptedBackend([]),
        threading.Event(),
        threading.Event(),
    )
    backend.concurrency = 2

    def work(item):
        if item == 0:
            last_began.wait(30)
        if item == 3:
            last_began.set()
            first_group_came.wait(30)
        return item

    groups = Model(backend).map_in_groups(work, range(4))
    assert next(groups) == [0, 1, 2]
    first_group_came.set()
    assert list(groups) == [[3]]
