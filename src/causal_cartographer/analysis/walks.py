"""A search for simple paths that always ends soon.

The number of paths grows exponentially, so the search has a budget. It counts steps and not
seconds, which keeps the result the same on every machine.
"""

from collections.abc import Callable, Collection, Iterator, Mapping

from causal_cartographer.core.walks import Neighbours


class Walker:
    def __init__(self, children: Neighbours, parents: Neighbours, steps: int) -> None:
        self._children, self._parents, self._steps = children, parents, steps

    @property
    def exhausted(self) -> bool:
        return self._steps <= 0

    def distances(
        self, ends: Collection[str], most: int, allowed: Callable[[str], bool] = bool
    ) -> dict[str, int]:
        """The fewest links from each variable to one of `ends`, up to `most`."""
        distance, frontier = dict.fromkeys(ends, 0), list(ends)
        for name in frontier:
            if distance[name] == most:
                break
            for parent in self._parents(name):
                self._steps -= 1
                if parent not in distance and allowed(parent):
                    distance[parent] = distance[name] + 1
                    frontier.append(parent)
        return distance

    def walks(self, start: str, distance: Mapping[str, int], links: int) -> Iterator[list[str]]:
        """The simple paths of exactly `links` links from `start` to a variable at distance 0.
        None passes through such a variable. If `start` is one, a path may close on it."""
        path = {start: iter(self._children(start))}
        while path and not self.exhausted:
            self._steps -= 1
            child = next(path[next(reversed(path))], None)
            left = links - len(path)
            if child is None:
                path.popitem()
            elif distance.get(child) == 0:
                if left == 0:
                    yield [*path, child]
            elif distance.get(child, links) <= left and child not in path:
                path[child] = iter(self._children(child))
