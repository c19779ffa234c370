"""A query with its label, and a file of them."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, TypeAlias, get_args

from causal_cartographer.core.agreement import agree, normalised
from causal_cartographer.core.graph import Graph
from causal_cartographer.core.queries import Query, setting_from_json
from causal_cartographer.core.values import Setting
from causal_cartographer.core.walks import distances
from causal_cartographer.errors import InputError

Kind: TypeAlias = Literal["counterfactual", "observation"]
Grade: TypeAlias = Literal["exact", "assumed"]
Identifiable: TypeAlias = Literal["yes", "no", "unknown"]

KINDS: tuple[Kind, ...] = get_args(Kind)

_MAKE_ONE = "`ctg dataset` and `ctg simulate` write such files."


@dataclass(frozen=True)
class LabelledQuery:
    """One line of a dataset. A reasoner is given `query` and nothing else."""

    query: Query
    expected: Setting
    label_world: str | None = None
    grade: Grade = "assumed"
    identifiable: Identifiable = "unknown"
    assumptions: tuple[str, ...] = ()

    @property
    def kind(self) -> Kind:
        return "counterfactual" if self.query.do else "observation"

    @property
    def target(self) -> str:
        return self.query.target or ""

    @cached_property
    def graph(self) -> Graph:
        """All that the reasoner may see."""
        from causal_cartographer.store.atlas_json_import import graph_from_json

        return graph_from_json(self.query.graph, 'The "graph"')

    @cached_property
    def shown(self) -> dict[str, Setting]:
        """The factual values that the query shows."""
        world = self.graph.worlds.get(self.query.world or "")
        facts = {**(world.facts if world else {}), **self.query.given}
        return {name: seen for name, seen in facts.items() if name not in self.query.hidden}

    @property
    def factual(self) -> Setting | None:
        return self.shown.get(self.target)

    @property
    def is_contrary(self) -> bool:
        """Whether each intervention goes against a stated fact. Where the factual world is silent,
        the value set may be the one that it had anyway."""
        verdicts = {agree(s, self.shown.get(name, Setting())) for name, s in self.query.do.items()}
        return verdicts == {False}

    @property
    def differs(self) -> bool:
        """Whether the label is known to differ from the factual value."""
        return self.factual is not None and agree(self.expected, self.factual) is False

    @cached_property
    def is_signed(self) -> bool:
        """Whether each link that leads to the target has a sign, or a formula at its end."""
        graph, do = self.graph, self.query.do
        before = distances([self.target], lambda name: () if name in do else graph.parents(name))
        moved = distances(do, graph.children) if do else before
        return all(
            link.sign or graph.variables[effect].formula
            for (cause, effect), link in graph.links.items()
            if cause in moved and cause != self.target and effect in before and effect not in do
        )

    @cached_property
    def digest(self) -> str:
        """Changes with anything that a reasoner is given."""
        asked = json.dumps(self.query.to_json(), sort_keys=True)
        return hashlib.sha256(asked.encode()).hexdigest()[:16]

    def to_json(self) -> dict[str, Any]:
        asked = self.query.to_json()
        graph = asked.pop("graph")
        return {
            "id": self.query.id,
            "kind": self.kind,
            "do": {},
            **asked,
            "expected": self.expected.to_json(),
            "label_world": self.label_world,
            "grade": self.grade,
            "identifiable": self.identifiable,
            "assumptions": list(self.assumptions),
            "graph": graph,
        }

    @classmethod
    def from_json(cls, data: Any) -> "LabelledQuery":
        query = Query.from_json(data)
        for key in ("expected", "graph"):
            if data.get(key) is None:
                raise InputError(f'The query has no "{key}". {_MAKE_ONE}')
        expected = setting_from_json(data["expected"])
        if normalised(expected).trend is None and normalised(expected).value is None:
            raise InputError('"expected" needs a known "trend" or "value". Give one.')
        assumptions = data.get("assumptions")
        item = cls(
            query,
            expected,
            data.get("label_world"),
            _one_of(data, "grade", get_args(Grade)),
            _one_of(data, "identifiable", get_args(Identifiable)),
            tuple(map(str, assumptions)) if isinstance(assumptions, list) else (),
        )
        for name in (item.target, *query.do):
            if name not in item.graph.variables:
                raise InputError(f'The "graph" has no variable "{name}". Add it.')
        return item


def _one_of(data: dict[str, Any], key: str, allowed: tuple[str, ...]) -> Any:
    """The last that is allowed claims the least, and is the default."""
    given = data.get(key) or allowed[-1]
    if given not in allowed:
        raise InputError(f'"{key}" cannot be {given!r}. Give one of: {", ".join(allowed)}.')
    return given


def read_dataset(path: Path) -> list[LabelledQuery]:
    try:
        lines = path.read_text("utf-8-sig").split("\n")
    except (OSError, UnicodeError) as error:
        fault = error.strerror if isinstance(error, OSError) else "it is not UTF-8"
        raise InputError(f"Cannot read {path}: {fault}. {_MAKE_ONE}") from None
    items = list(_parsed(lines, path))
    if not items:
        raise InputError(f"{path} holds no queries. {_MAKE_ONE}")
    return items


def _parsed(lines: Iterable[str], path: Path) -> Iterator[LabelledQuery]:
    ids: set[str | None] = set()
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            data = json.loads(line)
            if isinstance(data, dict) and data.get("id") is None:
                data["id"] = f"line {number}"
            item = LabelledQuery.from_json(data)
            if item.query.id in ids:
                raise InputError(f'The id "{item.query.id}" is used twice. Change one.')
        except (ValueError, RecursionError):
            raise InputError(f"{path}, line {number}, is not JSON. {_MAKE_ONE}") from None
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}") from None
        ids.add(item.query.id)
        yield item
