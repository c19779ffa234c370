"""Have the model list the claims of one sentence, in the sentence's own words."""

import json
import re
from collections import Counter
from dataclasses import replace
from itertools import product

from causal_cartographer.core.evidence import Direction
from causal_cartographer.extraction.findings import Finding, Phrase
from causal_cartographer.extraction.recording import find_phrase
from causal_cartographer.extraction.sentences import Span
from causal_cartographer.models.model import Model
from causal_cartographer.models.prompts import load_prompt

_DIRECTIONS: dict[str, Direction | None] = {
    "up": "up", "down": "down", "flat": "flat", "true": "true", "false": "false", "unknown": None,
}  # fmt: skip
_END = rf"(.+?)\s*\(({'|'.join(_DIRECTIONS)})\)"
_LINE = re.compile(rf"(?:[-*]\s|\d+\.\s)?{_END}\s*(?:->|→)\s*{_END}\.?", re.IGNORECASE)
_EXPECTED = re.compile(
    r"\b(?:will|would|could|might|may|if|unless|expect\w*|forecast\w*|likely|anticipat\w+)\b"
)
_MOST_CLAIMS = 6
_MOST_WORDS = 7


def list_claims(text: str, span: Span, model: Model, dropped: Counter[str]) -> list[Finding]:
    """A claim whose words are not in the text is left out, and counted in `dropped`."""
    sentence = " ".join(span.of(text).split())
    prompt = load_prompt(__package__, "sentence_claims")
    request = replace(prompt, user=sentence, grammar=_grammar(sentence), max_tokens=200)
    expected = bool(_EXPECTED.search(sentence[0].lower() + sentence[1:]))
    findings = []
    for cause, before, effect, after in model.ask(request, parse_claims):
        places = product(find_phrase(cause, text, span), find_phrase(effect, text, span))
        closest = min(
            places, key=lambda p: (p[0].overlaps(p[1]), abs(p[0].start - p[1].start)), default=None
        )
        if closest is None:
            dropped["its words are not in the text"] += 1
            continue
        ends = zip(closest, (before, after), strict=True)
        cause_end, effect_end = (Phrase(at, _DIRECTIONS[way.lower()], expected) for at, way in ends)
        findings.append(Finding(cause_end, effect_end))
    return findings


def parse_claims(reply: str) -> list[tuple[str, ...]]:
    """
    >>> parse_claims("rain (up) -> picnics (down)"), parse_claims("None.")
    ([('rain', 'up', 'picnics', 'down')], [])
    """
    lines = [line.strip() for line in reply.splitlines() if line.strip()]
    if [line.casefold().rstrip(".") for line in lines] == ["none"]:
        return []
    claims = [found.groups() for found in map(_LINE.fullmatch, lines) if found]
    if not claims or len(claims) < len(lines):
        raise ValueError("each line must read: cause (direction) -> effect (direction), or none")
    return list(dict.fromkeys(claims))


def _grammar(sentence: str) -> str:
    """Admit only runs of the sentence's words, or its letters where it has no spaces."""
    letters = "".join(sorted({letter for letter in sentence if letter.isalnum()}))
    phrase = f"[{letters}]{{1,20}}"
    if sentence.count(" ") * 20 > len(sentence):
        clauses = (
            clause.split() for clause in re.split(r'[,;:()"“”!?]|\.(?:$|\s(?=[A-Z]))', sentence)
        )
        runs = (
            words[start : start + _MOST_WORDS] for words in clauses for start in range(len(words))
        )
        phrase = " | ".join(map(_prefixes, runs)) or phrase
    return "\n".join(
        [
            rf'root ::= "none" | claim ("\n" claim){{0,{_MOST_CLAIMS - 1}}}',
            'claim ::= end " -> " end',
            f'end ::= phrase " (" ({" | ".join(map(json.dumps, _DIRECTIONS))}) ")"',
            f"phrase ::= {phrase}",
        ]
    )


def _prefixes(words: list[str]) -> str:
    first, *rest = (json.dumps(word, ensure_ascii=False) for word in words)
    return first + "".join(f' (" " {word}' for word in rest) + ")?" * len(rest)
