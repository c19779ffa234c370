"""From the network's scores to phrases and candidates, with a network that is told its scores."""

import numpy as np
import pytest

from causal_cartographer.extraction import windows
from causal_cartographer.extraction.gate import EnglishGate
from causal_cartographer.extraction.gate_network import MARKS, Scores

SURE = 9.0
LONGEST_TOKEN = 8


@pytest.fixture(autouse=True)
def _tokenizer(monkeypatch):
    monkeypatch.setattr(windows, "token_ids", lambda word: [7] * -(-len(word) // LONGEST_TOKEN))


class FakeNetwork:
    """`tags` has a letter for each word: O outside a phrase, B at its start, I within it."""

    def __init__(self, tags, marks=None, pairs=(), expected=(), causal=SURE):
        size = len(tags)
        boundary = SURE * np.eye(3)[["OBI".index(tag) for tag in tags]]
        mark = np.eye(len(MARKS))[[MARKS.index(each) for each in marks or "?" * size]]
        pair = np.full((size, size), -SURE)
        for cause, effect, log_odds in pairs:
            pair[cause, effect] = log_odds
        is_expected = np.array([1.0 if word in expected else -1.0 for word in range(size)])
        self.scores = Scores(causal, boundary, mark, is_expected, pair)

    def score(self, tokens):
        assert len(tokens.words) == len(self.scores.boundary)
        return self.scores


def screen(text, *script, **more):
    *_, window = windows.windows(text)
    return EnglishGate(FakeNetwork(*script, **more)).screen(text, window)


@pytest.mark.parametrize(
    ("text", "tags", "phrases"),
    [
        ("oil prices rose", "BIO", ["oil prices"]),
        ("rents wages", "BB", ["rents", "wages"]),
        ("rose oil prices", "OII", ["oil prices"]),
        ("the price of oil , and", "BIIIII", ["price of oil"]),
        ("of the", "BI", []),
        ("COVID-19 spread", "BOOO", ["COVID-19"]),
        ("rents - wages", "BOB", ["rents", "wages"]),
        ("storm-related outages", "BOOB", ["storm", "outages"]),
        ("delayed by frost", "BOB", ["frost"]),
        ("delayed orders", "BI", ["delayed orders"]),
        ("feed rose", "BO", ["feed"]),
        ("sales and home prices", "BIII", ["sales", "home prices"]),
        ("corn and soybean prices", "BIII", ["corn and soybean prices"]),
        ("wages and salaries", "BII", ["wages and salaries"]),
        ("Rents rose. This hurt", "OBIIO", ["rose", "This"]),
    ],
)
def test_tags_become_phrases(text, tags, phrases):
    assert [phrase.span.of(text) for phrase in screen(text, tags).phrases] == phrases


def test_a_phrase_takes_the_mark_and_modality_of_most_of_its_words():
    found = screen("new home sales hit rents", "BIIOB", "+--?0", expected={0, 4})
    assert [(p.direction, p.expected) for p in found.phrases] == [("down", False), ("false", True)]


def test_candidates_come_most_likely_first_without_the_hopeless():
    text = "rain mud falls"
    found = screen(text, "BBB", pairs=[(0, 1, 0.0), (1, 2, 2.0)], causal=0.0)
    pairs = [
        (c.cause.span.of(text), c.effect.span.of(text), c.confidence) for c in found.candidates
    ]
    assert pairs == [("mud", "falls", 0.881), ("rain", "mud", 0.5)]
    assert found.causal == 0.5


def test_a_pair_within_the_sentence_before_is_not_proposed_again():
    text = "Rain made mud. This caused falls"
    found = screen(text, "BOBOOOB", pairs=[(0, 2, SURE), (2, 6, SURE)])
    assert [c.effect.span.of(text) for c in found.candidates] == ["falls"]


def test_extreme_odds_do_not_overflow():
    assert screen("rain", "B", causal=-1e4).causal == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize(
    "text",
    ["干旱导致粮食价格上涨", "Trockenheit verteuerte sämtliche wichtigen Waren", "," * 600 + "a"],
    ids=["another script", "words that the tokenizer splits", "too many tokens"],
)
def test_it_says_when_it_cannot_judge(text):
    assert screen(text, "O") is None
