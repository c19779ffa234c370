import pytest

from causal_cartographer import InputError
from support.statements import document, stated

TARIFFS, VIRUS, STEADY = "tariffs raises costs", "COVID-19 lowers travel", "rain raises yields"
YEAR = stated(
    *(document(f"jan{i}", "2020-01-15", TARIFFS, STEADY) for i in range(4)),
    document("mar0", "2020-03-04", TARIFFS, STEADY),
    document("mar1", "2020-03-04", "coronavirus lowers travel", STEADY),
    *(document(f"apr{i}", "2020-04-15", VIRUS, STEADY) for i in range(2)),
    *(document(f"apr{i}", "2020-04-15", VIRUS, STEADY, "loans raises cash") for i in (2, 3)),
    document("apr4", "2020-04-15", VIRUS, STEADY, "locusts lowers wheat"),
    document("undated", None, TARIFFS),
)


def statuses(changes, kind):
    return {shift.name: shift.status for shift in changes.shifts if shift.kind == kind}


def test_new_rising_and_fading_by_share_with_one_offs_left_out(imported):
    changes = imported(YEAR).changes(since="2020-04")
    assert statuses(changes, "link") == {
        "loans -> cash": "new",
        "COVID-19 -> travel": "rising",
        "tariffs -> costs": "fading",
    }
    concepts = statuses(changes, "concept")
    assert concepts["COVID-19"] == "rising" and not {"rain", "locusts"} & concepts.keys()
    assert (changes.one_offs, changes.undated) == (3, 1)
    tariffs = next(shift for shift in changes.shifts if shift.name == "tariffs")
    assert (tariffs.before_share, tariffs.recent_share, tariffs.significant) == (5 / 6, 0, True)
    assert tariffs.citation.date < "2020-04"


def test_a_filter_gives_the_same_periods_and_the_default_is_the_latest_month(imported):
    atlas = imported(YEAR)
    assert atlas.within(since="2020-04").changes() == atlas.changes(since="2020-04")
    assert atlas.changes() == atlas.changes(since="2020-04")
    assert atlas.changes(baseline="2020-03").before.worlds == {"mar0", "mar1"}
    assert "locusts" in statuses(atlas.within(min_support=1).changes(), "concept")


def test_a_reprint_does_not_make_a_one_off_new(imported):
    wire = " ".join(f"word{number}" for number in range(60))
    copies = (document(id, "2020-04-01", VIRUS, text=wire) for id in "ab")
    atlas = imported(stated(document("old", "2020-01-01", STEADY), *copies))
    assert atlas.changes().shifts == ()


def test_a_rare_link_missing_from_a_short_period_is_not_fading(imported):
    old = [document(f"o{i}", "2019-01-01", TARIFFS if i < 2 else STEADY) for i in range(20)]
    atlas = imported(stated(*old, *(document(id, "2020-01-01", STEADY) for id in "ab")))
    assert atlas.changes().shifts == ()


def test_a_failed_document_is_in_no_share(imported):
    failed = {"id": "bad", "date": "2020-04-15", "state": "failed"}
    atlas = imported(YEAR | {"worlds": [*YEAR["worlds"], failed]})
    assert atlas.timeline(["rain"]).series[0].shares == (1, 1, 1)


@pytest.mark.parametrize("since", ["2019", "2021"])
def test_an_empty_period_shows_the_dates_that_exist(imported, since):
    with pytest.raises(InputError, match="Dates run from 2020-01-15 to 2020-04-15"):
        imported(YEAR).changes(since=since)


def test_an_undated_atlas_has_no_changes(imported):
    atlas = imported(stated(document("a", None, STEADY)))
    for ask in (atlas.changes, lambda: atlas.timeline(["rain"])):
        with pytest.raises(InputError, match="No document has a date"):
            ask()


def test_a_timeline_finds_when_one_name_overtook_another(imported):
    atlas = imported(YEAR)
    timeline = atlas.timeline(["tariffs", "pandemic"])
    assert timeline.periods == ("2020-01", "2020-03", "2020-04")
    assert [series.shares for series in timeline.series] == [(1, 0.5, 0), (0, 0.5, 1)]
    (crossing,) = timeline.crossings
    assert (crossing.leader, crossing.period, crossing.after) == ("pandemic", "2020-04", "2020-01")
    assert atlas.timeline(["tariffs"], by="quarter").periods == ("2020-Q1", "2020-Q2")
    assert "No name overtook" in str(atlas.timeline(["rain", "tariffs"]))


def test_plots_are_the_same_each_time_and_take_names_as_text(imported, tmp_path):
    odd = r"$\bad{ $ 价"
    atlas = imported(stated(*(document(m, f"2020-{m}", f"{odd} raises x") for m in ("01", "02"))))
    first, second = (atlas.plot(atlas.timeline([odd]), name) for name in ("a.svg", "b.svg"))
    assert first.read_bytes() == second.read_bytes()
    with pytest.raises(InputError, match=r"\.png"):
        atlas.plot(atlas.changes(), tmp_path / "plot.docx")
