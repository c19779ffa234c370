"""What the page needs to know of an atlas before it draws anything."""

from collections import defaultdict
from dataclasses import dataclass

from causal_cartographer.core.graph import Graph
from causal_cartographer.core.scope import Scope, field_values

_MOST_VALUES = 60  # a field with more is an identifier, and no use as a filter


@dataclass(frozen=True, slots=True)
class Status:
    """`fields` has the metadata to filter by, and `limits` the filters already in force."""

    name: str
    variables: int
    links: int
    worlds: int
    first_date: str | None
    last_date: str | None
    fields: dict[str, list[str]]
    limits: str
    has_model: bool


def status_of(name: str, graph: Graph, scope: Scope, has_model: bool) -> Status:
    dates = [world.date for world in graph.worlds.values() if world.date]
    values: defaultdict[str, set[str]] = defaultdict(set)
    for world in graph.worlds.values():
        for field in world.metadata:
            values[field].update(field_values(world, field))
    fields = {
        f: sorted(some) for f, some in sorted(values.items()) if 1 < len(some) <= _MOST_VALUES
    }
    sizes = len(graph.variables), len(graph.links), len(graph.worlds)
    first, last = min(dates, default=None), max(dates, default=None)
    return Status(name, *sizes, first, last, fields, str(scope), has_model)
