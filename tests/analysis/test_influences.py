import csv

import pytest
from markdown_it import MarkdownIt

from causal_cartographer import InputError
from support import atlas_json
from support.statements import document, stated

HOUSING = stated(
    document("a", "2019-03-01", "mortgage rates lowers new home sales", district="East"),
    document("b", "2019-09-01", "mortgage rates lowers existing home sales", district="West"),
    document("c", "2019-10-01", "mortgage rates may lowers home sales", district="West"),
    document("d", "2020-04-01", "COVID-19 lowers home sales", district="East"),
    document("e", "2020-05-01", "coronavirus outbreak lowers sales of homes", district="West"),
    document("f", "2020-05-01", "home sales raises home prices", "snow lowers home prices"),
    document("g", "2020-05-01", "home prices raises property taxes"),
)


def summary(influences):
    return [(f.cause, f.effect, f.sign, f.sources) for f in influences.findings]


def test_drivers_gather_every_name_and_rank_by_sources(imported):
    found = imported(HOUSING).drivers("home sales")
    assert summary(found) == [
        ("mortgage rates", "home sales", -1, 3),
        ("COVID-19", "home sales", -1, 2),
    ]
    rates = found.findings[0]
    assert (rates.first, rates.last, rates.modality) == ("2019-03-01", "2019-10-01", "both")
    assert [citation.modality for citation in rates.citations][-1] == "expected"
    assert "covers 4 variables" in str(found)


def test_a_narrow_name_keeps_its_own_row(imported):
    found = imported(HOUSING).drivers("new home sales")
    assert summary(found) == [("mortgage rates", "new home sales", -1, 1)]


def test_a_row_about_one_narrower_variable_bears_its_name(imported):
    said = "emergency loans raises payrolls", "rates lowers loans"
    found = imported(stated(document("a", None, *said))).drivers("payrolls")
    assert found.findings[0].cause == "emergency loans"


def test_periods_and_groups_side_by_side(imported):
    atlas = imported(HOUSING)

    def sources(*compare):
        found = atlas.drivers("home sales", compare=compare)
        return [[each and each.sources for each in parts] for parts in found.by_part]

    assert sources("2019", "2020") == [[3, None], [None, 2]]
    assert sources("district=East", "district=West") == [[1, 2], [1, 1]]
    assert sources("..2019-06", "2019-07..2019-12") == [[1, 2]]


def test_a_small_period_is_not_crowded_out_by_a_large_one(imported):
    busy = [
        document(f"n{i}", "2019-01-01", "rain raises yields", "sun raises yields") for i in "ab"
    ]
    atlas = imported(stated(*busy, document("z", "2020-01-01", "hail lowers yields")))
    found = atlas.drivers("yields", compare=["2019", "2020"], limit=2)
    assert [finding.cause for finding in found.findings] == ["rain", "hail"]
    assert "2 of 3 shown" in str(found)


@pytest.mark.parametrize(
    ("label", "message"),
    [
        ("2001", "Dates run from 2019-03-01 to 2020-05-01"),
        ("district=North", "can be East, West"),
        ("spring", "is not a date"),
        ("..", "is no group"),
    ],
)
def test_a_part_that_matches_nothing_shows_what_exists(imported, label, message):
    with pytest.raises(InputError, match=message):
        imported(HOUSING).drivers("home sales", compare=["2019", label])


def test_least_support_counts_after_the_roll_up(imported):
    found = imported(HOUSING).within(min_support=3).drivers("home sales")
    assert summary(found) == [("mortgage rates", "home sales", -1, 3)]


def test_a_filter_changes_the_evidence_but_not_the_names(imported):
    atlas = imported(HOUSING)
    assert summary(atlas.within(since="2020-05").effects("pandemic")) == [
        ("COVID-19", "home sales", -1, 1)
    ]
    assert "does not state any effects" in str(atlas.within(until="2019").effects("pandemic"))


def test_reprints_and_one_document_under_two_names_count_once(imported):
    wire = " ".join(f"word{number}" for number in range(60))
    claims = "tariffs raises costs", "steel tariffs raises costs"
    atlas = imported(stated(*(document(id, None, *claims, text=wire) for id in "ab")))
    assert summary(atlas.effects("tariffs")) == [("tariffs", "costs", 1, 1)]


def test_an_effect_on_one_thing_is_direct_or_else_a_path(imported):
    atlas = imported(HOUSING)
    direct = atlas.effects("home prices", on="taxes")
    assert (summary(direct), direct.indirect) == ([("home prices", "property taxes", 1, 1)], None)
    indirect = atlas.effects("snow", on="property taxes")
    assert (indirect.findings, indirect.indirect.sign) == ((), -1)


def test_a_link_inside_a_concept_keeps_its_names(imported):
    atlas = imported(stated(document("a", None, "starting wages raises wages")))
    assert summary(atlas.drivers("wages")) == [("starting wages", "wages", 1, 1)]


def test_a_contested_finding_quotes_both_sides_until_an_edit_settles_it(imported):
    says = {"a": "raises", "b": "raises", "c": "lowers"}
    atlas = imported(stated(*(document(i, None, f"rain {v} yields") for i, v in says.items())))
    assert '(-) "rain lowers yields." [c]' in str(atlas.drivers("yields"))
    atlas.edit_sign("rain", "yields", 1)
    assert atlas.drivers("yields").findings[0].votes == (3, 0)


def test_an_assumed_link_is_last_and_has_no_source(imported):
    guess = {"cause": "mood", "effect": "sales", "evidence": [{"origin": "assumed"}]}
    found = imported(atlas_json([guess, ("prices", "sales", -1)])).drivers("sales")
    assert [(f.cause, f.sources, f.modality) for f in found.findings] == [
        ("prices", 1, "observed"),
        ("mood", 0, "assumed"),
    ]


def test_every_line_of_the_brief_cites_its_source(imported):
    brief = imported(HOUSING).drivers("home sales", compare=["2019", "2020"]).to_markdown()
    lines = [line for line in brief.splitlines() if line.startswith("- ")]
    assert [line.rsplit(" (", 1)[1] for line in lines] == ["a, 2019-03-01)", "d, 2020-04-01)"]


def test_names_and_quotes_stay_text_in_every_format(imported):
    name = "=SUM(A1) <b>[x](y)</b> \x1b[31m"
    found = imported(stated(document("a", None, f"{name} raises wages"))).drivers("wages")
    page = MarkdownIt().render(found.to_markdown())
    assert "<b>" not in page and "<a" not in page and "&lt;b&gt;" in page
    (row,) = csv.DictReader(found.to_csv().splitlines())
    assert row["cause"].startswith("'=SUM") and row["world"] == "a"
    assert "\x1b" not in str(found) + found.to_csv() + page
