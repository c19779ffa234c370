import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from causal_cartographer import InputError, NotFoundError
from causal_cartographer.analysis.concepts import ConceptIndex
from causal_cartographer.analysis.phrases import read_phrase
from causal_cartographer.analysis.vocabulary import read_vocabulary
from support import WordEmbedder, atlas_json, make_graph


def named(*names):
    return [{"name": name} for name in names]


def headings(*names, embed=None):
    graph = make_graph(variables=named(*names))
    return ConceptIndex(graph, [], embed or WordEmbedder().embed).concept_of


def all_alike(texts):
    return np.ones((len(texts), 1), np.float32)


@pytest.mark.parametrize(
    ("names", "heading"),
    [
        (["new home sales", "existing home sales", "sales of luxury houses"], "home sales"),
        (["wages", "wage growth", "starting pay", "increases in salaries"], "wages"),
        (["pandemic", "COVID-19 pandemic", "coronavirus outbreak", "the covid 19"], "pandemic"),
        (["COVID-19", "spread of the coronavirus"], "COVID-19"),
        (["lockdowns", "stay-at-home orders", "state shelter in place mandates"], "lockdowns"),
        (["tight labor market", "tighter labor market conditions"], "tight labor market"),
        (["loan growth", "emergency loans"], "loans"),
        (["wages", "upward pressure on pay"], "wages"),
        (["steel prices", "price increases for steel"], "steel prices"),
        (["COVID-19", "coronavirus outbreak in Italy"], "COVID-19"),
        (["loan demand", "demand for consumer loans"], "loan demand"),
        (["tariffs", "tariffs on Chinese imports", "impact of steel tariffs"], "tariffs"),
        (["labor shortage", "lack of skilled workers"], "labor shortage"),
        (["rural real estate demand", "urban real estate demand"], "real estate demand"),
    ],
)
def test_narrower_names_and_synonyms_share_a_heading(names, heading):
    assert set(headings(*names).values()) == {heading}


@pytest.mark.parametrize(
    "names",
    [
        ("home sales", "home prices"),
        ("oil supply", "oil demand"),
        ("labor supply", "labor shortage"),
        ("wages", "minimum wage"),
        ("wages", "wage cuts"),
        ("cold weather", "warm weather"),
        ("weather", "warmer weather"),
        ("blood", "blood pressure"),
        ("employment", "unemployment"),
        ("steel imports", "steel exports"),
        ("labor costs", "non-labor costs"),
        ("sales", "vehicle sales"),
        ("region 1", "region 2"),
        ("vitamin A", "vitamin B"),
    ],
)
def test_opposites_and_other_measures_stay_apart_however_close_their_embeddings(names):
    assert len(set(headings(*names, embed=all_alike).values())) == 2


def test_an_actor_is_no_heading():
    assert len(set(headings("workers", "retaining workers", "furloughed staff").values())) == 3


def test_likeness_of_meaning_joins_but_never_chains():
    angles = {"flood": 0.0, "deluge": 0.5, "downpour": 1.0}

    def embed(texts):
        return np.array([[np.cos(angles[t]), np.sin(angles[t])] for t in texts], np.float32)

    assert headings(*angles, embed=embed) == {
        "flood": "flood", "deluge": "flood", "downpour": "downpour",
    }  # fmt: skip


WORDS = st.sampled_from("home sales of new low growth and the 19 - price a lack é".split())


@given(st.sets(st.lists(WORDS, min_size=1, max_size=4).map(" ".join), min_size=1, max_size=6))
def test_every_name_has_one_concept_whose_members_have_equal_poles(names):
    concept_of = headings(*names)
    assert concept_of.keys() == names
    poles = {(concept_of[name], read_phrase(name).poles) for name in names}
    assert len(poles) == len(set(concept_of.values()))


@pytest.fixture
def atlas(imported):
    names = named("home sales", "new home sales", "home sales prices", "showings", "levies")
    return imported(atlas_json(variables=[*names, {"name": "rents", "aliases": ["lease rates"]}]))


def test_a_name_covers_its_narrower_kinds_and_says_what_it_leaves_out(atlas):
    coverage = atlas.cover("House sales")
    assert coverage.variables == ("home sales", "new home sales")
    assert coverage.related == ("home sales prices",)
    assert "Left out: home sales prices" in str(coverage)
    assert atlas.cover("sales of new homes").variables == ("new home sales",)
    assert atlas.cover("home sales", reach="exact").variables == ("home sales",)
    assert len(atlas.cover("home sales", reach="broad").variables) == 3
    assert atlas.cover("lease rates").variables == ("rents",)


def test_a_name_the_atlas_lacks_is_found_by_words_or_meaning_or_is_an_error(atlas):
    assert atlas.cover("homes").match == "words"
    nearest = atlas.cover("suburban home sales")
    assert (nearest.match, nearest.variables) == ("meaning", ("home sales", "new home sales"))
    with pytest.raises(NotFoundError, match='Did you mean "showings"'):
        atlas.cover("shoings")


def test_a_whole_concept_and_a_variable_go_under_the_users_heading(atlas):
    (concept,) = atlas.edit_concept(["home sales", "showings"], under="housing demand")
    assert set(concept.variables) == {"home sales", "new home sales", "showings"}
    assert set(atlas.cover("housing demand").variables) == set(concept.variables)
    assert atlas.cover("showings").variables == ("showings",)


@pytest.mark.parametrize("name", ["new home sales", "home sales"])
def test_a_variable_can_stand_alone(atlas, name):
    assert atlas.edit_concept([name], under=None)[0].variables == (name,)
    assert all(len(concept.variables) == 1 for concept in atlas.concepts())


def test_a_variable_taken_out_of_a_concept_is_no_longer_covered_by_it(atlas):
    atlas.edit_concept(["new home sales"], under=None)
    assert atlas.cover("home sales").variables == ("home sales",)


def test_a_vocabulary_also_governs_names_that_come_later(atlas, imported, tmp_path):
    (tmp_path / "words.txt").write_text("# trade\ntrade barriers: levies, quotas\n")
    assert atlas.edit_vocabulary("words.txt")[0].variables == ("levies",)
    later = imported(atlas_json(variables=named("steel quotas")))
    assert later.cover("trade barriers").variables == ("levies", "steel quotas")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("v.txt", "pay: wages, bonuses"),
        ("v.csv", "concept,term\npay,wages\npay,bonuses\n"),
        ("v.json", json.dumps({"pay": ["wages", "bonuses"]})),
    ],
)
def test_vocabulary_formats(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert read_vocabulary(tmp_path / name) == {"pay": ["wages", "bonuses"]}


@pytest.mark.parametrize(
    ("name", "content"),
    [("v.txt", b""), ("v.txt", b": x"), ("v.json", b"[1]"), ("v.json", b"{")],
)
def test_a_bad_vocabulary_is_refused_by_name(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=name):
        read_vocabulary(tmp_path / name)


def test_a_correction_outlives_a_merge_and_can_be_undone(atlas):
    atlas.edit_concept(["showings"], under="housing demand")
    atlas.edit_merge("levies", "showings")
    assert atlas.cover("housing demand").variables == ("levies",)
    atlas.edit_undo(1)
    assert "housing demand" not in [concept.name for concept in atlas.concepts()]
