from itertools import pairwise, permutations

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from causal_cartographer import InputError
from causal_cartographer.analysis import loops, paths
from causal_cartographer.analysis.findings import Ledger
from causal_cartographer.analysis.longest import longest_chains
from causal_cartographer.analysis.lookup import Coverage
from causal_cartographer.analysis.networks import network
from support import atlas_json, make_graph
from support.statements import document, stated

NAMES = st.sampled_from("uvwxyz")
LINKS = st.sets(st.tuples(NAMES, NAMES), max_size=18).map(sorted)
EVERYTHING = paths.Search(limit=None, loose=True)


def only(name):
    return Coverage(name, "variable", (name,))


@given(LINKS)
def test_paths_are_exactly_the_simple_paths(links):
    graph = make_graph(links, variables=[{"name": "u"}, {"name": "z"}])
    found = paths.find_paths(Ledger(graph), only("u"), only("z"), EVERYTHING)
    expected = map(tuple, nx.all_simple_paths(network(graph), "u", "z"))
    assert sorted(path.variables for path in found.paths) == sorted(expected)
    assert not found.cut_short


@given(LINKS)
def test_loops_are_exactly_the_simple_cycles(links):
    graph = make_graph(links)
    found = loops.find_loops(Ledger(graph), None, EVERYTHING)
    expected = [sorted(pairwise([*c, c[0]])) for c in nx.simple_cycles(network(graph))]
    assert sorted(sorted(pairwise(loop.variables)) for loop in found.loops) == sorted(expected)
    assert not found.cut_short


@given(LINKS)
def test_the_longest_chain_is_a_simple_path_and_exact_without_loops(links):
    graph = make_graph(links)
    chains = longest_chains(graph, 3)
    assert all(nx.is_simple_path(network(graph), chain) for chain in chains)
    if links and nx.is_directed_acyclic_graph(network(graph)):
        assert len(chains[0]) - 1 == nx.dag_longest_path_length(network(graph))


def test_a_single_source_outranks_a_stitch_and_signs_multiply(imported):
    found = imported(
        stated(
            document("a", "2020-01-01", "drought lowers hay", "hay raises herds"),
            *(document(id, "2020-01-01", "drought raises slaughter") for id in "bc"),
            *(document(id, "2020-02-01", "slaughter lowers herds") for id in "de"),
        )
    ).paths("drought", "herds")
    assert [(p.variables[1], p.sourcing, p.sign) for p in found.paths] == [
        ("hay", "single-source", -1),
        ("slaughter", "stitched", -1),
    ]
    assert found.sign == -1 and '"hay raises herds." [a, 2020-01-01]' in str(found)


@pytest.mark.parametrize(
    ("middle", "date", "caveat"),
    [("uncertainty", "2019-01-01", "generic"), ("steel prices", "2020-05-01", "486 days")],
)
def test_a_loose_stitch_is_counted_but_shown_only_on_request(imported, middle, date, caveat):
    atlas = imported(
        stated(
            document("a", "2019-01-01", f"tariffs raises {middle}"),
            document("b", date, f"{middle} lowers building"),
        )
    )
    strict = atlas.paths("tariffs", "building")
    assert (strict.total, strict.loose) == (0, 1) and "--loose" in str(strict)
    assert caveat in atlas.paths("tariffs", "building", loose=True).paths[0].caveats[0]


def test_a_concept_may_end_a_path_but_never_joins_one(imported):
    links = [("rates", "new home sales", -1), ("existing home sales", "moving", 1)]
    atlas = imported(atlas_json(links))
    assert atlas.paths("rates", "home sales").total == 1
    assert atlas.paths("rates", "moving").total == 0
    with pytest.raises(InputError, match="same variables"):
        atlas.paths("rates", "rates")


def test_a_long_shortest_path_is_found_unless_the_user_bounds_it(imported):
    atlas = imported(atlas_json(list(pairwise(f"step {n}" for n in range(12)))))
    assert len(atlas.paths("step 0", "step 11").paths[0].steps) == 11
    assert atlas.paths("step 0", "step 11", max_length=4).total == 0


def test_loops_are_reinforcing_or_balancing(imported):
    spiral = [("wages", "prices", 1), ("prices", "wages", 1)]
    atlas = imported(atlas_json([*spiral, ("prices", "sales", -1), ("sales", "prices", 1)]))
    assert atlas.loops().kinds == {"reinforcing": 1, "balancing": 1, "unknown": 0}
    assert [loop.variables for loop in atlas.loops("sales").loops] == [("sales", "prices", "sales")]


def test_a_search_that_is_cut_short_says_so_and_has_the_short_results(imported, monkeypatch):
    monkeypatch.setattr(paths, "_STEPS", 500)
    monkeypatch.setattr(loops, "_STEPS", 2000)
    atlas = imported(atlas_json(list(permutations([f"part {n}" for n in range(12)], 2))))
    some_paths, some_loops = atlas.paths("part 0", "part 1"), atlas.loops()
    assert some_paths.cut_short and "cut short" in str(some_paths)
    assert some_paths.paths[0].variables == ("part 0", "part 1")
    assert some_loops.cut_short and "over 2 links may be missing" in str(some_loops)
    assert some_loops.lengths[2] == 66
