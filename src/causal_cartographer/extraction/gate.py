"""The sentence gate: a small network that screens each sentence before the language model does.

It says how likely a sentence is to hold a claim, which phrases name variables, and how likely
each pair of them is to be cause and effect. It knows English only, and says when it cannot judge.
"""

import re
import threading
from dataclasses import dataclass
from itertools import permutations
from typing import Protocol

from causal_cartographer.core.evidence import Direction
from causal_cartographer.core.names import name_key
from causal_cartographer.extraction.findings import Finding, Phrase
from causal_cartographer.extraction.gate_network import GateNetwork, Scores, shipped_network
from causal_cartographer.extraction.name_guards import is_measure, why_different
from causal_cartographer.extraction.odds import to_probability
from causal_cartographer.extraction.sentences import Span
from causal_cartographer.extraction.windows import Tokens, Window, tokenise

_DIRECTIONS: tuple[Direction | None, ...] = ("up", "down", "flat", "true", "false", None)
_LEAST_CANDIDATE = 0.02
_IN_PHRASE = 0.4
_ENGLISH = frozenset(
    "the and to were are with that from have had this their which by it its been be not".split()
)
_LOOSE_ENDS = frozenset(
    "the a an of in on at to for from by with and or as that s about over surrounding".split()
)
_CAUSAL_SUFFIXES = frozenset("related driven induced led fueled fuelled linked".split())
_VERB = re.compile(r"[a-z]{3,}[^e]ed")  # "delayed" alone does not say what was
_ADJECTIVE = re.compile(r"(?i)\w*(?:nomic|tical|ational|mental|ancial)|heavy|new|domestic")
_LATIN = re.compile("[\x00-\u024f\u1e00-\u1eff]")


@dataclass(frozen=True, slots=True)
class Screening:
    """`causal` is a probability, and `candidates` come most likely first."""

    causal: float
    phrases: tuple[Phrase, ...] = ()
    candidates: tuple[Finding, ...] = ()


class Gate(Protocol):
    def screen(self, text: str, window: Window) -> Screening | None:
        """None if it cannot judge the sentence, which must then go to the model."""


class EnglishGate:
    def __init__(self, network: GateNetwork | None = None) -> None:
        self._network = network
        self._loading = threading.Lock()

    def screen(self, text: str, window: Window) -> Screening | None:
        tokens = tokenise(text, window)
        if not tokens.fits or not _is_english(text, tokens):
            return None
        with self._loading:
            self._network = self._network or shipped_network()
        scores = self._network.score(tokens)
        phrases = {
            (start, end): _phrase(tokens, scores, start, end)
            for start, end in _phrase_ranges(
                [word.of(text) for word in tokens.words], tokens, scores
            )
        }
        candidates = []
        for cause, effect in permutations(phrases, 2):
            likelihood = to_probability(scores.pair[slice(*cause), slice(*effect)].mean())
            finding = Finding(phrases[cause], phrases[effect], round(likelihood, 3))
            if likelihood >= _LEAST_CANDIDATE and finding.span.overlaps(window.sentence):
                candidates.append(finding)
        candidates.sort(key=lambda finding: -(finding.confidence or 0))
        return Screening(to_probability(scores.causal), tuple(phrases.values()), tuple(candidates))


def _is_english(text: str, tokens: Tokens) -> bool:
    """English has its small words, or words that the tokenizer knows whole. One small word alone
    proves little: "to" is Polish too, and "had" is Dutch."""
    import numpy as np

    words = [word.of(text) for word in tokens.words]
    letters = [letter for word in words for letter in word if letter.isalpha()]
    if sum(not _LATIN.match(letter) for letter in letters) > 0.3 * len(letters):
        return False
    small_words = len(_ENGLISH.intersection(word.lower() for word in words))
    sizes = np.diff([*tokens.firsts, len(tokens.ids) - 1])
    split = [size > 1 for word, size in zip(words, sizes, strict=True) if _is_plain(word)]
    return len(split) < 2 or sum(split) < (0.3, 0.45, 0.6, 1.1)[min(small_words, 3)] * len(split)


def _is_plain(word: str) -> bool:
    return word.isalpha() and word.islower() and len(word) > 2


def _phrase_ranges(words: list[str], tokens: Tokens, scores: Scores) -> list[tuple[int, int]]:
    import numpy as np

    odds = np.exp(scores.boundary - scores.boundary.max(axis=1, keepdims=True))
    inside = list(1 - odds[:, 0] / odds.sum(axis=1) >= _IN_PHRASE)
    starts = list(odds[:, 1] > odds[:, 2])
    for i in range(1, len(words) - 1):
        joined = tokens.words[i - 1].end + 1 == tokens.words[i + 1].start
        in_word = words[i] == "-" and joined and words[i + 1].lower() not in _CAUSAL_SUFFIXES
        if in_word and (inside[i - 1] or inside[i + 1]):  # "COVID-19" is not cut at its hyphen
            inside[i - 1 : i + 2], starts[i : i + 2] = [True] * 3, [False] * 2
    for i in range(len(words) - 1):  # nor is "economic slowdown" cut after its adjective
        is_noun_next = words[i + 1].isalpha() and words[i + 1] not in _LOOSE_ENDS | _ENGLISH
        if inside[i] and _ADJECTIVE.fullmatch(words[i]) and is_noun_next:
            inside[i + 1], starts[i + 1] = True, False
    ranges: list[tuple[int, int]] = []
    for i in filter(inside.__getitem__, range(len(words))):
        continues = ranges and ranges[-1][1] == i and not starts[i]
        if continues and tokens.segments[tokens.firsts[i]] == tokens.segments[tokens.firsts[i - 1]]:
            ranges[-1] = (ranges[-1][0], i + 1)
        else:
            ranges.append((i, i + 1))
    solid = [word[0].isalnum() and word not in _LOOSE_ENDS for word in words]
    for i in range(len(words) - 1):
        solid[i] |= words[i].isalpha() and words[i + 1] == "-" and inside[i + 1]  # "in-person"
    kept = ([i for i in range(*each) if solid[i]] for each in ranges)
    whole = (
        each for each in kept if len(each) > 1 or (each and not _VERB.fullmatch(words[each[0]]))
    )
    return [part for each in whole for part in _listed(words, each[0], each[-1] + 1)]


def _listed(words: list[str], start: int, end: int) -> list[tuple[int, int]]:
    """Split "sales and home prices" in two, but not "corn and soybean prices"."""
    for i in range(start + 1, end - 1):
        measures = (name_key(words[i - 1]), name_key(words[end - 1]))
        is_pair = words[i] == "and" and all(map(is_measure, measures))
        if is_pair and why_different(*measures):
            return [(start, i), *_listed(words, i + 1, end)]
    return [(start, end)]


def _phrase(tokens: Tokens, scores: Scores, start: int, end: int) -> Phrase:
    return Phrase(
        Span(tokens.words[start].start, tokens.words[end - 1].end),
        _DIRECTIONS[int(scores.mark[start:end].mean(axis=0).argmax())],
        expected=bool(scores.expected[start:end].mean() > 0),
    )
