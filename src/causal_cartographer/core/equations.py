"""A graph's formulas as structural equations.

A boolean or categorical formula is exact. A numeric one has a residual, observed minus computed,
which is what is particular to the world and so carries over into the counterfactual.
"""

import math
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any, TypeAlias

from causal_cartographer.core.domains import domain
from causal_cartographer.core.formulas import Formula, FormulaError, parse_formula
from causal_cartographer.core.graph import Graph
from causal_cartographer.core.signs import TRENDS, equal, is_number, tidied, way
from causal_cartographer.core.unknowns import Linear, UndecidableError, identity, solve, unknown
from causal_cartographer.core.values import Scalar, Setting, parse_setting

Value: TypeAlias = Any  # a scalar, or a `Linear` where it is not known
Values: TypeAlias = Mapping[str, Value]

MOST_ASSIGNMENTS = 4096

_TREND_STATES = tuple(TRENDS.values())
_OTHER = "something else"
_ROUNDS = 2000


class Equations:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self._states: dict[str, tuple[Scalar, ...] | None] = {}

    def formula(self, name: str) -> Formula | None:
        text = self.graph.variables[name].formula
        return parse_formula(text) if text else None

    def inputs(self, name: str) -> Sequence[str]:
        formula = self.formula(name)
        return formula.parents if formula else ()

    def users(self, name: str) -> list[str]:
        """The variables whose formulas name this one."""
        return [child for child in self.graph.children(name) if name in self.inputs(child)]

    def involves(self, name: str) -> bool:
        return bool(self.formula(name) or self.users(name))

    def states(self, name: str) -> tuple[Scalar, ...] | None:
        """A variable's possible values, as declared or as the formulas that use it imply."""
        if name not in self._states:
            self._states[name] = domain(self.graph.variables[name]) or self._implied_states(name)
        return self._states[name]

    def _implied_states(self, name: str) -> tuple[Scalar, ...] | None:
        kind = self.graph.variables[name].type
        formulas = filter(None, map(self.formula, self.users(name)))
        used = tuple(dict.fromkeys(state for each in formulas for state in each.states_of(name)))
        if not used or kind == "number":
            return None
        if isinstance(used[0], bool):
            return (True, False) if kind == "trend" else None
        return _TREND_STATES if set(used) <= set(_TREND_STATES) else (*used, _OTHER)

    def value_of(self, name: str, setting: Setting) -> Scalar | None:
        """What a setting is worth in a formula, if it says."""
        states = self.states(name)
        if states == _TREND_STATES and setting.trend:
            return setting.trend
        if setting.value is None and states == (True, False):
            moved = way(setting.trend or setting.change)
            return moved > 0 if moved else None
        return setting.value

    def setting_of(self, name: str, value: Value, unit: str | None = None) -> Setting:
        if isinstance(value, Linear):
            return Setting()
        if isinstance(value, str) and self.graph.variables[name].type == "trend" and value.strip():
            return parse_setting(value)
        return Setting(value=tidied(value), unit=unit) if is_number(value) else Setting(value=value)

    def is_exact(self, name: str, value: Value) -> bool:
        return isinstance(value, bool | str) or self.states(name) is not None

    def apply(self, name: str, values: Values) -> Value:
        """The formula's own value. What cannot be decided is an unknown of its own."""
        formula = parse_formula(self.graph.variables[name].formula or "")
        try:
            result = formula.evaluate(values)
        except UndecidableError:
            return unknown((name, *(identity(values[parent]) for parent in formula.parents)))
        declared = domain(self.graph.variables[name])
        if isinstance(result, Linear) or not declared:
            return result
        if found := [value for value in declared if equal(value, result)]:
            return found[0]
        raise FormulaError(
            f'The formula of "{name}" gives "{result}", which is not one of its values. '
            "Correct it with `ctg edit formula`."
        )

    def holds(self, name: str, values: Values) -> bool:
        """Whether an exact formula allows its variable's value. A numeric one allows any."""
        if not self.is_exact(name, values[name]) or isinstance(values[name], Linear):
            return True
        computed = self.apply(name, values)
        return isinstance(computed, Linear) or equal(computed, values[name])

    def residual(self, name: str, values: Values) -> Value:
        if self.is_exact(name, values[name]):
            return 0
        computed = self.apply(name, values)
        return 0 if isinstance(computed, str) else values[name] - computed

    def predict(self, name: str, values: Values, residual: Value) -> Value:
        computed = self.apply(name, values)
        return computed if self.is_exact(name, computed) else computed + residual

    def fixed_point(self, loop: Sequence[str], values: Values, residuals: Values) -> Values | None:
        """The one state in which every formula of a loop holds, or None if there is no such one.
        `values` has the loop's inputs, and its members' factual values to start from."""
        if all(domains := [self.states(name) or () for name in loop]):
            return self._only_assignment(loop, domains, values)
        if any(domains):
            return None
        symbols = {name: f"next {name}" for name in loop}
        trial = {**values, **{name: unknown(symbol) for name, symbol in symbols.items()}}
        aims = {name: self.predict(name, trial, residuals[name]) for name in loop}
        if any(isinstance(aim, str) for aim in aims.values()):
            return None
        zeros = [trial[name] - aim for name, aim in aims.items()]
        if any(isinstance(s, tuple) for z in zeros if isinstance(z, Linear) for s in z.terms):
            return self._iterated(loop, values, residuals)
        solution = solve(zeros, symbols.values())
        if len(solution) < len(loop):
            return None
        return {name: solution[symbol] for name, symbol in symbols.items()}

    def _only_assignment(
        self, loop: Sequence[str], domains: Sequence[Sequence[Scalar]], values: Values
    ) -> Values | None:
        if math.prod(map(len, domains)) > MOST_ASSIGNMENTS:
            return None
        trials = (dict(zip(loop, states, strict=True)) for states in product(*domains))
        stable = [t for t in trials if all(self.holds(name, {**values, **t}) for name in loop)]
        return stable[0] if len(stable) == 1 else None

    def _iterated(self, loop: Sequence[str], values: Values, residuals: Values) -> Values | None:
        """Move halfway to each formula's value, again and again, until nothing moves."""
        state = {**values, **{name: 0 for name in loop if isinstance(values[name], Linear)}}
        for _ in range(_ROUNDS):
            try:
                aims = {name: self.predict(name, state, residuals[name]) for name in loop}
            except FormulaError:
                return None  # it ran off to where the formula has no value
            if not all(map(is_number, aims.values())):
                return None
            if all(equal(aims[name], state[name]) for name in loop):
                return aims
            state |= {name: (state[name] + aim) / 2 for name, aim in aims.items()}
        return None
