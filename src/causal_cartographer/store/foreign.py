"""Other programs' ways to write a type, a strength, a confidence or a link's quote."""

import math
from contextlib import suppress

from causal_cartographer.core.evidence import Strength
from causal_cartographer.core.values import VariableType
from causal_cartographer.errors import InputError
from causal_cartographer.store.atlas_json import Json

_LEVELS: dict[str, Strength] = {
    "weak": "weak", "low": "weak", "moderate": "moderate", "medium": "moderate",
    "strong": "strong", "high": "strong",
}  # fmt: skip
_SHARES = {"weak": 0.4, "moderate": 0.7, "strong": 0.9}
_TYPE_WORDS: dict[VariableType, str] = {
    "number": "number float int integer numeric numerical continuous real percentage",
    "boolean": "boolean bool binary",
    "category": "category categorical ordinal enum",
    "trend": "trend",
    "text": "text",
}
TYPES = {word: kind for kind, words in _TYPE_WORDS.items() for word in words.split()}


def read_strength(given: object) -> Strength | float:
    """
    >>> read_strength("Very high"), read_strength("0,5")
    ('strong', 0.5)
    """
    found = _level(given) or _number(given)
    if found is None:
        raise InputError(f'"{given}" is not a strength. Give weak, moderate, strong or a number.')
    return found


def read_share(given: object) -> float:
    """
    >>> read_share("high"), read_share("85%"), read_share(0.5)
    (0.9, 0.85, 0.5)
    """
    level = _level(given)
    share = _SHARES[level] if level else _number(given)
    if share is None or not 0 <= share <= 1:
        raise InputError(f'"{given}" is not a belief or confidence. Give a number from 0 to 1.')
    return share


def with_evidence(link: Json, quote: str | None, origin: object) -> Json:
    """A flat format's link as atlas JSON. With no text to check it in, its quote is `imported`."""
    if origin == "assumed":
        return link | {"evidence": [{"origin": "assumed", "quote": quote}]}
    entry = {"origin": "imported", "quote": quote, "sources": link.get("support", 1)}
    return link | {"evidence": [entry]} if quote else link


def _level(given: object) -> Strength | None:
    return _LEVELS.get(str(given).strip().casefold().removeprefix("very "))


def _number(given: object) -> float | None:
    text = str(given).strip().replace("−", "-")
    with suppress(ValueError):
        number = float(text.removesuffix("%").replace(",", "."))
        if math.isfinite(number):
            return round(number / 100, 12) if text.endswith("%") else number
    return None
