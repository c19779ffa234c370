"""When two settings say the same thing, and an index of the worlds by what they say.

A setting has up to two *facets*: its trend, and its value in some unit. Two settings agree if they
share a facet and differ on none. With no facet in common, nothing is known either way.

>>> agree(Setting(value="$1,550"), Setting(value=1550, unit="dollars"))
True
>>> agree(Setting(value="increasing"), Setting("down")), agree(Setting("up"), Setting(value=5))
(False, None)
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import TypeAlias, get_args

from causal_cartographer.core.values import Setting, Trend, normalise_unit, parse_setting

Facets: TypeAlias = tuple[tuple[str, str], ...]
WorldSet: TypeAlias = int  # one bit for each world

SIGNIFICANT_DIGITS = 6

_NOT_KNOWN = frozenset(
    {"", "unknown", "n/a", "na", "null", "unspecified", "not specified", "not known", "unclear"}
)
_AS_TREND = {"higher": "up", "lower": "down", "same": "flat", "not false": "true"}
_TREND_ALONE: dict[Trend | None, Facets] = {None: ()}
_TREND_ALONE |= {trend: (("trend", trend),) for trend in get_args(Trend)}


def normalised(setting: Setting) -> Setting:
    """Read a value given as text for what it spells: a trend, a truth, a quantity or nothing."""
    if not isinstance(setting.value, str):
        return replace(setting, unit=normalise_unit(setting.unit)) if setting.unit else setting
    text = " ".join(setting.value.split()).rstrip(".")
    if text.casefold() in _NOT_KNOWN:
        return replace(setting, value=None, unit=None)
    read = parse_setting(_AS_TREND.get(text.casefold(), text))
    unit = None if read.value is None else read.unit or normalise_unit(setting.unit)
    return Setting(setting.trend or read.trend, read.value, unit, setting.change)


@lru_cache(maxsize=1024)
def unit_key(unit: str | None) -> str:
    """A unit whatever its spelling, case and plural."""
    words = (normalise_unit(unit) or "").casefold().split()
    return " ".join(word.removesuffix("s") if len(word) > 3 else word for word in words)


def facets(setting: Setting) -> Facets:
    if setting.value is None:
        return _TREND_ALONE[setting.trend]
    setting = normalised(setting)
    trend = _TREND_ALONE[setting.trend]
    value = setting.value
    if value is None:
        return trend
    if isinstance(value, bool | str):
        return (*trend, (type(value).__name__, str(value).casefold()))
    digits = f"{value + 0.0:.{SIGNIFICANT_DIGITS}g}"  # adding zero makes -0.0 into 0.0
    return (*trend, (f"number {unit_key(setting.unit)}", digits))


def agree(first: Setting, second: Setting) -> bool | None:
    """None where the two cannot be compared. An unknown never equals an unknown."""
    other = dict(facets(second))
    same = [other[facet] == value for facet, value in facets(first) if facet in other]
    return all(same) if same else None


class WorldIndex:
    """Finds the worlds that agree or differ with a value as a set of bits, so that matching
    works on whole groups of worlds and never on pairs."""

    def __init__(self, facts: Mapping[str, Mapping[str, Facets]]) -> None:
        self.ids = list(facts)
        self.values = list(facts.values())
        self._overlaps: dict[int, tuple[WorldSet, WorldSet]] = {}
        self._valuing: defaultdict[str, WorldSet] = defaultdict(int)
        self._saying: defaultdict[tuple[str, Facets], WorldSet] = defaultdict(int)
        self._with_facet: defaultdict[tuple[str, str], WorldSet] = defaultdict(int)
        self._with_value: defaultdict[tuple[str, str, str], WorldSet] = defaultdict(int)
        for position, known in enumerate(self.values):
            bit = 1 << position
            for name, said in known.items():
                self._valuing[name] |= bit
                self._saying[name, said] |= bit
                for facet, value in said:
                    self._with_facet[name, facet] |= bit
                    self._with_value[name, facet, value] |= bit

    def valuing(self, name: str) -> WorldSet:
        return self._valuing.get(name, 0)

    def differing(self, name: str, said: Facets) -> WorldSet:
        worlds = 0
        for facet, value in said:
            worlds |= self._with_facet[name, facet] ^ self._with_value[name, facet, value]
        return worlds

    def saying(self, name: str, said: Facets) -> WorldSet:
        """The worlds that say this and no more of the variable."""
        return self._saying[name, said]

    def agreeing(self, name: str, said: Facets) -> WorldSet:
        worlds = 0
        for facet, value in said:
            worlds |= self._with_value[name, facet, value]
        return worlds & ~self.differing(name, said) if len(said) > 1 else worlds

    def sharing_a_value(self, world: int, besides: str) -> WorldSet:
        """The worlds that agree with this one on some variable `besides` one that it values."""
        values = self.values[world]
        if world not in self._overlaps:
            once = twice = 0
            for name, said in values.items():
                agreeing = self.agreeing(name, said)
                once, twice = once | agreeing, twice | (once & agreeing)
            self._overlaps[world] = once, twice
        once, twice = self._overlaps[world]
        return twice | (once & ~self.agreeing(besides, values[besides]))


def positions(worlds: WorldSet) -> Iterator[int]:
    """
    >>> list(positions(0b1010))
    [1, 3]
    """
    while worlds:
        lowest = worlds & -worlds
        yield lowest.bit_length() - 1
        worlds ^= lowest
