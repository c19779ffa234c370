"""How a question in plain words was understood, as the command that says the same."""

import shlex
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal, TypeAlias

from causal_cartographer.core.graph import Graph
from causal_cartographer.core.scope import Scope
from causal_cartographer.core.values import Setting

Kind: TypeAlias = Literal["whatif", "why", "drivers", "effects", "changes"]

_TAKE_A_WORLD = ("whatif", "why")


@dataclass(frozen=True, slots=True)
class Reading:
    """`target` is the variable asked about; for `effects` it is the cause, and `on` may name one
    effect. `since` and `until` are the period that the question names."""

    question: str
    kind: Kind
    do: Mapping[str, Setting] = field(default_factory=dict)
    target: str | None = None
    on: str | None = None
    world: str | None = None
    since: str | None = None
    until: str | None = None

    @property
    def command(self) -> str:
        words = ["ctg", self.kind]
        for name, setting in self.do.items():
            words += ["--do", f"{name}={setting}"]
        if self.target is not None:
            words += ["--target", self.target] if self.kind == "whatif" else [self.target]
        if self.world:
            takes_world = self.kind in _TAKE_A_WORLD
            words += ["--world", self.world] if takes_world else ["--where", f"id={self.world}"]
        for option in ("on", "since", "until"):
            words += [f"--{option}", value] if (value := getattr(self, option)) else []
        return shlex.join(words)

    def to_json(self) -> dict[str, Any]:
        do = {name: setting.to_json() for name, setting in self.do.items()}
        return asdict(self) | {"do": do, "command": self.command}

    def scope(self, outer: Scope) -> Scope:
        """The evidence to answer from. Only a what-if and a why take a world by themselves."""
        as_filter = self.world and self.kind not in _TAKE_A_WORLD
        where = (*outer.where, ("id", self.world or "")) if as_filter else outer.where
        since, until = self.since or outer.since, self.until or outer.until
        return replace(outer, since=since, until=until, where=where)


def in_context(reading: Reading, graph: Graph, world: str | None, outer: Scope) -> Reading:
    """Fill in the world: the one given, or for a why the only one that values its target."""
    if world is not None:
        return replace(reading, world=world, since=None, until=None)
    if reading.kind != "why" or reading.world or reading.scope(outer).limits_worlds:
        return reading
    target = reading.target or ""
    valuing = [each for each in graph.worlds_of(target) if target in graph.worlds[each].facts]
    return replace(reading, world=valuing[0]) if len(valuing) == 1 else reading
