"""Rules in words, restated over letters: "frost or snow closes the road" is "A or B closes Y".

A small model answers from what it believes about frost and roads, whatever the rule says. With
letters it has only the rule. This applies where the links' descriptions name a state of every
variable in the case; other cases keep their names.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TypeAlias

from causal_cartographer.core.domains import domain
from causal_cartographer.core.graph import Variable
from causal_cartographer.core.signs import equal
from causal_cartographer.core.values import Scalar, Setting
from causal_cartographer.reasoning.cases import Case

State: TypeAlias = tuple[str, Scalar]  # a variable, and one of its values

_LETTERS = "ABCDEFGHJKLMNPQRSTUVW"
_STATE_MEANING = re.compile(
    r"""\b(true|false)\s*(?:means|if|when|[:=])\s*["']?(.+?)["']?\s*(?=[;.]|,? ?false\b|$)""",
    re.IGNORECASE,
)
_COMMON_WORDS = frozenset("true false when with that from this both only causes".split())


@dataclass(frozen=True, slots=True)
class Lettered:
    """A case's rules. Its subject is Y, and `outcomes` says what "true" and "false" stand for."""

    rules: str
    letters: Mapping[State, str]
    outcomes: Mapping[str, Setting]

    def truths(self, settings: Mapping[str, Setting]) -> str:
        return " ".join(
            f"{letter} is {str(equal(held, value)).lower()}."
            for (name, value), letter in self.letters.items()
            if (held := settings.get(name, Setting()).value) is not None
        )


def lettered(case: Case) -> Lettered | None:
    states, subject = _states(case), case.subject
    values = domain(subject) or ()
    if not states or len(values) != 2 or not all(link.description for link, _ in case.links):
        return None
    rules = " ".join(dict.fromkeys(words.rstrip(".").casefold() + "." for _, words in case.links))
    longest_first = "|".join(map(re.escape, sorted(states, key=len, reverse=True)))
    pattern = re.compile(rf"(?<![\w-])(?:{longest_first})(?![\w-])")
    named = list(dict.fromkeys(states[phrase] for phrase in pattern.findall(rules)))
    variables = {each.name: each for each in (*case.neighbours, subject)}
    if {name for name, _ in named} != variables.keys() or len(named) > len(_LETTERS):
        return None
    letters: dict[State, str] = {}
    unused, opposites = iter(_LETTERS), {}
    for name, value in named:
        first = next((letter for state, letter in letters.items() if state[0] == name), None)
        if first and len(domain(variables[name]) or ()) == 2:
            opposites[name, value] = f"not {first}"
        else:
            letters[name, value] = "Y" if name == subject.name else next(unused)
    rules = pattern.sub(lambda found: (letters | opposites)[states[found[0]]], rules)
    if _terms(rules) & _terms(" ".join(case.meanings.values())):
        return None  # the rules still use words that only a variable's description explains
    if_true, if_false = sorted(values, key=lambda value: (subject.name, value) not in letters)
    return Lettered(
        rules, letters, {"true": Setting(value=if_true), "false": Setting(value=if_false)}
    )


def _states(case: Case) -> dict[str, State] | None:
    """The phrase for each state, or None if letters would lose something: a variable has no
    states, a phrase is shared, a setting is a trend, or there is a formula."""
    states: dict[str, State] = {}
    for variable in (*case.neighbours, case.subject):
        own = {text.casefold(): (variable.name, value) for text, value in _phrases(variable)}
        setting = case.current.get(variable.name, Setting())
        is_trend = setting.value is None and not setting.is_empty
        if not own or own.keys() & states or is_trend or variable.formula:
            return None
        states |= own
    return states


def _phrases(variable: Variable) -> Iterator[tuple[str, Scalar]]:
    """A category's values, or a boolean's names and any "true means ..." in its description."""
    if variable.type == "boolean":
        yield from ((name, True) for name in (variable.name, *variable.aliases))
        for truth, phrase in _STATE_MEANING.findall(variable.description or ""):
            yield phrase, truth.casefold() == "true"
    else:
        yield from ((value, value) for value in domain(variable) or () if isinstance(value, str))


def _terms(text: str) -> set[str]:
    return set(re.findall(r"\w{4,}", text.casefold())) - _COMMON_WORDS
