import pytest

from causal_cartographer.core.names import is_generic, name_key
from causal_cartographer.core.values import Setting
from causal_cartographer.extraction.figures import read_figures
from causal_cartographer.extraction.findings import Phrase
from causal_cartographer.extraction.name_guards import why_different
from causal_cartographer.extraction.neutral_names import neutral_name
from causal_cartographer.extraction.sentences import Span


@pytest.mark.parametrize(
    ("phrase", "read", "name", "direction"),
    [
        ("Higher mortgage\nrates", None, "mortgage rates", "up"),
        ("a decline in orders", "true", "orders", "down"),
        ("Price increases", "true", "price", "up"),
        ("higher education", "up", "higher education", "up"),
        ("power cuts", "true", "power cuts", "true"),
        ("OPEC output", "down", "OPEC output", "down"),
        ("Hurricane Harvey", "true", "Hurricane Harvey", "true"),
        ("China exports", "up", "China exports", "up"),
        ("increase", "up", "increase", "up"),
    ],
)
def test_direction_words_move_from_the_name_to_the_direction(phrase, read, name, direction):
    assert neutral_name(Phrase(Span(0, len(phrase)), read), phrase) == (name, direction)


@pytest.mark.parametrize(
    ("following", "level", "move"),
    [
        (" fell 4% to $51 a barrel", Setting(value=51, unit="USD per barrel"), "fell 4%"),
        (" rose from 3% to 3.4 percent.", Setting(value=3.4, unit="%"), None),
        (" averaged 1.2 million barrels", Setting(value=1_200_000, unit="barrels"), None),
        (" rose 3 to 5 percent", None, "rose 3 to 5 percent"),
        (" returned to 2019 levels", None, None),
        (" were 5 percent higher", None, None),
        (" fell, while rents rose to $900", None, None),
    ],
)
def test_a_level_is_told_from_a_move_a_range_and_a_year(following, level, move):
    figures = read_figures(following)
    assert (figures.level, figures.move) == (level, move)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Oil Prices", "the price of oil"),
        ("U.S. labour costs", "US labor cost"),
        ("café rents", "cafe rent"),
        ("manufacturers' inventories", "manufacturer inventory"),
    ],
)
def test_spellings_of_one_name_are_equal(a, b):
    assert name_key(a) == name_key(b)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("exports to China", "China exports"),
        ("vitamin A", "vitamin"),
        ("C++ use", "C use"),
        ("油价", "需求"),
    ],
)
def test_other_names_are_not(a, b):
    assert name_key(a) != name_key(b)


def test_generic_names():
    assert is_generic("overall demand") and is_generic("Sales growth")
    assert not is_generic("loan demand")


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("oil supply", "oil demand"),
        ("labor shortage", "labor supply"),
        ("home sales", "new home sales"),
        ("Texas rents", "Ohio rents"),
        ("residential construction", "nonresidential construction"),
        ("2-year yield", "10-year yield"),
        ("demand", "steel demand"),
        ("used car prices", "new car prices"),
        ("mortgage rates", "interest rates"),
        ("cattle prices", "livestock prices"),
        ("soybean prices", "corn and soybean prices"),
        ("drought", "drought relief efforts"),
    ],
)
def test_guards_keep_namesakes_and_inverses_apart(a, b):
    assert why_different(name_key(a), name_key(b))


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("COVID-19", "coronavirus pandemic"),
        ("US wages", "American pay"),
        ("GDP", "gross domestic product"),
    ],
)
def test_guards_leave_synonyms_to_the_model(a, b):
    assert why_different(name_key(a), name_key(b)) is None
