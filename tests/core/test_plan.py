import networkx as nx
from hypothesis import given
from hypothesis import strategies as st

from causal_cartographer.core.plan import make_plan
from causal_cartographer.core.walks import components
from support import make_graph

NAMES = st.sampled_from("abcdefg")
ARROWS = st.lists(st.tuples(NAMES, NAMES), min_size=1, max_size=18, unique=True)


@given(ARROWS)
def test_components_agree_with_networkx_and_come_in_order(arrows):
    network = nx.DiGraph(arrows)
    groups = list(components(network, network.predecessors))
    assert sorted(groups) == sorted(map(sorted, nx.strongly_connected_components(network)))
    position = {name: i for i, group in enumerate(groups) for name in group}
    assert all(position[cause] <= position[effect] for cause, effect in arrows)


@given(ARROWS)
def test_cutting_loops_loses_no_descendant_and_leaves_an_order(arrows):
    start, network = arrows[0][0], nx.DiGraph(arrows)
    plan = make_plan(make_graph(arrows), [start])
    assert plan.inputs.keys() == nx.descendants(network, start)
    done = {start}
    for stage in plan.stages:
        assert all(len(block) == 1 and set(plan.inputs[block[0]]) <= done for block in stage)
        done |= {name for (name,) in stage}
    assert all(nx.has_path(network, effect, cause) for cause, effect in plan.cut)


@given(ARROWS)
def test_a_variable_has_the_same_inputs_whether_or_not_it_is_the_target(arrows):
    graph, start = make_graph(arrows), arrows[0][0]
    whole = make_plan(graph, [start])
    for target in whole.inputs:
        part = make_plan(graph, [start], [target]).inputs
        assert target in part
        assert part.items() <= whole.inputs.items()


def test_a_long_chain_needs_no_recursion():
    graph = make_graph([(f"v{i}", f"v{i + 1}") for i in range(3000)])
    assert len(make_plan(graph, ["v0"], ["v3000"]).stages) == 3000
