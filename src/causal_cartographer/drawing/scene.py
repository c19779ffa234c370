"""A laid-out part of the map. The page's canvas and the picture files both draw from this.

Lengths are in pixels at natural size, and y grows downward.
"""

import textwrap
from dataclasses import dataclass
from typing import Literal, TypeAlias

from causal_cartographer.core.text import one_line
from causal_cartographer.core.values import Change

Point: TypeAlias = tuple[float, float]
Level: TypeAlias = Literal["concepts", "variables"]
Colouring: TypeAlias = Literal["community", "topic"]
Role: TypeAlias = Literal["plain", "focus", "set"]

PICTURE_FORMATS = ("html", "svg", "png")
LINE_HEIGHT = 16
CHARACTER_WIDTH = 7
STATES_HEIGHT = 24  # of the row that a what-if adds to a box


@dataclass(frozen=True, slots=True)
class Node:
    """A variable or concept, centred on (x, y). `group` is its place in the scene's legend.

    In a what-if, `factual` and `counterfactual` are its two states in words.
    """

    name: str
    lines: tuple[str, ...]
    x: float
    y: float
    width: float
    height: float
    worlds: int = 0
    group: int | None = None
    role: Role = "plain"
    factual: str | None = None
    counterfactual: str | None = None
    change: Change | None = None


@dataclass(frozen=True, slots=True)
class Arrow:
    """A link between two of the scene's nodes, by their places in its list.

    Between boxes, `curve` is a start and then three points for each cubic Bézier segment.
    """

    cause: int
    effect: int
    sign: int | None
    support: int
    assumed: bool
    contested: bool
    curve: tuple[Point, ...] = ()


@dataclass(frozen=True, slots=True)
class Scene:
    """Dots are sized by their worlds. Boxes run from causes to effects, rightward or downward.

    `notes` say what was left out.
    """

    style: Literal["dots", "boxes"]
    title: str
    level: Level
    nodes: tuple[Node, ...]
    arrows: tuple[Arrow, ...]
    legend: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


def label_lines(name: str, width: int, most: int = 2) -> tuple[str, ...]:
    """
    >>> label_lines("demand for new and used cars in the district", 18)
    ('demand for new and', 'used cars in the…')
    """
    return tuple(textwrap.wrap(one_line(name), width, max_lines=most, placeholder="…")) or ("",)
