"""What a variable can be set to.

Two directions are kept apart. A *trend* is against the time before, as documents report it.
A *change* is against the factual world: prices can be `up`, yet `lower` than they really were.
"""

import math
import re
from dataclasses import dataclass
from typing import Literal, TypeAlias

from causal_cartographer.errors import InputError

Trend: TypeAlias = Literal["up", "down", "flat"]
Change: TypeAlias = Literal["higher", "lower", "same", "unknown"]
Modality: TypeAlias = Literal["observed", "expected"]
VariableType: TypeAlias = Literal["trend", "boolean", "number", "category", "text"]
Scalar: TypeAlias = bool | int | float | str

_TREND_WORDS: dict[Trend, str] = {
    "up": "up increase increased increases increasing rise rises rising rose risen upward grew "
    "growing",
    "down": "down decrease decreased decreases decreasing fall falls falling fell fallen downward "
    "decline declined declining drop dropped dropping shrinking",
    "flat": "flat stable steady unchanged constant",
}
_TRENDS = {word: trend for trend, words in _TREND_WORDS.items() for word in words.split()}
_CHANGES: dict[str, Change] = {"higher": "higher", "lower": "lower", "same": "same"}
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False, "not true": False}
_CURRENCIES = {"US$": "USD", "$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY", "₹": "INR"}
_SCALES = {"thousand": 1e3, "million": 1e6, "billion": 1e9, "bn": 1e9, "trillion": 1e12}
# "5m" may be metres, so these count only after a currency.
_MONEY_SCALES = {"k": 1e3, "m": 1e6, "mn": 1e6, "b": 1e9, "tn": 1e12}
_QUANTITY = re.compile(
    r"""(?P<sign>[-+−])?\ ?(?P<currency>US\$|[$€£¥₹]|USD|EUR|GBP|JPY|INR)?\ ?
    (?(sign)|(?P<inner_sign>[-−])?)
    (?P<number>[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]+)?
        |(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:e[-+]?[0-9]+)?)
    (?:\ ?(?P<scale>thousand|million|billion|bn|trillion|(?(currency)(?:k|mn?|b|tn)|(?!)))\b)?
    \ ?(?P<unit>(?:[%/°$€£¥₹]|[^\W\d_])[^0-9]*(?:(?<=[a-z])[23])?)?""",
    re.VERBOSE | re.IGNORECASE,
)
_UNIT_SPELLINGS = [
    (r"\bper ?cent\b|\bpct\b", "%"),
    (r"\b(?:us )?dollars?\b|\busd\b", "USD"),
    (r"\beuros?\b|\beur\b", "EUR"),
    (r"\s*/\s*|(?:^|\s)(?:an?|each)\s+", " per "),
    (r"\b(USD|EUR)(?:\s+\1\b)+", r"\1"),
]


@dataclass(frozen=True, slots=True)
class Setting:
    """The state of one variable: any of a trend, a value with its unit, and a change."""

    trend: Trend | None = None
    value: Scalar | None = None
    unit: str | None = None
    change: Change | None = None

    @property
    def is_empty(self) -> bool:
        return self.trend is None and self.value is None and self.change is None

    def to_json(self) -> dict[str, Scalar]:
        parts = {"trend": self.trend, "value": self.value, "unit": self.unit, "change": self.change}
        return {key: part for key, part in parts.items() if part is not None}

    def __str__(self) -> str:
        value = None if self.value is None else format_value(self.value, self.unit)
        return ", ".join(filter(None, [self.trend, value, self.change])) or "unknown"


def format_value(value: Scalar, unit: str | None = None) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    text = value if isinstance(value, str) else f"{value:,.10g}"
    if not isinstance(value, str) and 1e10 <= abs(value) < 1e18:
        text = f"{round(value):,}"
    return text if not unit else text + ("" if unit.startswith("%") else " ") + unit


def parse_setting(given: "Setting | Scalar") -> Setting:
    """Read a value as a person types it.

    >>> parse_setting("rising").trend, parse_setting("lower").change, parse_setting("no").value
    ('up', 'lower', False)
    >>> parse_setting("$45 a barrel").to_json()
    {'value': 45, 'unit': 'USD per barrel'}
    """
    if isinstance(given, Setting):
        return given
    if not isinstance(given, str):
        if not isinstance(given, int | float) or abs(given) > 1e308 or math.isnan(given):
            raise InputError(f"{given!r} is not a value. Give a finite number, a bool or text.")
        return Setting(value=given)
    text = " ".join(given.split())
    word = text.casefold()
    if not word:
        raise InputError("The value is empty. Give up, down, flat, true, false, a number or text.")
    if word in _TRENDS:
        return Setting(trend=_TRENDS[word])
    if word in _CHANGES:
        return Setting(change=_CHANGES[word])
    if word in _TRUTHS:
        return Setting(value=_TRUTHS[word])
    return parse_quantity(text) or Setting(value=text)


def parse_quantity(text: str) -> Setting | None:
    """Read a number with its unit, or give None if `text` is anything else.

    >>> str(parse_quantity("1.2 million barrels")), parse_quantity("COVID-19")
    ('1,200,000 barrels', None)
    """
    found = _QUANTITY.fullmatch(" ".join(text.split()))
    if not found:
        return None
    number = float(found["number"].replace(",", ""))
    if found["scale"]:
        scale = (_SCALES | _MONEY_SCALES).get(found["scale"].casefold(), math.inf)
        number = float(f"{number * scale:.15g}")
    if not math.isfinite(number):
        return None
    if found["sign"] in ("-", "−") or found["inner_sign"]:
        number = -number
    currency = (found["currency"] or "").upper()
    value = int(number) if number.is_integer() and abs(number) < 2**53 else number
    return Setting(value=value, unit=normalise_unit(f"{currency} {found['unit'] or ''}"))


def normalise_unit(unit: str | None) -> str | None:
    """Spell a unit one way: "percent" is "%", and "dollars a barrel" is "USD per barrel"."""
    text = unit or ""
    for symbol, code in _CURRENCIES.items():
        text = text.replace(symbol, f" {code} ")
    for pattern, spelling in _UNIT_SPELLINGS:
        text = re.sub(pattern, spelling, text, flags=re.IGNORECASE)
    return " ".join(text.split()) or None
