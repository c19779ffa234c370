"""Turn findings into records, with the checks that every reader shares.

Quotes are cut from the text by offset, never copied from a model, so they are always verbatim.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace

from causal_cartographer.core.evidence import (
    Claim,
    Definition,
    Direction,
    Document,
    Evidence,
    Observation,
    Source,
    Strength,
    sign_of,
)
from causal_cartographer.core.names import name_key
from causal_cartographer.core.values import Setting, Trend
from causal_cartographer.extraction.figures import read_figures
from causal_cartographer.extraction.findings import Finding, Phrase
from causal_cartographer.extraction.neutral_names import is_adjective, names_nothing
from causal_cartographer.extraction.sentences import Span, split_sentences

Names = Mapping[Span, tuple[str, Direction | None]]

_TRENDS: dict[Direction | None, Trend] = {"up": "up", "down": "down", "flat": "flat"}
_TRUTHS: dict[Direction | None, bool] = {"true": True, "false": False}
_DENIAL = re.compile(
    r"""(?:\b(?:not|never|nor)|n['’]t)\s(?!only|just)(?:(?:yet|been|be|\w+ly|seem\sto|appear\sto|have)\s)*
        (?:affect|impact|influenc|caus|hurt|harm|dent|lead|led|due|because|driven|attribut|relat
          |responsible|result|contribut|translat|explain|to\sblame)
    | \bno\s(?:\w+\s){0,2}(?:effects?|impacts?|influence|bearing)\s(?:\w+\s){0,2}(?:on|from)\b
    | \bun(?:affected|related)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_DOUBT = re.compile(
    r"(?:\b(?:no\s(?:\w+\s)?(?:evidence|signs?|indications?|proof)|denie[ds]|deny)"
    r"|(?:\bnot|n['’]t)\s(?:expect|think|believe|anticipate))\sthat\b[^,;]*\Z",
    re.IGNORECASE,
)
# A full stop after a capital is that of "U.S.", and ends no clause.
_NEXT_CLAUSE = re.compile(
    r"\bbut\b|;|(?<![A-Z])\.\s|\binstead\b|\band\s(?=.*\b(?:because|due to|owing to)\b)"
)
_STRENGTHS: list[tuple[Strength, re.Pattern[str]]] = [
    ("weak", re.compile(r"\b(?:partly|partially|in part|slightly|somewhat|marginally)\b")),
    ("strong", re.compile(r"\b(?:largely|mainly|primarily|mostly|entirely|in large part)\b")),
]


class Recording:
    """The records of one document, as a reader makes them."""

    def __init__(self, document: Document, reader: str) -> None:
        self.document = document
        self.dropped: Counter[str] = Counter()
        self.definitions: dict[str, Definition] = {}
        self._reader = reader
        self._sentences = split_sentences(document.text)
        self._claims: dict[tuple[str, str, int | None], Claim] = {}
        self._observations: dict[tuple[str, int | None], tuple[int, Observation]] = {}

    @property
    def claims(self) -> list[Claim]:
        return list(self._claims.values())

    def claimed_names(self) -> dict[str, str]:
        """The names in stated claims, by their normalised form."""
        stated = (claim for claim in self.claims if claim.origin == "stated")
        return {name_key(name): name for claim in stated for name in (claim.cause, claim.effect)}

    def add_claim(self, finding: Finding, names: Names, stated_in: Span | None = None) -> bool:
        """Record a claim and the values at its ends, or count why it was dropped."""
        text = self.document.text
        (cause, before), (effect, after) = names[finding.cause.span], names[finding.effect.span]
        first, second = sorted((finding.cause.span, finding.effect.span), key=lambda s: s.start)
        between = " ".join(text[first.end : second.start].split())
        if name_key(cause) == name_key(effect) or first.overlaps(second):
            self.dropped["cause and effect are one thing"] += 1
            return False
        if any(names_nothing(end.of(text)) for end in (first, second)):
            self.dropped["a date, figure or direction is no variable"] += 1
            return False
        if any(is_adjective(end, text) for end in (first, second)):
            self.dropped["an adjective is no variable"] += 1
            return False
        opening = " ".join(text[self._sentences_around(first).start : first.start].split())
        if _is_denied(opening, between):
            self.dropped["the text denies it"] += 1
            return False
        covered = (finding.span, stated_in or finding.span)
        quote = self._sentences_around(
            Span(min(s.start for s in covered), max(s.end for s in covered))
        )
        strength = next((word for word, cue in _STRENGTHS if cue.search(between)), None)
        claim = Claim(
            cause,
            effect,
            self.document.id,
            sign=sign_of(before, after),
            quote=quote.of(text),
            start=quote.start,
            end=quote.end,
            cause_text=finding.cause.span.of(text),
            effect_text=finding.effect.span.of(text),
            cause_direction=before,
            effect_direction=after,
            modality="expected" if finding.effect.expected else "observed",
            type="direct",
            strength=strength,
            confidence=finding.confidence,
        )
        key = (name_key(cause), name_key(effect), quote.end)
        # One statement can be found twice, and then the tightest quote wins.
        rivals = (self._claims.get((*key[:2], each.end)) for each in self._sentences_in(quote))
        if not any(rival and (rival.start or 0) >= quote.start for rival in rivals):
            self._claims[key] = replace(claim, **finding.details)
        self.add_observation(self.observe(finding.effect, names), rank=0)
        self.add_observation(self.observe(finding.cause, names), rank=1)
        return True

    def observe(self, phrase: Phrase, names: Names) -> Observation:
        """What a phrase's sentence says of it."""
        text, sentence = self.document.text, self._sentences_around(phrase.span)
        name, direction = names[phrase.span]
        later = (span.start for span in names if phrase.span.end <= span.start < sentence.end)
        figures = read_figures(text[phrase.span.end : min(later, default=sentence.end)])
        level = figures.level or Setting(value=_TRUTHS.get(direction))
        return Observation(
            name,
            self.document.id,
            _TRENDS.get(direction),
            level.value,
            level.unit,
            modality="expected" if phrase.expected else "observed",
            context=figures.move,
            quote=sentence.of(text),
            start=sentence.start,
            end=sentence.end,
        )

    def add_observation(self, seen: Observation, rank: int) -> None:
        """Where a text says several things of one name, the lowest `rank` is the world's value."""
        key = (name_key(seen.name), seen.start)
        if not seen.setting.is_empty and rank < self._observations.get(key, (rank + 1,))[0]:
            self._observations[key] = rank, seen

    def describe_link(self, cause: str, effect: str, description: str, context: str | None) -> None:
        for key, claim in self._claims.items():
            if key[:2] == (name_key(cause), name_key(effect)):
                self._claims[key] = replace(claim, description=description or None, context=context)

    def add_confounder(self, name: str, description: str, affects: Iterable[str]) -> None:
        """Record a model's suggestion of a common cause. It gets no value and gives no support."""
        known, name = self.claimed_names(), " ".join(name.split())
        effects = sorted({known[key] for key in map(name_key, affects) if key in known})
        if name_key(name) in known or len(effects) < 2:
            self.dropped["a confounder that is not new, or not common to two variables"] += 1
            return
        self.definitions.setdefault(name, Definition(name, self.document.id, description))
        for effect in effects:
            claim = Claim(name, effect, self.document.id, "assumed", type="confounder")
            self._claims[name_key(name), name_key(effect), None] = claim

    def evidence(self) -> Evidence:
        ranked = sorted(self._observations.values(), key=lambda pair: (pair[0], pair[1].start))
        return Evidence(
            [Source(self.document, "read", self._reader, dropped=dict(self.dropped))],
            list(self.definitions.values()),
            self.claims,
            [seen for _, seen in ranked],
        )

    def _sentences_around(self, span: Span) -> Span:
        sentences = self._sentences_in(span)
        return Span(sentences[0].start, sentences[-1].end)

    def _sentences_in(self, span: Span) -> list[Span]:
        first = max(bisect_right(self._sentences, span.start, key=lambda s: s.start) - 1, 0)
        last = max(bisect_left(self._sentences, span.end, key=lambda s: s.start) - 1, 0)
        return self._sentences[first : last + 1]


def _is_denied(opening: str, between: str) -> bool:
    """Only the clause that leads up to the later phrase can deny the claim."""
    *earlier, last = _NEXT_CLAUSE.split(between)
    is_doubted = not earlier and _DOUBT.search(_NEXT_CLAUSE.split(opening)[-1])
    return bool(is_doubted or _DENIAL.search(last))


def find_phrase(phrase: str, text: str, within: Span) -> list[Span]:
    """Every place of a phrase, whatever its case, line breaks and kind of apostrophe."""
    words = (re.sub("['’]", "['’]", re.escape(word)) for word in phrase.split())
    pattern = r"\s+".join(words)
    if not any(character.isalnum() for character in phrase):
        return []
    found = re.compile(rf"(?<![a-z0-9]){pattern}(?![a-z0-9])", re.IGNORECASE)
    return [Span(*each.span()) for each in found.finditer(text, within.start, within.end)]
