"""Which variable each of the documents' own names belongs to, and what that variable is called."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from causal_cartographer.core.clustering import Clusters
from causal_cartographer.core.evidence import Evidence
from causal_cartographer.core.names import formula_references


class Naming:
    """Claims, definitions and manual links make variables. A value alone does not: it shows once
    some document puts its name in a claim."""

    def __init__(self, evidence: Evidence) -> None:
        imported = [definition for definition in evidence.definitions if definition.world is None]
        self._clusters = Clusters(imported, evidence.verdicts, evidence.edits)
        self._moved: dict[tuple[str | None, str], str] = {}
        for edit in evidence.edits:
            if edit.kind == "split":
                self._move(edit.detail.get("worlds", ()), edit.other, edit.detail.get("name", ""))

        worlds_by_name: defaultdict[str, set[str | None]] = defaultdict(set)
        for world, name in _defining_names(evidence):
            worlds_by_name[self._moved.get((world, name), name)].add(world)
        members: defaultdict[str, list[str]] = defaultdict(list)
        for name in worlds_by_name:
            members[self._clusters.group(name)[0]].append(name)

        kept = {definition.name for definition in imported}
        chosen = {self._clusters.group(name)[0]: name for name in _chosen_names(evidence)}
        self._labels: dict[str, tuple[str, int]] = {}
        self.own_names: dict[str, list[str]] = {}
        for group, names in members.items():
            label = chosen.get(group) or min(
                names, key=lambda n: (n not in kept, -len(worlds_by_name[n]), len(n), n)
            )
            self._labels[group] = label, self._clusters.group(label)[1]
            self.own_names[label] = sorted(names)

    def locate(self, name: str, world: str | None = None) -> tuple[str, int] | None:
        """The variable that a document's name means, with -1 if the name is its inverse."""
        group, polarity = self._clusters.group(self._moved.get((world, name), name))
        label = self._labels.get(group)
        return (label[0], label[1] * polarity) if label else None

    def variables_of(self, names: Iterable[str]) -> list[str]:
        """The variables that any of an edit's names now belong to."""
        return list(dict.fromkeys(found[0] for name in names if (found := self.locate(name))))

    def _move(self, worlds: Iterable[str], names: tuple[str, ...], new_name: str) -> None:
        for world in worlds:
            earlier = [key for key, to in self._moved.items() if key[0] == world and to in names]
            self._moved.update(dict.fromkeys([*earlier, *((world, n) for n in names)], new_name))


def _defining_names(evidence: Evidence) -> Iterator[tuple[str | None, str]]:
    for definition in evidence.definitions:
        yield definition.world, definition.name
    for claim in evidence.claims:
        yield claim.world, claim.cause
        yield claim.world, claim.effect
    for edit in evidence.edits:
        if edit.kind == "link":
            yield None, edit.subject[0]
            yield None, edit.other[0]
        elif edit.kind == "formula" and edit.detail["formula"]:
            names = [edit.subject[0], *formula_references(edit.detail["formula"])]
            yield from ((None, name) for name in names)


def _chosen_names(evidence: Evidence) -> Iterator[str]:
    """The names that the user gave to variables, the latest last."""
    for edit in evidence.edits:
        if edit.kind == "merge":
            yield edit.subject[0]
        elif edit.kind in ("rename", "split") and edit.detail.get("name"):
            yield edit.detail["name"]
