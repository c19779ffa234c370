import threading

import pytest

from causal_cartographer import Setting
from causal_cartographer.errors import ModelUnavailableError
from causal_cartographer.models.backend import Reply
from support import ScriptedBackend, make_graph
from support.reasoning import ask, preferring, rule_follower, stated, told_in, world

CHAIN = [("a", "b", 1), ("b", "c", 1)]


def ruled(rule, causes, facts):
    links = [{"cause": c, "effect": "wet grass", "sign": 1, "description": rule} for c in causes]
    variables = [{"name": name, "type": "boolean"} for name in (*causes, "wet grass")]
    return make_graph(links, [world(facts)], variables)


def test_a_step_sees_its_quote_and_the_facts_and_gives_change_and_trend():
    links = [stated("demand", "price", 1, "w"), stated("supply", "price", -1, "w")]
    facts = world({"demand": "down", "supply": "up", "price": "down"})
    backend = preferring("higher", "flat")
    answer = ask(make_graph(links, told_in(links, [facts])), {"demand": "up"}, "price", backend)
    assert answer.answer == Setting("flat", change="higher")
    assert backend.requests[0].user.splitlines()[:5] == [
        '- demand raises price: "demand moved price"',
        "- supply lowers price",
        "In fact: demand is down. price is down. supply is up.",
        "Suppose: demand is higher (up).",
        "demand pushes it higher.",
    ]
    assert answer.usage.calls == 2


def test_probabilities_are_carried_to_the_answer():
    backend = ScriptedBackend(lambda _: Reply("higher", probabilities={"higher": 0.8, "same": 0.2}))
    answer = ask(make_graph(CHAIN), {"a": "up"}, "c", backend)
    assert answer.confidence == pytest.approx(0.64)
    assert "not calibrated" in answer.confidence_basis
    assert answer.steps[1].probabilities == {"higher": 0.8, "same": 0.2}


def test_samples_vote_where_there_are_no_probabilities():
    backend = ScriptedBackend(["lower", "higher", "higher", "higher"])
    answer = ask(make_graph([("a", "b")]), {"a": "up"}, "b", backend, samples=4)
    assert (answer.answer.change, answer.confidence) == ("higher", 0.75)
    assert "samples" in answer.confidence_basis


@pytest.mark.parametrize("said", ["lower", "unclear"])
def test_unanimous_signs_overrule_the_model_openly(said):
    answer = ask(make_graph(CHAIN), {"a": "up"}, "b", preferring(said))
    assert answer.answer.change == "higher"
    assert any("against unanimous signs on b" in line for line in answer.assumptions)


def test_the_model_may_find_no_effect_but_the_answer_says_so():
    answer = ask(make_graph(CHAIN), {"a": "up"}, "c", backend := preferring("same"))
    assert answer.answer.change == "same"
    assert any("no effect on b" in line for line in answer.assumptions)
    assert len(backend.requests) == 1


def test_the_model_weighs_opposing_signs():
    graph = make_graph([("a", "t", 1), ("b", "t", -1)])
    answer = ask(graph, {"a": "up", "b": "up"}, "t", preferring("lower"))
    assert answer.answer.change == "lower"
    assert any("both ways" in line for line in answer.assumptions)
    assert ask(graph, {"a": "up", "b": "up"}, "t", preferring("unclear")).status == "undetermined"


def test_a_reply_outside_the_domain_is_retried_and_then_refused():
    assert ask(make_graph(CHAIN), {"a": "up"}, "b", ScriptedBackend(["?", "higher"])).usage.retries
    answer = ask(make_graph(CHAIN), {"a": "up"}, "b", ScriptedBackend(lambda _: "purple"))
    assert (answer.status, answer.usage.calls) == ("failed", 3)


def test_a_model_that_is_gone_stops_the_run():
    with pytest.raises(ModelUnavailableError):
        ask(make_graph(CHAIN), {"a": "up"}, "b", ScriptedBackend([ModelUnavailableError("gone")]))


def test_appendix_c_abduces_v_from_a_rule_in_words():
    facts = {"rain": False, "wet grass": False}
    graph = ruled("Rain or hose causes wet grass", ["rain", "hose"], facts)
    answer = ask(graph, {"rain": True}, "wet grass", backend := rule_follower())
    first = answer.steps[0]
    assert (first.stage, first.variable, first.value.value) == ("abduction", "hose", False)
    assert answer.answer == Setting(value=True, change="higher")
    assert not any("rain" in request.user.casefold() for request in backend.requests)


def test_a_rule_that_turns_on_an_unknown_is_undetermined():
    facts = {"rain": False, "wet grass": False}
    graph = ruled("rain and no roof causes wet grass", ["rain", "no roof"], facts)
    answer = ask(graph, {"rain": True}, "wet grass", rule_follower())
    assert (answer.status, answer.settled_by) == ("undetermined", ("no roof",))


def test_abduction_recurses_through_unobserved_effects():
    graph = make_graph(
        [("x", "t", 1), ("v", "t", 1), ("v", "m", 1), ("m", "z", 1)], [world({"z": "up"})]
    )
    answer = ask(graph, {"x": "up"}, "t", preferring("up", "higher"))
    assert [s.variable for s in answer.steps if s.stage == "abduction"] == ["m", "v"]


@pytest.mark.parametrize(("said", "kept"), [("up", ["supply"]), ("down", [])])
def test_a_cause_is_not_abduced_against_its_effect(said, kept):
    links = [("demand", "price", 1), ("supply", "price", -1)]
    graph = make_graph(links, [world({"demand": "down", "price": "down"})])
    answer = ask(graph, {"demand": "up"}, "price", preferring(said, "higher"))
    assert [step.variable for step in answer.steps if step.stage == "abduction"] == kept


def test_categories_with_one_initial_are_offered_by_letter():
    sky = {"name": "sky", "type": "category", "values": ["clear", "cloudy"]}
    graph = make_graph([("wind", "sky")], [world({"sky": "clear"})], [sky])
    answer = ask(graph, {"wind": "up"}, "sky", backend := preferring("B"))
    assert (answer.answer.value, backend.requests[0].choices) == ("cloudy", ("A", "B"))


def test_text_is_written_by_the_model():
    graph = make_graph([("vote", "policy")], [world({"vote": "yes", "policy": "rate cut"})])
    answer = ask(graph, {"vote": "no"}, "policy", ScriptedBackend(["rates on hold."]))
    assert answer.conclusion.endswith("policy would have been rates on hold instead of rate cut.")


@pytest.mark.parametrize(("reply", "value"), [("2 * 1.4", 2.8), ("1.5", None)])
def test_an_estimate_is_called_one_and_must_agree_with_the_change(reply, value):
    graph = make_graph([("crude", "fuel", 1)], [world({"crude": "$50", "fuel": "$2"})])
    answer = ask(graph, {"crude": 75}, "fuel", ScriptedBackend(["higher", "{crude}", reply]))
    assert (answer.answer.value, answer.answer.change) == (value, "higher")
    assert any("estimate" in line for line in answer.assumptions)


def test_numbers_pass_along_links_that_state_their_rates():
    links = [
        {"cause": "a", "effect": "b", "description": "each unit of a adds 3 to b"},
        {"cause": "b", "effect": "c", "description": "c is 2 times b"},
    ]
    graph = make_graph(links, [world({"a": 1, "b": 5, "c": 10})])
    backend = ScriptedBackend(["3", "varies", "2 * 8"])
    assert ask(graph, {"a": 2}, "c", backend).answer == Setting(value=16, change="higher")
    assert "b is higher (8)" in backend.requests[2].user


def rated(rule, facts):
    links = [
        {"cause": "heat", "effect": "crop", "sign": -1, "description": rule},
        {"cause": "rain", "effect": "crop", "sign": 1, "description": rule},
    ]
    return make_graph(links, [world(facts)])


def test_a_rate_takes_the_links_sign_and_keeps_what_an_unobserved_cause_gave():
    graph = rated("crop = 50 - 2 * heat + 3 * rain", {"heat": 10, "crop": 45})
    answer = ask(graph, {"heat": 14}, "crop", ScriptedBackend(["2"]))
    assert (answer.answer, answer.usage.calls) == (Setting(value=37, change="lower"), 1)


@pytest.mark.parametrize(
    "rule",
    ["10% more heat cuts crop by 5%", "crop = 145 - heat * heat", "A million heat take 3 off"],
)
def test_a_rule_that_is_not_a_fixed_rate_is_written_out_as_a_sum(rule):
    graph = rated(rule, {"heat": 10, "crop": 45})
    answer = ask(graph, {"heat": 11}, "crop", backend := ScriptedBackend(["45 - 5"]))
    assert answer.answer.value == 40
    assert backend.requests[0].user.endswith("What is crop then?")


def test_amounts_in_different_units_are_not_subtracted():
    graph = rated("Each kg of rain adds 3 to crop", {"rain": "2 kg", "crop": 45})
    backend = ScriptedBackend(lambda r: "3" if "for each 1" in r.user else "45 + 3 * (3 - 2)")
    assert ask(graph, {"rain": "3000 g"}, "crop", backend).answer.value == 48


@pytest.mark.parametrize(("said", "trend"), [("A", "up"), ("B", "down"), ("C", "flat")])
def test_words_that_tell_of_both_sides_decide_between_them(said, trend):
    graph = rated("Heat and rain pull apart.", {"heat": "up", "rain": "up"})
    answer = ask(graph, target="crop", backend=(backend := ScriptedBackend([said])))
    assert answer.answer.trend == trend
    assert "A) rain wins\nB) heat wins" in backend.requests[0].user


def test_words_that_do_not_compare_the_sides_leave_it_to_a_plain_step():
    graph = rated("Heat and rain both matter.", {"heat": "up", "rain": "up"})
    answer = ask(graph, target="crop", backend=ScriptedBackend(["D", "down"]))
    assert answer.answer.trend == "down"


def test_a_passage_that_leaves_out_a_cause_does_not_decide():
    told = [("heat", -1, "They cancel."), ("rain", 1, "They cancel."), ("pests", -1, "Pests eat.")]
    links = [{"cause": c, "effect": "crop", "sign": s, "description": d} for c, s, d in told]
    graph = make_graph(links, [world({"heat": "up", "rain": "up", "pests": "up"})])
    assert ask(graph, target="crop", backend=preferring("C", "down")).answer.trend == "down"


def test_unanimous_signs_overrule_an_abduced_trend_openly():
    graph = make_graph([("x", "t", 1), ("v", "t", 1), ("v", "m", -1)], [world({"m": "down"})])
    answer = ask(graph, {"x": "up"}, "t", preferring("down", "higher"))
    assert (answer.steps[0].variable, answer.steps[0].value.trend) == ("v", "up")
    assert any("unanimous signs on v (it said down)" in line for line in answer.assumptions)


def test_an_abduced_truth_stands_against_the_signs_openly():
    variables = [{"name": name, "type": "boolean"} for name in "vm"]
    graph = make_graph([("v", "m", 1)], [world({"m": True})], variables)
    answer = ask(graph, target="v", backend=preferring("false"))
    assert answer.answer.value is False
    assert any("signs say of v (false, not true)" in line for line in answer.assumptions)


def test_an_overruled_change_still_gets_its_trend():
    links = [("demand", "price", 1), ("supply", "price", -1)]
    graph = make_graph(links, [world({"demand": "down", "supply": "up", "price": "down"})])
    answer = ask(graph, {"demand": "up"}, "price", preferring("lower", "flat"))
    assert answer.answer == Setting("flat", change="higher")
    assert "overruled" in answer.steps[-1].account


def test_hubs_and_long_chains_keep_to_their_budgets():
    links = [("x", f"m{i}", 1) for i in range(9)] + [(f"m{i}", "t", 1) for i in range(9)]
    answer = ask(
        make_graph(links), {"x": "up"}, "t", backend := preferring("higher"), model_steps=4
    )
    assert (len(backend.requests), answer.steps[-1].solver) == (4, "model")
    assert backend.requests[-1].user.count("raises t") == 6
    assert any("leading causes of t" in line for line in answer.assumptions)
    assert any("to signs" in line for line in answer.assumptions)


def test_the_best_supported_effects_get_the_models_steps():
    links = [stated("x", "a", 1, "w"), stated("x", "z", 1, "w", "v")]
    graph = make_graph(links, told_in(links, [world({}), world({}, "v")]))
    answer = ask(graph, {"x": "up"}, backend=preferring("higher"), model_steps=1)
    assert [(s.variable, s.solver) for s in answer.steps[1:]] == [("a", "signs"), ("z", "model")]


def test_steps_of_equal_depth_run_together():
    both = threading.Barrier(2, timeout=5)
    backend = ScriptedBackend(lambda _: both.wait() * "" + "higher")
    backend.concurrency = 2
    answer = ask(make_graph([("x", "a", 1), ("x", "b", 1)]), {"x": "up"}, backend=backend)
    assert list(answer.effects) == ["a", "b"]


def test_a_hidden_value_is_not_told_by_its_quote():
    links = [stated("a", "b", 1, "w")]
    graph = make_graph(links, told_in(links, [world({"a": "up", "b": "up"})]))
    ask(graph, target="b", backend=(backend := preferring("up")), query={"hidden": ("b",)})
    assert backend.requests[0].user.splitlines()[:2] == ["- a raises b", "In fact: a is up."]


def test_raising_from_on_step_cancels():
    def stop(step):
        if step.variable == "b":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        ask(make_graph(CHAIN), {"a": "up"}, "c", backend := preferring("higher"), on_step=stop)
    assert len(backend.requests) == 1
