"""Feedback loops. One whose signs multiply to + is reinforcing, and to - balancing."""

from collections import Counter
from collections.abc import Collection, Iterator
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
from causal_cartographer.analysis.findings import Ledger
from causal_cartographer.analysis.formats import shown_of
from causal_cartographer.analysis.lookup import Coverage
from causal_cartographer.analysis.networks import strong_components
from causal_cartographer.analysis.paths import Search
from causal_cartographer.analysis.walks import Walker
from causal_cartographer.core.graph import Graph
from causal_cartographer.core.text import counted

KINDS = {1: "reinforcing", -1: "balancing", 0: "unknown"}
_STEPS = 1_000_000
_MOST_LOOPS = 5_000


@dataclass(frozen=True, slots=True)
class Loops:
    """The best of `total` loops. `kinds` and `lengths` count all of them. `loose` more were left
    out for a loose stitch. If `cut_short`, loops of over `complete_to` links may be missing."""

    through: Coverage | None
    loops: tuple[Chain, ...]
    total: int
    kinds: dict[str, int]
    lengths: dict[int, int]
    loose: int
    cut_short: bool
    complete_to: int

    def to_json(self) -> dict[str, Any]:
        return {
            "through": self.through and self.through.to_json(),
            "total": self.total,
            "kinds": self.kinds,
            "lengths": {str(length): count for length, count in self.lengths.items()},
            "loose": self.loose,
            "cut_short": self.cut_short,
            "complete_to": self.complete_to,
            "loops": [{"kind": KINDS[loop.sign or 0], **loop.to_json()} for loop in self.loops],
        }

    @property
    def summary(self) -> str:
        kinds = ", ".join(f"{count:,} {kind}" for kind, count in self.kinds.items() if count)
        text = f"{counted(self.total, 'feedback loop')}: {kinds}." if kinds else "No feedback loop."
        cut = f" The search was cut short: loops of over {self.complete_to} links may be missing."
        return text + (cut if self.cut_short else "")

    def __str__(self) -> str:
        lines = [f"Through: {self.through}", ""] if self.through else []
        lines.append(self.summary)
        for number, loop in enumerate(self.loops, 1):
            first, *rest = loop.lines(KINDS[loop.sign or 0])
            lines += [f"{number}. {first}", *rest]
        if self.loose:
            lines.append(
                f"Left out: {counted(self.loose, 'loop')} stitched at a generic variable or across "
                "distant dates. `ctg loops --loose` shows them."
            )
        return "\n".join(lines + shown_of(len(self.loops), self.total))


def find_loops(ledger: Ledger, through: Coverage | None, search: Search) -> Loops:
    graph = ledger.graph
    finder = _LoopSearch(graph, through.variables if through else graph.variables)
    found = list(islice(finder.shortest_first(search.max_length), _MOST_LOOPS))
    kept = [names for names in found if search.loose or not any(loose_stitches(graph, names))]
    kept.sort(key=lambda names: strength(graph, names))
    signs = Counter(net_sign(graph, names) for names in kept)
    return Loops(
        through,
        loops=tuple(make_chain(ledger, names) for names in kept[: search.limit]),
        total=len(kept),
        kinds={kind: signs[sign] for sign, kind in KINDS.items()},
        lengths=dict(sorted(Counter(len(names) - 1 for names in kept).items())),
        loose=len(found) - len(kept),
        cut_short=not finder.finished,
        complete_to=finder.complete_to,
    )


class _LoopSearch:
    """Finds each loop once, from its first variable in a fixed order, and short loops first.

    NetworkX's `simple_cycles` does neither the latter nor stop after so many steps.
    """

    def __init__(self, graph: Graph, through: Collection[str]) -> None:
        components = strong_components(graph)
        component = {name: number for number, names in enumerate(components) for name in names}
        inner = [(a, b) for a, b in graph.links if component[a] == component[b]]
        core = Graph([], [graph.links[ends] for ends in inner])
        self._size = {name: len(components[component[name]]) for name, _ in inner}
        # Hubs go first, as later searches may then leave them out.
        self._starts = sorted(
            self._size.keys() & set(through),
            key=lambda name: (-len(core.children(name)) - len(core.parents(name)), name),
        )
        self._walker = Walker(core.children, core.parents, _STEPS)
        self.complete_to, self.finished = 0, False

    def shortest_first(self, max_length: int | None) -> Iterator[list[str]]:
        longest = max((self._size[name] for name in self._starts), default=0)
        for links in range(1, min(longest, max_length or longest) + 1):
            yield from self._of_length(links)
            if self._walker.exhausted:
                return
            self.complete_to = links
        self.finished = True

    def _of_length(self, links: int) -> Iterator[list[str]]:
        done: set[str] = set()
        for start in self._starts:
            if self._size[start] >= links and not self._walker.exhausted:
                distance = self._walker.distances([start], links - 1, lambda n: n not in done)
                yield from self._walker.walks(start, distance, links)
            done.add(start)
