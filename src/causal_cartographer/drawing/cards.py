"""The evidence behind what is drawn: a name's card, a link's, and a document's."""

from collections.abc import Iterable
from dataclasses import dataclass

from causal_cartographer.core.evidence import Claim, Observation, Origin
from causal_cartographer.core.graph import Graph, Link, World
from causal_cartographer.core.profiles import all_values
from causal_cartographer.core.values import Modality, Scalar, Trend, format_value
from causal_cartographer.drawing.scene import Level
from causal_cartographer.drawing.sheets import Sheet
from causal_cartographer.errors import NotFoundError


@dataclass(frozen=True, slots=True)
class Passage:
    """Where something was said. `start` and `end` count the document's Unicode code points."""

    quote: str | None
    world: str | None
    title: str | None
    date: str | None
    start: int | None
    end: int | None
    modality: Modality


@dataclass(frozen=True, slots=True)
class Statement:
    sign: int | None
    origin: Origin
    passage: Passage


@dataclass(frozen=True, slots=True)
class Reading:
    """A variable's value in one document. `words` is the whole of it as text."""

    variable: str
    trend: Trend | None
    value: Scalar | None
    unit: str | None
    words: str
    passage: Passage


@dataclass(frozen=True, slots=True)
class LinkRow:
    cause: str
    effect: str
    sign: int | None
    support: int
    belief: float
    assumed: bool
    contested: bool


@dataclass(frozen=True, slots=True)
class LinkPart:
    """A link between two variables, with all that was said of it, latest first."""

    link: LinkRow
    description: str | None
    statements: tuple[Statement, ...]


@dataclass(frozen=True, slots=True)
class LinkCard:
    """A link between concepts has a part for each link between their variables."""

    link: LinkRow
    parts: tuple[LinkPart, ...]


@dataclass(frozen=True, slots=True)
class NameCard:
    """A variable, or a concept with its `members`. Links are best first, values latest first.

    `inside` has the links between a concept's own variables.
    """

    name: str
    level: Level
    members: tuple[str, ...]
    worlds: int
    description: str | None
    aliases: tuple[str, ...]
    formula: str | None
    drivers: tuple[LinkRow, ...]
    effects: tuple[LinkRow, ...]
    inside: tuple[LinkRow, ...]
    values: tuple[Reading, ...]


@dataclass(frozen=True, slots=True)
class DocumentCard:
    """`facts` are its observed values in words, and `spans` the passages that state links."""

    id: str
    title: str | None
    date: str | None
    source: str | None
    text: str
    error: str | None
    facts: dict[str, str]
    spans: tuple[tuple[int, int], ...]


def name_card(sheet: Sheet, name: str) -> NameCard:
    name = sheet.resolve(name)
    graph, members = sheet.source, tuple(sheet.members[name])
    own = graph.variables[members[0]] if len(members) == 1 else sheet.graph.variables[name]
    values = [
        _reading(graph, seen)
        for member in members
        for world in graph.worlds_of(member)
        for seen in all_values(graph.worlds[world]).get(member, ())
    ]
    is_concept = sheet.level == "concepts"
    inside = [(a, b) for a in members for b in graph.children(a) if is_concept and b in members]
    return NameCard(
        *(name, sheet.level, members, sheet.worlds[name]),
        *(own.description, own.aliases, own.formula),
        drivers=tuple(map(_row, sheet.drivers(name))),
        effects=tuple(map(_row, sheet.effects(name))),
        inside=tuple(_row(graph.links[ends]) for ends in inside),
        values=tuple(sorted(values, key=lambda each: each.passage.date or "", reverse=True)),
    )


def link_card(sheet: Sheet, cause: str, effect: str) -> LinkCard:
    ends = sheet.resolve(cause), sheet.resolve(effect)
    if ends not in sheet.parts:
        raise NotFoundError(
            f'There is no link from "{cause}" to "{effect}". '
            "It may have been rejected, or a filter may hide it."
        )
    parts = sorted(sheet.parts[ends], key=lambda link: -link.support)
    return LinkCard(_row(sheet.graph.links[ends]), tuple(_part(sheet.source, k) for k in parts))


def document_card(world: World, links: Iterable[Link]) -> DocumentCard:
    spans = {
        (claim.start, claim.end)
        for link in links
        for claim in link.evidence
        if claim.world == world.id and claim.start is not None and claim.end is not None
    }
    return DocumentCard(
        *(world.id, world.title, world.date, world.source, world.text, world.error),
        facts={name: str(fact) for name, fact in world.facts.items()},
        spans=tuple(sorted(spans)),
    )


def _row(k: Link) -> LinkRow:
    return LinkRow(k.cause, k.effect, k.sign, k.support, k.belief, k.assumed, k.contested)


def _part(graph: Graph, link: Link) -> LinkPart:
    said = [Statement(claim.sign, claim.origin, _passage(graph, claim)) for claim in link.evidence]
    said.sort(key=lambda statement: statement.passage.date or "", reverse=True)
    return LinkPart(_row(link), link.description, tuple(said))


def _reading(graph: Graph, seen: Observation) -> Reading:
    value = None if seen.value is None else format_value(seen.value, seen.unit)
    words = ", ".join(filter(None, [seen.trend, value])) or "mentioned"
    return Reading(seen.name, seen.trend, seen.value, seen.unit, words, _passage(graph, seen))


def _passage(graph: Graph, said: Claim | Observation) -> Passage:
    world = graph.worlds.get(said.world or "")
    title, date = (world.title, world.date) if world else (None, None)
    return Passage(said.quote, said.world, title, date, said.start, said.end, said.modality)
