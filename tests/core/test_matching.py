import itertools
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from causal_cartographer.core import cuts, matching
from causal_cartographer.core.agreement import agree
from causal_cartographer.core.blankets import is_blanket
from causal_cartographer.core.cuts import Cutter
from causal_cartographer.core.matching import Funnel, Matcher
from causal_cartographer.core.values import Setting
from causal_cartographer.core.walks import distances
from support import make_graph
from support.benchmarks import world

FORK = [("x", "t"), ("s", "t")]


def matches(links, worlds, k=1, **options):
    funnel = Funnel()
    found = list(Matcher(make_graph(links, worlds), **options).counterfactuals(k, funnel))
    assert funnel.left == len(found)
    return found, funnel.removed


class TableModel:
    """Seven variables of two or three states, each any function at all of its parents."""

    def __init__(self, seed, share_seen=0.8):
        rng = random.Random(seed)
        names, states = rng.sample("abcdefg", 7), range(rng.choice([2, 2, 3]))
        self.parents = {
            name: rng.sample(names[:i], rng.randint(1, 3)) if i > 2 else []
            for i, name in enumerate(names)
        }
        self.tables = {
            name: {row: rng.choice(states) for row in itertools.product(states, repeat=len(some))}
            for name, some in self.parents.items()
        }
        self.noise = {f"w{i}": {n: rng.choice(states) for n in names[:3]} for i in range(9)}
        self.seen = {
            w: {n: v for n, v in self.solve(noise).items() if rng.random() < share_seen}
            for w, noise in self.noise.items()
        }
        links = [(cause, name) for name, some in self.parents.items() for cause in some]
        self.graph = make_graph(links, [world(w, **values) for w, values in self.seen.items()])

    def solve(self, fixed):
        values = dict(fixed)
        for name, some in self.parents.items():
            if name not in values:
                values[name] = self.tables[name][tuple(values[cause] for cause in some)]
        return values

    def bears_out(self, match, names):
        """Whether the true counterfactual has the label world's values of `names`."""
        other = self.solve(self.noise[match.label_world])
        twin = self.solve(self.noise[match.world] | {name: other[name] for name in match.changed})
        return all(twin[name] == other[name] for name in names)

    def is_true(self, match):
        return self.bears_out(match, [match.cut.target])


@pytest.mark.parametrize("followed", [cuts.TOO_MANY_PATHS, 2], ids=["all paths", "as among hubs"])
@given(seed=st.integers(0, 10**6), k=st.integers(1, 3), depth=st.integers(1, 4))
def test_a_label_is_true_if_it_is_exact_or_its_assumptions_hold(followed, seed, k, depth):
    model, funnel = TableModel(seed), Funnel()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cuts, "TOO_MANY_PATHS", followed)
        found = list(Matcher(model.graph, depth=depth).counterfactuals(k, funnel))
    assert funnel.left == len(found)
    for match in found:
        assert len(match.changed) == k and match.shared
        if match.cut.is_exact:
            assert is_blanket(model.graph, match.cut.target, match.cut.members)
        if match.cut.is_exact or model.bears_out(match, match.cut.open_causes):
            assert model.is_true(match)


def test_those_models_do_give_ancestor_blankets_and_false_assumed_labels():
    models = [TableModel(seed) for seed in range(10)]
    found = [(m, match) for m in models for match in Matcher(m.graph).counterfactuals(1, Funnel())]
    deep = [
        model.is_true(match) for model, match in found if match.cut.is_exact and match.cut.between
    ]
    assert len(deep) > 50 and all(deep)
    assert not all(model.is_true(match) for model, match in found)


@given(st.integers(0, 10**6), st.integers(1, 2))
def test_every_sound_match_on_any_blanket_is_found(seed, k):
    model = TableModel(seed)
    graph, seen = model.graph, model.seen
    found = {
        (m.world, m.cut.target, frozenset((n, seen[m.label_world][n]) for n in m.changed))
        for m in Matcher(graph, depth=7, strict=True).counterfactuals(k, Funnel())
    }
    for other, labels in seen.items():
        for target, members in blankets_by_brute_force(graph, labels):
            for factual, facts in seen.items():
                changed = {name for name in members if facts.get(name) != labels[name]}
                shared = members - changed
                is_sound = shared and shared.isdisjoint(distances(changed, graph.children))
                if target in facts and len(changed) == k and is_sound and factual != other:
                    assert (factual, target, frozenset((n, labels[n]) for n in changed)) in found


def blankets_by_brute_force(graph, valued):
    for target, size in itertools.product(valued, (2, 3, 4)):
        for members in map(set, itertools.combinations(valued.keys() - {target}, size)):
            is_minimal = not any(is_blanket(graph, target, members - {m}) for m in members)
            if is_minimal and is_blanket(graph, target, members):
                yield target, members


@given(
    st.lists(st.tuples(*[st.sampled_from("abcdefg")] * 2), max_size=14),
    st.sets(st.sampled_from("cde")),
)
def test_reaching_around_some_variables_is_as_a_plain_walk_finds(links, avoiding):
    graph = make_graph(links, variables=[{"name": name} for name in "abcdefg"])
    reached = distances("a", lambda name: () if name in avoiding else graph.children(name))
    assert Cutter(graph, 1).reaches("a", "b", frozenset(avoiding)) == ("b" in reached)


def test_a_shared_member_below_the_intervention_is_refused():
    links = [("x", "s"), ("w", "s"), *FORK]
    worlds = [world("f", x=0, s=1, t=2), world("c", x=1, s=1, t=3)]
    found, removed = matches(links, worlds)
    assert not found and removed[matching.DESCENDS] == 2


def test_a_missing_value_is_intervened_on_and_never_shared():
    worlds = [world("f", s="up", t="down"), world("c", x="up", s="up", t="up")]
    (match,), _ = matches(FORK, worlds)
    assert (match.world, match.label_world, match.changed) == ("f", "c", {"x"})
    unknown = [world(w, x=w, s="unknown", t=w) for w in ("up", "down")]
    assert matches(FORK, unknown)[0] == []


def test_a_forecast_is_not_matched():
    worlds = [world(w, x=w, s="flat", t=w) for w in ("up", "down")]
    assert len(matches(FORK, worlds)[0]) == 2
    worlds[0]["values"]["t"]["modality"] = "expected"
    assert matches(FORK, worlds)[0] == []


def test_an_open_cause_is_assumed_unless_something_behind_it_differs():
    links = [*FORK, ("u", "t"), ("y", "u"), ("z", "y")]
    alike = [world(w, x=w, s="flat", t=w, z="up") for w in ("up", "down")]
    found, _ = matches(links, alike, depth=1)
    assert [match.cut.open_causes for match in found] == [{"u"}, {"u"}]
    assert matches(links, alike, depth=1, strict=True)[1][matching.NOT_EXACT] == 2
    unlike = [world(w, x=w, s="flat", t=w, z=w) for w in ("up", "down")]
    found, removed = matches(links, unlike, depth=1)
    assert not found and removed[matching.AROUND] == 2


def test_a_query_on_which_worlds_disagree_is_dropped():
    worlds = [world("f", x="down", s="flat", t="down")]
    worlds += [world(f"c-{t}", x="up", s="flat", t=t) for t in ("up", "down")]
    found, removed = matches(FORK, worlds)
    assert "f" not in {match.world for match in found} and removed[matching.DISAGREE] == 2


def test_paths_are_counted_without_being_listed():
    def ladder(rungs):
        layers = [["x"], *([f"a{i}", f"b{i}"] for i in range(rungs)), ["t"]]
        pairs = itertools.pairwise(layers)
        return [("s", "t"), *(link for pair in pairs for link in itertools.product(*pair))]

    worlds = [world(w, x=w, s="flat", t=w) for w in ("up", "down")]
    assert [m.cut.paths for m in matches(ladder(5), worlds, depth=99)[0]] == [33, 33]
    found, removed = matches(ladder(60), worlds, depth=99)
    assert not found and removed[matching.MANY_PATHS] == 2


def test_paths_too_many_to_follow_stay_open_and_the_others_are_followed():
    fan = [link for i in range(200) for link in (("hub", f"m{i}"), (f"m{i}", "t"))]
    links = [*fan, ("x", "n"), ("n", "t"), ("s", "t")]
    worlds = [world(w, x=w, s="flat", hub="flat", t=w) for w in ("up", "down")]
    found, removed = matches(links, worlds)
    assert [(m.cut.members, len(m.cut.open_causes)) for m in found] == [({"x", "s"}, 200)] * 2
    assert removed[matching.MANY_PATHS] == 2
    worlds[0] = world("up", x="up", s="flat", hub="up", t="up")
    found, removed = matches(links, worlds)
    assert not found and removed[matching.AROUND] == 2


@given(st.integers(0, 10**6), st.integers(1, 2), st.integers(1, 4))
def test_the_ways_taken_in_a_large_atlas_give_the_same_matches(seed, k, depth):
    def everything():
        matcher, funnel = Matcher(TableModel(seed).graph, depth=depth), Funnel()
        return [*matcher.counterfactuals(k, funnel), *matcher.observations(funnel)], funnel

    usual = everything()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(matching, "_MOST_BITS", 0)
        assert everything() == usual


@pytest.mark.parametrize("depth", [2, 3, 4, 5])
def test_causes_by_way_of_a_hub_are_near_up_to_the_depth(depth):
    links = [*((f"p{i}", "hub") for i in range(60)), ("hub", "t"), ("q", "p7"), ("r", "q")]
    graph = make_graph([*links, ("far", "r")])
    near = {name for name, steps in distances("t", graph.parents).items() if 0 < steps <= depth}
    assert Cutter(graph, depth).near_causes("t", graph.variables) == near


def test_a_loop_before_the_target_gives_no_label():
    links = [("x", "m"), ("m", "n"), ("n", "m"), ("n", "t"), ("s", "t")]
    found, removed = matches(links, [world(w, x=w, s="flat", t=w) for w in ("up", "down")])
    assert not found and removed[matching.LOOP] == 2


def test_many_like_worlds_are_counted_by_group():
    worlds = [world(f"{w}{i}", x=w, s="flat", t=w) for w in ("up", "down") for i in range(300)]
    found, removed = matches(FORK, worlds)
    assert len(found) == 600 and removed[matching.REPEAT] == 600 * 299


@pytest.mark.parametrize(
    ("first", "second", "verdict"),
    [
        (Setting(value="Rising"), Setting("up"), True),
        (Setting(value="1.2 million barrels"), Setting(value=1_200_000, unit="Barrel"), True),
        (Setting(value=0.1 + 0.2), Setting(value=0.3), True),
        (Setting("up", 5, "%"), Setting("up"), True),
        (Setting("up", 5, "%"), Setting("up", 3, "percent"), False),
        (Setting(value=5, unit="%"), Setting(value=5, unit="USD"), None),
        (Setting(value=True), Setting(value=1), None),
        (Setting(value="unknown"), Setting(value="Unknown"), None),
    ],
)
def test_values_are_compared_after_normalising(first, second, verdict):
    assert agree(first, second) is verdict and agree(second, first) is verdict
