"""The map at one level of detail: variables as they are, or rolled up into concepts."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from causal_cartographer.core.belief import Reprints, weigh
from causal_cartographer.core.evidence import Claim
from causal_cartographer.core.graph import Graph, Link, Variable
from causal_cartographer.drawing.layered import Ends
from causal_cartographer.drawing.scene import Level


@dataclass(frozen=True)
class Sheet:
    """`graph` is what is drawn. `members` and `parts` lead back to the variables and links of
    `source`. A link between concepts only sums up links: no path or answer runs along it."""

    level: Level
    graph: Graph
    source: Graph
    members: Mapping[str, Sequence[str]]
    parts: Mapping[Ends, Sequence[Link]]

    @classmethod
    def of_variables(cls, graph: Graph) -> "Sheet":
        members = {name: [name] for name in graph.variables}
        return cls("variables", graph, graph, members, {e: [k] for e, k in graph.links.items()})

    @classmethod
    def of_concepts(cls, graph: Graph, concept_of: Mapping[str, str]) -> "Sheet":
        heading = {name: concept_of.get(name, name) for name in graph.variables}
        members: dict[str, list[str]] = {}
        for name in sorted(heading, key=lambda name: -len(graph.worlds_of(name))):
            members.setdefault(heading[name], []).append(name)
        parts = defaultdict(list)
        for (cause, effect), link in graph.links.items():
            if heading[cause] != heading[effect]:
                parts[heading[cause], heading[effect]].append(link)
        reprints = Reprints({world.id: world.text for world in graph.worlds.values()})
        links = (_rolled_up(ends, some, reprints) for ends, some in parts.items())
        return cls("concepts", Graph(map(Variable, members), links), graph, members, dict(parts))

    @property
    def noun(self) -> str:
        return self.level.removesuffix("s")

    @cached_property
    def worlds(self) -> dict[str, int]:
        """How many documents speak of each name."""
        return {
            name: len({world for member in members for world in self.source.worlds_of(member)})
            for name, members in self.members.items()
        }

    @cached_property
    def ranked(self) -> list[str]:
        """Every name, the most prominent first."""
        graph = self.graph

        def prominence(name: str) -> int:
            return self.worlds[name] + len(graph.parents(name)) + len(graph.children(name))

        return sorted(graph.variables, key=prominence, reverse=True)

    def resolve(self, name: str) -> str:
        """The name on this sheet for one of its own, a variable's or an alias."""
        if name in self.members:
            return name
        variable = self.source.find_variable(name)
        if variable is None:
            return self.graph.variable(name).name
        return next(own for own, members in self.members.items() if variable.name in members)

    def best_first(self, links: Iterable[Link]) -> list[Link]:
        return sorted(
            links, key=lambda k: (-k.support, -self.worlds[k.cause] - self.worlds[k.effect])
        )

    def drivers(self, name: str) -> list[Link]:
        return self.best_first(self.graph.links[each, name] for each in self.graph.parents(name))

    def effects(self, name: str) -> list[Link]:
        return self.best_first(self.graph.links[name, each] for each in self.graph.children(name))

    def among(self, names: Iterable[str]) -> list[Link]:
        chosen = dict.fromkeys(names)
        return [
            self.graph.links[name, child]
            for name in chosen
            for child in self.graph.children(name)
            if child in chosen and child != name
        ]


def _rolled_up(ends: Ends, links: Sequence[Link], reprints: Reprints) -> Link:
    if len(links) == 1:
        return replace(links[0], cause=ends[0], effect=ends[1])
    return weigh(*ends, [claim for link in links for claim in _claims(link)], reprints)


def _claims(link: Link) -> Iterable[Claim]:
    """A sign that the user has set stands for all of the link's claims."""
    return (replace(c, sign=link.sign) if link.settled else c for c in link.evidence)
