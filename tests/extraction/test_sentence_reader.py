import json

import pytest

from causal_cartographer import Document
from causal_cartographer.errors import ModelError, ModelSetupError
from causal_cartographer.extraction.findings import Finding, Phrase
from causal_cartographer.extraction.gate import Screening
from causal_cartographer.extraction.sentence_reader import SentenceReader
from causal_cartographer.extraction.sentences import Span
from causal_cartographer.models.backend import NoBackend
from causal_cartographer.models.model import Model
from support import ScriptedBackend
from support.gate import PatternGate


def read(text, replies, gate=None, describe=False, is_small=True, title=None):
    backend = ScriptedBackend(replies, is_small)
    reader = SentenceReader(gate or PatternGate(), describe)
    return reader.read(Document("w", text, title), Model(backend)), backend.requests


def test_a_claim_has_its_quote_sign_and_values():
    text = "Intro.\r\nLower fuel\ndemand cut oil prices to $51 a barrel. Exports rose."
    evidence, requests = read(text, ["yes"])
    (claim,) = evidence.claims
    assert (claim.cause, claim.effect, claim.sign) == ("fuel demand", "oil prices", 1)
    assert text[claim.start : claim.end] == claim.quote == text[8:-14]
    values = {seen.name: str(seen.setting) for seen in evidence.observations}
    assert values == {
        "oil prices": "down, 51 USD per barrel",
        "fuel demand": "down",
        "exports": "up",
    }
    assert len(requests) == 1


def test_the_model_can_turn_a_candidate_down():
    assert read("Higher rents cut moves.", ["no"])[0].claims == []


def test_a_denial_is_dropped_and_counted():
    evidence, _ = read("Higher rents did not affect moves.", ["yes"])
    assert evidence.claims == []
    assert evidence.sources[0].dropped == {"the text denies it": 1}


@pytest.mark.parametrize(
    ("text", "is_claim"),
    [
        ("The tolls raised costs but did not affect trips.", False),
        ("The tolls rose. That did not affect trips.", False),
        ("The tolls did not affect U.S. trips.", False),
        ("The trips fell, but not because of tolls.", False),
        ("There is no evidence that tolls cut trips.", False),
        ("Drivers do not expect that tolls will cut trips.", False),
        ("There is no sign that fuel matters, but tolls cut trips.", True),
        ("The tolls did not affect costs, but they cut trips.", True),
        ("The trips were unaffected by rain and fell because of tolls.", True),
    ],
)
def test_a_denial_counts_only_in_the_clause_of_the_claim(text, is_claim):
    cause, effect = (
        Phrase(Span(text.index(w), text.index(w) + 5), "up") for w in ("tolls", "trips")
    )

    class Credulous:
        def screen(self, text, window):
            return Screening(1, (), (Finding(cause, effect, 0.9),))

    assert bool(read(text, lambda request: "yes", Credulous())[0].claims) == is_claim


@pytest.mark.parametrize(
    ("following", "name"),
    [
        ("for steel this year", "demand for steel"),
        ("over the last year", "demand"),
        ("of 3 percent", "demand"),
        ("over time", "demand"),
    ],
)
def test_a_time_or_an_amount_is_no_subject(following, name):
    reply = "tolls (up) -> demand (down)"
    evidence, _ = read(f"Lower demand {following} came because of tolls.", [reply])
    assert [claim.effect for claim in evidence.claims] == [name]


def test_an_adjective_is_dropped_and_counted():
    reply = "reluctant (true) -> showings (down)"
    evidence, _ = read("Showings fell because sellers were reluctant.", [reply])
    assert evidence.sources[0].dropped == {"an adjective is no variable": 1}


def test_text_that_the_gate_cannot_judge_goes_to_the_model():
    reply = "sequía (true) -> cosecha (down)\nlluvia (up) -> cosecha (down)"
    invented = "\ncayó (true) -> sequía (up)"
    evidence, _ = read("La cosecha cayó por la sequía.", [reply + invented, "yes", "no"])
    assert [(c.cause, c.effect, c.sign) for c in evidence.claims] == [("sequía", "cosecha", -1)]
    assert evidence.sources[0].dropped == {"its words are not in the text": 1}


def test_the_model_lists_claims_where_the_gate_senses_one_but_has_no_pair():
    evidence, _ = read("Moves will slow because rents are up.", ["rents (up) -> Moves (down)"])
    assert [(c.effect, c.modality) for c in evidence.claims] == [("moves", "expected")]
    assert {seen.modality for seen in evidence.observations} == {"expected"}


def test_a_capable_model_lists_the_claims_of_every_passing_sentence():
    text = "Hello. Higher rents cut moves."
    evidence, requests = read(text, ["rents (up) -> moves (down)"], is_small=False)
    assert [request.user for request in requests] == ["Higher rents cut moves."]
    assert [claim.sign for claim in evidence.claims] == [-1]


def test_a_malformed_reply_fails_the_document():
    with pytest.raises(ModelError, match="each line must read"):
        read("Moves slowed because rents are up.", lambda request: "Sure! Rents matter.")


@pytest.mark.parametrize(
    ("text", "title", "name"),
    [
        ("Loan demand rose. Higher tolls cut demand.", None, "loan demand"),
        ("Hoteliers spoke. Higher tolls cut demand.", None, "hotel demand"),
        ("Hoteliers spoke.\n\nHigher tolls cut demand.", None, "demand"),
        ("Hoteliers spoke. A toy company says Higher tolls cut demand.", None, "demand"),
        ("Loan demand rose. Farmers say Higher tolls cut demand.", None, "farm demand"),
        ("Higher tolls cut demand.", "Survey, Ohio: Trucking", "trucking demand"),
        ("Higher tolls cut demand.", "Survey, St. Louis: Prices", "St. Louis demand"),
        (
            "Miners spoke. Farms and hotels say Higher tolls cut demand.",
            "",
            "farm and hotel demand",
        ),
        ("Higher tolls cut demand.", "Ferries", "ferries demand"),
        ("Higher bank fees cut demand.", "A long headline about nothing", "demand"),
    ],
)
def test_a_bare_name_takes_its_subject_from_the_passage_but_not_from_its_partner(text, title, name):
    (claim,) = read(text, ["yes"], title=title)[0].claims
    assert (claim.effect, claim.effect_text) == (name, "demand")


def test_a_sector_named_later_in_the_sentence_does_not_change_the_subject():
    text = "Loan demand rose. Then demand fell because of tolls, farmers say."
    cause, effect = (
        Phrase(Span(text.rindex(w), text.rindex(w) + len(w)), "up") for w in ("tolls", "demand")
    )

    class Knowing:
        def screen(self, text, window):
            if window.sentence.start == 0:
                return Screening(0, (Phrase(Span(0, 11), "up"),), ())
            return Screening(1, (), (Finding(cause, effect, 0.9),))

    (claim,) = read(text, ["yes"], Knowing())[0].claims
    assert claim.effect == "loan demand"


def test_a_chain_keeps_its_steps_and_drops_its_shortcut():
    rain, mud, falls = (Phrase(Span(at, at + 4), "up") for at in (0, 5, 10))

    class Chain:
        def screen(self, text, window):
            pairs = [(rain, mud, 0.9), (mud, falls, 0.9), (rain, falls, 0.9), (mud, rain, 0.7)]
            return Screening(1, (), tuple(Finding(*pair) for pair in pairs))

    evidence, _ = read("rain muds fall", lambda request: "yes", Chain())
    assert [(c.cause, c.effect) for c in evidence.claims] == [("rain", "muds"), ("muds", "fall")]


def test_describing_adds_descriptions_and_assumed_confounders():
    glossary = {
        "links": [{"cause": "Rents", "effect": "moves", "description": "Dear.", "context": None}],
        "variables": [
            {"name": "rents", "description": "Monthly rent.", "type": "number", "values": None},
            {"name": "invented", "description": "No.", "type": "trend", "values": None},
        ],
        "confounders": [
            {"name": "jobs", "description": "Local jobs.", "affects": ["rents", "moves"]},
            {"name": "luck", "description": "", "affects": ["rents", "nothing"]},
        ],
    }
    evidence, _ = read("Higher rents cut moves.", ["yes", json.dumps(glossary)], describe=True)
    assert {d.name for d in evidence.definitions} == {"rents", "jobs"}
    assert evidence.claims[0].description == "Dear."
    assumed = {(c.cause, c.effect) for c in evidence.claims if c.origin == "assumed"}
    assert assumed == {("jobs", "rents"), ("jobs", "moves")}
    assert "jobs" not in {seen.name for seen in evidence.observations}


def test_reading_needs_a_model():
    with pytest.raises(ModelSetupError, match="--model none"):
        SentenceReader(PatternGate()).read(Document("w", "Hello."), Model(NoBackend()))
