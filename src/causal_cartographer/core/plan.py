"""The plan of a counterfactual: what an intervention reaches, and the order to work it out in.

It rests on reachability alone, so its cost grows with the links and never with the paths.
A loop of formulas stays whole, to be solved for its fixed point. Any other loop is cut where it
turns back towards the intervention, so every variable keeps its shortest path from there.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from causal_cartographer.core.graph import Graph
from causal_cartographer.core.stitching import Ends, Worlds, reach
from causal_cartographer.core.walks import components, distances

Telling: TypeAlias = Literal["direct", "one document", "stitched"]
Block: TypeAlias = tuple[str, ...]  # one variable, or a loop of formulas


@dataclass(frozen=True, slots=True)
class Plan:
    """The blocks of one stage need only earlier stages, so they can be worked out together.

    `inputs` gives each reached variable the parents through which a change comes to it. `cut`
    has the links left out to open loops, and `unstitched` those that the path may not join.
    """

    stages: Sequence[Sequence[Block]]
    inputs: Mapping[str, Sequence[str]]
    cut: Sequence[Ends]
    unstitched: Mapping[Ends, str]


def make_plan(
    graph: Graph, do: Collection[str], targets: Sequence[str] = (), stitch: bool = False
) -> Plan:
    within: Collection[str] = graph.variables
    if targets:
        within = distances(targets, lambda name: () if name in do else graph.parents(name))
    found = reach(graph, do, within, stitch)
    inputs: defaultdict[str, list[str]] = defaultdict(list)
    outputs: defaultdict[str, list[str]] = defaultdict(list)
    for cause, effect in sorted(found.followed):
        inputs[effect].append(cause)
        outputs[cause].append(effect)
    cut = _open_loops(graph, inputs, distances(do, outputs.__getitem__))
    wanted = targets or sorted(inputs)
    blocks = [tuple(group) for group in components(wanted, inputs.__getitem__) if inputs[group[0]]]
    needed = {name: inputs[name] for block in blocks for name in block}
    return Plan(
        _staged(blocks, needed),
        needed,
        sorted(ends for ends in cut if ends[1] in needed),
        found.refused,
    )


def _open_loops(
    graph: Graph, inputs: defaultdict[str, list[str]], depth: Mapping[str, int]
) -> list[Ends]:
    """Cut the links in a loop that lead back inward, and then any that still close one."""
    loops = _loops_among({name for name in inputs if graph.variables[name].formula}, inputs)
    # A loop of formulas takes the place of its nearest member, and so is never cut inside.
    rank = {name: (depth[name], name) for name in inputs}
    for loop in loops:
        rank.update(dict.fromkeys(loop, min(rank[name] for name in loop)))
    in_formula_loop = {name for loop in loops for name in loop}
    cut = [(n, n) for n in inputs if n in inputs[n] and n not in in_formula_loop]
    for name, _ in cut:
        inputs[name].remove(name)
    suspects = set(rank)
    for compared in (1, 2):  # by depth alone, and then by depth and name
        groups = _loops_among(suspects, inputs)
        suspects = {name for group in groups for name in group}
        for members in map(set, groups):
            for effect in members:
                own = rank[effect][:compared]
                back = [p for p in inputs[effect] if p in members and rank[p][:compared] > own]
                cut += [(cause, effect) for cause in back]
                inputs[effect] = [cause for cause in inputs[effect] if cause not in back]
    return cut


def _loops_among(names: set[str], inputs: Mapping[str, list[str]]) -> list[list[str]]:
    groups = components(names, lambda name: [cause for cause in inputs[name] if cause in names])
    return [group for group in groups if len(group) > 1 or group[0] in inputs[group[0]]]


def _staged(blocks: Sequence[Block], inputs: Mapping[str, Sequence[str]]) -> list[list[Block]]:
    levels: dict[str, int] = {}
    stages: defaultdict[int, list[Block]] = defaultdict(list)
    for block in blocks:
        level = 1 + max(levels.get(cause, 0) for name in block for cause in inputs[name])
        levels.update(dict.fromkeys(block, level))
        stages[level].append(block)
    return [sorted(stages[level]) for level in sorted(stages)]


class Tellings:
    """Tracks, link by link, whether some single document tells the whole path so far."""

    def __init__(self, graph: Graph, do: Collection[str]) -> None:
        self._graph = graph
        self._do = do
        self._tellers: dict[str, Worlds] = {}

    def extend(self, effect: str, causes: Sequence[str]) -> Telling | None:
        """Label the best path into `effect`. None where the links rest on no document."""
        paths = []
        for cause in causes:
            before, stating = self._tellers.get(cause), self._graph.links[cause, effect].worlds
            paths.append(before if not stating else stating if before is None else before & stating)
        documented = [worlds for worlds in paths if worlds is not None]
        self._tellers[effect] = frozenset().union(*documented) if documented else None
        if any(c in self._do and self._graph.links[c, effect].worlds for c in causes):
            return "direct"
        if not documented:
            return None
        return "one document" if self._tellers[effect] else "stitched"
