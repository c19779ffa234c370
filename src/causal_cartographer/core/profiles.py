"""All that a graph holds on one variable or one world, gathered for reading."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias

from causal_cartographer.core.evidence import Observation, WorldState
from causal_cartographer.core.graph import Graph, Link, Variable, World, not_found
from causal_cartographer.core.names import nearest_names
from causal_cartographer.errors import NotFoundError

ProfileKind: TypeAlias = Literal["variable", "world"]


@dataclass(frozen=True, slots=True)
class WorldSummary:
    """One document and how its reading went. `links` and `values` count what it gave the graph,
    and `dropped` what failed a check, by reason."""

    id: str
    title: str | None
    date: str | None
    source: str | None
    state: WorldState
    error: str | None
    links: int
    values: int
    dropped: Mapping[str, int]


@dataclass(frozen=True, slots=True)
class VariableProfile:
    """A variable with the links into it (`causes`) and out of it (`effects`), best supported
    first, and its values, latest first. `worlds` holds the documents that these cite."""

    variable: Variable
    causes: tuple[Link, ...]
    effects: tuple[Link, ...]
    values: tuple[Observation, ...]
    worlds: Mapping[str, World]


@dataclass(frozen=True, slots=True)
class WorldProfile:
    """A document with the links that it states or suggests, in the order of its text. Each link
    is whole, so its evidence also holds what other documents say."""

    world: World
    links: tuple[Link, ...]


def summarise_worlds(graph: Graph) -> list[WorldSummary]:
    """Every world, by date and then id. Those with no date come last."""
    stated = Counter(world for link in graph.links.values() for world in link.worlds)
    worlds = sorted(graph.worlds.values(), key=lambda w: (w.date is None, w.date or ""))
    return [
        WorldSummary(
            *(w.id, w.title, w.date, w.source, w.state, w.error),
            links=stated[w.id],
            values=len(w.values),
            dropped=w.dropped,
        )
        for w in worlds
    ]


def profile(graph: Graph, name: str, kind: ProfileKind | None) -> VariableProfile | WorldProfile:
    """An exact name wins, a variable's before a world's id. Then come aliases and spellings."""
    if kind == "world" or (not kind and name in graph.worlds and name not in graph.variables):
        return _world_profile(graph, graph.world(name))
    try:
        return _variable_profile(graph, graph.variable(name))
    except NotFoundError as miss:
        if kind:
            raise
        nearest = nearest_names(name, [*miss.nearest, *graph.worlds]) or miss.nearest
        fix = "`ctg search TEXT` finds variables, and `ctg worlds` lists worlds"
        raise not_found("variable or world", name, nearest, fix) from None


def _variable_profile(graph: Graph, variable: Variable) -> VariableProfile:
    name = variable.name
    causes = _best_first(graph.links[parent, name] for parent in graph.parents(name))
    effects = _best_first(graph.links[name, child] for child in graph.children(name))
    cited = {claim.world for link in causes + effects for claim in link.evidence if claim.world}
    worlds = {world: graph.worlds[world] for world in sorted({*cited, *graph.worlds_of(name)})}
    latest_first = sorted(worlds.values(), key=lambda world: world.date or "", reverse=True)
    values = tuple(seen for world in latest_first for seen in all_values(world).get(name, ()))
    return VariableProfile(variable, causes, effects, values, worlds)


def all_values(world: World) -> dict[str, list[Observation]]:
    """Every value that a world gives to each variable, the best attested first."""
    values: defaultdict[str, list[Observation]] = defaultdict(list)
    for seen in (*world.values.values(), *world.other_values):
        values[seen.name].append(seen)
    return dict(values)


def _best_first(links: Iterable[Link]) -> tuple[Link, ...]:
    return tuple(sorted(links, key=lambda link: (-link.support, -link.belief)))


def _world_profile(graph: Graph, world: World) -> WorldProfile:
    places = {
        ends: min(len(world.text) if claim.start is None else claim.start for claim in own)
        for ends, link in graph.links.items()
        if (own := [claim for claim in link.evidence if claim.world == world.id])
    }
    return WorldProfile(
        world, tuple(graph.links[e] for e in sorted(places, key=places.__getitem__))
    )
