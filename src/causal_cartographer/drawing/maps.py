"""One level of one graph, ready to be looked at. What is slow to work out is kept."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from causal_cartographer.analysis.concepts import Embed
from causal_cartographer.analysis.partitions import find_communities, find_topics
from causal_cartographer.core.graph import Link
from causal_cartographer.drawing import box_views, cards, dot_views
from causal_cartographer.drawing.scene import Colouring, Level, Scene
from causal_cartographer.drawing.sheets import Sheet
from causal_cartographer.reasoning.answers import Answer


@dataclass(frozen=True, slots=True)
class Entry:
    """A name to offer in a search. `also` has a variable's aliases, or a concept's members."""

    name: str
    level: Level
    worlds: int
    also: tuple[str, ...]


class Map:
    """Scenes to draw, and the cards that hold their evidence."""

    def __init__(self, sheet: Sheet, embed: Embed) -> None:
        self.sheet = sheet
        self._embed = embed

    def main(self, colour: Colouring = "community") -> Scene:
        """The thirty or so most prominent names, and the best links between them."""
        return self._coloured(dot_views.overview(self.sheet), colour)

    def whole(self, colour: Colouring = "community") -> Scene:
        return self._coloured(self._whole, colour)

    def around(self, name: str, hops: int = 1) -> Scene:
        return box_views.around(self.sheet, name, hops)

    def summary(self, colour: Colouring = "community") -> Scene:
        """All of a small map from causes to effects, or else its main names."""
        names = self.sheet.ranked
        if len(names) > box_views.MOST_BOXES // 2:
            return self.main(colour)
        return box_views.of_links(self.sheet, "Causes and effects", self.sheet.among(names), names)

    def chain(self, names: Sequence[str]) -> Scene:
        """A path, or a loop if it ends where it starts."""
        names = [self.sheet.resolve(name) for name in names]
        links = [self.sheet.graph.links[e] for e in pairwise(names) if e in self.sheet.parts]
        is_loop = len(names) > 1 and names[0] == names[-1]
        title = f"A loop through {names[0]}" if is_loop else f"From {names[0]} to {names[-1]}"
        return box_views.of_links(self.sheet, title, links, names)

    def told_by(self, world: str) -> Scene:
        """The links that one document states or suggests."""
        title = self.sheet.source.world(world).title or world
        return box_views.of_links(self.sheet, title, self._links_by_world.get(world, ()))

    def answer(self, answer: Answer) -> Scene:
        return box_views.of_answer(self.sheet, answer)

    def entries(self) -> list[Entry]:
        """Every name, the most prominent first."""
        sheet = self.sheet

        def also(name: str) -> tuple[str, ...]:
            return sheet.graph.variables[name].aliases or tuple(sheet.members[name])

        return [Entry(name, sheet.level, sheet.worlds[name], also(name)) for name in sheet.ranked]

    def name_card(self, name: str) -> cards.NameCard:
        return cards.name_card(self.sheet, name)

    def link_card(self, cause: str, effect: str) -> cards.LinkCard:
        return cards.link_card(self.sheet, cause, effect)

    def document_card(self, world: str) -> cards.DocumentCard:
        links = self._links_by_world.get(world, ())
        return cards.document_card(self.sheet.source.world(world), links)

    def _coloured(self, scene: Scene, colour: Colouring) -> Scene:
        return dot_views.coloured(scene, self._topics if colour == "topic" else self._communities)

    @cached_property
    def _whole(self) -> Scene:
        return dot_views.whole(self.sheet, self._communities)

    @cached_property
    def _communities(self) -> dict[str, str]:
        groups = find_communities(self.sheet.graph, seed=0).groups
        return {name: label for label, names in groups.items() if names[1:] for name in names}

    @cached_property
    def _topics(self) -> dict[str, str]:
        """A concept takes the topic of its best attested variable."""
        labels = find_topics(self.sheet.source, self._embed, seed=0).labels
        return {name: labels[members[0]] for name, members in self.sheet.members.items()}

    @cached_property
    def _links_by_world(self) -> dict[str, list[Link]]:
        found: dict[str, list[Link]] = {}
        for link in self.sheet.graph.links.values():
            for world in {claim.world for claim in link.evidence if claim.world}:
                found.setdefault(world, []).append(link)
        return found


def entries(concepts: Map, variables: Map) -> list[Entry]:
    """The concepts that group several variables, and then every variable."""
    return [entry for entry in concepts.entries() if entry.also[1:]] + variables.entries()
