"""Reasoning with directions alone.

A link's sign carries a *change*: if a cause is higher than it really was, its effect is higher,
or lower for a negative link. Signs have no size, so pushes that oppose decide nothing.
"""

import math
from collections.abc import Iterable
from dataclasses import replace

from causal_cartographer.core.values import Change, Scalar, Setting, Trend

CHANGES: dict[int | None, Change] = {1: "higher", -1: "lower", 0: "same", None: "unknown"}
TRENDS: dict[int, Trend] = {1: "up", -1: "down", 0: "flat"}
_WAYS = {word: way for words in (CHANGES, TRENDS) for way, word in words.items()}

# An event is a step up from its absence. So an event that happened is more than a flat or falling
# trend and less than a further rise, and one that did not is no more than any trend.
_EVENT_AGAINST_TREND = {(True, "up"): 0, (True, "flat"): 1, (True, "down"): 1}
_TREND_AGAINST_EVENT = {("up", True): 1, ("up", False): 1, ("flat", True): -1, ("down", True): -1}


def way(word: Change | Trend | None) -> int | None:
    """1, -1 or 0 for a change or a trend, and None where there is no direction."""
    return _WAYS.get(word) if word else None


def heading(setting: Setting) -> int | None:
    """Which way a variable went against the time before. An event counts as a rise."""
    if setting.trend is None and isinstance(setting.value, bool):
        return 1 if setting.value else -1
    return way(setting.trend)


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def tidied(number: float) -> float:
    """A number without the dust that floating-point arithmetic leaves.

    >>> tidied(0.1 + 0.2), tidied(6.0)
    (0.3, 6)
    """
    rounded = float(f"{number:.14g}") if isinstance(number, float) else number
    return int(rounded) if rounded % 1 == 0 and abs(rounded) < 2**53 else rounded


def equal(first: Scalar, second: Scalar) -> bool:
    if isinstance(first, str) or isinstance(second, str):
        return str(first).casefold().split() == str(second).casefold().split()
    return math.isclose(first, second, rel_tol=1e-12, abs_tol=1e-12)


def units_agree(first: str | None, second: str | None) -> bool:
    """A missing unit agrees with any, and "USD" with "USD per barrel"."""
    a, b = ([word.rstrip("s") for word in (u or "").casefold().split()] for u in (first, second))
    return a[: len(b)] == b[: len(a)]


def compare(now: Setting, factual: Setting) -> Change | None:
    """How `now` stands to `factual`: None if they differ in no order, as categories do.

    >>> compare(Setting("flat"), Setting("up")), compare(Setting(value=False), Setting("down"))
    ('lower', 'lower')
    """
    new, old = now.value, factual.value
    if new is not None and old is not None and units_agree(now.unit, factual.unit):
        if isinstance(new, str) or isinstance(old, str):
            if not (now.trend and factual.trend):
                return "same" if equal(new, old) else None
        elif isinstance(new, bool) == isinstance(old, bool):
            if not equal(new, old):
                return "higher" if new > old else "lower"
            if not (isinstance(new, bool) and now.trend and factual.trend):
                return "same"
    if now.trend and factual.trend:
        return CHANGES[_sign((way(now.trend) or 0) - (way(factual.trend) or 0))]
    if isinstance(new, bool) and factual.trend:
        return CHANGES[_EVENT_AGAINST_TREND.get((new, factual.trend), -1)]
    if now.trend and isinstance(old, bool):
        return CHANGES[_TREND_AGAINST_EVENT.get((now.trend, old), 0)]
    return "unknown"


def intervened(wanted: Setting, factual: Setting) -> tuple[Setting, bool]:
    """The setting with its change, and whether that change is only presumed from the question."""
    if wanted.trend is None and wanted.value is None:
        return shifted(factual, wanted.change or "unknown"), False
    if wanted.value is not None and not wanted.unit and is_number(wanted.value):
        wanted = replace(wanted, unit=factual.unit)
    change = wanted.change or compare(wanted, factual)
    if change == "unknown" and heading(wanted):
        return replace(wanted, change=CHANGES[heading(wanted)]), True
    return replace(factual if change == "same" else wanted, change=change), False


def shifted(factual: Setting, change: Change) -> Setting:
    """What a change entails: a rise made higher is still a rise, but one made lower may not be."""
    push = way(change)
    if push is None:
        return Setting(change=change)
    if isinstance(factual.value, bool) and not factual.trend and push:
        if not factual.value and push < 0:
            return replace(factual, change="same")
        return Setting(value=push > 0, change=change)
    if push == 0:
        return replace(factual, change=change)
    return Setting(TRENDS[push] if way(factual.trend) in (0, push) else None, change=change)


def push_of(sign: int | None, direction: int | None) -> int | None:
    if direction == 0:
        return 0
    return sign * direction if sign and direction else None


def combined(pushes: Iterable[int | None]) -> int | None:
    """The one way in which all pushes go: None if they oppose, or if one has no direction.

    >>> combined([1, 0, 1]), combined([1, -1]), combined([1, None]), combined([0])
    (1, None, None, 0)
    """
    ways = set(pushes) - {0}
    return None if len(ways) > 1 else next(iter(ways), 0)


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)
