"""CausalWorld-CR: observation queries and K-matched counterfactuals from an atlas's worlds."""

import os
import random
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from causal_cartographer.core.evidence import Definition
from causal_cartographer.core.garbage import collector_paused
from causal_cartographer.core.graph import Graph
from causal_cartographer.core.identifiability import possible_answers
from causal_cartographer.core.matching import Funnel, Match, Matcher
from causal_cartographer.core.queries import Query
from causal_cartographer.core.text import counted
from causal_cartographer.core.values import Scalar, Setting
from causal_cartographer.errors import InputError
from causal_cartographer.evaluation.balancing import answer_class, balanced
from causal_cartographer.evaluation.files import json_line, write_whole
from causal_cartographer.evaluation.items import KINDS, Identifiable, Kind, LabelledQuery
from causal_cartographer.evaluation.redaction import Redactor
from causal_cartographer.store.atlas_json import graph_to_json

_SAME_OTHERWISE = (
    'The links are right, and whatever else moves "{}" is the same in both worlds. '
    "No document can show this."
)
_SAME_CAUSE = '"{}" is the same in both worlds, but for what the intervention does to it.'
_UNKNOWN_CAUSE = '"{}" has no value in this world, and does not decide the answer.'


@dataclass(frozen=True, slots=True)
class Recipe:
    """What to put in a dataset. With no `size`, it has every query, unbalanced."""

    k: int = 1
    size: int | None = 400
    seed: int = 0
    strict: bool = False
    depth: int = 3
    kind: str | None = None
    show_shared: bool = False

    def __post_init__(self) -> None:
        for name, number in (("k", self.k), ("size", self.size), ("depth", self.depth)):
            if number is not None and number < 1:
                raise InputError(f"--{name} cannot be {number}. Give 1 or more.")
        if self.kind not in (None, *KINDS):
            raise InputError(f'"{self.kind}" is not a kind of query. Give {" or ".join(KINDS)}.')

    @property
    def kinds(self) -> list[Kind]:
        return [kind for kind in KINDS if self.kind in (None, kind)]


@dataclass(frozen=True, slots=True)
class Dataset:
    """Labelled queries. `funnels` tell, for each kind, what became of the candidates."""

    queries: Sequence[LabelledQuery]
    funnels: Mapping[Kind, Funnel] = field(default_factory=dict)

    def written(self, path: str | os.PathLike[str] | None) -> "Dataset":
        """Write it as JSON Lines, if there is a path."""
        if path is not None:
            write_whole(path, (json_line(item.to_json()) for item in self.queries))
        return self

    def to_json(self) -> dict[str, Any]:
        """The summary. Each query has a `to_json` of its own."""
        items = self.queries
        return {
            "queries": len(items),
            "kind": dict(Counter(item.kind for item in items)),
            "grade": dict(Counter(item.grade for item in items)),
            "identifiable": dict(Counter(item.identifiable for item in items)),
            "answer": dict(Counter(answer_class(item.expected) for item in items).most_common()),
            "targets": len({item.target for item in items}),
            "unsigned": sum(not item.is_signed for item in items),
            "contrary_to_fact": sum(item.is_contrary for item in items),
            "differ_from_factual": sum(item.differs for item in items),
            "funnel": {
                kind: {"candidates": f.candidates, "removed": f.steps(), "sound": f.left}
                for kind, f in self.funnels.items()
            },
        }

    def __str__(self) -> str:
        lines = []
        for kind, funnel in self.funnels.items():
            lines.append(f"{funnel.candidates:>11,}  candidate {kind} queries")
            lines += [f"{-number:>11,}  {reason}" for reason, number in funnel.steps().items()]
            lines += [f"{funnel.left:>11,}  left", ""]
        summary = self.to_json()
        queries = counted(summary["queries"], "query", "queries")
        lines.append(f"{queries} on {counted(summary['targets'], 'target')}")
        for key in ("kind", "answer", "grade", "identifiable") if self.queries else ():
            lines.append(f"  {key}: " + ", ".join(f"{n:,} {k}" for k, n in summary[key].items()))
        if self.queries:
            differing = f"{summary['differ_from_factual']:,} differ from the factual value"
            contrary = f"{summary['contrary_to_fact']:,} intervene against a stated fact"
            lines.append(f"  {summary['unsigned']:,} unsigned; {contrary}; {differing}")
        return "\n".join(lines)


@collector_paused()
def build_dataset(graph: Graph, recipe: Recipe, definitions: Iterable[Definition] = ()) -> Dataset:
    """Matches are light. A query's graph is built only once the sample has chosen it."""
    matcher = Matcher(graph, depth=recipe.depth, strict=recipe.strict)
    funnels = {kind: Funnel() for kind in recipe.kinds}
    matches: list[Match] = []
    if "counterfactual" in funnels:
        matches += matcher.counterfactuals(recipe.k, funnels["counterfactual"])
    if "observation" in funnels:
        matches += matcher.observations(funnels["observation"])
    if recipe.size is not None:
        keys = (
            lambda match: str(bool(match.changed)),
            lambda match: answer_class(_label(graph, match)),
            lambda match: match.cut.target,
        )
        matches = list(islice(balanced(matches, keys, random.Random(recipe.seed)), recipe.size))
    redactor = Redactor(graph, definitions)
    queries = [
        _labelled(graph, redactor, match, f"q{number}", recipe.show_shared)
        for number, match in enumerate(matches, 1)
    ]
    return Dataset(queries, funnels)


def _label(graph: Graph, match: Match) -> Setting:
    return graph.worlds[match.label_world].values[match.cut.target].setting


def _labelled(
    graph: Graph, redactor: Redactor, match: Match, query_id: str, show_shared: bool
) -> LabelledQuery:
    cut, labels = match.cut, graph.worlds[match.label_world].values
    if match.changed:
        hidden = () if show_shared else tuple(sorted(match.shared))
        assumptions = [_SAME_OTHERWISE.format(cut.target)]
        assumptions += map(_SAME_CAUSE.format, sorted(cut.open_causes))
    else:
        hidden = (cut.target,)
        assumptions = list(map(_UNKNOWN_CAUSE.format, sorted(cut.open_causes)))
    visible = redactor.query_graph(match, hidden)
    query = Query(
        cut.target,
        do={name: labels[name].setting for name in sorted(match.changed)},
        world=match.world,
        hidden=hidden,
        id=query_id,
        graph=graph_to_json(visible),
        stitch=True,  # the blanket was chosen over every link, so the reasoner may follow them all
    )
    return LabelledQuery(
        query,
        _label(graph, match),
        match.label_world,
        "exact" if cut.is_exact else "assumed",
        _identifiable(graph, visible, query, match),
        tuple(assumptions),
    )


def _identifiable(graph: Graph, visible: Graph, query: Query, match: Match) -> Identifiable:
    """Formulas decide where they can. Else it is theorem 1's premise that must be seen to hold:
    what is shown forms a blanket of each hidden member."""
    shown = visible.worlds[match.world].facts
    answers = possible_answers(visible, _values(shown), _values(query.do), match.cut.target)
    if answers and len(_values(query.do)) == len(query.do):
        return "yes" if len(answers) == 1 else "no"
    if not match.changed:
        return "yes" if match.cut.is_exact else "unknown"
    causes = (graph.parents(name) for name in query.hidden)
    return "yes" if all(some and shown.keys() >= set(some) for some in causes) else "unknown"


def _values(settings: Mapping[str, Setting]) -> dict[str, Scalar]:
    return {name: each.value for name, each in settings.items() if each.value is not None}
