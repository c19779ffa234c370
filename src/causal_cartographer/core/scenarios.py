"""Exact abduction: every factual world that fits both the evidence and the formulas.

Each unobserved boolean or category is tried in all its states, and an unobserved number stays an
unknown. Only the formulas that bear on the wanted variables take part.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice, product

from causal_cartographer.core.equations import MOST_ASSIGNMENTS, Equations, Values
from causal_cartographer.core.unknowns import Linear, solve, unknown
from causal_cartographer.core.walks import components, distances
from causal_cartographer.errors import CartographerError

_NO_RESIDUAL = 1e-9


class ContradictionError(CartographerError):
    """No world fits both the evidence and the formulas."""


class TooManyScenariosError(CartographerError):
    """More assignments fit than can be tried."""


class Scenarios:
    """With `noiseless`, a numeric formula is taken to have no residual wherever the evidence
    allows that, which can settle numbers that would otherwise stay unknown."""

    def __init__(self, equations: Equations, observed: Values, wanted: Collection[str]) -> None:
        self._equations = equations
        self._observed = observed
        self._applied = self._relevant_formulas(wanted)
        self._blocks = list(components(sorted({*wanted, *self._applied}), self._needs))

    def fitting(self, noiseless: bool = False) -> list[Values]:
        found = self._assignments(self._observed, noiseless)
        if not noiseless:
            return found
        solved = [each for scenario in found for each in self._with_numbers_solved(scenario)]
        return [each for each in solved if self._leaves_no_residual(each)] or solved or found

    def _needs(self, name: str) -> Sequence[str]:
        return self._equations.inputs(name) if name in self._applied else ()

    def _relevant_formulas(self, wanted: Collection[str]) -> set[str]:
        """Evidence travels through unobserved variables: from their inputs, and from those of
        their users that lead on to something observed."""
        equations, observed = self._equations, self._observed
        telling = distances(observed, equations.inputs)

        def onward(name: str) -> Iterator[str]:
            for each in (name, *equations.inputs(name)):
                if each not in observed:
                    yield each
                    yield from (user for user in equations.users(each) if user in telling)

        return {name for name in distances(wanted, onward) if equations.formula(name)}

    def _assignments(self, known: Values, noiseless: bool) -> list[Values]:
        found: list[Values] = [{}]
        for block in self._blocks:
            grown = (new for old in found for new in self._extended(old, block, known, noiseless))
            found = list(islice(grown, MOST_ASSIGNMENTS + 1))
            if len(found) > MOST_ASSIGNMENTS:
                raise TooManyScenariosError(
                    f"More than {MOST_ASSIGNMENTS:,} assignments fit the evidence, too many to "
                    "try. Observe more of the variables."
                )
            if not found:
                text = self._equations.graph.variables[block[0]].formula
                raise ContradictionError(
                    f'The evidence contradicts the formulas: "{block[0]}" = {text} cannot hold '
                    "with the values given. Correct a value or the formula."
                )
        return found

    def _extended(
        self, values: Values, block: Sequence[str], known: Values, noiseless: bool
    ) -> Iterator[Values]:
        equations, name = self._equations, block[0]
        in_loop = len(block) > 1 or name in self._needs(name)
        if name in self._applied and name not in known and not in_loop:
            computed = equations.apply(name, values)
            undecided_state = isinstance(computed, Linear) and equations.states(name)
            if (noiseless or equations.is_exact(name, computed)) and not undecided_state:
                yield {**values, name: computed}
                return
        options = [
            (known[each],) if each in known else equations.states(each) or (unknown(each),)
            for each in block
        ]
        for tried, chosen in enumerate(product(*options)):
            if tried > MOST_ASSIGNMENTS:
                raise TooManyScenariosError(f'The loop through "{name}" has too many states.')
            trial = {**values, **dict(zip(block, chosen, strict=True))}
            if all(equations.holds(each, trial) for each in block if each in self._applied):
                yield trial

    def _with_numbers_solved(self, scenario: Values) -> list[Values]:
        applied = [name for name in scenario if name in self._applied]
        unobserved_first = sorted(applied, key=lambda name: name in self._observed)
        zeros = [self._equations.residual(name, scenario) for name in unobserved_first]
        solution = solve(zeros, scenario)
        if not solution:
            return [scenario]
        chosen = {name: value for name, value in scenario.items() if not isinstance(value, Linear)}
        try:
            return self._assignments(chosen | solution, noiseless=True)
        except ContradictionError:
            return []  # these numbers do not fit this scenario's states

    def _leaves_no_residual(self, scenario: Values) -> bool:
        residuals = (self._equations.residual(name, scenario) for name in self._applied)
        return all(isinstance(each, Linear) or abs(each) < _NO_RESIDUAL for each in residuals)
