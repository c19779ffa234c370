"""The causal map: variables, the links between them, and the worlds that give them values."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from causal_cartographer.core.evidence import Claim, Observation, Origin, Strength, WorldState
from causal_cartographer.core.names import name_key, nearest_names
from causal_cartographer.core.values import Scalar, Setting, VariableType
from causal_cartographer.errors import NotFoundError


@dataclass(frozen=True, slots=True)
class Variable:
    """The names, across documents, that mean one thing."""

    name: str
    description: str | None = None
    type: VariableType = "trend"
    values: tuple[Scalar, ...] | str | None = None
    aliases: tuple[str, ...] = ()
    formula: str | None = None


@dataclass(frozen=True, slots=True)
class Link:
    """All claims between two variables. `support` counts independent sources, and `votes` those
    for a positive and for a negative sign. It is `settled` if an edit gave the sign."""

    cause: str
    effect: str
    sign: int | None = None
    support: int = 1
    belief: float = 0.7
    votes: tuple[int, int] = (0, 0)
    description: str | None = None
    context: str | None = None
    type: str | None = None
    strength: Strength | float | None = None
    evidence: tuple[Claim, ...] = ()
    settled: bool = False

    @property
    def contested(self) -> bool:
        """Whether sources disagree on the sign, and no edit has decided between them."""
        return all(self.votes) and not self.settled

    @property
    def origins(self) -> frozenset[Origin]:
        return frozenset(claim.origin for claim in self.evidence)

    @property
    def assumed(self) -> bool:
        """Whether it is only a model's suggestion, which no source states."""
        return self.origins == {"assumed"}

    @property
    def worlds(self) -> frozenset[str]:
        """The documents that state it."""
        return frozenset(c.world for c in self.evidence if c.world and c.origin != "assumed")


@dataclass(frozen=True, slots=True)
class World:
    """One document, and the values that it gives to variables.

    Where it gives a variable several values, the best attested is in `values` and the rest are
    in `other_values`.
    """

    id: str
    title: str | None = None
    date: str | None = None
    source: str | None = None
    metadata: Mapping[str, Any] = field(default_factory=dict)
    text: str = ""
    values: Mapping[str, Observation] = field(default_factory=dict)
    other_values: tuple[Observation, ...] = ()
    state: WorldState = "imported"
    error: str | None = None
    dropped: Mapping[str, int] = field(default_factory=dict)

    @property
    def facts(self) -> dict[str, Setting]:
        """The observed values. A forecast is no observation."""
        return {
            name: seen.setting
            for name, seen in self.values.items()
            if seen.modality == "observed" and not seen.setting.is_empty
        }


class Graph:
    """A read-only causal map. Every collection in it is sorted by name or id."""

    def __init__(
        self, variables: Iterable[Variable], links: Iterable[Link], worlds: Iterable[World] = ()
    ) -> None:
        self.variables = {v.name: v for v in sorted(variables, key=lambda v: v.name)}
        self.links = {
            (link.cause, link.effect): link
            for link in sorted(links, key=lambda link: (link.cause, link.effect))
        }
        self.worlds = {w.id: w for w in sorted(worlds, key=lambda w: w.id)}
        self._parents = _grouped((effect, cause) for cause, effect in self.links)
        self._children = _grouped(self.links)

    def parents(self, name: str) -> Sequence[str]:
        return self._parents.get(name, ())

    def children(self, name: str) -> Sequence[str]:
        return self._children.get(name, ())

    def worlds_of(self, name: str) -> Sequence[str]:
        """The ids of the worlds that value a variable or state one of its links."""
        return self._worlds_by_variable.get(name, ())

    def find_variable(self, name: str) -> Variable | None:
        """Look a variable up by its name or an alias, in any spelling that leaves no doubt."""
        if name in self.variables:
            return self.variables[name]
        matches = self._names_by_key.get(name_key(name), ())
        if len(matches) > 1:
            matches = [match for match in matches if name in self.variables[match].aliases]
        return self.variables[matches[0]] if len(matches) == 1 else None

    def variable(self, name: str) -> Variable:
        """Like `find_variable`, but a miss is an error that offers the nearest names."""
        if found := self.find_variable(name):
            return found
        owners = {alias: v.name for v in self.variables.values() for alias in v.aliases}
        close = nearest_names(name, [*owners, *self.variables], most=6)
        nearest = tuple(dict.fromkeys(owners.get(match, match) for match in close))[:3]
        raise not_found("variable", name, nearest, "`ctg search TEXT` finds variables")

    def world(self, world_id: str) -> World:
        if world_id in self.worlds:
            return self.worlds[world_id]
        nearest = nearest_names(world_id, self.worlds)
        raise not_found("world", world_id, nearest, "`ctg worlds` lists them")

    @cached_property
    def _names_by_key(self) -> dict[str, list[str]]:
        return _grouped(
            (key, variable.name)
            for variable in self.variables.values()
            for key in {name_key(name) for name in (variable.name, *variable.aliases)}
        )

    @cached_property
    def _worlds_by_variable(self) -> dict[str, list[str]]:
        pairs = {(name, world.id) for world in self.worlds.values() for name in world.values}
        for ends, link in self.links.items():
            pairs.update((name, world) for world in link.worlds for name in ends)
        return _grouped(sorted(pairs))


def not_found(kind: str, name: str, nearest: tuple[str, ...], otherwise: str) -> NotFoundError:
    offers = " or ".join(f'"{match}"' for match in nearest)
    fix = f"Did you mean {offers}?" if nearest else f"{otherwise}."
    return NotFoundError(f'There is no {kind} "{name}". {fix}', nearest)


def _grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    groups: defaultdict[str, list[str]] = defaultdict(list)
    for key, member in pairs:
        groups[key].append(member)
    return dict(groups)
