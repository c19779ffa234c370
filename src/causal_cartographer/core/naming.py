"""Which variable each of the documents' own names belongs to, and what that variable is called."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from causal_cartographer.core.clustering import Clusters
from causal_cartographer.core.evidence import Edit, Evidence
from causal_cartographer.core.names import formula_references


class _Move(NamedTuple):
    """A split by world: the edit at `position` gave these units, each with its polarity, a name."""

    position: int
    units: dict[str, int]
    name: str


class Naming:
    """Claims, definitions and manual links make variables. A value alone does not: it shows once
    some document puts its name in a claim.

    `own_names` maps each variable to the names that make it, and `given_names` to those that the
    user has called it.
    """

    def __init__(self, evidence: Evidence) -> None:
        imported = [definition for definition in evidence.definitions if definition.world is None]
        self._clusters = Clusters(imported, evidence.verdicts, evidence.edits)
        self._moves = self._moves_by_world(evidence.edits)
        self._located: dict[str, tuple[str, int] | None] = {}

        worlds_by_name = self._worlds_by_name(evidence)
        members = self._by_group(worlds_by_name)
        for names in (names for edit in evidence.edits for names in _names_needed(edit)):
            groups = [self._clusters.group(name)[0] for name in names]
            # If the first name has gone with its document, the edit follows one that is left.
            if groups[0] in members or not any(group in members for group in groups):
                members.setdefault(groups[0], []).append(names[0])

        kept = {definition.name for definition in imported}
        given = self._by_group(name for edit in evidence.edits for name in _names_given(edit))

        def rank(name: str) -> tuple[bool, int, int, str]:
            return name not in kept, -len(worlds_by_name.get(name, ())), len(name), name

        self._labels: dict[str, tuple[str, int]] = {}
        self.own_names: dict[str, list[str]] = {}
        self.given_names: dict[str, list[str]] = {}
        for group, own in members.items():
            label = given[group][-1] if group in given else min(own, key=rank)
            self._labels[group] = label, self._clusters.group(label)[1]
            self.own_names[label] = sorted(set(own))
            self.given_names[label] = given.get(group, [])

    def locate(
        self, name: str, world: str | None = None, since_edit: int = 0
    ) -> tuple[str, int] | None:
        """The variable that a document's name means, with -1 if the name is its inverse.

        A name that an edit used gives that edit's position, so only later splits can move it.
        """
        turn = 1
        if world in self._moves:
            name, turn = self._moved(name, world, since_edit)
        if name not in self._located:
            group, polarity = self._clusters.group(name)
            label = self._labels.get(group)
            self._located[name] = (label[0], label[1] * polarity) if label else None
        found = self._located[name]
        return (found[0], -found[1]) if found and turn == -1 else found

    def resolve(
        self, names: Iterable[str], world: str | None = None, since_edit: int = 0
    ) -> tuple[str, int] | None:
        """Like `locate`, for the first of an edit's names that still belongs to a variable."""
        return next(filter(None, (self.locate(name, world, since_edit) for name in names)), None)

    def variables_of(self, names: Iterable[str]) -> list[str]:
        """The variables that any of an edit's names now belong to."""
        return list(dict.fromkeys(found[0] for name in names if (found := self.locate(name))))

    def _moves_by_world(self, edits: Sequence[Edit]) -> dict[str | None, list[_Move]]:
        moves: dict[str | None, list[_Move]] = {}
        for position, edit in enumerate(edits):
            if edit.kind == "split" and edit.detail.get("worlds"):
                inverse = edit.detail.get("inverse", ())
                units = {self._clusters.unit(n): -1 if n in inverse else 1 for n in edit.other}
                for world in edit.detail["worlds"]:
                    moves.setdefault(world, []).append(_Move(position, units, edit.detail["name"]))
        return moves

    def _moved(self, name: str, world: str | None, since_edit: int = 0) -> tuple[str, int]:
        polarity = 1
        for move in self._moves.get(world, ()):
            if move.position >= since_edit and (turn := move.units.get(self._clusters.unit(name))):
                name, polarity = move.name, polarity * turn
        return name, polarity

    def _worlds_by_name(self, evidence: Evidence) -> dict[str, set[str | None]]:
        worlds: defaultdict[str, set[str | None]] = defaultdict(set)
        for world, name in _defining_names(evidence):
            worlds[self._moved(name, world)[0] if world in self._moves else name].add(world)
        # A value that the user split off makes a variable, or it would vanish.
        for seen in evidence.observations if self._moves else ():
            if (name := self._moved(seen.name, seen.world)[0]) != seen.name:
                worlds[name].add(seen.world)
        return worlds

    def _by_group(self, names: Iterable[str]) -> dict[str, list[str]]:
        groups: dict[str, list[str]] = {}
        for name in names:
            groups.setdefault(self._clusters.group(name)[0], []).append(name)
        return groups


def formula_parents(edit: Edit) -> dict[str, Sequence[str]]:
    """For each name in a formula edit's braces, the documents' own names for that variable."""
    known = edit.detail.get("parents", {})
    references = formula_references(edit.detail["formula"] or "")
    return {reference: known.get(reference) or [reference] for reference in references}


def _defining_names(evidence: Evidence) -> Iterator[tuple[str | None, str]]:
    for definition in evidence.definitions:
        yield definition.world, definition.name
    for claim in evidence.claims:
        yield claim.world, claim.cause
        yield claim.world, claim.effect


def _names_needed(edit: Edit) -> list[Sequence[str]]:
    """The variables that an edit keeps in being, each as a list of names."""
    if edit.kind == "link":
        return [edit.subject, edit.other]
    if edit.kind == "formula" and edit.detail["formula"]:
        return [edit.subject, *formula_parents(edit).values()]
    return []


def _names_given(edit: Edit) -> list[str]:
    """The names that an edit leaves its variables with."""
    if edit.kind == "merge":
        return [edit.subject[0]]
    if edit.kind == "rename":
        return [edit.detail["name"]]
    if edit.kind == "split":
        return [edit.subject[0], edit.detail.get("name") or edit.other[0]]
    return []
