"""Ranked causal paths between two names.

A name may cover several variables, any of which can start or end a path. In between, a path
follows links from variable to variable: being under one concept joins nothing.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from causal_cartographer.analysis.chains import (
    Chain,
    loose_stitches,
    make_chain,
    net_sign,
    strength,
)
from causal_cartographer.analysis.findings import SIGNS, Ledger
from causal_cartographer.analysis.formats import shown_of
from causal_cartographer.analysis.lookup import Coverage
from causal_cartographer.analysis.walks import Walker
from causal_cartographer.core.text import counted
from causal_cartographer.errors import InputError

_STEPS = 500_000
_MOST_PATHS = 5_000
_USUAL_LENGTH = 6


@dataclass(frozen=True, slots=True)
class Search:
    """`max_length` is in links. With None it is six, or the shortest path's if that is more."""

    limit: int | None = 10
    max_length: int | None = None
    loose: bool = False


@dataclass(frozen=True, slots=True)
class Paths:
    """The best of `total` paths. `signs` counts all of them: positive, negative and unknown.
    `loose` more were left out for a loose stitch."""

    start: Coverage
    end: Coverage
    paths: tuple[Chain, ...]
    total: int
    signs: tuple[int, int, int]
    loose: int
    max_length: int
    cut_short: bool

    @property
    def sign(self) -> int | None:
        """The sign on which all paths agree, if they do."""
        agreed = [sign for sign, count in zip((1, -1, None), self.signs, strict=True) if count]
        return agreed[0] if len(agreed) == 1 else None

    def to_json(self) -> dict[str, Any]:
        return {
            "from": self.start.to_json(),
            "to": self.end.to_json(),
            "sign": self.sign,
            "signs": dict(zip(("positive", "negative", "unknown"), self.signs, strict=True)),
            "total": self.total,
            "loose": self.loose,
            "max_length": self.max_length,
            "cut_short": self.cut_short,
            "paths": [path.to_json() for path in self.paths],
        }

    def lines(self) -> list[str]:
        found = counted(self.total, "path") if self.total else "No path"
        signs = ": {} positive, {} negative, {} unknown".format(*self.signs) if self.total else ""
        lines = [f"{found} of up to {counted(self.max_length, 'link')}{signs}."]
        for number, path in enumerate(self.paths, 1):
            first, *rest = path.lines(f"net {SIGNS[path.sign]}; belief {path.belief:.2f}")
            lines += [f"{number}. {first}", *rest]
        if self.loose:
            lines.append(
                f"Left out: {counted(self.loose, 'path')} stitched at a generic variable or across "
                "distant dates. `ctg paths --loose` shows them."
            )
        if self.cut_short:
            lines.append("The search was cut short, so longer paths may be missing.")
        return lines + shown_of(len(self.paths), self.total)

    def __str__(self) -> str:
        return "\n".join([f"From: {self.start}", f"To: {self.end}", "", *self.lines()])


def find_paths(ledger: Ledger, start: Coverage, end: Coverage, search: Search) -> Paths:
    graph = ledger.graph
    starts, ends = _apart(start, end)
    walker = Walker(
        lambda name: (child for child in graph.children(name) if child not in starts),
        graph.parents,
        _STEPS + len(graph.links),
    )
    distance = walker.distances(ends, len(graph.variables))
    shortest = min((distance[name] for name in starts if name in distance), default=0)
    longest = search.max_length or max(_USUAL_LENGTH, shortest)
    found = list(islice(_shortest_first(walker, starts, distance, longest), _MOST_PATHS))
    kept = [names for names in found if search.loose or not any(loose_stitches(graph, names))]
    kept.sort(key=lambda names: strength(graph, names))
    signs = Counter(net_sign(graph, names) for names in kept)
    return Paths(
        start,
        end,
        paths=tuple(make_chain(ledger, names) for names in kept[: search.limit]),
        total=len(kept),
        signs=(signs[1], signs[-1], signs[0]),
        loose=len(found) - len(kept),
        max_length=longest,
        cut_short=walker.exhausted or len(found) == _MOST_PATHS,
    )


def _apart(start: Coverage, end: Coverage) -> tuple[set[str], set[str]]:
    """Where both names cover a variable, the narrower name keeps it."""
    starts, ends = set(start.variables), set(end.variables)
    if starts == ends:
        raise InputError(
            f'"{start.name}" and "{end.name}" cover the same variables. Give --reach exact for one '
            "variable each, or use `ctg loops` for paths that come back."
        )
    return (starts, ends - starts) if len(starts) <= len(ends) else (starts - ends, ends)


def _shortest_first(
    walker: Walker, starts: set[str], distance: dict[str, int], longest: int
) -> Iterator[list[str]]:
    for links in range(1, min(longest, len(distance)) + 1):
        for name in sorted(starts):
            if distance.get(name, links + 1) <= links:
                yield from walker.walks(name, distance, links)
