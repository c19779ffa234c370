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
        ("Fall harvest delays", "true", "fall harvest delays", "true"),
        ("fall in orders", "true", "orders", "down"),
        ("improving labor shortages", "down", "labor shortages", "down"),
        ("improving sales", "true", "sales", "up"),
        ("Fewer job cuts", "down", "job cuts", "down"),
        ("High-speed rail", "true", "high-speed rail", "true"),
        ("T-bill yields", "up", "T-bill yields", "up"),
        ("waning overall demand", None, "demand", "down"),
        ("tariff-induced", "true", "tariff", "true"),
    ],
)
def test_direction_words_move_from_the_name_to_the_direction(phrase, read, name, direction):
    assert neutral_name(Phrase(Span(0, len(phrase)), read), phrase) == (name, direction)


@pytest.mark.parametrize(
    ("marked", "name", "direction"),
    [
        ("The [job cuts] eased.", "job cuts", "down"),
        ("Fewer [job cuts] helped.", "job cuts", "down"),
        ("Big [output cuts] helped.", "output", "down"),
        ("Smaller [wage] increases helped.", "wage growth", "down"),
        ("Slower [trade] increases risk.", "trade", "down"),
        ("A mortgage is dear: [mort-\ngage rates] fell.", "mortgage rates", "down"),
        ("The [single-\r\nfamily starts] fell.", "single-family starts", "down"),
        ("The [one-\nand two-bed rents] fell.", "one- and two-bed rents", "down"),
    ],
)
def test_the_text_around_a_phrase_settles_its_name(marked, name, direction):
    phrase = Phrase(Span(marked.index("["), marked.index("]") - 1), "down")
    assert neutral_name(phrase, marked.replace("[", "").replace("]", "")) == (name, direction)


@pytest.mark.parametrize(
    ("following", "level", "move"),
    [
        (" fell 4% to $51 a barrel", Setting(value=51, unit="USD per barrel"), "fell 4%"),
        (" rose from 3% to 3.4 percent.", Setting(value=3.4, unit="%"), None),
        (" averaged 1.2 million barrels", Setting(value=1_200_000, unit="barrels"), None),
        (" rose 3 to 5 percent", None, "rose 3 to 5 percent"),
        (" rose $20 to $1,550 an ounce", Setting(value=1550, unit="USD per ounce"), None),
        (" rose $2 to $3 an hour", None, None),
        (" rose $2 to $3 million", None, None),
        (" rose to $5m", Setting(value=5_000_000, unit="USD"), None),
        (" rose to 5m", None, None),
        (" fell at 40 stores", None, None),
        (" are 2 times the fuel cost", None, None),
        (" to 40 countries fell", None, None),
        (" fell to 900 trips", Setting(value=900), None),
        (" stood at 52.4 this month", Setting(value=52.4), None),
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
        ("migration to cities", "migration from cities"),
        ("retail costs", "retail prices"),
        ("San Francisco costs", "San Francisco prices"),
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
        ("input costs", "input prices"),
    ],
)
def test_guards_leave_synonyms_to_the_model(a, b):
    assert why_different(name_key(a), name_key(b)) is None


@pytest.mark.parametrize(
    ("text", "read", "direction"),
    [
        ("The virus forced [store closures] in May.", "down", "true"),
        ("There were fewer [store closures].", "down", "down"),
        ("[Supply disruptions] have since eased.", "down", "down"),
        ("[Credit quality] worsened further.", "up", "down"),
        ("It was the [rain] improved yields.", "true", "true"),
        ("Trade was hard, due to higher [tariffs] and little demand.", "down", "up"),
        ("Lower [fares] filled the trains.", "up", "down"),
        ("Firms saw no higher [fares].", "flat", "flat"),
    ],
)
def test_a_direction_is_held_to_the_words_around_it(text, read, direction):
    span = Span(text.index("["), text.index("]") - 1)
    plain = text.replace("[", "").replace("]", "")
    assert neutral_name(Phrase(span, read), plain)[1] == direction
