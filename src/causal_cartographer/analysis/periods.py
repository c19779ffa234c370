"""Parts of the evidence: periods, groups of documents, and distances in time."""

import datetime
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from causal_cartographer.core.evidence import Document
from causal_cartographer.core.graph import Graph, World
from causal_cartographer.core.scope import Scope
from causal_cartographer.errors import InputError


@dataclass(frozen=True, slots=True)
class Part:
    """The ids of some documents, under the label that the user knows them by."""

    label: str
    worlds: frozenset[str]

    def to_json(self) -> dict[str, object]:
        return {"label": self.label, "documents": len(self.worlds)}


def read_worlds(graph: Graph) -> list[World]:
    """A document whose reading failed says nothing, so it must not count in a share."""
    return [world for world in graph.worlds.values() if world.state != "failed"]


def part_of(graph: Graph, label: str) -> Part:
    """The documents of a period ("2019", "2019-01..2019-06", "2020-03..") or of "FIELD=VALUE"."""
    field, equals, value = label.partition("=")
    since, dots, until = label.partition("..")
    if equals:
        scope = Scope(where=((field.strip(), value.strip()),))
    elif since or until:
        scope = Scope(since or None, (until if dots else since) or None)
    else:
        raise InputError(f'"{label}" is no group. Write 2019, 2019-01..2019-06 or FIELD=VALUE.')
    return Part(label, admitted(read_worlds(graph), scope))


def admitted(worlds: Collection[World], scope: Scope) -> frozenset[str]:
    if found := frozenset(world.id for world in worlds if scope.admits(world)):
        return found
    raise scope.nothing_matches(
        [Document(w.id, "", w.title, w.date, w.source, dict(w.metadata)) for w in worlds]
    )


def days(dates: Iterable[str | None]) -> list[int]:
    """Sorted day numbers. A date that is only a year or a month counts as its first day."""
    whole = ((date + "-01-01")[:10] for date in dates if date)
    return sorted(datetime.date.fromisoformat(date).toordinal() for date in whole)


def gap(first: list[int], second: list[int]) -> int:
    """The days between two spans of time: 0 if they overlap, or if either is undated."""
    return max(0, first[0] - second[-1], second[0] - first[-1]) if first and second else 0
