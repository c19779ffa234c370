"""A stand-in for the gate's network, so that readers can be tested with no download."""

import re

from causal_cartographer.extraction.findings import Finding, Phrase
from causal_cartographer.extraction.gate import Screening
from causal_cartographer.extraction.sentences import Span

_CLAIM = re.compile(r"(Higher|Lower) (.+?) (raised|cut|did not affect) (.+?)(?= to \$|\.$)", re.S)
_VALUE = re.compile(r"(.+?) (rose|fell)\b")
_WAYS = {
    "Higher": "up",
    "raised": "up",
    "rose": "up",
    "Lower": "down",
    "cut": "down",
    "fell": "down",
}


class PatternGate:
    """Knows "Higher X raised Y." and "X fell", senses "because", and cannot judge non-ASCII."""

    def __init__(self, confidence=0.9):
        self.confidence = confidence

    def screen(self, text, window):
        start, end = window.sentence.start, window.sentence.end
        if not text[start:end].isascii():
            return None
        if found := _CLAIM.search(text, start, end):
            cause = Phrase(Span(*found.span(2)), _WAYS[found[1]])
            effect = Phrase(Span(*found.span(4)), _WAYS.get(found[3]))
            return Screening(1.0, (cause, effect), (Finding(cause, effect, self.confidence),))
        if "because" in text[start:end]:
            return Screening(0.99)
        if found := _VALUE.match(text, start, end):
            return Screening(0.0, (Phrase(Span(*found.span(1)), _WAYS[found[2]]),))
        return Screening(0.0)
