from itertools import combinations

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from causal_cartographer.drawing import box_views, dot_views
from causal_cartographer.drawing.layered import lay_out, rank
from causal_cartographer.drawing.sheets import Sheet
from causal_cartographer.drawing.spread import islands, spread
from support import make_graph

pairs = st.lists(st.tuples(st.integers(0, 13), st.integers(0, 13)), max_size=24, unique=True)


def sheet_of(links):
    return Sheet.of_variables(make_graph([(f"v{a}", f"v{b}", 1) for a, b in links]))


def is_inside(point, node, margin=0):
    across, down = abs(point[0] - node.x), abs(point[1] - node.y)
    return across < node.width / 2 + margin and down < node.height / 2 + margin


@settings(max_examples=30)
@given(pairs)
def test_boxes_never_overlap_and_arrows_join_them_without_crossing_one(links):
    sheet = sheet_of(links)
    scene = box_views.of_links(sheet, "", list(sheet.graph.links.values()))
    assert len(scene.arrows) == sum(a != b for a, b in links)
    for a, b in combinations(scene.nodes, 2):
        assert (
            abs(a.x - b.x) > (a.width + b.width) / 2 or abs(a.y - b.y) > (a.height + b.height) / 2
        )
    for arrow in scene.arrows:
        assert is_inside(arrow.curve[0], scene.nodes[arrow.cause], 1)
        assert is_inside(arrow.curve[-1], scene.nodes[arrow.effect], 4)
        assert not any(is_inside(p, node, -1) for p in arrow.curve for node in scene.nodes)


@given(pairs)
def test_with_no_loop_every_cause_is_in_an_earlier_column(links):
    ends = [(str(a), str(b)) for a, b in links if a < b]
    columns = rank([str(n) for n in range(13, -1, -1)], ends)
    assert all(columns[cause] < columns[effect] for cause, effect in ends)


def test_two_opposite_links_do_not_share_a_line():
    ends = [("a", "b"), ("b", "a")]
    curves = lay_out({"a": 30, "b": 30}, ends, {"a": 0, "b": 1}, 100).curves
    assert abs(curves["a", "b"][0][1] - curves["b", "a"][-1][1]) > 5


def test_a_long_chain_runs_downward_and_a_short_one_across():
    for length, axis in ((3, "x"), (8, "y")):
        sheet = sheet_of((n, n + 1) for n in range(length - 1))
        nodes = box_views.of_links(sheet, "", list(sheet.graph.links.values())).nodes
        places = [getattr(node, axis) for node in nodes]
        assert places == sorted(set(places))


@settings(max_examples=20)
@given(pairs, st.integers(0, 14))
def test_labelled_dots_keep_clear_of_one_another(links, size):
    points = spread([(120, 50)] * size, [(a, b) for a, b in links if a != b and max(a, b) < size])
    assert points.shape == (size, 2)
    assert all((abs(a - b) >= (120, 50)).any() for a, b in combinations(points, 2))


def test_islands_are_apart_however_many_or_large():
    groups = [list(range(1000)), *([n, n + 1, n + 2] for n in range(1000, 1600, 3))]
    links = [(group[0], other) for group in groups for other in group[1:]]
    points = islands(groups, links)
    centres = [points[group].mean(axis=0) for group in groups]
    radii = [np.hypot(*(points[g] - c).T).max() for g, c in zip(groups, centres, strict=True)]
    for (a, first), (b, second) in combinations(zip(centres, radii, strict=True), 2):
        assert np.hypot(*(a - b)) > first + second
    assert np.array_equal(points, islands(groups, links))


def test_the_opening_view_of_a_dense_map_is_small_and_says_so():
    scene = dot_views.overview(sheet_of(combinations(range(40), 2)))
    assert (len(scene.nodes), len(scene.arrows)) == (30, 45)
    assert {end for a in scene.arrows for end in (a.cause, a.effect)} == set(range(30))
    assert scene.notes == ("30 of 40 variables, with the best 45 of the 435 links between them.",)


def test_a_hub_shows_its_best_neighbours_and_counts_the_rest():
    links = [{"cause": f"c{n}", "effect": "hub", "support": n + 1} for n in range(20)]
    scene = box_views.around(Sheet.of_variables(make_graph([*links, ("hub", "out")])), "hub", 1)
    place = {node.name: node.x for node in scene.nodes}
    assert set(place) == {"hub", "out", *(f"c{n}" for n in range(8, 20))}
    assert place["c19"] < place["hub"] < place["out"]
    assert scene.notes == ("8 less supported variables not drawn.",)
