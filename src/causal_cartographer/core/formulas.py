"""Formulas: a small language for a variable's value in terms of its parents.

A formula has names in braces, numbers, quoted text, `true` and `false`, arithmetic, comparisons,
`and or not`, `x if c else y`, and `min max abs`. It has no loops, and its length, depth and
numbers are bounded, so working one out takes bounded time and memory.

>>> parse_formula("2 * {fuel demand} - {oil supply}").evaluate({"fuel demand": 5, "oil supply": 3})
7
"""

import ast
import math
import operator
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from simpleeval import SimpleEval

from causal_cartographer.core.names import formula_references, rewrite_formula
from causal_cartographer.errors import InputError

MOST_CHARACTERS = 4000
MOST_DEPTH = 60

_LANGUAGE = "Use {names}, numbers, + - * / **, comparisons, and, or, not, if else, min, max and abs"
_CONSTANTS = {"true": True, "false": False}
_PLACEHOLDER = "_parent_"


class FormulaError(InputError):
    """A formula has no value for these inputs, as when it divides by zero."""


def _arithmetic(operation: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    """Keep results to finite numbers, so that no text or whole number can grow without limit."""

    def checked(left: Any, right: Any) -> Any:
        if isinstance(left, str) or isinstance(right, str):
            raise TypeError("it does arithmetic on text")
        result = operation(left, right)
        if isinstance(result, complex):
            raise ValueError("it takes the root of a negative number")
        if isinstance(result, int) and abs(result) > 2**53:
            result = float(result)
        if isinstance(result, float) and not math.isfinite(result):
            raise OverflowError
        return result

    return checked


def _power(base: Any, exponent: Any) -> Any:
    return (float(base) if isinstance(base, int) else base) ** exponent


def _equal(left: Any, right: Any) -> Any:
    if isinstance(left, str) and isinstance(right, str):
        return left.casefold() == right.casefold()
    return left == right


_OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: _arithmetic(operator.add),
    ast.Sub: _arithmetic(operator.sub),
    ast.Mult: _arithmetic(operator.mul),
    ast.Div: _arithmetic(operator.truediv),
    ast.FloorDiv: _arithmetic(operator.floordiv),
    ast.Mod: _arithmetic(operator.mod),
    ast.Pow: _arithmetic(_power),
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Not: operator.not_,
    ast.Eq: _equal,
    ast.NotEq: lambda left, right: not _equal(left, right),
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {"min": min, "max": max, "abs": abs}
_STRUCTURE = (ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.IfExp, ast.And, ast.Or)


@dataclass(frozen=True, slots=True)
class Formula:
    """A checked formula. `parents` are the names in its braces, in order of first use."""

    text: str
    parents: tuple[str, ...]
    _tree: ast.expr

    def evaluate(self, values: Mapping[str, Any]) -> Any:
        """Work it out from a value for each parent. Raise `FormulaError` if it has no value."""
        names = {f"{_PLACEHOLDER}{i}": values[name] for i, name in enumerate(self.parents)}
        evaluator = SimpleEval(_OPERATORS, _FUNCTIONS, names | _CONSTANTS)
        try:
            return evaluator.eval(self.text, self._tree)
        except (ArithmeticError, TypeError, ValueError) as error:
            fault = "a number is too large" if isinstance(error, OverflowError) else error
            raise FormulaError(
                f'The formula "{self.text}" has no value here: {fault}. '
                "Correct the formula or the values."
            ) from None

    def states_of(self, parent: str) -> tuple[bool | str, ...]:
        """What the formula takes a parent to be: true or false, or the texts it is compared with.

        >>> rule = parse_formula("{frost} and {sky} == 'clear' and {wind} < 5")
        >>> [rule.states_of(parent) for parent in rule.parents]
        [(True, False), ('clear',), ()]
        """
        own = f"{_PLACEHOLDER}{self.parents.index(parent)}"
        nodes = list(ast.walk(self._tree))
        texts: list[str] = []
        for node in nodes:
            parts = list(ast.iter_child_nodes(node))
            tested = parts[:1] if isinstance(node, ast.IfExp) else parts
            if not any(isinstance(part, ast.Name) and part.id == own for part in tested):
                continue
            if isinstance(node, ast.BoolOp | ast.IfExp) or isinstance(parts[0], ast.Not):
                return (True, False)
            constants = (part.value for part in parts if isinstance(part, ast.Constant))
            texts += [each for each in constants if isinstance(each, str)]
        equalities = (ast.Compare, ast.Eq, ast.NotEq, ast.Name, ast.Load)
        only_equates = len(self.parents) > 1 and all(isinstance(n, equalities) for n in nodes)
        return (True, False) if only_equates else tuple(dict.fromkeys(texts))


@lru_cache(maxsize=4096)
def parse_formula(text: str) -> Formula:
    """Check a formula. Anything outside the language is an `InputError`, and is never run."""
    if len(text) > MOST_CHARACTERS:
        raise InputError(
            f"The formula has {len(text):,} characters, and the limit is {MOST_CHARACTERS:,}. "
            "Split it over several variables."
        )
    parents = tuple(formula_references(text))
    source = rewrite_formula(text, lambda name: f"{_PLACEHOLDER}{parents.index(name)}")
    for number in range(len(parents)):
        source = source.replace(f"{{{_PLACEHOLDER}{number}}}", f" {_PLACEHOLDER}{number} ")
    try:
        if _PLACEHOLDER in rewrite_formula(text, lambda _: ""):
            raise SyntaxError("a name must be in braces")
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source.replace("\n", " ").strip(), mode="eval").body
        _check(tree, depth=1)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        fault = error.msg if isinstance(error, SyntaxError) else "it is malformed or too deep"
        raise InputError(
            f'The formula "{text[:80]}" cannot be read: {fault}. {_LANGUAGE}.'
        ) from None
    return Formula(text, parents, tree)


def _check(node: ast.AST, depth: int) -> None:
    if depth > MOST_DEPTH:
        raise SyntaxError(f"it nests more than {MOST_DEPTH} deep")
    for part in _parts(node):
        _check(part, depth + 1)


def _parts(node: ast.AST) -> list[ast.AST]:
    """What a node holds that still needs checking. Raise if it is outside the language."""
    match node:
        case ast.Constant(value=str() as text):
            if _PLACEHOLDER in text:
                raise SyntaxError("a name in braces cannot be inside quotes")
        case ast.Constant(value=int() | float() as number):
            if abs(number) > 1e308:
                raise SyntaxError("a number is too large")
        case ast.Name(id=name):
            if not name.startswith(_PLACEHOLDER) and name not in _CONSTANTS:
                raise SyntaxError(f'"{name}" must be in braces, or in quotes if it is a value')
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]) if name in _FUNCTIONS:
            if not (len(arguments) == 1 if name == "abs" else len(arguments) > 1):
                raise SyntaxError("abs takes one value, and min and max two or more")
            return list(arguments)
        case _ if isinstance(node, _STRUCTURE) or type(node) in _OPERATORS:
            return list(ast.iter_child_nodes(node))
        case _:
            raise SyntaxError("it uses something that formulas do not have")
    return []
