"""The sentence reader on the real gate, with a model that agrees to every claim."""

import pytest

from causal_cartographer import Document
from causal_cartographer.extraction.gate import EnglishGate
from causal_cartographer.extraction.sentence_reader import SentenceReader
from causal_cartographer.extraction.windows import windows
from causal_cartographer.models.model import Model
from support import ScriptedBackend

pytestmark = pytest.mark.real_model

GATE = EnglishGate()  # its network is loaded by the first sentence

LINKS = {
    "a list of causes": (
        "Drought, higher fuel costs and a weak peso pushed up food prices.",
        "drought + food prices; fuel costs + food prices; peso - food prices",
    ),
    "a list of effects": (
        "The strike reduced steel output, exports and tax revenue.",
        "strike - steel output; strike - exports; strike - tax revenue",
    ),
    "a chain": (
        "Lower interest rates boosted home sales, which in turn raised lumber prices.",
        "interest rates - home sales; home sales + lumber prices",
    ),
    "a passive": (
        "Airline profits were hurt by higher fuel prices.",
        "fuel prices - airline profits",
    ),
    "worsened": (
        "The labor shortage worsened because of lower immigration.",
        "immigration - labor shortage",
    ),
    "a good thing that worsens": (
        "Credit quality worsened because of higher unemployment.",
        "unemployment - credit quality",
    ),
    "a bad thing that improves": (
        "Port congestion improved thanks to longer shifts.",
        "shifts - port congestion",
    ),
    "a cause that improves something else": (
        "Warm weather improved crop yields.",
        "warm weather + crop yields",
    ),
    "eased": (
        "Supply bottlenecks eased, lifting factory output.",
        "supply bottlenecks - factory output",
    ),
    "cuts that ease": (
        "Job cuts eased because of stronger export orders.",
        "export orders - job cuts",
    ),
    "increases that shrink": (
        "Smaller wage increases reduced consumer spending.",
        "wage growth + consumer spending",
    ),
    "the effect first": (
        "Copper prices rose on the back of stronger Chinese demand.",
        "Chinese demand + copper prices",
    ),
    "as a result": (
        "Mortgage rates rose sharply. As a result, home sales fell.",
        "mortgage rates - home sales",
    ),
    "as a result, at the end": (
        "A frost hit Brazil. Coffee prices jumped as a result.",
        "frost + coffee prices",
    ),
    "hard line breaks": (
        "Higher mortgage\nrates reduced home\r\nsales in the spring.",
        "mortgage rates - home sales",
    ),
    "one cause denied": (
        "Factory output fell not because of the strike but because of a chip shortage.",
        "chip shortage - factory output",
    ),
    "a cause after a denial": (
        "Car sales were unaffected by tariffs and fell because of higher interest rates.",
        "interest rates - car sales",
    ),
}


def read(text):
    backend = ScriptedBackend(lambda request: "yes" if request.choices else "none")
    return SentenceReader(GATE).read(Document("w", text), Model(backend)), backend.requests


@pytest.mark.parametrize(("text", "links"), LINKS.values(), ids=LINKS)
def test_links_and_their_signs(text, links):
    claims = read(text)[0].claims
    signs = {1: "+", -1: "-", None: "?"}
    assert {f"{c.cause} {signs[c.sign]} {c.effect}" for c in claims} == set(links.split("; "))
    assert all(c.quote == text[c.start : c.end] == text for c in claims)
    assert {c.modality for c in claims} == {"observed"}


@pytest.mark.parametrize(
    "text",
    [
        "Higher tariffs did not affect car sales.",
        "Car sales were not affected by higher tariffs.",
        "Higher tariffs had no effect on car sales.",
        "Higher tariffs didn't reduce car sales.",
        "Neither the storm nor the strike affected factory output.",
        "There is no evidence that higher tariffs reduced car sales.",
        "Car sales rose despite higher tariffs.",
    ],
)
def test_a_denial_is_no_link(text):
    assert read(text)[0].claims == []


@pytest.mark.parametrize(
    ("text", "sign"),
    [
        ("Higher tariffs will raise car prices next year.", 1),
        ("Analysts expect lower interest rates to lift home sales.", -1),
        ("If oil prices rise, airline profits would fall.", -1),
    ],
)
def test_a_forecast_or_conditional_is_a_link_with_expected_values(text, sign):
    evidence, _ = read(text)
    assert [(claim.sign, claim.modality) for claim in evidence.claims] == [(sign, "expected")]
    assert [seen.modality for seen in evidence.observations] == ["expected"] * 2


def test_abbreviations_end_no_sentence():
    sentence = "Higher U.S. tariffs raised steel prices in St. Louis."
    (claim,) = read(f"{sentence} Rents were flat.")[0].claims
    assert (claim.cause, claim.effect, claim.quote) == ("U.S. tariffs", "steel prices", sentence)


@pytest.mark.parametrize(
    ("text", "setting"),
    [
        ("Oil prices fell 4% to $51 a barrel as fuel demand slumped.", "down, 51 USD per barrel"),
        ("Unemployment rose to 5.2% from 4.9% because of factory closures.", "up, 5.2%"),
        (
            "Gold prices rose $20 to $1,550 an ounce as the dollar weakened.",
            "up, 1,550 USD per ounce",
        ),
        ("Wheat prices rose 10 to 15 percent because of the drought.", "up"),
    ],
)
def test_figures(text, setting):
    evidence, _ = read(text)
    (claim,) = evidence.claims
    assert [str(o.setting) for o in evidence.observations if o.name == claim.effect] == [setting]


@pytest.mark.parametrize(
    "text",
    [
        "Die Preise stiegen wegen der Dürre in Bayern.",
        "Les prix ont augmenté à cause de la sécheresse.",
        "干旱导致粮食价格上涨。",
    ],
)
def test_other_languages_go_to_the_model(text):
    assert [request.user for request in read(text)[1]] == [text]


@pytest.mark.parametrize(
    "text",
    [
        "Susza sprawiła, że zbiory spadły, i to podniosło ceny zboża.",
        "De droogte had lagere opbrengsten tot gevolg voor de boeren.",
    ],
)
def test_one_small_english_word_does_not_make_a_sentence_english(text):
    assert GATE.screen(text, next(windows(text))) is None
