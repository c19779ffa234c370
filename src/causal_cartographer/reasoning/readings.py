"""How a question in plain words was understood, as the command that says the same."""

import shlex
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal, TypeAlias

from causal_cartographer.core.graph import Graph
from causal_cartographer.core.scope import Scope
from causal_cartographer.core.values import Setting
from causal_cartographer.reasoning.situation import worlds_valuing

Kind: TypeAlias = Literal["whatif", "why", "drivers", "effects", "changes"]

_TAKE_A_WORLD = ("whatif", "why")


@dataclass(frozen=True, slots=True)
class Reading:
    """`target` is the variable asked about; for `effects` it is the cause, and `on` may name one
    effect. The rest are filters: the question's period, and any that the atlas had."""

    question: str
    kind: Kind
    do: Mapping[str, Setting] = field(default_factory=dict)
    target: str | None = None
    on: str | None = None
    world: str | None = None
    since: str | None = None
    until: str | None = None
    where: tuple[tuple[str, str], ...] = ()
    min_support: int = 0

    @property
    def command(self) -> str:
        words = ["ctg", self.kind]
        for name, setting in self.do.items():
            words += ["--do", f"{name}={setting}"]
        if self.target is not None:
            words += ["--target", self.target] if self.kind == "whatif" else [self.target]
        for option in ("on", "world", "since", "until", "min_support"):
            flag = "--" + option.replace("_", "-")
            words += [flag, str(value)] if (value := getattr(self, option)) else []
        for name, value in self.where:
            words += ["--where", f"{name}={value}"]
        return shlex.join(words)

    def to_json(self) -> dict[str, Any]:
        do = {name: setting.to_json() for name, setting in self.do.items()}
        return asdict(self) | {"do": do, "command": self.command}

    @property
    def scope(self) -> Scope:
        return Scope(self.since, self.until, self.where, self.min_support)


def in_context(reading: Reading, graph: Graph, world: str | None, outer: Scope) -> Reading:
    """Add the atlas's filters, and the world: the one given, or for a why the only one that
    values its target. For the kinds that take no world, it becomes a filter."""
    if world is not None:
        reading = replace(reading, world=world, since=None, until=None)
    reading = replace(
        reading,
        since=reading.since or outer.since,
        until=reading.until or outer.until,
        where=outer.where,
        min_support=outer.min_support,
    )
    if reading.world and reading.kind not in _TAKE_A_WORLD:
        return replace(reading, world=None, where=(*outer.where, ("id", reading.world)))
    if reading.kind != "why" or reading.world or reading.scope.limits_worlds:
        return reading
    valuing = worlds_valuing(graph, reading.target or "")
    return replace(reading, world=valuing[0]) if len(valuing) == 1 else reading
