"""What must hold on any graph, whatever the model says."""

import re
import zlib
from itertools import product

import networkx as nx
from hypothesis import given
from hypothesis import strategies as st

from causal_cartographer import Setting
from support import ScriptedBackend, make_graph
from support.reasoning import ask, with_formulas, world

NAMES = ["alpha", "bravo", "delta", "echo", "golf", "hotel"]
TRENDS = st.sampled_from(["up", "down", "flat"])
GATES = ["not {0}", "{0} and {1}", "{0} or not {1}", "{0} != {1}", "{0} if {1} else {2}"]


@st.composite
def maps(draw):
    """Signed links, loops among them, whose descriptions name every variable; and some facts."""
    name = st.sampled_from(NAMES)
    arrows = draw(st.lists(st.tuples(name, name), min_size=3, max_size=10, unique=True))
    sign = st.sampled_from([1, -1, None])
    links = [
        {"cause": a, "effect": b, "sign": draw(sign), "description": " and ".join(NAMES)}
        for a, b in arrows
    ]
    facts = draw(st.dictionaries(name, TRENDS, min_size=2))
    return (
        links,
        {arrows[0][0]: draw(TRENDS), **facts},
        arrows[0][0],
        arrows[draw(st.integers(0, 2))][1],
    )


def arbitrary():
    """A model whose choice depends on every character of its prompt."""
    return ScriptedBackend(lambda r: r.choices[zlib.crc32(r.user.encode()) % len(r.choices)])


def still_rising(request):
    """A model that follows the push, and holds that every trend is up."""
    return "up" if "up" in request.choices else re.search(r"pushes it (\w+)", request.user)[1]


def network_of(links):
    return nx.DiGraph((link["cause"], link["effect"]) for link in links)


@given(maps())
def test_setting_a_variable_to_its_factual_value_changes_nothing(drawn):
    links, facts, start, _ = drawn
    answer = ask(make_graph(links, [world(facts)]), {start: facts[start]}, backend=arbitrary())
    assert (answer.effects, answer.usage.calls) == ({}, 0)


@given(maps(), TRENDS)
def test_non_descendants_never_change(drawn, trend):
    links, facts, start, _ = drawn
    graph, network = make_graph(links, [world(facts)]), network_of(links)
    reached = nx.descendants(network, start)
    assert ask(graph, {start: trend}, backend=arbitrary()).effects.keys() <= reached
    for name in network.nodes - reached - {start}:
        answer = ask(graph, {start: trend}, name, arbitrary())
        assert answer.answer == Setting(facts.get(name), change="same")


@given(maps(), st.sampled_from(["higher", "flat", None]))
def test_no_prompt_names_a_variable_outside_its_neighbourhood(drawn, setting):
    links, facts, start, target = drawn
    graph, network = (
        make_graph(links, [world(facts)], [{"name": n} for n in NAMES]),
        network_of(links),
    )
    backend = arbitrary()
    ask(graph, setting and {start: setting}, target, backend, {"hidden": (target,)})
    for request in backend.requests:
        named = {name for name in NAMES if name in request.user}
        if "they cancel" in request.user:  # a weighing of causes, which does not name its subject
            assert any(named <= {name, *network.predecessors(name)} for name in network)
            continue
        subject = re.search(r"Is (\w+)", request.user.splitlines()[-1])[1]
        named -= {subject}
        effects = set(network.successors(subject))
        spouses = {cause for effect in effects for cause in network.predecessors(effect)}
        forwards = named <= set(network.predecessors(subject))
        assert forwards or ("Suppose" not in request.user and named <= effects | spouses)


@given(maps(), TRENDS)
def test_a_spuriously_correlated_variable_does_not_change_the_answer(drawn, trend):
    links, facts, start, target = drawn
    sibling = {"cause": start, "effect": "zulu", "sign": 1}
    plain = make_graph(links, [world(facts)])
    spurious = make_graph([*links, sibling], [world(facts | {"zulu": trend})])
    answers = [ask(graph, {start: "higher"}, target, arbitrary()) for graph in (plain, spurious)]
    assert answers[0].answer == answers[1].answer


@given(st.lists(st.sampled_from([1, -1]), min_size=1, max_size=5))
def test_a_cause_that_only_dampens_a_rise_still_shows_downstream(signs):
    chain = ["price", *(f"v{i}" for i in range(len(signs)))]
    links = [
        ("demand", "price", 1),
        ("supply", "price", -1),
        *zip(chain, chain[1:], signs, strict=False),
    ]
    graph = make_graph(links, [world({"demand": "up", "supply": "flat", "price": "up"})])
    for backend in (None, ScriptedBackend(still_rising)):
        answer = ask(graph, {"supply": "up"}, chain[-1], backend)
        assert answer.answer.change == ("higher" if signs.count(-1) % 2 else "lower")
        assert answer.steps[1].value.trend != "down"


@given(st.data())
def test_boolean_answers_match_trying_every_world(data):
    roots, formulas = NAMES[:3], {}
    for i, name in enumerate(NAMES[3:], 3):
        parents = data.draw(st.permutations(NAMES[:i]))
        formulas[name] = data.draw(st.sampled_from(GATES)).format(*(f"{{{p}}}" for p in parents))

    def run(bits, do):
        values = dict(zip(roots, bits, strict=True)) | do
        for name, text in formulas.items():
            values.setdefault(name, eval(re.sub("[{}]", "", text), {}, values))
        return values

    real = run(data.draw(st.tuples(*[st.booleans()] * 3)), {})
    seen = {name: real[name] for name in data.draw(st.sets(st.sampled_from(NAMES)))}
    do = {data.draw(st.sampled_from(NAMES[3:5])): data.draw(st.booleans())}
    fitting = [b for b in product([True, False], repeat=3) if seen.items() <= run(b, {}).items()]
    possible = {run(bits, do)["hotel"] for bits in fitting}
    answer = ask(with_formulas(formulas, seen, "boolean"), do, "hotel")
    assert {each.value for each in answer.open_values or [answer.answer]} == possible
