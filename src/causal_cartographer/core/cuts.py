"""The blankets that one world offers for a target, each with the part of the graph it cuts off.

`blankets` tests a set against the whole graph. Matching needs the blankets of every target in
every world, so the search here goes only `depth` links back, and only along paths that start at
a variable which the world values. Any other cause that it meets is left *open*.

Between two hubs run thousands of paths, and a blanket that held them would be refused. So where
too many run side by side, those of the most linked variables are not followed, and stay open too.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import NamedTuple

from causal_cartographer.core.graph import Graph
from causal_cartographer.core.walks import Neighbours, distances

TOO_MANY_PATHS = 50
MOST_TRIED = 32  # sets of valued variables to step over, for one target in one world
_MANY = 32  # links, at a variable whose set of them is too dear to copy for every neighbour

Names = frozenset[str]
Parents = Mapping[str, Names]


@dataclass(frozen=True, slots=True)
class Cut:
    """A blanket's `members`, and the variables `between` them and the target.

    Every parent of the target, or of a variable between, is a member, between, or among the
    `open_causes`, and `exposed` are the variables that have an open cause. `paths` counts those
    from a member to the target, and is None in a loop.
    """

    target: str
    members: Names
    between: Names
    exposed: Names
    paths: int | None
    parents: Neighbours = field(compare=False, repr=False)

    @property
    def is_exact(self) -> bool:
        """Whether the members determine the target: the paper's definition 1."""
        return not self.exposed and self.paths is not None

    @property
    def inside(self) -> Names:
        return self.between | {self.target}

    @property
    def open_causes(self) -> Names:
        """Not kept, since each of a hub's many cuts has thousands."""
        causes = frozenset().union(*map(self.parents, self.exposed))
        return causes - self.inside - self.members


class Blankets(NamedTuple):
    """`has_too_many_paths` tells that some paths were not followed."""

    cuts: list[Cut]
    has_too_many_paths: bool


class Cutter:
    """Finds blankets, and what reaches what, in one graph."""

    def __init__(self, graph: Graph, depth: int) -> None:
        self._depth = depth
        self._parents = {name: frozenset(graph.parents(name)) for name in graph.variables}
        self._children = {name: frozenset(graph.children(name)) for name in graph.variables}
        self._listed_parents = graph.parents
        self._target: str | None = None
        self._within: list[Names] = []
        self._hubs: list[str] = []
        self._onward: dict[tuple[str, int], Names] = {}
        self._found: dict[Names, Blankets] = {}
        self._reaches: dict[tuple[str, str, Names], bool] = {}

    def near_causes(self, target: str, valued: Iterable[str]) -> Names:
        """The `valued` variables that lie within the depth. It is quickest target by target."""
        self._aim_at(target)
        steps = self._depth - 1
        return frozenset(n for n in valued if n != target and self._children_within(n, steps))

    def cuts(self, target: str, usable: Names) -> Blankets:
        """The blankets among a target's `near_causes`, nearest first."""
        if not usable:
            return Blankets([], False)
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
        """`_within[n]` holds all that is at most n links before the target. The last leaves out
        the parents of `_hubs`, or every child of a hub would cost as much as the hub."""
        if target == self._target:
            return
        self._target, self._found, self._onward = target, {}, {}
        self._within = [frozenset([target])]
        edge: Set[str] = self._within[0]
        self._hubs = []
        while edge and len(self._within) < self._depth:
            if len(self._within) == self._depth - 1:
                many = max(_MANY, 4 * len(edge))
                self._hubs = [name for name in edge if len(self._parents[name]) > many]
                edge = edge - set(self._hubs)
            edge = frozenset().union(*(self._parents[name] for name in edge)) - self._within[-1]
            self._within.append(self._within[-1] | edge)

    def _children_within(self, name: str, steps: int) -> Names:
        """Its children that are at most `steps` links before the target: all, or too many."""
        if (name, steps) not in self._onward:
            children = self._children[name]
            found = _common(children, self._within[min(steps, len(self._within) - 1)])
            for hub in self._hubs if steps == self._depth - 1 else ():
                if len(found) < TOO_MANY_PATHS:
                    found |= _common(children, self._parents[hub])
            self._onward[name, steps] = found
        return self._onward[name, steps]

    def _search(self, target: str, usable: Names) -> Blankets:
        near, has_too_many_paths = self._on_short_paths(usable)
        region = near | {target}
        parents = {name: self._parents[name] & region for name in region}
        made: dict[Names, Cut] = {}
        found: dict[Names, Cut] = {}
        queue: deque[Names] = deque([frozenset()])
        tried = set(queue)
        while queue:
            passed = queue.popleft()
            for inside in _deepening(target, usable - passed, parents, self._depth):
                cut = made[inside] = made.get(inside) or self._cut(target, inside, usable, parents)
                known = found.get(cut.members)
                if known is None or (cut.is_exact and not known.is_exact):
                    found[cut.members] = cut
                for name in sorted(cut.members):
                    further = passed | {name}
                    has_way_back = not near.isdisjoint(parents[name])
                    if has_way_back and further not in tried and len(tried) < MOST_TRIED:
                        tried.add(further)
                        queue.append(further)
                if cut.paths is None and len(near) > _MANY:
                    break  # every deeper cut has the same loop, and among hubs each is dear
        return Blankets(list(found.values()), has_too_many_paths)

    def _on_short_paths(self, usable: Names) -> tuple[Names, bool]:
        """`usable` and all between it and the target, on a path no longer than the depth, and
        whether some such paths were too many to follow."""
        near: set[str] = set()
        edge: Set[str] = usable
        has_too_many = False
        for steps_left in range(self._depth - 1, 0, -1):
            onward: set[str] = set()
            for name in sorted(edge, key=lambda name: (len(self._children[name]), name)):
                for steps in range(steps_left, 0, -1):
                    if len(wider := onward | self._children_within(name, steps)) < TOO_MANY_PATHS:
                        onward = wider
                        break
                    has_too_many = True
            edge = onward - near - self._within[0]
            if not edge:
                break
            near |= edge
        return usable | near, has_too_many

    def _cut(self, target: str, inside: Names, usable: Names, parents: Parents) -> Cut:
        members = (
            usable.intersection(chain.from_iterable(map(parents.__getitem__, inside))) - inside
        )
        covered = inside | members
        exposed = frozenset(name for name in inside if not self._parents[name] <= covered)
        paths = _count_paths(target, inside, members, parents)
        return Cut(target, members, inside - {target}, exposed, paths, self._listed_parents)


def _deepening(target: str, stops: Names, parents: Parents, depth: int) -> Iterator[Names]:
    """Walk back one link further each time, and give all that lies after `stops` on the way."""
    reached = set(stops)
    unreached: set[str] = set()
    edge = {target}
    for _ in range(depth):
        unreached |= edge
        while onward := [name for name in unreached if not reached.isdisjoint(parents[name])]:
            reached.update(onward)
            unreached.difference_update(onward)
        if target in reached:
            yield frozenset(reached - stops)
        edge = set(chain.from_iterable(map(parents.__getitem__, edge))) - reached - unreached
        if not edge:
            break


def _count_paths(target: str, inside: Names, members: Names, parents: Parents) -> int | None:
    counts = dict.fromkeys(members, 1)
    waiting = set(inside)
    while ready := [name for name in waiting if waiting.isdisjoint(parents[name])]:
        waiting.difference_update(ready)
        for name in ready:
            counts[name] = sum(counts.get(parent, 0) for parent in parents[name])
    return None if waiting else counts[target]


def _common(first: Names, second: Names) -> Names:
    """What two sets share, or as much of it as is too many."""
    if len(first) > len(second):
        first, second = second, first
    if len(first) <= TOO_MANY_PATHS:
        return first & second
    return frozenset(islice(filter(second.__contains__, first), TOO_MANY_PATHS))
