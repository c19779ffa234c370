"""Random causal models whose true counterfactuals are known.

A model is a chain from a source to a target. Its steps take side causes, or branch from earlier
in the chain, and a side cause may have a second effect that betrays its value. All noise lies in
the roots, so a world is its roots' values, and a counterfactual keeps them.

Names and signs are drawn apart, so common sense is no guide. Each mechanism is given as a formula,
and in words on its links. In a `trend` model the values -1, 0 and 1 stand for down, flat and up.
"""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Literal, TypeAlias

from causal_cartographer.core.evidence import Claim
from causal_cartographer.core.graph import Graph, Link, Variable
from causal_cartographer.core.identifiability import solve
from causal_cartographer.core.values import Scalar, Setting, Trend

ModelType: TypeAlias = Literal["boolean", "trend", "number"]
Signs: TypeAlias = Mapping[str, int]

MODEL_TYPES: tuple[ModelType, ...] = ("boolean", "trend", "number")

_EVENTS = (
    "frost strike recall audit merger outage drought subsidy embargo lawsuit flood boycott "
    "bailout shortage election scandal layoff harvest festival inspection"
).split()
_QUANTITIES = (
    "rainfall traffic output demand inventory lending tourism freight hiring rent spending "
    "investment turnover enrolment revenue mileage overtime capacity advertising debt"
).split()
_TRENDS: dict[Scalar, Trend] = {-1: "down", 0: "flat", 1: "up"}
_STATES: dict[ModelType, tuple[Scalar, ...]] = {
    "boolean": (False, True),
    "trend": tuple(_TRENDS),
    "number": tuple(range(1, 21)),
}
_SIDE_CAUSE, _BRANCH, _WITNESS = 0.6, 0.2, 0.5  # chances, for each step


@dataclass(frozen=True, slots=True)
class CausalModel:
    """`graph` has a formula for every variable that has parents."""

    type: ModelType
    graph: Graph
    chain: tuple[str, ...]

    @property
    def roots(self) -> list[str]:
        return [name for name in self.graph.variables if not self.graph.parents(name)]

    @property
    def states(self) -> tuple[Scalar, ...]:
        """The values that a root takes."""
        return _STATES[self.type]

    def draw_noise(self, rng: random.Random) -> dict[str, Scalar]:
        return {name: rng.choice(self.states) for name in self.roots}

    def solve(self, given: Mapping[str, Scalar]) -> dict[str, Scalar]:
        """A world, from its noise and any interventions."""
        return solve(self.graph, given)

    def setting(self, value: Scalar) -> Setting:
        return Setting(_TRENDS[value]) if self.type == "trend" else Setting(value=value)

    def published(self, formulas: bool) -> Graph:
        """The model as a reasoner sees it. A trend has no formula in an atlas."""
        formulas = formulas and self.type != "trend"
        variables = (
            Variable(v.name, type=self.type, formula=v.formula if formulas else None)
            for v in self.graph.variables.values()
        )
        return Graph(variables, self.graph.links.values())


def draw_model(rng: random.Random, kind: ModelType, depth: int) -> CausalModel:
    """A model whose target lies `depth` links from its source."""
    names = _names(rng, _EVENTS if kind == "boolean" else _QUANTITIES)
    chain = [next(names)]
    parents: dict[str, list[str]] = {chain[0]: []}
    for _ in range(depth):
        causes, chance = [chain[-1]], rng.random()
        if chance < _SIDE_CAUSE:
            causes.append(next(names))
            parents[causes[-1]] = []
            if rng.random() < _WITNESS:
                parents[next(names)] = [causes[-1]]
        elif chance < _SIDE_CAUSE + _BRANCH and len(chain) > 1:
            causes.append(rng.choice(chain[-3:-1]))
        chain.append(next(names))
        parents[chain[-1]] = causes
    blank = Variable("", type="boolean")
    if kind != "boolean":
        blank = Variable("", type="category", values=_STATES[kind])
    variables, links = [], []
    for name, causes in parents.items():
        signs = {cause: rng.choice([1, 1, -1]) for cause in causes}
        formula, words = _MECHANISMS[kind](rng, name, signs) if causes else (None, None)
        variables.append(replace(blank, name=name, formula=formula))
        links += [_link(cause, name, sign, words) for cause, sign in signs.items()]
    return CausalModel(kind, Graph(variables, links), tuple(chain))


def _names(rng: random.Random, words: Sequence[str]) -> Iterator[str]:
    yield from rng.sample(words, len(words))
    for number in count(2):
        yield from (f"{word} {number}" for word in rng.sample(words, len(words)))


def _link(cause: str, effect: str, sign: int, words: str | None) -> Link:
    claim = Claim(cause, effect, origin="imported", sign=sign, description=words, confidence=1.0)
    return Link(cause, effect, sign, belief=1.0, description=words, evidence=(claim,))


def _gate(rng: random.Random, name: str, signs: Signs) -> tuple[str, str]:
    joint = rng.choice([" and ", " or "])
    formula = joint.join(f"{'not ' * (sign < 0)}{{{cause}}}" for cause, sign in signs.items())
    states = joint.join(f"{cause} is {str(sign > 0).lower()}" for cause, sign in signs.items())
    return formula, f"{name} is true exactly when {states}"


def _net_push(_: random.Random, name: str, signs: Signs) -> tuple[str, str]:
    total = " + ".join(f"{sign} * {{{cause}}}" for cause, sign in signs.items())
    ways = (f"{'with' if sign > 0 else 'against'} {cause}" for cause, sign in signs.items())
    tie = "; opposite pushes cancel" if len(signs) > 1 else ""
    return f"max(-1, min(1, {total}))", f"{name} moves {' and '.join(ways)}{tie}"


def _weighted_sum(rng: random.Random, name: str, signs: Signs) -> tuple[str, str]:
    terms = (f"{'+' if s > 0 else '-'} {rng.randint(2, 4)} * {{{c}}}" for c, s in signs.items())
    formula = f"{rng.randrange(10, 100, 10)} {' '.join(terms)}"
    return formula, f"{name} = " + formula.replace("{", "").replace("}", "")


_MECHANISMS = {"boolean": _gate, "trend": _net_push, "number": _weighted_sum}
