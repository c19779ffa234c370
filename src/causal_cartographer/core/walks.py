"""Walks over a directed graph, given as a function from a name to its neighbours.

Planning runs these on every query, where building a NetworkX graph would cost more than the walk.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias

Neighbours: TypeAlias = Callable[[str], Iterable[str]]

_DONE = float("inf")  # above every position, so a finished group draws in no other


def distances(starts: Iterable[str], neighbours: Neighbours) -> dict[str, int]:
    """All that can be reached, nearest first, with the fewest steps to each.

    >>> distances("a", {"a": "bc", "b": "c", "c": ""}.get)
    {'a': 0, 'b': 1, 'c': 1}
    """
    found = dict.fromkeys(starts, 0)
    queue = deque(found)
    while queue:
        name = queue.popleft()
        for other in neighbours(name):
            if other not in found:
                found[other] = found[name] + 1
                queue.append(other)
    return found


def components(names: Iterable[str], needs: Neighbours) -> Iterator[list[str]]:
    """Group names that need one another, each group after all that it needs (Tarjan's method).

    >>> list(components("c", {"c": "b", "b": "a", "a": "b"}.get))
    [['a', 'b'], ['c']]
    """
    low: dict[str, float] = {}
    pending: list[str] = []
    for start in names:
        if start in low:
            continue
        low[start] = 0
        pending.append(start)
        path = [(start, 0, iter(needs(start)))]
        while path:
            name, position, rest = path[-1]
            for other in rest:
                if other not in low:
                    low[other] = len(pending)
                    path.append((other, len(pending), iter(needs(other))))
                    pending.append(other)
                    break
                low[name] = min(low[name], low[other])
            else:
                path.pop()
                if low[name] < position:
                    low[path[-1][0]] = min(low[path[-1][0]], low[name])
                    continue
                group = pending[position:]
                del pending[position:]
                for member in group:
                    low[member] = _DONE
                group.sort()
                yield group
