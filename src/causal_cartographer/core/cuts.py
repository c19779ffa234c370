"""The blankets that one world offers for a target, each with the part of the graph it cuts off.

`blankets` tests a set against the whole graph. Matching needs the blankets of every target in
every world, so the search here goes only `depth` links back, and only along paths that start at
a variable which the world values. Any other cause that it meets is left *open*.
"""

from collections import deque
from collections.abc import Collection, Iterable, Mapping, Set
from dataclasses import dataclass
from functools import cached_property

from causal_cartographer.core.graph import Graph
from causal_cartographer.core.walks import distances

MOST_TRIED = 32  # sets of valued variables to step over, for one target in one world

Names = frozenset[str]


@dataclass(frozen=True)
class Cut:
    """A blanket's `members`, and the variables `between` them and the target.

    Every parent of the target, or of a variable between, is a member, between, or among the
    `open_causes`. `paths` counts those from a member to the target, and is None in a loop.
    """

    target: str
    members: Names
    between: Names
    open_causes: Names
    paths: int | None

    @property
    def is_exact(self) -> bool:
        """Whether the members determine the target: the paper's definition 1."""
        return not self.open_causes and self.paths is not None

    @cached_property
    def inside(self) -> Names:
        return self.between | {self.target}


class Cutter:
    """Finds blankets, and what reaches what, in one graph."""

    def __init__(self, graph: Graph, depth: int) -> None:
        self._depth = depth
        self._parents = {name: frozenset(graph.parents(name)) for name in graph.variables}
        self._children = {name: frozenset(graph.children(name)) for name in graph.variables}
        self._target: str | None = None
        self._within: list[Names] = []
        self._found: dict[Names, list[Cut]] = {}
        self._reaches: dict[tuple[str, str, Names], bool] = {}

    def near_causes(self, target: str, valued: Iterable[str]) -> Names:
        """The `valued` variables that lie within the depth. It is quickest target by target."""
        self._aim_at(target)
        near = self._within[-1]
        return frozenset(n for n in valued if not near.isdisjoint(self._children[n])) - {target}

    def cuts(self, target: str, usable: Names) -> list[Cut]:
        """The blankets among a target's `near_causes`, nearest first."""
        self._aim_at(target)
        if usable not in self._found:
            self._found[usable] = self._search(target, usable)
        return self._found[usable]

    def reaches(self, cause: str, effect: str, avoiding: Names = frozenset()) -> bool:
        """Whether some path leads from `cause` to `effect` through none of `avoiding`."""
        key = cause, effect, avoiding
        if key not in self._reaches:
            self._reaches[key] = self._meet(cause, effect, avoiding)
        return self._reaches[key]

    def downstream(self, sources: Iterable[str], inside: Names) -> Names:
        """The variables of `inside` that `sources` reach without leaving it."""
        return inside.intersection(distances(sources, lambda name: self._children[name] & inside))

    def _meet(self, cause: str, effect: str, avoiding: Names) -> bool:
        """Search from both ends, the narrower first: one of them soon runs out, or they meet."""
        sides = [({cause}, {cause}, self._children), ({effect}, {effect}, self._parents)]
        while sides[0][0]:
            (edge, seen, neighbours), other = sides
            onward: set[str] = set()
            for name in edge:
                if not neighbours[name].isdisjoint(other[1]):
                    return True
                onward |= neighbours[name]
            onward = onward - seen - avoiding
            seen |= onward
            sides = sorted([(onward, seen, neighbours), other], key=lambda side: len(side[0]))
        return False

    def _aim_at(self, target: str) -> None:
        """`_within[n]` holds all that is at most n links before the target."""
        if target == self._target:
            return
        self._target, self._found = target, {}
        self._within = [frozenset([target])]
        edge: Set[str] = self._within[0]
        while edge and len(self._within) < self._depth:
            edge = _union(self._parents, edge) - self._within[-1]
            self._within.append(self._within[-1] | edge)

    def _search(self, target: str, usable: Names) -> list[Cut]:
        near = self._on_short_paths(usable) | usable
        found: dict[Names, Cut] = {}
        queue: deque[Names] = deque([frozenset()])
        tried = set(queue)
        while queue:
            passed = queue.popleft()
            for cut in self._deepening(target, usable, passed, near):
                known = found.get(cut.members)
                if known is None or (cut.is_exact and not known.is_exact):
                    found[cut.members] = cut
                for name in sorted(cut.members):
                    further = passed | {name}
                    has_way_back = not near.isdisjoint(self._parents[name])
                    if has_way_back and further not in tried and len(tried) < MOST_TRIED:
                        tried.add(further)
                        queue.append(further)
        return list(found.values())

    def _on_short_paths(self, usable: Names) -> Names:
        """All that lies between `usable` and the target, on a path no longer than the depth."""
        near: set[str] = set()
        edge: Set[str] = usable
        for steps_left in range(self._depth - 1, 0, -1):
            within = self._within[min(steps_left, len(self._within) - 1)]
            edge = {child for name in edge for child in self._children[name] & within} - near
            edge -= self._within[0]
            if not edge:
                break
            near |= edge
        return frozenset(near)

    def _deepening(self, target: str, usable: Names, passed: Names, near: Names) -> Iterable[Cut]:
        """Walk back one link further each time, stopping at valued variables not `passed`."""
        stops = usable - passed
        walked: set[str] = set()
        edge: Set[str] = {target}
        for _ in range(self._depth):
            walked |= edge
            parents = {parent for name in edge for parent in self._parents[name] & near}
            between = self.downstream(stops, frozenset(walked))
            if target in between:
                yield self._cut(target, between, usable)
            edge = parents - stops - walked
            if not edge:
                break

    def _cut(self, target: str, inside: Names, usable: Names) -> Cut:
        causes = _union(self._parents, inside) - inside
        members = usable & causes
        paths = self._count_paths(target, inside, members)
        return Cut(target, members, inside - {target}, causes - members, paths)

    def _count_paths(self, target: str, inside: Names, members: Names) -> int | None:
        counts: dict[str, int] = {}
        waiting = {name: self._parents[name] & inside for name in inside}
        while waiting:
            ready = [name for name, needed in waiting.items() if needed <= counts.keys()]
            if not ready:
                return None
            for name in ready:
                direct = len(self._parents[name] & members)
                counts[name] = direct + sum(counts[parent] for parent in waiting.pop(name))
        return counts[target]


def _union(neighbours: Mapping[str, Names], names: Collection[str]) -> Names:
    return frozenset().union(*(neighbours[name] for name in names))
