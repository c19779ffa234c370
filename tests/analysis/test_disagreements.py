import pytest

from causal_cartographer import InputError
from support.statements import document, stated

UP, DOWN = "rain raises corn yields", "rain lowers corn yields"
MAY, JUNE, LATER = "2019-05-01", "2019-06-01", "2020-06-01"


def kinds(imported, *said, **options):
    documents = (
        document(f"d{number}", date, statement, district=district)
        for number, (statement, date, district) in enumerate(said)
    )
    return [case.kind for case in imported(stated(*documents)).disagreements(**options).cases]


@pytest.mark.parametrize(
    ("kind", "said"),
    [
        ("real", [(UP, MAY, "East"), (DOWN, JUNE, "East")]),
        ("real", [(UP, MAY, "A"), (UP, MAY, "B"), (DOWN, MAY, "C"), (DOWN, MAY, "D")]),
        ("real", [(UP, None, None), ("rainfall lowers yields of corn", None, None)]),
        ("lone", [(UP, MAY, "A"), (UP, MAY, "B"), (UP, JUNE, "C"), (DOWN, MAY, "D")]),
        ("periods", [(UP, MAY, "East"), (DOWN, LATER, "East")]),
        ("places", [(UP, MAY, "East"), (DOWN, MAY, "West")]),
        ("places", [(UP, MAY, "A"), (UP, MAY, "B"), (DOWN, MAY, "C"), (DOWN, JUNE, "C")]),
        ("subjects", [("rain raises demand", MAY, "A"), ("rain lowers demand", MAY, "A")]),
        (
            "subjects",
            [("rain raises new home sales", MAY, "A"), ("rain lowers old home sales", MAY, "A")],
        ),
    ],
)
def test_each_case_gets_its_plainest_reason(imported, kind, said):
    assert kinds(imported, *said) == [kind]


@pytest.mark.parametrize(
    "statements",
    [
        ("labor shortage raises wages", "labor supply lowers wages"),
        ("oil demand raises oil prices", "oil supply lowers oil prices"),
        ("cold weather lowers tourism", "warm weather raises tourism"),
        (UP, "rain moves corn yields"),
    ],
)
def test_opposite_causes_and_unsigned_claims_are_no_disagreement(imported, statements):
    assert kinds(imported, *((statement, MAY, "East") for statement in statements)) == []


@pytest.mark.parametrize(("each_side", "kind"), [(1, "lone"), (2, "real")])
def test_what_a_model_read_needs_two_sources_on_each_side(imported, each_side, kind):
    said = [UP, DOWN] * each_side
    data = stated(*(document(f"d{n}", MAY, statement) for n, statement in enumerate(said)))
    data["worlds"] = [world | {"state": "read"} for world in data["worlds"]]
    assert [case.kind for case in imported(data).disagreements().cases] == [kind]


def test_one_source_cannot_disagree_with_itself(imported):
    found = imported(stated(document("a", MAY, UP, DOWN))).disagreements()
    assert found.cases == () and "No link has opposite signs" in str(found)


def test_the_user_can_choose_the_field_and_the_name(imported):
    atlas = imported(
        stated(
            document("a", MAY, UP, "sun raises tourism", soil="sand"),
            document("b", MAY, DOWN, soil="clay"),
        )
    )
    assert atlas.disagreements().counts["real"] == 1
    assert "raises where soil is sand" in str(atlas.disagreements(by="soil"))
    assert atlas.disagreements("tourism").cases == ()
    with pytest.raises(InputError, match="fields are: soil"):
        atlas.disagreements(by="colour")
