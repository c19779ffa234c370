import pytest

from causal_cartographer.atlas.fronts import map_of, narrowed
from causal_cartographer.core.scope import Scope
from support import atlas_json
from support.exploring import OIL, PUMP


@pytest.fixture
def atlas(imported):
    return imported(OIL)


def test_a_concept_sums_up_its_variables_links_and_counts_each_source_once(atlas):
    card = map_of(atlas, "concepts").link_card("crude", "retail gasoline prices")
    assert (card.link.cause, card.link.effect) == ("oil prices", "gasoline prices")
    assert card.link.support == 2
    assert [(p.link.effect, p.link.support) for p in card.parts] == [
        ("gasoline prices", 2),
        ("retail gasoline prices", 1),
    ]
    assert [s.passage.world for s in card.parts[0].statements] == ["june", "april"]
    assert card.parts[0].statements[0].passage.quote == PUMP


def test_a_link_inside_a_concept_is_on_its_card(atlas):
    atlas.edit_link("gasoline prices", "retail gasoline prices", sign=1)
    [link] = map_of(atlas, "concepts").name_card("gasoline prices").inside
    assert (link.cause, link.effect) == ("gasoline prices", "retail gasoline prices")
    assert map_of(atlas).name_card("gasoline prices").inside == ()


def test_a_sign_set_by_an_edit_counts_in_the_concept(atlas):
    atlas.edit_sign("oil prices", "gasoline prices", -1)
    assert map_of(atlas, "concepts").link_card("oil prices", "gasoline prices").link.sign == -1


def test_a_scene_tells_assumed_and_contested_links_apart_and_sizes_by_worlds(atlas):
    scene = map_of(atlas).whole()
    by_cause = {scene.nodes[arrow.cause].name: arrow for arrow in scene.arrows}
    assert [name for name, arrow in by_cause.items() if arrow.assumed] == ["weather"]
    assert [name for name, arrow in by_cause.items() if arrow.contested] == ["shale output"]
    width = {node.name: node.width for node in scene.nodes}
    assert width["oil prices"] > width["gasoline prices"] > width["OPEC output"]


def test_colours_follow_communities_or_topics(imported):
    links = [("oil price", "bank loans"), ("oil supply", "bank deposits")]
    drawn = map_of(imported(atlas_json(links)))
    for colour, partner in (("community", "bank loans"), ("topic", "oil supply")):
        group = {node.name: node.group for node in drawn.main(colour).nodes}
        assert {n for n in group if group[n] == group["oil price"]} == {"oil price", partner}


def test_an_answer_sets_factual_beside_counterfactual(atlas):
    answer = atlas.whatif({"OPEC output": "up"}, target="gasoline prices", world="april")
    nodes = {node.name: node for node in map_of(atlas).answer(answer).nodes}
    source, target = nodes["OPEC output"], nodes["gasoline prices"]
    assert (source.role, source.factual, source.counterfactual) == ("set", "was down", "up")
    assert (target.role, target.factual, target.change) == ("focus", "was up", "lower")
    assert target.counterfactual != "up"


def test_a_map_is_kept_until_the_atlas_changes(atlas):
    before = map_of(atlas)
    assert map_of(atlas.within()) is before
    atlas.edit_rename("driving", "traffic")
    assert "traffic" in map_of(atlas).sheet.ranked


def test_further_filters_never_widen_a_view(atlas):
    view = atlas.within(since="2020-05", until="2020", where={"desk": "oil"})
    wider = Scope("2019", "2021-01", (("desk", "retail"),))
    assert list(narrowed(view, wider).graph.worlds) == ["july"]
    assert list(narrowed(atlas.within(until="2020"), Scope(until="2020-04")).graph.worlds) == [
        "april"
    ]


def test_further_filters_choose_among_a_views_own_values(imported):
    worlds = [{"id": desk, "metadata": {"desk": desk}} for desk in ("oil", "gas", "retail")]
    view = imported(atlas_json([], worlds)).within(where={"desk": ["oil", "gas"]})
    chosen = Scope(where=(("Desk", "gas"), ("desk", "retail")))
    assert list(narrowed(view, chosen).graph.worlds) == ["gas"]


def test_what_only_the_fronts_need_is_not_public(atlas):
    assert {"map", "names", "status", "narrowed"}.isdisjoint(dir(atlas))
