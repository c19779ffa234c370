"""The reasoners that can be scored: two that use a model, and three baselines that use none."""

import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from causal_cartographer.core.agreement import normalised, unit_key
from causal_cartographer.core.graph import Graph
from causal_cartographer.core.queries import Query
from causal_cartographer.core.signs import TRENDS, is_number, way
from causal_cartographer.core.values import Scalar, Setting
from causal_cartographer.errors import InputError
from causal_cartographer.evaluation.items import LabelledQuery
from causal_cartographer.evaluation.scoring import label_type
from causal_cartographer.models.model import Model
from causal_cartographer.reasoning.answers import Answer
from causal_cartographer.reasoning.causal_cot import causal_cot
from causal_cartographer.reasoning.ctg_reason import ctg_reason
from causal_cartographer.reasoning.situation import situate

Reasoner: TypeAlias = Callable[[Graph, Query, Model], Answer]

MODEL_METHODS = ("ctg-reason", "causal-cot")
BASELINES = ("no-change", "majority", "signs")
METHODS = (*MODEL_METHODS, *BASELINES)

_SPELLINGS = {name.replace("-", ""): name for name in METHODS}
_SPELLINGS |= {"ctg": "ctg-reason", "cot": "causal-cot", "signsonly": "signs"}


@dataclass(frozen=True, slots=True)
class Method:
    name: str
    reasoner: Reasoner

    @property
    def uses_model(self) -> bool:
        return self.name in MODEL_METHODS


def choose_methods(names: Iterable[str], items: Sequence[LabelledQuery]) -> list[Method]:
    """The methods named, in any usual spelling. The cheap ones come first."""
    wanted = set()
    for name in (part.strip() for each in names for part in each.split(",")):
        key = re.sub(r"[-_ ]", "", name.casefold())
        if key not in _SPELLINGS:
            raise InputError(f'"{name}" is not a method. Give any of: {", ".join(METHODS)}.')
        wanted.add(_SPELLINGS[key])
    reasoners: dict[str, Reasoner] = {
        "no-change": _no_change,
        "majority": _majority(items),
        "signs": _signs,
        "ctg-reason": ctg_reason,
        "causal-cot": causal_cot,
    }
    return [Method(name, reasoner) for name, reasoner in reasoners.items() if name in wanted]


def _no_change(graph: Graph, query: Query, _: Model) -> Answer:
    """The target's factual value, which an observation query does not show."""
    factual = situate(graph, query).facts.get(query.target or "")
    if factual is None:
        return Answer(query, "undetermined", reason="The query shows no factual value.")
    return Answer(query, "answered", replace(factual, change="same"), factual)


def _majority(items: Sequence[LabelledQuery]) -> Reasoner:
    """The commonest label of the same type in the dataset itself, or the median number. So it is
    the best that any constant can do, and is told each label's type, as no reasoner is."""
    groups: defaultdict[tuple[str, str], list[LabelledQuery]] = defaultdict(list)
    for item in items:
        label = normalised(item.expected)
        kind = label_type(label)
        groups[kind, unit_key(label.unit) if kind == "number" else ""].append(item)
    guesses: dict[str | None, Setting] = {}
    for group in groups.values():
        guess = _typical([normalised(item.expected) for item in group])
        guesses |= dict.fromkeys((item.query.id for item in group), guess)
    return lambda graph, query, model: Answer(query, "answered", guesses[query.id])


def _typical(labels: Sequence[Setting]) -> Setting:
    if labels[0].trend:
        return Setting(Counter(label.trend for label in labels).most_common(1)[0][0])
    values: list[Scalar] = [label.value for label in labels if label.value is not None]
    if is_number(values[0]):
        return Setting(value=statistics.median(map(float, values)), unit=labels[0].unit)
    return Setting(value=Counter(values).most_common(1)[0][0])


def _signs(graph: Graph, query: Query, _: Model) -> Answer:
    """Signs give only a change. To be scored on trends, this takes `higher` to end `up`."""
    variables = (replace(variable, formula=None) for variable in graph.variables.values())
    answer = ctg_reason(Graph(variables, graph.links.values(), graph.worlds.values()), query)
    found = answer.answer
    if found and not found.trend and found.value is None and (push := way(found.change)):
        return replace(answer, answer=replace(found, trend=TRENDS[push]))
    return answer
