"""Arithmetic with numbers that nobody observed, so that they cancel where they can.

>>> supply = unknown("oil supply")
>>> residual = 51 - (2 * 30 - supply)
>>> (2 * 35 - supply) + residual
61
"""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NoReturn, TypeAlias

Number: TypeAlias = "float | Linear"

_CANCELLED = 1e-12


class UndecidableError(Exception):
    """The result turns on an unknown number."""


@dataclass(frozen=True, slots=True)
class Shift:
    """An unknown amount above zero, by which a variable is higher or lower."""

    name: str


@dataclass(frozen=True, slots=True, eq=False)
class Linear:
    """A constant plus multiples of unknowns. An unknown is a name, a `Shift`, or a tuple that
    stands for a result which is not linear; equal tuples are the same result."""

    terms: Mapping[Hashable, float]
    constant: float = 0

    def __add__(self, other: Number) -> Number:
        addend = other if isinstance(other, Linear) else Linear({}, other)
        terms = dict(self.terms)
        for symbol, weight in addend.terms.items():
            terms[symbol] = terms.get(symbol, 0) + weight
            if abs(terms[symbol]) <= _CANCELLED * abs(weight):
                del terms[symbol]
        constant = self.constant + addend.constant
        return Linear(terms, constant) if terms else constant

    def __mul__(self, other: Number) -> Number:
        if isinstance(other, Linear):
            return unknown(("*", frozenset([identity(self), identity(other)])))
        terms = {symbol: weight * other for symbol, weight in self.terms.items()}
        return Linear(terms, self.constant * other) if other else 0

    def __neg__(self) -> Number:
        return self * -1

    def __pos__(self) -> Number:
        return self

    def __sub__(self, other: Number) -> Number:
        return self + -other

    def __rsub__(self, other: Number) -> Number:
        return -self + other

    def __truediv__(self, other: Number) -> Number:
        if isinstance(other, Linear):
            raise UndecidableError
        return self * (1 / other)

    def _undecidable(self, *_: object) -> NoReturn:
        raise UndecidableError

    __radd__, __rmul__ = __add__, __mul__
    __bool__ = __abs__ = __eq__ = __lt__ = __le__ = __gt__ = __ge__ = _undecidable
    __rtruediv__ = __floordiv__ = __rfloordiv__ = __mod__ = __rmod__ = _undecidable
    __pow__ = __rpow__ = _undecidable


def unknown(symbol: Hashable) -> Linear:
    return Linear({symbol: 1})


def identity(value: Any) -> Hashable:
    """A key that is equal for equal values, known or not."""
    return (frozenset(value.terms.items()), value.constant) if isinstance(value, Linear) else value


def direction(difference: Number) -> int | None:
    """The sign of a number, or None if it turns on the size of an unknown."""
    if not isinstance(difference, Linear):
        return (difference > 0) - (difference < 0)
    if not all(isinstance(symbol, Shift) for symbol in difference.terms):
        return None
    weights = [*difference.terms.values(), round(difference.constant, 9)]
    signs = {weight > 0 for weight in weights if weight}
    return None if len(signs) > 1 else 1 if signs.pop() else -1


def solve(zeros: Iterable[Number], names: Iterable[str]) -> dict[str, Number]:
    """Values for `names` that make each of `zeros` zero, as far as those are linear in them.
    Where the equations conflict, the earlier ones hold."""
    solution: dict[str, Number] = {}
    wanted = set(names)
    for zero in zeros:
        rest = _substituted(zero, solution)
        if not isinstance(rest, Linear) or any(isinstance(s, tuple) for s in rest.terms):
            continue
        if name := min((s for s in rest.terms if isinstance(s, str) and s in wanted), default=None):
            value = unknown(name) - rest / rest.terms[name]
            solution = {n: _substituted(v, {name: value}) for n, v in solution.items()}
            solution[name] = value
    return solution


def _substituted(number: Number, values: Mapping[Any, Number]) -> Number:
    if not isinstance(number, Linear):
        return number
    total: Number = number.constant
    for symbol, weight in number.terms.items():
        total = total + weight * values.get(symbol, unknown(symbol))
    return total
