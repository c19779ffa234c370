from pathlib import Path

import pytest

from causal_cartographer.core.evidence import Evidence, Verdict
from support.readings import atlas_of, reading


@pytest.fixture
def atlas():
    with atlas_of(
        reading("w1", [("labor supply", "wages", -1)], {"labor supply": "up"}),
        reading("w2", [("labor shortage", "wages", 1)], {"labor shortage": "up"}),
        reading("w3", [("demand", "oil price", 1)], {"demand": "down", "oil price": "down"}),
        reading("w4", [("demand", "crude prices", 1), ("rates", "demand", -1)], {"demand": "up"}),
        Evidence(verdicts=[Verdict("crude price", "oil price", True, 0.9)]),
    ) as opened:
        yield opened


def signs(atlas):
    return {ends: link.sign for ends, link in atlas.graph.links.items()}


def test_an_inverse_merge_makes_no_false_contradiction(atlas, ctg):
    assert ctg("edit", "merge", "labor supply", "labor shortage", "--inverse").status == 0
    link = atlas.graph.links["labor supply", "wages"]
    assert (link.sign, link.support, link.contested) == (-1, 2, False)
    assert atlas.graph.worlds["w2"].values["labor supply"].trend == "down"


def test_renaming_to_the_inverse_turns_the_variable_over(atlas):
    atlas.edit_merge("labor supply", "labor shortage", inverse=True)
    atlas.edit_rename("labor supply", "labor shortage")
    assert signs(atlas)["labor shortage", "wages"] == 1
    assert atlas.graph.worlds["w1"].values["labor shortage"].trend == "down"


def test_a_sign_given_for_the_inverse_name_is_turned(atlas):
    atlas.edit_merge("labor supply", "labor shortage", inverse=True)
    atlas.edit_sign("labor shortage", "wages", "-")
    assert signs(atlas)["labor supply", "wages"] == 1


def test_a_sign_edit_settles_a_contradiction(atlas, ctg):
    atlas.edit_merge("labor supply", "labor shortage")
    assert atlas.graph.links["labor supply", "wages"].contested
    assert ctg("edit", "sign", "labor supply", "wages", "-1").status == 0
    link = atlas.graph.links["labor supply", "wages"]
    assert (link.sign, link.contested, link.votes) == (-1, False, (1, 1))
    assert "sign settled by an edit" in ctg("show", "wages").out


def test_a_split_by_name_overrules_the_verdict_and_leaves_the_given_name(atlas, ctg):
    atlas.edit_rename("oil price", "Brent")
    assert ctg("edit", "split", "Brent", "oil price", "--as", "cooking oil price").status == 0
    assert atlas.graph.variables["Brent"].aliases == ("crude prices",)
    assert atlas.graph.links["demand", "cooking oil price"].worlds == {"w3"}


def test_two_spellings_can_be_split(atlas):
    atlas._store.save(reading("w5", [("rate", "wages", 1)]))
    atlas.edit_split("rates", "rates")
    assert {("rates", "demand"), ("rate", "wages")} <= signs(atlas).keys()


def test_a_split_by_world_takes_its_links_and_values(atlas, ctg):
    atlas.edit_value("demand", "flat", world="w4")
    assert ctg("edit", "split", "demand", "--world", "w4", "--as", "loan demand").status == 0
    assert atlas.graph.children("rates") == ["loan demand"]
    assert atlas.graph.links["demand", "oil price"].worlds == {"w3"}
    assert {n: s.trend for n, s in atlas.graph.worlds["w4"].facts.items()} == {
        "loan demand": "flat"
    }


def test_a_world_can_be_split_into_an_existing_variable(atlas):
    atlas.edit_split("demand", worlds=["w4"], new_name="Wages")
    assert atlas.graph.children("rates") == ["wages"]


def test_edits_outlive_later_documents_and_merges(atlas):
    atlas.edit_reject("demand", "oil price")
    atlas.edit_rename("wages", "pay")
    atlas._store.save(reading("w5", [("demand", "Crude Price", 1), ("skills", "wage", 1)]))
    atlas.edit_merge("rates", "demand")
    assert not atlas.graph.parents(atlas.graph.variable("oil price").name)
    assert "skills" in atlas.graph.parents("pay")


def test_edits_follow_the_name_that_a_removal_leaves(atlas):
    atlas.edit_link("oil price", "wages", sign="+")
    atlas.edit_formula("rates", "2 * {oil price}")
    atlas._store.remove(["w3"])
    with atlas._store.changing() as connection:
        connection.execute("DELETE FROM verdicts")
    assert "oil price" not in atlas.graph.variables
    assert signs(atlas)["crude prices", "wages"] == 1
    assert atlas.graph.variables["rates"].formula == "2 * {crude prices}"


def test_an_earlier_merge_can_be_undone_under_later_edits(atlas, ctg):
    atlas.edit_merge("demand", "rates")
    atlas.edit_rename("demand", "appetite")
    atlas.edit_merge("appetite", "wages")
    assert 'Undid edit 1: Merge "rates" into "demand"' in ctg("edit", "undo", 1).out
    assert signs(atlas)["rates", "appetite"] == -1
    assert [entry["kind"] for entry in ctg("edit", "log", "--json").json] == ["rename", "merge"]


def test_a_formula_brings_its_links_and_follows_a_rename(atlas, ctg):
    assert ctg("edit", "formula", "wages", "-{Crude prices} + 1").status == 0
    atlas.edit_rename("oil price", "Brent")
    assert atlas.graph.variables["wages"].formula == "-{Brent} + 1"
    assert atlas.graph.links["Brent", "wages"].origins == {"manual"}
    assert ctg("edit", "formula", "wages", "--clear").status == 0
    assert atlas.graph.variables["wages"].formula is None
    assert ("Brent", "wages") not in atlas.graph.links


def test_values_are_set_and_cleared(atlas, ctg):
    assert ctg("edit", "value", "oil price", "down", "-$37 a barrel", "--world", "w3").status == 0
    assert str(atlas.graph.worlds["w3"].facts["oil price"]) == "down, -37 USD per barrel"
    assert ctg("edit", "value", "oil price", "--clear", "--world", "w3").status == 0
    assert "oil price" not in atlas.graph.worlds["w3"].values


def test_a_map_can_be_started_by_hand(ctg):
    assert ctg("edit", "link", "rain", "Rain", "--create").status == 2
    assert ctg("remove", "w1").status == ctg("edit", "undo").status == 2
    assert not Path("causal.atlas").exists()
    assert ctg("edit", "link", "rain", "harvest", "--sign", "+", "--create").status == 0
    assert "rain -> harvest (+)" in ctg("show", "rain", "--min-support", 5).out


def test_remove_reports_what_went_and_leaves_no_text(atlas, ctg):
    atlas.edit_value("wages", "up", world="w2")
    [gone] = ctg("remove", "w2", "--json").json
    assert gone == {
        "worlds": ["w2"],
        "variables": ["labor shortage"],
        "links": [["labor shortage", "wages"]],
        "dormant_edits": [1],
    }
    assert b"shortage" not in Path("causal.atlas").read_bytes()
    assert "dormant" in ctg("edit", "log").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("remove|w1|w9", 'no world "w9"'),
        ("edit|merge|oil price|crude prices", "one variable already"),
        ("edit|merge|wages|ratez", 'Did you mean "rates"'),
        ("edit|split|wages|wages", "no name"),
        ("edit|split|wages", "Say what to split off"),
        ("edit|split|oil price|crude", 'Did you mean "crude prices"'),
        ("edit|split|demand|--world|w4", "--as"),
        ("edit|split|demand|--world|w1|--as|x", "does not speak of"),
        ("edit|split|rates|--world|w4|--as|x", "No other world"),
        ("edit|rename|wages|Crude price", "ctg edit merge"),
        ("edit|rename|wages| ", "empty"),
        ("edit|link|wages|prises", "--create"),
        ("edit|link|oil price|crude prices", "needs two"),
        ("edit|reject|wages|labor supply", "the other way"),
        ("edit|sign|rates|demand|big", "not a sign"),
        ("edit|value|wages|higher|--world|w1", "compares two worlds"),
        ("edit|value|wages|up|down|--world|w1", "at most one"),
        ("edit|value|wages|--claer|--world|w1", "no option --claer"),
        ("edit|value|wages|up|--world|w9", "no world"),
        ("edit|formula|wages|{wages} + 1", "itself"),
        ("edit|formula|wages|open('x')", "cannot be read"),
        ("edit|undo", "no edit"),
    ],
)
def test_a_refusal_is_one_line_and_changes_nothing(atlas, ctg, arguments, message):
    before = Path("causal.atlas").read_bytes()
    result = ctg(*arguments.split("|"))
    assert result.status == 2 and message in result.err and result.err.count("\n") == 1
    assert Path("causal.atlas").read_bytes() == before


def test_concept_edits_are_logged_and_undone(atlas, ctg):
    before = atlas.export()
    assert ctg("edit", "concept", "wages", "--under", "costs").status == 0
    assert 'Put "wages" under "costs"' in ctg("edit", "log").out
    Path("copy.json").write_text(atlas.export())
    assert ctg("import", "copy.json", "--atlas", "copy.atlas").status == 0
    assert ctg("edit", "undo").status == 0 and atlas.export() == before
