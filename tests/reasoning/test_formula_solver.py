import pytest

from causal_cartographer import InputError, Setting
from support import make_graph
from support.reasoning import ask, with_formulas, world

PRICE = {"price": "2 * {demand} - {supply}"}


def test_the_residual_is_kept_with_the_unit():
    graph = with_formulas(PRICE, {"demand": 30, "supply": 10, "price": "$51 a barrel"})
    answer = ask(graph, {"demand": 35}, "price")
    assert answer.answer == Setting(value=61, unit="USD per barrel", change="higher")
    assert "residual of +1" in answer.steps[-1].account


def test_a_missing_number_that_cancels_needs_no_assumption():
    answer = ask(with_formulas(PRICE, {"demand": 30, "price": 51}), {"demand": 35}, "price")
    assert answer.answer.value == 61
    assert not any("residual" in line for line in answer.assumptions)


def test_a_missing_number_that_does_not_cancel_is_abduced_under_a_stated_assumption():
    answer = ask(with_formulas({"y": "{x} * {v}"}, {"x": 2, "y": 6}), {"x": 3}, "y")
    assert answer.answer.value == 9
    assert (answer.steps[0].variable, answer.steps[0].value.value) == ("v", 3)
    assert any("residual" in line for line in answer.assumptions)


def test_a_number_that_a_formula_abduces_for_another_solver_has_its_unit():
    formula = "50 if {strike} else 40"
    variables = [{"name": "price", "type": "category", "values": [40, 50], "formula": formula}]
    worlds = [world({"strike": True}), world({"price": "$51 a barrel"}, "other")]
    graph = make_graph([("price", "drilling", 1), ("rates", "drilling", -1)], worlds, variables)
    first = ask(graph, {"rates": "up"}, "drilling").steps[0]
    assert (first.variable, first.value) == ("price", Setting(value=50, unit="USD per barrel"))


def test_an_unobserved_target_is_computed_with_no_residual():
    answer = ask(with_formulas(PRICE, {"demand": 30, "supply": 10}), {"demand": 35}, "price")
    assert (answer.answer.value, answer.factual.value) == (60, 50)


def test_a_change_can_be_known_where_the_value_is_not():
    answer = ask(with_formulas(PRICE, {"demand": 30}), {"demand": 35}, "price")
    assert (answer.status, answer.answer) == ("undetermined", Setting(change="higher"))
    assert "moves it by 10" in answer.steps[-1].account
    assert "price" in answer.settled_by


def test_a_formula_that_turns_on_a_missing_number_is_undetermined():
    answer = ask(with_formulas({"y": "max({x}, {v})"}, {"x": 2, "y": 6}), {"x": 9}, "y")
    assert (answer.status, answer.settled_by) == ("undetermined", ("v",))


def test_a_direction_passes_through_a_formula():
    graph = with_formulas(PRICE, {"supply": "down", "price": "up"})
    answer = ask(graph, {"supply": "up"}, "price")
    assert (answer.status, answer.answer) == ("answered", Setting(change="lower"))


def test_formulas_and_signs_mix():
    links = [("strike", "supply", -1), ("price", "drilling", 1)]
    graph = with_formulas(PRICE, {"strike": True, "supply": 10, "price": 51}, links=links)
    answer = ask(graph, {"strike": False}, "drilling")
    assert [step.solver for step in answer.steps] == ["given", "signs", "formula", "signs"]
    assert answer.answer.change == "lower"


def test_appendix_c_abduces_v():
    graph = with_formulas({"y": "{x} != {v}"}, {"x": False, "y": False}, "boolean")
    answer = ask(graph, {"x": True}, "y")
    first = answer.steps[0]
    assert (first.stage, first.variable, first.value.value) == ("abduction", "v", False)
    assert answer.answer.value is True


@pytest.mark.parametrize("kind", ["boolean", None])
def test_disagreeing_worlds_list_the_values_and_what_would_settle_them(kind):
    graph = with_formulas({"y": "{x} and {v}"}, {"x": False, "y": False}, kind)
    answer = ask(graph, {"x": True}, "y")
    assert answer.status == "undetermined"
    assert {each.value for each in answer.open_values} == {True, False}
    assert answer.settled_by == ("v",)
    settled = ask(graph, {"x": True}, "y", query={"given": {"v": Setting(value=True)}})
    assert settled.answer.value is True


def test_contradicting_evidence_is_reported():
    graph = with_formulas({"y": "{x} and {v}"}, {"x": False, "y": True}, "boolean")
    answer = ask(graph, {"x": True}, "y")
    assert answer.status == "failed"
    assert 'contradicts the formulas: "y"' in answer.reason


def test_categories_are_abduced():
    variables = [
        {"name": "sky", "type": "category", "values": ["clear", "rain", "snow"]},
        {"name": "road", "type": "category", "values": ["dry", "wet", "icy"],
         "formula": "'dry' if {sky} == 'clear' else "
                    "'icy' if {frost} or {sky} == 'snow' else 'wet'"},
    ]  # fmt: skip
    graph = make_graph([], [world({"frost": False, "road": "Wet"})], variables)
    answer = ask(graph, {"frost": True}, "road")
    assert (answer.steps[0].value.value, answer.answer.value) == ("rain", "icy")


def test_too_many_assignments_are_refused_not_guessed():
    graph = with_formulas({"y": " or ".join(f"{{r{i}}}" for i in range(14))}, {}, "boolean")
    answer = ask(graph, {"r0": False}, "y")
    assert answer.status == "undetermined"
    assert "4,096" in answer.reason


@pytest.mark.parametrize("feedback", ["0.5 * {b}", "min(0.5 * {b}, 100)"])
@pytest.mark.parametrize("facts", [{"x": 1, "a": 2, "b": 2}, {"x": 1}])
def test_a_loop_of_formulas_is_solved(feedback, facts):
    graph = with_formulas({"a": "{x} + " + feedback, "b": "{a}"}, facts)
    assert ask(graph, {"x": 3}, "b").answer.value == pytest.approx(6)


@pytest.mark.parametrize(
    ("formulas", "facts", "do", "kind"),
    [
        ({"a": "{x} + {b}", "b": "{a}"}, {"x": 0, "a": 1, "b": 1}, 1, "number"),
        ({"a": "{x} and not {b}", "b": "{a}"}, {"x": False}, True, "boolean"),
        ({"a": "'on' if {x} else {b}", "b": "{a}"}, {"x": 0, "a": 1, "b": 1}, 1, "number"),
        ({"a": "{x} or {b}", "b": "{a}"}, {"x": True}, False, "boolean"),
    ],
)
def test_a_loop_with_no_single_fixed_point_is_undetermined(formulas, facts, do, kind):
    answer = ask(with_formulas(formulas, facts, kind), {"x": do}, "b")
    assert answer.status == "undetermined"
    assert "no single fixed point" in answer.reason


def test_a_division_by_zero_fails_with_its_reason():
    answer = ask(with_formulas({"y": "1 / {x}"}, {"x": 2, "y": 0.5}), {"x": 0}, "y")
    assert answer.status == "failed"
    assert "division by zero" in answer.reason


def test_another_unit_is_refused():
    graph = with_formulas(PRICE, {"demand": "30 tonnes", "supply": 1, "price": 5})
    assert ask(graph, {"demand": "31 tonne"}, "price").answer.value == 7
    with pytest.raises(InputError, match="measured in tonnes"):
        ask(graph, {"demand": "31 kg"}, "price")
