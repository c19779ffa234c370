"""Dots on a plane, near those they are linked to (stress majorisation).

A force layout of thousands of variables is slow, and gives a hairball. So a whole map is drawn as
islands: each community is laid out alone, and the islands are packed, linked ones together.
Nothing here is random in effect: the same graph always gives the same picture.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Points: TypeAlias = NDArray[np.float64]
Pair: TypeAlias = tuple[int, int]

_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
_MOST_BY_STRESS = 900  # its cost is quadratic
_ROUNDS = 40
_FEW = 10  # so few need no evening out, and their own shape says more
_EVENING_ROUNDS = 10
_DOT_ROOM = 58.0
_ISLAND_GAP = 36.0
_PACKED_WITH_CARE = 120
_ASPECT = 1.55


def spread(sizes: Sequence[tuple[float, float]], links: Sequence[Pair]) -> Points:
    """Centres for a few labelled dots, such that boxes of these `sizes` do not overlap."""
    if len(sizes) < 2:
        return np.zeros((len(sizes), 2))
    boxes = np.array(sizes)
    points = _facing_right(_stress(len(sizes), links, 4 * _ROUNDS), links)
    ranks = points.argsort(axis=0).argsort(axis=0) / (len(points) - 1)
    points = (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 0.5)
    frame = math.sqrt(3.2 * boxes.prod(axis=1).sum() / _ASPECT) * np.array([_ASPECT, 1])
    if len(points) <= _FEW:
        return _without_overlaps(points * frame * (1.2, 0.9), boxes)
    # Halfway to even spacing, so that a long tail does not squeeze the centre.
    return _without_overlaps(_evened((points + ranks) / 2 * frame, frame), boxes)


def islands(groups: Sequence[Sequence[int]], links: Sequence[Pair]) -> Points:
    """Centres for any number of dots. `groups` holds each of 0, 1, 2... once."""
    groups = sorted(groups, key=len, reverse=True)
    home = {dot: (g, n) for g, group in enumerate(groups) for n, dot in enumerate(group)}
    inside: defaultdict[int, list[Pair]] = defaultdict(list)
    ties: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for (first, a), (second, b) in ((home[cause], home[effect]) for cause, effect in links):
        if first == second:
            inside[first].append((a, b))
        else:
            ties[max(first, second)][min(first, second)] += 1
    shapes = [_island(len(group), inside[number]) for number, group in enumerate(groups)]
    radii = np.array([np.hypot(*shape.T).max() + _ISLAND_GAP for shape in shapes])
    points = np.zeros((len(home), 2))
    for group, shape, centre in zip(groups, shapes, _packed(radii, ties), strict=True):
        points[list(group)] = shape + centre
    return points


def _island(size: int, links: Sequence[Pair]) -> Points:
    if size <= 2 or size > _MOST_BY_STRESS:
        degrees = np.bincount(np.array(links, dtype=int).ravel(), minlength=size)
        points = _sunflower(size)[np.argsort(np.argsort(-degrees, kind="stable"))]
        return np.asarray((points - points.mean(axis=0)) * _DOT_ROOM * 0.7)
    from scipy.spatial import KDTree

    points = _stress(size, links, _ROUNDS)
    # Each dot keeps its bearing and its turn from the centre, and together they fill a disc.
    away = np.maximum(np.hypot(*points.T), 1e-9)
    points *= (_DOT_ROOM * 0.62 * np.sqrt(away.argsort().argsort() + 0.5) / away)[:, None]
    for _ in range(_ROUNDS // 2):
        first, second = KDTree(points).query_pairs(_DOT_ROOM * 0.8, output_type="ndarray").T
        apart = points[first] - points[second]
        distance = np.maximum(np.hypot(*apart.T), 1e-6)[:, None]
        push = apart / distance * (_DOT_ROOM * 0.8 - distance) * 0.4
        np.add.at(points, first, push)
        np.add.at(points, second, -push)
    return points


def _sunflower(size: int) -> Points:
    steps = np.arange(size)
    turns = steps * _GOLDEN_ANGLE
    return np.asarray(np.sqrt(steps + 0.5) * np.array([np.cos(turns), np.sin(turns)])).T


def _stress(size: int, links: Sequence[Pair], rounds: int) -> Points:
    """Points whose distances come close to the number of links between them."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import shortest_path
    from scipy.spatial.distance import cdist

    causes, effects = np.array(links, dtype=np.int32).reshape(-1, 2).T
    matrix = csr_array((np.ones(len(links)), (causes, effects)), shape=(size, size))
    hops = shortest_path(matrix, directed=False, unweighted=True)
    hops[np.isinf(hops)] = max(2.0, 0.6 * hops[np.isfinite(hops)].max() + 1)
    weights = np.divide(1, hops**2, out=np.zeros_like(hops), where=hops > 0)
    pull, total = weights * hops, weights.sum(axis=1)[:, None]
    points = _first_guess(hops)
    for _ in range(rounds):
        push = pull / np.maximum(cdist(points, points), 1e-9)
        moved = (weights @ points + push.sum(axis=1)[:, None] * points - push @ points) / total
        points = 0.15 * points + 0.85 * moved  # undamped, a pair would swap places for ever
    return np.asarray(points - points.mean(axis=0))


def _first_guess(hops: Points) -> Points:
    """Classical scaling from a sample of columns, nudged so that no two points coincide."""
    squares = hops[:, :: max(1, len(hops) // 40)] ** 2
    centred = squares - squares.mean(axis=0) - squares.mean(axis=1)[:, None] + squares.mean()
    axes, strengths, _ = np.linalg.svd(centred, full_matrices=False)
    points = axes[:, :2] * np.sqrt(strengths[:2])
    return np.asarray(points + _sunflower(len(hops)) * 0.2 / math.sqrt(len(hops)))


def _facing_right(points: Points, links: Sequence[Pair]) -> Points:
    """Turn the long axis level, with causes on the whole to the left of their effects."""
    turned = points @ np.linalg.svd(points, full_matrices=False)[2].T
    flow = sum(turned[effect, 0] - turned[cause, 0] for cause, effect in links)
    return np.asarray(turned * (-1 if flow < 0 else 1, 1))


def _evened(points: Points, frame: Points) -> Points:
    """Move each point to the middle of the room that is nearest to it (Lloyd's method)."""
    grid = np.mgrid[0:1:48j, 0:1:32j].reshape(2, -1).T * frame
    for _ in range(_EVENING_ROUNDS):
        owners = np.linalg.norm((grid[:, None] - points) / (1.3, 1), axis=2).argmin(axis=1)
        for owner in np.unique(owners):
            points[owner] = grid[owners == owner].mean(axis=0)
    return points


def _without_overlaps(points: Points, boxes: Points) -> Points:
    needed = (boxes[:, None] + boxes[None]) / 2
    others = ~np.eye(len(points), dtype=bool)
    points = points + _sunflower(len(points)) * 0.01
    for attempt in range(1, 20 * _ROUNDS):
        apart = points[:, None] - points[None]
        overlap = needed - np.abs(apart)
        clashing = (overlap > 0).all(axis=2) & others
        if not clashing.any():
            break
        easier = np.eye(2)[overlap.argmin(axis=2)]
        points += (np.sign(apart) * (overlap + 2) * easier * clashing[..., None]).sum(axis=1) / 2
        points *= 1.04 if attempt % _ROUNDS == 0 else 1
    return points


def _packed(radii: Points, ties: defaultdict[int, Counter[int]]) -> Points:
    """Centres for discs, largest first. Each touches an earlier one, near those it is tied to."""
    centres = np.zeros((len(radii), 2))
    turns = np.linspace(0, 2 * math.pi, 24, endpoint=False)
    around = np.column_stack([np.cos(turns), np.sin(turns)])
    careful = min(len(radii), _PACKED_WITH_CARE)
    for disc in range(1, careful):
        placed, reach = centres[:disc], radii[:disc] + radii[disc]
        spots = (placed[:, None] + around * reach[:, None, None]).reshape(-1, 2)
        distances = np.linalg.norm(spots[:, None] - placed, axis=2)
        cost = np.hypot(spots[:, 0] / _ASPECT, spots[:, 1])
        for other, count in ties[disc].items():
            cost += 0.6 * distances[:, other] * count / ties[disc].total()
        cost[(distances < reach - 1e-6).any(axis=1)] = np.inf
        centres[disc] = spots[cost.argmin()]
    if careful < len(radii):
        flattened = np.hypot(centres[:careful, 0] / _ASPECT, centres[:careful, 1])
        centres[careful:] = _rings(radii[careful:], (flattened + radii[:careful]).max())
    return centres


def _rings(radii: Points, inner: float) -> Points:
    """Centres for many small discs, largest first, on ellipses round the rest."""
    centres = []
    turn, thickness = 0.0, radii[0]
    for radius in radii:
        stretch = math.hypot(_ASPECT * math.sin(turn), math.cos(turn))
        step = 2.1 * radius / ((inner + thickness) * stretch)
        if turn + step > 2 * math.pi:
            inner, turn, thickness = inner + 2 * thickness, 0.0, radius
        ring = inner + thickness
        centres.append((ring * _ASPECT * math.cos(turn), ring * math.sin(turn)))
        turn += step
    return np.array(centres)
