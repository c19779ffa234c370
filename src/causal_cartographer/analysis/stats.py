"""The shape of the map, as the paper describes CausalWorld in section 4 and appendix F."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from itertools import islice
from typing import Any

from causal_cartographer.analysis.chains import Chain, make_chain
from causal_cartographer.analysis.findings import Ledger
from causal_cartographer.analysis.formats import INDENT, percent
from causal_cartographer.analysis.longest import longest_chains
from causal_cartographer.analysis.loops import Loops, find_loops
from causal_cartographer.analysis.networks import degree, strong_components, weak_components
from causal_cartographer.analysis.partitions import Partition, find_bridges, find_communities
from causal_cartographer.analysis.paths import Search
from causal_cartographer.core.garbage import collector_paused
from causal_cartographer.core.text import counted, one_line

_TOP = 10
_SHOWN = 6
_CHAINS = 3


@dataclass(frozen=True, slots=True)
class Stats:
    """`degrees`, `worlds_per_variable` and the components map a size to how often it occurs.
    `hubs`, `most_seen` and `bridges` map the leading variables to their links, worlds and the
    communities that they touch."""

    variables: int
    links: int
    worlds: int
    density: float
    contested_links: int
    assumed_links: int
    corroborated_links: int
    degrees: dict[int, int]
    worlds_per_variable: dict[int, int]
    weak_components: dict[int, int]
    strong_components: dict[int, int]
    hubs: dict[str, int]
    most_seen: dict[str, int]
    bridges: dict[str, int]
    communities: Partition
    topics: Partition | None
    loops: Loops
    longest_chains: tuple[Chain, ...]

    @property
    def longest_is_exact(self) -> bool:
        return max(self.strong_components, default=1) == 1

    def to_json(self) -> dict[str, Any]:
        data = {field.name: _plain(getattr(self, field.name)) for field in fields(self)}
        return data | {"longest_is_exact": self.longest_is_exact}

    def __str__(self) -> str:
        sizes = [counted(n, noun) for n, noun in ((self.links, "link"), (self.worlds, "world"))]
        lines = [f"{counted(self.variables, 'variable')}, {sizes[0]} and {sizes[1]}."]
        if self.variables:
            facts = self._connections() | self._groups() | {"Loops": self.loops.summary}
            lines += [f"{label:<12} {one_line(text)}" for label, text in facts.items() if text]
        if self.longest_chains:
            bound = "" if self.longest_is_exact else " found (with loops, longer ones may exist)"
            lines.append(f"Longest chains{bound}:")
        for chain in self.longest_chains:
            lines.append(
                f"{INDENT}{counted(len(chain.steps), 'link')}, {chain.trust}: {chain.abridged}"
            )
        return "\n".join(lines)

    def _connections(self) -> dict[str, str]:
        def share(count: int) -> str:
            return f"{count:,} ({percent(count / self.variables)})"

        in_loops = sum(size * n for size, n in self.strong_components.items() if size > 1)
        shared = sum(n for worlds, n in self.worlds_per_variable.items() if worlds > 1)
        return {
            "Density": f"{self.density:.2g}; mean degree {2 * self.links / self.variables:.1f}",
            "Links": f"{self.corroborated_links:,} with two sources or more; "
            f"{self.contested_links:,} contested; {self.assumed_links:,} assumed",
            "Components": f"{sum(self.weak_components.values()):,} weak, the largest with "
            f"{share(max(self.weak_components))} of the variables; "
            f"{share(self.weak_components.get(1, 0))} isolated",
            "Strong": f"{sum(n for size, n in self.strong_components.items() if size > 1):,} "
            f"of two variables or more, which hold {share(in_loops)}",
            "Worlds": f"{share(shared)} of the variables are in two worlds or more",
            "Most seen": _leaders(self.most_seen),
            "Most linked": _leaders(self.hubs),
        }

    def _groups(self) -> dict[str, str]:
        return {
            "Communities": _summary(self.communities, "modularity"),
            "Bridges": _leaders(self.bridges),
            "Topics": _summary(self.topics, "silhouette") if self.topics else "",
        }


@collector_paused()
def describe(ledger: Ledger, topics: Partition | None, seed: int) -> Stats:
    graph = ledger.graph
    size, links = len(graph.variables), graph.links.values()
    degrees = {name: degree(graph, name) for name in graph.variables}
    worlds = {name: len(graph.worlds_of(name)) for name in graph.variables}
    communities = find_communities(graph, seed)
    return Stats(
        variables=size,
        links=len(links),
        worlds=len(graph.worlds),
        density=len(links) / (size * (size - 1)) if size > 1 else 0.0,
        contested_links=sum(link.contested for link in links),
        assumed_links=sum(link.assumed for link in links),
        corroborated_links=sum(link.support > 1 for link in links),
        degrees=_histogram(degrees.values()),
        worlds_per_variable=_histogram(worlds.values()),
        weak_components=_histogram(map(len, weak_components(graph))),
        strong_components=_histogram(map(len, strong_components(graph))),
        hubs=_top(degrees),
        most_seen=_top(worlds),
        bridges=_top(find_bridges(graph, communities)),
        communities=communities,
        topics=topics,
        loops=find_loops(ledger, None, Search(limit=_CHAINS, loose=True)),
        longest_chains=tuple(make_chain(ledger, c) for c in longest_chains(graph, _CHAINS)),
    )


def _histogram(sizes: Iterable[int]) -> dict[int, int]:
    return dict(sorted(Counter(sizes).items()))


def _top(counts: Mapping[str, int]) -> dict[str, int]:
    return {name: count for name, count in Counter(counts).most_common(_TOP) if count}


def _leaders(counts: Mapping[str, int]) -> str:
    return "; ".join(f"{name} ({count:,})" for name, count in islice(counts.items(), _SHOWN))


def _summary(partition: Partition, measure: str) -> str:
    score = "" if partition.score is None else f", {measure} {partition.score:.2f}"
    sizes = {label: len(names) for label, names in partition.groups.items()}
    return f"{len(sizes):,}{score}. Largest: {_leaders(sizes)}"


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_plain(each) for each in value]
    if isinstance(value, dict):
        return {str(key): each for key, each in value.items()}
    return value.to_json() if hasattr(value, "to_json") else value
