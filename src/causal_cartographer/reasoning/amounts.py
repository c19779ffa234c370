"""Numbers from the model. It reads a rate or writes a sum, and code does the arithmetic."""

import math
import re
from dataclasses import replace
from functools import partial
from typing import Any

from causal_cartographer.core.formulas import parse_formula
from causal_cartographer.core.signs import is_number, tidied, units_agree
from causal_cartographer.core.values import Setting, parse_quantity
from causal_cartographer.errors import InputError
from causal_cartographer.models.model import Model
from causal_cartographer.reasoning.answers import Citation
from causal_cartographer.reasoning.cases import Case, has_figures, step_request

_NUMBER = r"""number ::= [0-9]{1,15} ("." [0-9]{1,6})?"""
_SUM = rf"""
root ::= sum
sum ::= term (" " [-+*/] " " term){{0,6}}
term ::= "-"? (number | "(" sum ")")
{_NUMBER}
"""
_RATE = rf"""
root ::= "varies" | "-"? number (" / " number)?
{_NUMBER}
"""


def estimate(model: Model, case: Case, unit: str | None) -> float:
    found = _by_rates(model, case)
    if found is None:
        question = f"What is {case.subject.name}{' then' * bool(case.supposed)}"
        question += f", in {unit}?" if unit else "?"
        request = replace(step_request("number", case, question), grammar=_SUM, max_tokens=64)
        found = model.ask(request, partial(_read_sum, unit=unit))
    return tidied(found)


def _by_rates(model: Model, case: Case) -> float | None:
    """The factual value, moved by each cause at its stated rate. That value holds all that is
    particular to this world, and a small model that writes the whole sum leaves it out."""
    name = case.subject.name
    total = _amount(case.facts.get(name))
    moves = [
        (link, words, _move(case.facts.get(link.cause), case.supposed[link.cause]))
        for link, words in case.links
        if link.cause in case.supposed
    ]
    usable = [
        (e, words, move) for e, words, move in moves if move is not None and _may_be_linear(e)
    ]
    if total is None or not moves or len(usable) < len(moves):
        return None
    for link, words, move in usable:
        question = f"Change in {name} for each 1 of {link.cause}?"
        request = replace(step_request("rate", f'"{words}"', question), grammar=_RATE)
        if (rate := model.ask(request, _read_rate)) is None:
            return None
        total += math.copysign(rate, link.sign or rate) * move
    return total if math.isfinite(total) else None


def _may_be_linear(link: Citation) -> bool:
    """Not a rule in percentages or in millions, or one that uses its cause twice: from each of
    those the model reads a rate that is wrong."""
    words = (link.description or "").casefold()
    is_relative = re.search(r"%|per ?cent(?!age point)|doubl|halv|thousand|[mbr]illion", words)
    uses = re.findall(rf"(?<!\w){re.escape(link.cause.casefold())}(?!\w)", words)
    return has_figures(link) and not is_relative and len(uses) < 2


def _move(fact: Setting | None, supposed: Setting) -> float | None:
    """How far a cause moved, if both ends are numbers in one unit."""
    before, after = _amount(fact), _amount(supposed)
    if fact is None or before is None or after is None:
        return None
    return after - before if units_agree(fact.unit, supposed.unit) else None


def _amount(setting: Setting | None) -> float | None:
    value: Any = setting and setting.value
    return value if is_number(value) else None


def _read_rate(text: str) -> float | None:
    return None if text.strip(' \n".').casefold() == "varies" else _read_sum(text, None)


def _read_sum(text: str, unit: str | None) -> float:
    found = parse_quantity(text.rstrip("."))
    try:
        value: Any = found.value if found else parse_formula(text).evaluate({})
    except (InputError, KeyError):
        value = None
    if not is_number(value) or (found and not units_agree(found.unit, unit)):
        raise ValueError("it must be one number, or arithmetic in numbers alone")
    return float(value)
