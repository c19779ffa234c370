"""Causal blankets: sets of ancestors that leave nothing else to say about a target.

Walk back from the target, and stop at every member of the set. In a *deterministic* blanket
(the paper's definition 1) each walk ends at a member, so the target is a function of the set.
In the chain A -> B -> C, both {A} and {B} are blankets of C.

In a *stochastic* blanket (definition 3) a walk may also end at an unobserved cause. Such causes
act as noise, so they must not also be causes of a member, and nothing observed may be left out.
"""

from collections import deque
from collections.abc import Collection, Iterator
from itertools import islice

from causal_cartographer.core.graph import Graph
from causal_cartographer.core.walks import components, distances

MOST_TRIED = 2000


def is_blanket(graph: Graph, target: str, members: Collection[str]) -> bool:
    """Whether `members` are ancestors of `target` that determine it."""
    return _are_ancestors(graph, target, members) and not open_causes(graph, target, members)


def is_stochastic_blanket(
    graph: Graph, target: str, members: Collection[str], observed: Collection[str]
) -> bool:
    """Whether `members` determine `target` up to unobserved noise that is independent of them."""
    between = _walk_back(graph, target, members) - {target, *members}
    upstream = distances(members, graph.parents)
    return (
        _are_ancestors(graph, target, members)
        and between.isdisjoint(observed)
        and open_causes(graph, target, members).isdisjoint(upstream)
    )


def open_causes(graph: Graph, target: str, members: Collection[str]) -> frozenset[str]:
    """What reaches `target` around `members` and is not determined: roots, and loops."""

    def unblocked(name: str) -> list[str]:
        return [parent for parent in graph.parents(name) if parent not in members]

    return frozenset(
        name
        for group in components([target], unblocked)
        for name in group
        if len(group) > 1 or not graph.parents(name) or (name, name) in graph.links
    )


def find_blankets(
    graph: Graph, target: str, observed: Collection[str], stochastic: bool = False, most: int = 20
) -> list[frozenset[str]]:
    """The blankets among the `observed` variables that have no spare member, nearest first."""
    usable = set(observed) - {target}
    found = (
        members
        for members in islice(_frontiers(graph, target, usable), MOST_TRIED)
        if is_blanket(graph, target, members)
        or (stochastic and is_stochastic_blanket(graph, target, members, usable))
    )
    return list(islice(found, most))


def _frontiers(graph: Graph, target: str, usable: set[str]) -> Iterator[frozenset[str]]:
    """The nearest usable ancestors, and then what comes of stepping over each in turn."""
    queue: deque[frozenset[str]] = deque([frozenset()])
    seen = set()
    while queue:
        passed = queue.popleft()
        stops = usable - passed
        members = frozenset(_walk_back(graph, target, stops) & stops)
        if members not in seen:
            seen.add(members)
            yield members
            queue.extend(passed | {name} for name in sorted(members) if graph.parents(name))


def _walk_back(graph: Graph, target: str, stops: Collection[str]) -> set[str]:
    return set(distances([target], lambda name: () if name in stops else graph.parents(name)))


def _are_ancestors(graph: Graph, target: str, members: Collection[str]) -> bool:
    ancestors = distances([target], graph.parents).keys() - {target}
    return bool(members) and ancestors.issuperset(members)
