"""Boxes in columns, from causes to effects (Sugiyama's method).

A link that spans several columns gets a waypoint in each, so it passes between boxes and never
behind one. A link that closes a loop is laid out as if reversed, and so runs right to left.
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from statistics import fmean
from typing import TypeAlias

from causal_cartographer.drawing.scene import Point

Ends: TypeAlias = tuple[str, str]
_Slot: TypeAlias = str | tuple[Ends, int]  # a box, or a link's waypoint in one column

_ROW_GAP = 12
_PORT_GAP = 11
_HEAD_GAP = 3
_SWEEPS = 8


@dataclass(frozen=True, slots=True)
class Layers:
    centres: dict[str, Point]
    heights: dict[str, float]
    curves: dict[Ends, tuple[Point, ...]]


def rank(names: Sequence[str], links: Sequence[Ends]) -> dict[str, int]:
    """Give each name a column. Loops are cut where they lead back towards the first names.

    >>> rank(["a", "b", "c"], [("a", "b"), ("b", "c"), ("c", "a")])
    {'a': 0, 'b': 1, 'c': 2}
    """
    import networkx as nx

    graph: nx.DiGraph[str] = nx.DiGraph()
    graph.add_nodes_from(names)
    graph.add_edges_from(links)
    order = list(nx.dfs_postorder_nodes(graph))[::-1]
    place = {name: number for number, name in enumerate(order)}
    columns: dict[str, int] = {}
    for name in order:
        columns[name] = max((columns[p] + 1 for p in graph.pred[name] if p in columns), default=0)
    for name in reversed(order):  # a cause with none of its own stands next to its first effect
        later = [columns[child] for child in graph.succ[name] if place[child] > place[name]]
        if later and not graph.pred[name]:
            columns[name] = min(later) - 1
    return {name: columns[name] for name in names}


def lay_out(
    heights: Mapping[str, float], links: Sequence[Ends], columns: Mapping[str, int], width: float
) -> Layers:
    """Place boxes of one `width`. The ends of each link must be in different columns."""
    chains = {ends: _chain(ends, columns) for ends in links}
    grid = _Grid(heights, columns, chains)
    grid.untangle()
    y = grid.align()
    pitch = width + min(150, 38 + width // 8 + 7 * grid.most_ports)

    def stops(chain: Sequence[_Slot]) -> list[Point]:
        points = []
        for left, right in pairwise(chain):
            x = grid.column_of[left] * pitch + width / 2
            points.append((x, y[left] + grid.port(left, right, y)))
            points.append((x + pitch - width, y[right] + grid.port(right, left, y)))
        return points

    return Layers(
        {name: (columns[name] * pitch, round(y[name], 1)) for name in heights},
        {name: grid.heights[name] for name in heights},
        {
            ends: _smooth(stops(chain)[:: 1 if chain[0] == ends[0] else -1])
            for ends, chain in chains.items()
        },
    )


def _chain(ends: Ends, columns: Mapping[str, int]) -> list[_Slot]:
    left, right = sorted(ends, key=columns.__getitem__)
    between = range(columns[left] + 1, columns[right])
    return [left, *((ends, column) for column in between), right]


def _smooth(points: Sequence[Point]) -> tuple[Point, ...]:
    """It stops short of the last point, so that its head stands clear of the box."""
    *earlier, (x, y) = points
    curve = [points[0]]
    short = x - math.copysign(_HEAD_GAP, x - earlier[-1][0]), y
    for (x0, y0), (x1, y1) in pairwise([*earlier, short]):
        middle = (x0 + x1) / 2
        curve += [(middle, y0), (middle, y1), (x1, y1)]
    return tuple((round(x, 1), round(y, 1)) for x, y in curve)


class _Grid:
    def __init__(
        self,
        heights: Mapping[str, float],
        columns: Mapping[str, int],
        chains: Mapping[Ends, Sequence[_Slot]],
    ) -> None:
        self.column_of: dict[_Slot, int] = {name: columns[name] for name in heights}
        self.before: defaultdict[_Slot, list[_Slot]] = defaultdict(list)
        self.after: defaultdict[_Slot, list[_Slot]] = defaultdict(list)
        for chain in chains.values():
            for left, right in pairwise(chain):
                self.column_of.setdefault(right, self.column_of[left] + 1)
                self.after[left].append(right)
                self.before[right].append(left)
        ports = {name: max(len(self.before[name]), len(self.after[name])) for name in heights}
        self.most_ports = max(ports.values(), default=0)
        self.heights: dict[_Slot, float] = dict.fromkeys(self.column_of, 2.0)
        for name, height in heights.items():
            self.heights[name] = max(height, (ports[name] + 1) * _PORT_GAP)
        rows = defaultdict(list)
        for slot, column in self.column_of.items():
            rows[column].append(slot)
        self.rows = [rows[column] for column in sorted(rows)]
        self._ports_taken: defaultdict[tuple[_Slot, _Slot], int] = defaultdict(int)

    def untangle(self) -> None:
        """Sort each column by where its neighbours are, which removes most crossings."""
        place = {slot: n - len(row) / 2 for row in self.rows for n, slot in enumerate(row)}
        for sweep in range(_SWEEPS + 1):
            rows, beside = (self.rows[::-1], self.after) if sweep % 2 else (self.rows, self.before)
            for row in rows:
                wanted = {slot: fmean(place[n] for n in beside[slot] or [slot]) for slot in row}
                row.sort(key=wanted.__getitem__)
                place.update({slot: n - len(row) / 2 for n, slot in enumerate(row)})

    def align(self) -> dict[_Slot, float]:
        """Move each slot towards its neighbours, as far as its column's order and gaps allow."""
        from scipy.optimize import isotonic_regression

        y = dict.fromkeys(self.column_of, 0.0)
        for sweep in range(2 * _SWEEPS):
            for row in self.rows[:: -1 if sweep % 2 else 1]:
                gaps = (
                    (self.heights[a] + self.heights[b]) / 2 + _ROW_GAP for a, b in pairwise(row)
                )
                least = [0.0, *accumulate(gaps)]
                wanted = (fmean(y[n] for n in self.before[s] + self.after[s] or [s]) for s in row)
                shifts = isotonic_regression([w - at for w, at in zip(wanted, least, strict=True)])
                y.update(zip(row, (shifts.x + least).tolist(), strict=True))
        return y

    def port(self, slot: _Slot, other: _Slot, y: Mapping[_Slot, float]) -> float:
        """Take the next free place on a box's side for a link to `other`, from the box's middle."""
        if not isinstance(slot, str):
            return 0
        side = self.after if self.column_of[other] > self.column_of[slot] else self.before
        neighbours = sorted(side[slot], key=y.__getitem__)
        number = neighbours.index(other) + self._ports_taken[slot, other]
        self._ports_taken[slot, other] += 1
        return self.heights[slot] * ((number + 1) / (len(neighbours) + 1) - 0.5)
