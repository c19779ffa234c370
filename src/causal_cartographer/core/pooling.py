"""Many documents as one factual world: each variable takes the value that most of them give."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from causal_cartographer.core.graph import World
from causal_cartographer.core.signs import heading, way
from causal_cartographer.core.values import Setting

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Pool:
    """`disagreements` counts the documents behind each value of a disputed variable."""

    facts: Mapping[str, Setting]
    disagreements: Mapping[str, Mapping[str, int]]


def pool(worlds: Iterable[World]) -> Pool:
    """Trends and values are counted apart. Where there is a tie, the variable has neither.
    "It happened" and "it fell" are two ways to tell of one thing, and the commoner is kept."""
    seen: defaultdict[str, list[Setting]] = defaultdict(list)
    for world in worlds:
        for name, setting in world.facts.items():
            seen[name].append(setting)
    facts, disagreements = {}, {}
    for name, settings in seen.items():
        trends = Counter(each.trend for each in settings if each.trend)
        values = Counter(Setting(None, s.value, s.unit) for s in settings if s.value is not None)
        trend, value = _winner(trends), _winner(values) or Setting()
        disputed = [votes for votes in (trends, values) if len(votes) > 1]
        if trend and isinstance(value.value, bool):
            if heading(value) != way(trend):
                disputed = [trends, values]
            trend, value = (None, value) if values[value] > trends[trend] else (trend, Setting())
        if not (agreed := Setting(trend, value.value, value.unit)).is_empty:
            facts[name] = agreed
        if disputed:
            disagreements[name] = {str(v): n for votes in disputed for v, n in votes.most_common()}
    return Pool(facts, disagreements)


def _winner(votes: Counter[T]) -> T | None:
    best = votes.most_common(2)
    return best[0][0] if len(best) == 1 or (best and best[0][1] > best[1][1]) else None
