"""A scene as an SVG or PNG file, in the colours and marks of the page."""

import io
import math
import textwrap
import threading
import warnings
from collections import defaultdict
from collections.abc import Mapping
from functools import partial
from typing import Any, TypeAlias

import matplotlib as mpl
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, FancyBboxPatch, PathPatch, Polygon
from matplotlib.path import Path

from causal_cartographer.core.text import one_line
from causal_cartographer.drawing.scene import (
    CHARACTER_WIDTH,
    LINE_HEIGHT,
    STATES_HEIGHT,
    Arrow,
    Node,
    Point,
    Scene,
)

_Box: TypeAlias = tuple[float, float, float, float]

_INK, _MUTED, _RULE, _ACCENT = "#1c2430", "#5d6877", "#c5ccd6", "#1f3a5f"
_RAISES, _LOWERS, _UNSIGNED, _CONTESTED = "#2a6fb5", "#c4560f", "#7d8794", "#8a4fa3"
_GROUPS = "#332288 #44aa99 #ddcc77 #88ccee #882255 #117733 #cc6677 #999933".split()
_CHANGES = {"higher": ("▲ ", _RAISES), "lower": ("▼ ", _LOWERS)}
_KEY = (
    ("raises", _RAISES, "-", ">"),
    ("lowers", _LOWERS, "-", "|"),
    ("sign unknown", _UNSIGNED, "-", ""),
    ("sources disagree", _CONTESTED, "-.", ""),
    ("assumed", _UNSIGNED, "--", ""),
)
_SETTINGS: Any = {
    "svg.fonttype": "none",  # text stays text, to be searched and edited
    "svg.hashsalt": "ctg",  # the same scene gives the same bytes
    "text.parse_math": False,  # "$5 to $6" is a name, not a formula
    "text.usetex": False,
}
_MARGIN, _FOOT = 28, 84
_LEAST_WIDTH = 720
_CROWDED = 400  # with more arrows than this, the long ones between islands are faint
_LONG = 520
_MOST_PIXELS = 5000
_MOST_LABELS = 1500
_SETTINGS_IN_USE = threading.Lock()  # matplotlib's settings are global


def render(scene: Scene, format: str) -> bytes:
    file = io.BytesIO()
    with _SETTINGS_IN_USE, mpl.rc_context(_SETTINGS), warnings.catch_warnings():
        if format == "svg":  # the viewer's own fonts will have the glyphs
            warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = _Picture(scene).figure
        dots_per_inch = min(144, _MOST_PIXELS / max(figure.get_size_inches()))
        metadata = {"Date": None, "Creator": None} if format == "svg" else {"Software": None}
        figure.savefig(file, format=format, dpi=dots_per_inch, metadata=metadata)
    return file.getvalue()


class _Picture:
    """One unit of the scene is one point of the figure, so fonts and lengths share a scale."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        boxes = [_extent(node) for node in scene.nodes] or [(0, 0, 0, 0)]
        labels = place_labels(scene) if scene.style == "dots" else {}
        boxes += labels.values()
        boxes += [(x, y, x, y) for arrow in scene.arrows for x, y in arrow.curve]
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        width = max(_LEAST_WIDTH, max(rights) - min(lefts)) + 2 * _MARGIN
        heading = textwrap.wrap(one_line(scene.title), int(width / 10))
        left = (min(lefts) + max(rights) - width) / 2
        top = min(tops) - 2 * _MARGIN - 22 * len(heading) - LINE_HEIGHT * len(scene.notes)
        height = max(bottoms) + (_FOOT if scene.legend else _FOOT - 30) - top
        self.figure = Figure((width / 72, height / 72))
        self.axes = self.figure.add_axes((0, 0, 1, 1))
        self.axes.set(xlim=(left, left + width), ylim=(top + height, top))
        self.axes.set_axis_off()
        self._heading(heading, left + _MARGIN, top + _MARGIN)
        self._arrows()
        if scene.style == "dots":
            self._dots(labels)
        else:
            for node in scene.nodes:
                self._box(node)
        self._key()

    def _text(self, x: float, y: float, text: str, **style: Any) -> None:
        plain: dict[str, Any] = {"size": 12, "color": _INK, "ha": "center", "va": "center"}
        self.axes.text(x, y, text, **(plain | style))

    def _heading(self, lines: list[str], x: float, y: float) -> None:
        for line in lines:
            self._text(x, y, line, size=15, weight="bold", ha="left")
            y += 22
        for number, note in enumerate(self.scene.notes):
            self._text(x, y + LINE_HEIGHT * number, one_line(note), color=_MUTED, ha="left")

    def _arrows(self) -> None:
        """Arrows that look alike are one path, which keeps a large map quick to draw."""
        alike: dict[tuple[str, str, float, float], list[Path]] = {}
        heads: dict[tuple[str, float], list[Path]] = {}
        nodes, is_crowded = self.scene.nodes, len(self.scene.arrows) > _CROWDED
        for arrow in self.scene.arrows:
            curve = arrow.curve or _bowed(nodes[arrow.cause], nodes[arrow.effect])
            colour, dashes = _look(arrow)
            weight = round(min(3.0, 1 + math.log2(max(1, arrow.support)) / 2), 1)
            is_faint = is_crowded and math.dist(curve[0], curve[-1]) > _LONG
            alpha = max(0.04, 120 / len(self.scene.arrows)) if is_faint else 1
            line = Path(curve, [Path.MOVETO] + [Path.CURVE4] * (len(curve) - 1))
            alike.setdefault((colour, dashes, weight, alpha), []).append(line)
            heads.setdefault((colour, alpha), []).append(_head(curve[-2], curve[-1], arrow.sign))
        for (colour, dashes, weight, alpha), lines in alike.items():
            look: dict[str, Any] = {"ec": colour, "ls": dashes, "lw": weight, "alpha": alpha}
            self.axes.add_artist(PathPatch(Path.make_compound_path(*lines), fill=False, **look))
        for (colour, alpha), shapes in heads.items():
            path = Path.make_compound_path(*shapes)
            self.axes.add_artist(PathPatch(path, fc=colour, lw=0, alpha=alpha))

    def _dots(self, labels: Mapping[Node, _Box]) -> None:
        for node in self.scene.nodes:
            colour = _RULE if node.group is None else _GROUPS[node.group]
            self.axes.add_artist(Circle((node.x, node.y), node.width / 2, fc=colour, ec="white"))
        ground = {"fc": "white", "lw": 0, "pad": 1, "alpha": 0.8}
        for node, (left, top, right, bottom) in labels.items():
            self._text((left + right) / 2, (top + bottom) / 2, "\n".join(node.lines), bbox=ground)

    def _box(self, node: Node) -> None:
        left, top, _, bottom = _extent(node)
        edge, weight = (_RULE, 1) if node.role == "plain" else (_ACCENT, 2)
        shape = FancyBboxPatch((left, top), node.width, node.height, "round,pad=0,rounding_size=7")
        shape.set(facecolor="#eef2f8" if node.role == "set" else "white", ec=edge, lw=weight)
        self.axes.add_artist(shape)
        if node.factual is None or node.counterfactual is None:
            self._text(node.x, node.y, "\n".join(node.lines))
            return
        self._text(node.x, node.y - STATES_HEIGHT / 2, "\n".join(node.lines))
        mark, colour = _CHANGES.get(node.change or "", ("", _MUTED))
        rule, row, quarter = bottom - STATES_HEIGHT, bottom - STATES_HEIGHT / 2, node.width / 4
        across = [left, left + node.width, node.x, node.x]
        self.axes.add_artist(Line2D(across, [rule, rule, rule, bottom], color=_RULE, lw=0.6))
        self._text(node.x - quarter, row, one_line(node.factual), size=10.5, color=_MUTED)
        state = mark + one_line(node.counterfactual)
        self._text(node.x + quarter, row, state, size=10.5, color=colour)

    def _key(self) -> None:
        marks = [Line2D([], [], color=c, ls=dashes, marker=m, ms=7) for _, c, dashes, m in _KEY]
        plain: dict[str, Any] = {"loc": "lower center", "frameon": False, "fontsize": 10}
        self.figure.legend(marks, [row[0] for row in _KEY], ncols=len(_KEY), **plain)
        if names := [textwrap.shorten(one_line(g), 24, placeholder="…") for g in self.scene.legend]:
            dots = [Line2D([], [], color=c, ls="", marker="o") for c in _GROUPS[: len(names)]]
            self.figure.legend(dots, names, ncols=4, borderaxespad=2.6, **plain)


def _look(arrow: Arrow) -> tuple[str, str]:
    if arrow.contested:
        return _CONTESTED, "-."
    return {1: _RAISES, -1: _LOWERS}.get(arrow.sign or 0, _UNSIGNED), "--" if arrow.assumed else "-"


def _bowed(cause: Node, effect: Node) -> tuple[Point, ...]:
    """A slight curve from rim to rim, so that two opposite links do not hide each other."""
    start, end = complex(cause.x, cause.y), complex(effect.x, effect.y)
    bend = (start + end) / 2 + (end - start) * 0.08j
    start += (bend - start) / (abs(bend - start) or 1) * (cause.width / 2 + 1)
    end += (bend - end) / (abs(bend - end) or 1) * (effect.width / 2 + 3)
    points = start, (start + 2 * bend) / 3, (end + 2 * bend) / 3, end
    return tuple((point.real, point.imag) for point in points)


def _head(before: Point, tip: Point, sign: int | None) -> Path:
    """A bar for a link that lowers, and a point for any other."""
    step = complex(*tip) - complex(*before)
    outline = (5j, -5j, -3 - 5j, -3 + 5j) if sign == -1 else (0, -9 - 4j, -9 + 4j)
    corners = (complex(*tip) + corner * step / (abs(step) or 1) for corner in outline)
    return Polygon([(corner.real, corner.imag) for corner in corners]).get_path()


def _extent(node: Node) -> _Box:
    across, down = node.width / 2, node.height / 2
    return node.x - across, node.y - down, node.x + across, node.y + down


def place_labels(scene: Scene) -> dict[Node, _Box]:
    """A box for each dot that there is room to label, the earlier dots first. It keeps off the
    heads of the dot's arrows, which carry their signs, and then off their tails."""
    heads: defaultdict[int, list[_Box]] = defaultdict(list)
    tails: defaultdict[int, list[_Box]] = defaultdict(list)
    for arrow in scene.arrows:
        curve = _bowed(scene.nodes[arrow.cause], scene.nodes[arrow.effect])
        heads[arrow.effect].append(_end_of(curve[-1], curve[-2]))
        tails[arrow.cause].append(_end_of(curve[0], curve[1]))

    def covered(number: int, box: _Box) -> list[int]:
        return [sum(_overlap(box, end) for end in ends[number]) for ends in (heads, tails)]

    placed: dict[Node, _Box] = {}
    for number, node in enumerate(scene.nodes[:_MOST_LABELS]):
        places = sorted(_places_for(node), key=partial(covered, number))
        free = (box for box in places if not any(_overlap(box, b) for b in placed.values()))
        if box := next(free, None):
            placed[node] = box
    return placed


def _end_of(tip: Point, towards: Point) -> _Box:
    """The room that an arrow's head takes at one end of its curve."""
    step = complex(*towards) - complex(*tip)
    middle = complex(*tip) + 5 * step / (abs(step) or 1)
    return middle.real - 5, middle.imag - 5, middle.real + 5, middle.imag + 5


def _places_for(dot: Node) -> list[_Box]:
    """Below the dot, above it, to its right and to its left."""
    across, down = CHARACTER_WIDTH * max(map(len, dot.lines)) / 2, LINE_HEIGHT * len(dot.lines) / 2
    aside, away = dot.width / 2 + across + 3, dot.height / 2 + down + 3
    middles = ((dot.x + x, dot.y + y) for x, y in ((0, away), (0, -away), (aside, 0), (-aside, 0)))
    return [(x - across, y - down, x + across, y + down) for x, y in middles]


def _overlap(a: _Box, b: _Box) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]
