"""The views that run from causes to effects: a neighbourhood, chosen links, and an answer."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from causal_cartographer.core.graph import Link
from causal_cartographer.core.text import counted
from causal_cartographer.core.values import Setting
from causal_cartographer.drawing.dot_views import arrows_between
from causal_cartographer.drawing.layered import Ends, lay_out, rank
from causal_cartographer.drawing.scene import (
    LINE_HEIGHT,
    STATES_HEIGHT,
    Node,
    Point,
    Scene,
    label_lines,
)
from causal_cartographer.drawing.sheets import Sheet
from causal_cartographer.errors import InputError
from causal_cartographer.reasoning import wording
from causal_cartographer.reasoning.answers import Answer, Step

MOST_BOXES = 40
MOST_HOPS = 3

_PER_COLUMN = 12
_WIDTH = 184
_LABEL_WIDTH = 24
_STATE_WIDTH = 13
_SCREEN = (930, 570)  # the map's room on a laptop
_LEGIBLE = 0.8


def around(sheet: Sheet, name: str, hops: int) -> Scene:
    """A name with its best drivers to the left and its best effects to the right."""
    if not 1 <= hops <= MOST_HOPS:
        raise InputError(f"A neighbourhood is 1 to {MOST_HOPS} hops wide, and {hops} was given.")
    name = sheet.resolve(name)
    columns, left_out = _outward(sheet, name, hops)
    links = [k for k in sheet.among(columns) if abs(columns[k.cause] - columns[k.effect]) == 1]
    boxes = [replace(_box(sheet, n), role="focus" if n == name else "plain") for n in columns]
    scene = _laid_out(sheet, f"Drivers and effects of {name}", boxes, links, columns)
    if not links:
        return replace(scene, notes=(f"No link joins it to another {sheet.noun}.",))
    return _noting(scene, left_out, f"less supported {sheet.noun}")


def of_links(sheet: Sheet, title: str, links: Sequence[Link], names: Iterable[str] = ()) -> Scene:
    """Some links, such as a path's or a document's, and any further names."""
    ends = list(dict.fromkeys([*(end for k in links for end in (k.cause, k.effect)), *names]))
    boxes = [_box(sheet, name) for name in ends[:MOST_BOXES]]
    return _noting(_laid_out(sheet, title, boxes, links), len(ends) - len(boxes), sheet.noun)


def of_answer(sheet: Sheet, answer: Answer) -> Scene:
    """The variables of an answer's steps, each with its factual and its counterfactual state."""
    query = answer.query
    steps = {step.variable: step for step in answer.steps}  # a prediction follows its abduction
    cited = {(k.cause, k.effect): k for step in answer.steps for k in step.links}
    target = [query.target] if query.target else []
    names = list(dict.fromkeys([*query.do, *target, *steps, *(e for ends in cited for e in ends)]))
    world = sheet.source.worlds.get(query.world or "")
    facts = {**(world.facts if world else {}), **query.given}
    known = {name: fact for name, fact in facts.items() if name not in query.hidden}
    boxes = [
        _state_box(_box(sheet, name), answer, steps.get(name), known.get(name))
        for name in names[:MOST_BOXES]
    ]
    links = [sheet.graph.links.get(e) or Link(*e, k.sign, k.support) for e, k in cited.items()]
    scene = _laid_out(sheet, answer.conclusion, boxes, links)
    return _noting(scene, len(names) - len(boxes), "variable")


def _outward(sheet: Sheet, name: str, hops: int) -> tuple[dict[str, int], int]:
    """Each near name's column, and how many more found no room."""
    columns, met = {name: 0}, {name}
    for distance in range(1, hops + 1):
        for side in (-1, 1):
            inner = [each for each, column in columns.items() if column == side * (distance - 1)]
            step = sheet.drivers if side < 0 else sheet.effects
            links = sheet.best_first(link for each in inner for link in step(each))
            far = dict.fromkeys(link.cause if side < 0 else link.effect for link in links)
            met.update(far)
            fresh = [each for each in far if each not in columns]
            columns.update(dict.fromkeys(fresh[:_PER_COLUMN], side * distance))
    return columns, len(met) - len(columns)


def _box(sheet: Sheet, name: str) -> Node:
    lines = label_lines(name, _LABEL_WIDTH, 3)
    return Node(name, lines, 0, 0, _WIDTH, LINE_HEIGHT * len(lines) + 16, sheet.worlds.get(name, 0))


def _state_box(box: Node, answer: Answer, step: Step | None, fact: Setting | None) -> Node:
    if step is None or step.stage == "abduction":
        # A cause that was only read is the same in both worlds.
        factual = step.value if step else fact
        value = Setting(change="same") if answer.query.do else Setting()
    else:
        factual, value = step.factual or fact, step.value
    if box.name == answer.query.target:
        box = replace(box, role="focus")
        factual, value = answer.factual or factual, answer.answer or Setting(change="unknown")
    return replace(
        box,
        height=box.height + STATES_HEIGHT,
        role="set" if box.name in answer.query.do else box.role,
        factual=_was(factual),
        counterfactual=_instead(value, factual),
        change=value.change,
    )


def _was(factual: Setting | None) -> str:
    words = _short(wording.level(factual), factual)
    said = f"was {words}" if words else "not stated"
    return said if len(said) <= _STATE_WIDTH else words


def _instead(value: Setting, factual: Setting | None) -> str:
    """A new value or trend if there is one. What is still up, yet lower, reads "lower"."""
    before = factual or Setting()
    is_new_value = value.value not in (None, before.value)
    is_new_trend = value.trend not in (None, before.trend)
    is_against = (value.trend, value.change) in (("up", "lower"), ("down", "higher"))
    if is_new_value or (is_new_trend and not is_against):
        return _short(wording.level(value), value)
    return value.change or "–"


def _short(words: str, setting: Setting | None) -> str:
    """Where the words do not fit, the unit goes first, and then the trend."""
    if len(words) > _STATE_WIDTH and setting:
        shorter = (replace(setting, unit=None), Setting(value=setting.value))
        words = next((w for w in map(wording.level, shorter) if len(w) <= _STATE_WIDTH), words)
    return words if len(words) <= _STATE_WIDTH else words[: _STATE_WIDTH - 1] + "…"


def _laid_out(
    sheet: Sheet,
    title: str,
    boxes: Sequence[Node],
    links: Sequence[Link],
    columns: Mapping[str, int] | None = None,
) -> Scene:
    heights = {box.name: box.height for box in boxes}
    links = [k for k in links if k.cause != k.effect and {k.cause, k.effect} <= heights.keys()]
    pairs = [(link.cause, link.effect) for link in links]
    columns = columns or rank(list(heights), pairs)
    layers = lay_out(heights, pairs, columns, _WIDTH)
    nodes = [
        replace(box, x=x, y=y, height=layers.heights[box.name])
        for box, (x, y) in zip(boxes, layers.centres.values(), strict=True)
    ]
    curves = layers.curves
    if _scale_to_fit(nodes) < _LEGIBLE:
        tall_nodes, tall_curves = _downward(boxes, pairs, columns)
        if _scale_to_fit(tall_nodes) > 1.15 * _scale_to_fit(nodes):
            nodes, curves = tall_nodes, tall_curves
    arrows = (
        replace(arrow, curve=curves[ends])
        for arrow, ends in zip(arrows_between(list(heights), links), pairs, strict=True)
    )
    return Scene("boxes", title, sheet.level, tuple(nodes), tuple(arrows))


def _downward(
    boxes: Sequence[Node], pairs: Sequence[Ends], rows: Mapping[str, int]
) -> tuple[list[Node], dict[Ends, tuple[Point, ...]]]:
    """The same layout turned on its side, since a long chain fits a screen better that way."""
    height = max(box.height for box in boxes)
    layers = lay_out({box.name: _WIDTH for box in boxes}, pairs, rows, height)
    nodes = [
        replace(box, x=x, y=y, width=layers.heights[box.name], height=height)
        for box, (y, x) in zip(boxes, layers.centres.values(), strict=True)
    ]
    return nodes, {ends: tuple((x, y) for y, x in each) for ends, each in layers.curves.items()}


def _scale_to_fit(nodes: Sequence[Node]) -> float:
    across = [node.x + side * node.width / 2 for node in nodes for side in (-1, 1)] or [0]
    down = [node.y + side * node.height / 2 for node in nodes for side in (-1, 1)] or [0]
    sizes = max(across) - min(across), max(down) - min(down)
    return min(room / max(1, size) for room, size in zip(_SCREEN, sizes, strict=True))


def _noting(scene: Scene, left_out: int, noun: str) -> Scene:
    return replace(scene, notes=(f"{counted(left_out, noun)} not drawn.",)) if left_out else scene
