import pytest

from causal_cartographer import Atlas
from causal_cartographer.core.walks import distances
from causal_cartographer.evaluation.scoring import is_right
from causal_cartographer.reasoning.ctg_reason import ctg_reason


@pytest.fixture
def atlas():
    with Atlas.open("unused.atlas", "none") as opened:
        yield opened


def test_labels_and_marks_agree_with_the_formula_solver(atlas):
    queries = atlas.simulate(size=60, depth=4, types=["boolean", "number"], formulas=True).queries
    assert {item.identifiable for item in queries} == {"yes", "no"}
    for item in queries:
        answer = ctg_reason(item.graph, item.query)
        if item.identifiable == "no":
            assert answer.status == "undetermined"
        else:
            assert is_right(answer.answer, item.expected)


def test_queries_reach_the_depth_and_hide_what_they_say(atlas):
    queries = atlas.simulate(size=12, depth=30, types="number", kind="counterfactual").queries
    assert max(distances(q.query.do, q.graph.children)[q.target] for q in queries) > 15
    for item in queries:
        assert item.graph.worlds["simulated"].values.keys().isdisjoint(item.query.hidden)
        assert not any(variable.formula for variable in item.graph.variables.values())
    assert not atlas.exists


def test_simulated_worlds_can_be_imported_and_matched(ctg):
    ctg("simulate", "--out", "w.json", "--worlds", 30, "--depth", 5, "--type", "trend")
    assert ctg("import", "w.json").status == 0
    summary = ctg("dataset", "--out", "d.jsonl", "--strict", "--size", 10, "--json").json[0]
    assert summary["kind"] == {"counterfactual": 5, "observation": 5}
    assert "worlds disagree on the label" not in summary["funnel"]["counterfactual"]["removed"]


def test_an_unknown_type_is_refused(ctg):
    done = ctg("simulate", "--out", "d.jsonl", "--type", "colour")
    assert done.status == 2 and "boolean, trend, number" in done.err
