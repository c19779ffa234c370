"""Whether what a query shows leaves one answer.

This tries every state of the hidden causes. It shares no code with the reasoner's abduction, so
that a fault there cannot mark its own answers right.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import product

from causal_cartographer.core.domains import domain
from causal_cartographer.core.formulas import FormulaError, parse_formula
from causal_cartographer.core.graph import Graph
from causal_cartographer.core.values import Scalar
from causal_cartographer.core.walks import distances

MOST_STATES = 4096

Values = Mapping[str, Scalar]


def solve(graph: Graph, given: Values) -> dict[str, Scalar]:
    """Every variable's value, from the formulas of those that are not `given`."""
    values = dict(given)
    parents = {name: graph.parents(name) for name in graph.variables if name not in given}
    for name in TopologicalSorter(parents).static_order():
        if name not in values:
            values[name] = parse_formula(graph.variables[name].formula or "").evaluate(values)
    return values


def possible_answers(graph: Graph, shown: Values, do: Values, target: str) -> set[Scalar] | None:
    """The values of `target` under `do` in all worlds that fit `shown`. None where formulas and
    finite domains do not settle it, or no world fits."""
    free = [name for name, variable in graph.variables.items() if not variable.formula]
    moved = distances(do, graph.children).keys() - do.keys()
    hidden = [name for name in free if name not in shown]
    domains = [domain(graph.variables[name]) or () for name in hidden]
    # A link with no formula may carry the intervention, or tell of a hidden cause, unseen.
    has_unknown_mechanism = any(
        name in moved or (graph.parents(name) and not shown.keys() >= {name, *graph.parents(name)})
        for name in free
    )
    if has_unknown_mechanism or math.prod(map(len, domains)) > MOST_STATES:
        return None
    known = {name: shown[name] for name in free if name in shown}
    try:
        worlds = _fitting(graph, shown, known, dict(zip(hidden, domains, strict=True)))
        return {solve(graph, {**causes, **do})[target] for causes in worlds} or None
    except (CycleError, FormulaError):
        return None


def _fitting(
    graph: Graph, shown: Values, known: Values, domains: Mapping[str, Sequence[Scalar]]
) -> Iterator[Values]:
    for state in product(*domains.values()):
        causes = {**known, **dict(zip(domains, state, strict=True))}
        if shown.items() <= solve(graph, causes).items():
            yield causes
