"""A chain of links: its net sign, and how far it can be trusted.

A chain that one document tells whole is *single-source*. Any other is *stitched*, and a stitch is
*loose* where the two documents may not mean the same thing: at a generic variable such as
"uncertainty", or between distant dates.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from causal_cartographer.analysis.findings import SIGNS, Finding, Ledger
from causal_cartographer.analysis.formats import INDENT
from causal_cartographer.analysis.periods import days, gap
from causal_cartographer.core.graph import Graph, Link
from causal_cartographer.core.names import is_generic
from causal_cartographer.core.stitching import MOST_DAYS_APART
from causal_cartographer.core.text import counted, one_line


@dataclass(frozen=True, slots=True)
class Chain:
    """`worlds` are the documents that tell every step. `caveats` describe its loose stitches."""

    steps: tuple[Finding, ...]
    worlds: tuple[str, ...]
    caveats: tuple[str, ...]

    @property
    def variables(self) -> tuple[str, ...]:
        return self.steps[0].cause, *(step.effect for step in self.steps)

    @property
    def sign(self) -> int | None:
        return math.prod(step.sign or 0 for step in self.steps) or None

    @property
    def belief(self) -> float:
        return round(math.prod(step.belief for step in self.steps), 3)

    @property
    def sourcing(self) -> str:
        """One of "single-source", "stitched" and, if no step has a document, "undocumented"."""
        if self.worlds:
            return "single-source"
        cited = any(citation.world for step in self.steps for citation in step.citations)
        return "stitched" if cited else "undocumented"

    @property
    def trust(self) -> str:
        loose = f", {counted(len(self.caveats), 'loose stitch', 'loose stitches')}"
        return self.sourcing + (loose if self.caveats else "")

    @property
    def abridged(self) -> str:
        is_long = len(self.steps) > 12
        return f"{_arrows(self.steps[:6])} ... {_arrows(self.steps[-3:])}" if is_long else str(self)

    def to_json(self) -> dict[str, Any]:
        return {
            "variables": list(self.variables),
            "sign": self.sign,
            "belief": self.belief,
            "sourcing": self.sourcing,
            "worlds": list(self.worlds),
            "caveats": list(self.caveats),
            "steps": [step.to_json() for step in self.steps],
        }

    def lines(self, verdict: str) -> list[str]:
        """The chain, then a quote for each step: from its single source, if it has one."""
        notes = "; ".join([verdict, self.sourcing, *self.caveats])
        lines = [f"{self}  ({one_line(notes)})"]
        for step in self.steps if self.sourcing != "undocumented" else ():
            told = (c for c in step.citations if c.world in self.worlds[:1])
            sources = counted(step.sources, "source") + (", contested" if step.contested else "")
            lines.append(INDENT + one_line(f"{step}, {sources}: {next(told, step.citations[0])}"))
        return lines

    def __str__(self) -> str:
        return _arrows(self.steps)


def _arrows(steps: Sequence[Finding]) -> str:
    return one_line(steps[0].cause + "".join(f" -({SIGNS[s.sign]})-> {s.effect}" for s in steps))


def make_chain(ledger: Ledger, names: Sequence[str]) -> Chain:
    steps = tuple(map(ledger.link_finding, pairwise(names)))
    links = links_along(ledger.graph, names)
    return Chain(steps, tuple(sorted(_tellers(links))), tuple(loose_stitches(ledger.graph, names)))


def links_along(graph: Graph, names: Sequence[str]) -> list[Link]:
    return [graph.links[ends] for ends in pairwise(names)]


def strength(graph: Graph, names: Sequence[str]) -> tuple[object, ...]:
    """Sorts the best chain first: sound before loose, single-source before stitched, then by
    belief."""
    links = links_along(graph, names)
    belief = math.prod(link.belief for link in links)
    return any(loose_stitches(graph, names)), not _tellers(links), -belief, len(links), names


def loose_stitches(graph: Graph, names: Sequence[str]) -> Iterator[str]:
    links = links_along(graph, names)
    is_loop = names[0] == names[-1]
    for before, after in pairwise(links + links[:1] if is_loop else links):
        earlier, later = before.worlds, after.worlds
        if not (earlier and later) or earlier & later:
            continue
        apart = gap(*(days(graph.worlds[w].date for w in each) for each in (earlier, later)))
        if is_generic(before.effect):
            yield f'joined at the generic "{before.effect}"'
        elif apart > MOST_DAYS_APART:
            yield f'joined at "{before.effect}" across {apart} days'


def _tellers(links: Sequence[Link]) -> frozenset[str]:
    return frozenset.intersection(*(link.worlds for link in links))


def net_sign(graph: Graph, names: Sequence[str]) -> int:
    """1, -1, or 0 if a link's sign is unknown."""
    return math.prod(link.sign or 0 for link in links_along(graph, names))
