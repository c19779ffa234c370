"""How far a change may travel when its path runs through several documents.

Two documents that both say "uncertainty" need not mean the same thing, and what held in one year
need not hold in another. So a path passes from one document to another only at a specific
variable, and only between nearby dates. Links that rest on no document join with anything.
"""

import datetime
from collections import deque
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TypeAlias

from causal_cartographer.core.graph import Graph
from causal_cartographer.core.names import is_generic

MOST_DAYS_APART = 365

Ends: TypeAlias = tuple[str, str]
Worlds: TypeAlias = frozenset[str] | None  # None stands for any


@dataclass(slots=True)
class Reach:
    """The links that a change travels along, and those that it may not, with the reason."""

    followed: set[Ends] = field(default_factory=set)
    refused: dict[Ends, str] = field(default_factory=dict)


def reach(graph: Graph, sources: Collection[str], within: Collection[str], stitch: bool) -> Reach:
    """Follow links out of `sources`, staying `within` some variables and entering no source."""
    found = Reach()
    arrivals: dict[str, Worlds] = dict.fromkeys(sources)
    queue = deque(sorted(sources))
    while queue:
        cause = queue.popleft()
        for effect in graph.children(cause):
            if effect in sources or effect not in within:
                continue
            onward = None if stitch else _onward(graph, (cause, effect), arrivals[cause])
            if onward is not None and not onward:
                found.refused[cause, effect] = "generic" if is_generic(cause) else "distant"
                continue
            found.refused.pop((cause, effect), None)
            found.followed.add((cause, effect))
            before = arrivals.get(effect, frozenset())
            if before is not None and (onward is None or not onward <= before):
                arrivals[effect] = None if onward is None else before | onward
                queue.append(effect)
    return found


def _onward(graph: Graph, ends: Ends, arrived: Worlds) -> Worlds:
    """The documents in which a link continues a path that has come by way of `arrived`."""
    link = graph.links[ends]
    stating = link.worlds
    if not stating or "manual" in link.origins or graph.variables[link.effect].formula:
        return None
    if arrived is None or stating <= arrived:
        return stating
    if is_generic(link.cause):
        return stating & arrived
    dates = {graph.worlds[world].date for world in arrived}
    return frozenset(
        world for world in stating if any(_near(graph.worlds[world].date, d) for d in dates)
    )


def _near(first: str | None, second: str | None) -> bool:
    return not (first and second) or abs(_day(first) - _day(second)) <= MOST_DAYS_APART


@lru_cache(maxsize=4096)
def _day(date: str) -> int:
    return datetime.date.fromisoformat((date + "-01-01")[:10]).toordinal()
