import pytest

from causal_cartographer import InputError, NotFoundError, Setting
from support import make_graph
from support.reasoning import ask, stated, told_in, world

MARKET = [("demand", "price", 1), ("supply", "price", -1), ("price", "drilling", 1)]


def test_a_change_travels_down_the_signs():
    graph = make_graph(MARKET, [world({"demand": "down", "price": "down", "drilling": "down"})])
    answer = ask(graph, {"demand": "up"}, "drilling")
    assert answer.answer == Setting("up", change="higher")
    assert answer.conclusion == (
        "If demand had been up, drilling would have been higher (up instead of down)."
    )
    assert [step.variable for step in answer.steps] == ["demand", "price", "drilling"]
    assert "Causes with no value here are assumed unchanged: supply." in answer.assumptions


def test_a_trend_stays_open_where_another_cause_pulls_the_other_way():
    graph = make_graph(MARKET, [world({"demand": "up", "supply": "flat", "price": "up"})])
    assert ask(graph, {"supply": "up"}, "price").answer == Setting(change="lower")


@pytest.mark.parametrize(
    ("factual", "wanted", "change"),
    [
        (True, False, "lower"), ("up", False, "lower"), ("down", False, "lower"),
        (None, False, "lower"), (True, "down", "lower"), (True, "flat", "lower"),
        (True, "up", "higher"), (False, "up", "higher"), ("flat", True, "higher"),
        ("up", True, "same"), (False, "down", "same"), (True, "lower", "lower"),
    ],
)  # fmt: skip
def test_events_and_trends_can_be_set_against_each_other(factual, wanted, change):
    facts = {"costs": "up"} | ({} if factual is None else {"tariffs": factual})
    graph = make_graph([("tariffs", "costs", 1)], [world(facts)])
    assert ask(graph, {"tariffs": wanted}, "costs").answer.change == change


def test_without_an_event_its_effect_is_lower_but_not_said_to_fall():
    graph = make_graph([("tariffs", "costs", 1)], [world({"tariffs": True, "costs": "up"})])
    assert ask(graph, {"tariffs": False}, "costs").answer == Setting(change="lower")


def test_opposing_signs_are_undetermined():
    graph = make_graph([("a", "b", 1), ("a", "c", 1), ("b", "c", -1), ("c", "d", 1)])
    answer = ask(graph, {"a": "up"}, "d")
    assert (answer.status, answer.answer) == ("undetermined", None)
    assert [each.change for each in answer.open_values] == ["higher", "same", "lower"]
    assert "Pushed higher by a (higher). Pushed lower by b (higher)." in answer.reason


def test_a_link_with_no_sign_is_named():
    answer = ask(make_graph([("a", "b")]), {"a": "up"}, "b")
    assert answer.status == "undetermined"
    assert "no sign on a → b" in answer.reason


def test_a_number_with_nothing_to_compare_with_asks_for_it():
    answer = ask(make_graph(MARKET, [world({"price": "down"})]), {"price": 45}, "drilling")
    assert (answer.status, answer.settled_by) == ("undetermined", ("price",))


def test_flat_is_compared_with_an_abduced_trend():
    answer = ask(make_graph(MARKET, [world({"drilling": "up"})]), {"price": "flat"}, "drilling")
    assert (answer.steps[0].stage, answer.steps[0].value) == ("abduction", Setting("up"))
    assert answer.answer.change == "lower"


def test_an_observation_query_infers_a_hidden_value_through_a_chain():
    graph = make_graph(MARKET, [world({"demand": "up", "supply": "down", "drilling": "down"})])
    answer = ask(graph, target="drilling", query={"hidden": ("drilling",)})
    assert (answer.answer, answer.factual) == (Setting("up"), None)
    assert ask(graph, target="drilling").answer == Setting("down")


def test_an_observation_query_with_no_evidence_says_what_to_observe():
    answer = ask(make_graph(MARKET), target="price")
    assert (answer.status, answer.settled_by) == ("undetermined", ("demand", "supply"))


def test_an_observation_query_does_not_guess_from_distant_evidence():
    far = [(f"v{i}", f"v{i + 1}", 1) for i in range(5)] + [("v5", "t", -1), ("other", "v5", 1)]
    graph = make_graph([*far, ("near", "t", 1)], [world({"v0": "up", "near": "up"})])
    answer = ask(graph, target="t")
    assert (answer.answer, len(answer.steps)) == (Setting("up"), 1)


def test_a_loop_is_cut_and_reported():
    graph = make_graph([("x", "a", 1), ("a", "b", 1), ("b", "a", -1), ("b", "b", -1)])
    answer = ask(graph, {"x": "up"})
    assert {name: each.change for name, each in answer.effects.items()} == {
        "a": "higher",
        "b": "higher",
    }
    assert "Feedback is left out: loops were cut at b → a and b → b." in answer.assumptions


def documents(middle, second_date):
    links = [stated("tariffs", middle, 1, "one"), stated(middle, "building", -1, "two")]
    worlds = [{"id": "one", "date": "2019-03-01"}, {"id": "two", "date": second_date}]
    return make_graph(links, told_in(links, worlds))


def test_a_stitched_path_is_labelled_and_comes_after_what_was_said_directly():
    answer = ask(documents("steel prices", "2019-06-01"), {"tariffs": False})
    assert list(answer.effects) == ["steel prices", "building"]
    assert [step.telling for step in answer.steps] == [None, "direct", "stitched"]
    assert answer.steps[2].links[0].quotes[0].text == "steel prices moved building"
    assert any("No one document tells" in line for line in answer.assumptions)


@pytest.mark.parametrize(
    ("middle", "date", "why"),
    [("uncertainty", "2019-06-01", "generic"), ("steel prices", "2020-05-27", "365 days")],
)
def test_stitching_stops_at_generic_variables_and_distant_dates(middle, date, why):
    graph = documents(middle, date)
    answer = ask(graph, {"tariffs": False}, "building")
    assert answer.answer.change == "same"
    assert "unless documents are stitched" in answer.conclusion + answer.reason
    assert any(why in line for line in answer.assumptions)
    assert (
        ask(graph, {"tariffs": False}, "building", query={"stitch": True}).answer.change == "higher"
    )


def test_one_document_may_pass_through_a_generic_variable():
    links = [stated("tariffs", "costs", 1, "w"), stated("costs", "margins", -1, "w")]
    answer = ask(make_graph(links, told_in(links, [{"id": "w"}])), {"tariffs": False}, "margins")
    assert (answer.answer.change, answer.steps[-1].telling) == ("higher", "one document")


def test_assumed_links_are_listed():
    link = {"cause": "a", "effect": "b", "sign": 1, "evidence": [{"origin": "assumed"}]}
    answer = ask(make_graph([link]), {"a": "up"}, "b")
    assert "No source states a → b: a model suggested it." in answer.assumptions


def test_with_no_world_those_that_fit_are_suggested():
    worlds = [world({"demand": "down"}, "a"), world({"demand": "down", "price": "down"}, "b")]
    graph = make_graph(MARKET, [*worlds, world({"supply": "up"}, "c")])
    assert ask(graph, {"demand": "up"}, "price").suggested_worlds == ("b", "a")


@pytest.mark.parametrize(
    ("do", "target", "error", "message"),
    [
        ({"demnd": "up"}, None, NotFoundError, 'Did you mean "demand"'),
        ({"demand": "upp"}, None, InputError, "Give up, down, flat"),
        ({"demand": "up", "Demand": "down"}, None, InputError, "set twice"),
        ({"sky": "green"}, None, InputError, "Give one of: clear, grey"),
        ({}, None, InputError, "Nothing is asked"),
    ],
)
def test_a_question_that_cannot_be_put(do, target, error, message):
    sky = {"name": "sky", "type": "category", "values": ["clear", "grey"]}
    with pytest.raises(error, match=message):
        ask(make_graph(MARKET, variables=[sky]), do, target)
