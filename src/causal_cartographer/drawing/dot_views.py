"""The views drawn with dots: the main names, and everything."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from causal_cartographer.core.graph import Link
from causal_cartographer.core.text import counted
from causal_cartographer.drawing.scene import (
    CHARACTER_WIDTH,
    LINE_HEIGHT,
    Arrow,
    Node,
    Scene,
    label_lines,
)
from causal_cartographer.drawing.sheets import Sheet

if TYPE_CHECKING:
    from causal_cartographer.drawing.spread import Points

COLOURS = 8  # more could not be told apart

_MAIN = 30
_COMPANY = 3
_LINKS_PER_NAME = 1.5
_LABEL_WIDTH = 18
_SMALLEST, _LARGEST = 9.0, 34.0


def overview(sheet: Sheet) -> Scene:
    """The most prominent names that have to do with one another, and their best links."""
    from causal_cartographer.drawing.spread import spread

    names = _main_names(sheet)
    between = sheet.best_first(sheet.among(names))
    links = _backbone(between, max(_MAIN, round(_LINKS_PER_NAME * len(names))))
    nodes, arrows = _nodes(sheet, names), arrows_between(names, links)
    room = [
        (
            max(node.width, CHARACTER_WIDTH * max(map(len, node.lines))) + 22,
            node.height + LINE_HEIGHT * len(node.lines) + 24,
        )
        for node in nodes
    ]
    points = spread(room, [(arrow.cause, arrow.effect) for arrow in arrows])
    shown = f"{len(names)} of {counted(len(sheet.ranked), sheet.noun)}"
    if len(links) < len(between):
        shown += f", with the best {len(links)} of the {len(between)} links between them"
    notes = (f"{shown}.",) if len(names) < len(sheet.ranked) or len(links) < len(between) else ()
    title = f"The main {sheet.level}"
    return Scene("dots", title, sheet.level, _placed(nodes, points), arrows, notes=notes)


def whole(sheet: Sheet, communities: Mapping[str, str]) -> Scene:
    """Every name and link, with each community as an island."""
    from causal_cartographer.drawing.spread import islands

    names = sheet.ranked
    arrows = arrows_between(names, sheet.among(names))
    groups: dict[tuple[bool, str], list[int]] = {}
    for number, name in enumerate(names):
        groups.setdefault((name in communities, communities.get(name, name)), []).append(number)
    points = islands(list(groups.values()), [(arrow.cause, arrow.effect) for arrow in arrows])
    title = f"All {counted(len(names), sheet.noun)}"
    return Scene("dots", title, sheet.level, _placed(_nodes(sheet, names), points), arrows)


def coloured(scene: Scene, groups: Mapping[str, str]) -> Scene:
    """Give a colour to each of the groups that have the most of the scene's nodes. A group whose
    name is not on show goes by its most prominent member that is."""
    sizes = Counter(groups[node.name] for node in scene.nodes if node.name in groups)
    legend = {label: number for number, (label, _) in enumerate(sizes.most_common(COLOURS))}
    nodes = (replace(node, group=legend.get(groups.get(node.name, ""))) for node in scene.nodes)
    shown = {node.name for node in scene.nodes}
    leaders = {groups.get(node.name): node.name for node in reversed(scene.nodes)}
    names = (label if label in shown else leaders[label] for label in legend)
    return replace(scene, nodes=tuple(nodes), legend=tuple(names))


def arrows_between(names: Sequence[str], links: Sequence[Link]) -> tuple[Arrow, ...]:
    place = {name: number for number, name in enumerate(names)}
    return tuple(
        Arrow(place[k.cause], place[k.effect], k.sign, k.support, k.assumed, k.contested)
        for k in links
    )


def _main_names(sheet: Sheet) -> list[str]:
    """Take names by prominence. Each brings its best neighbours, so that none stands alone."""
    graph, chosen = sheet.graph, set[str]()
    place = {name: number for number, name in enumerate(sheet.ranked)}
    for name in sheet.ranked:
        if len(chosen) >= _MAIN:
            break
        neighbours = {*graph.parents(name), *graph.children(name)} - {name}
        if neighbours or len(place) <= _MAIN or not graph.links:
            chosen.add(name)
        wanted = max(0, min(_COMPANY - len(neighbours & chosen), _MAIN + 1 - len(chosen)))
        chosen.update(sorted(neighbours - chosen, key=place.__getitem__)[:wanted])
    return sorted(chosen, key=place.__getitem__)


def _backbone(best_first: Sequence[Link], most: int) -> list[Link]:
    """The best links that hold the names together, and then the best of the rest."""
    from networkx.utils import UnionFind

    parts: UnionFind[str] = UnionFind()
    holding, spare = [], []
    for link in best_first:
        if parts[link.cause] == parts[link.effect]:
            spare.append(link)
        else:
            parts.union(link.cause, link.effect)
            holding.append(link)
    return holding + spare[: max(0, most - len(holding))]


def _nodes(sheet: Sheet, names: Sequence[str]) -> list[Node]:
    most = max([8, *(sheet.worlds[name] for name in names)])

    def node(name: str) -> Node:
        worlds = sheet.worlds[name]
        size = round(_SMALLEST + (_LARGEST - _SMALLEST) * math.sqrt(worlds / most), 1)
        return Node(name, label_lines(name, _LABEL_WIDTH), 0, 0, size, size, worlds)

    return [node(name) for name in names]


def _placed(nodes: Sequence[Node], points: "Points") -> tuple[Node, ...]:
    places = points.round(1).tolist()
    return tuple(replace(node, x=x, y=y) for node, (x, y) in zip(nodes, places, strict=True))
