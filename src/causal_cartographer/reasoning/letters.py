"""A rule in words, restated over letters: "frost or snow closes the road" is "A or B closes Y".

A small model answers from what it believes about frost and roads, whatever the rule says. With
letters it has only the rule. This applies where the links' descriptions name every state that
the step turns on; other steps keep their names.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from causal_cartographer.core.domains import domain
from causal_cartographer.core.signs import equal
from causal_cartographer.core.values import Scalar, Setting
from causal_cartographer.reasoning.cases import Case

_LETTERS = "ABCDEFGHJKLMNPQRSTUVW"

State = tuple[str, Scalar]  # a variable, and one of its values


@dataclass(frozen=True, slots=True)
class Lettered:
    """The subject has the value `if_true` when Y is true, and `if_false` when it is not."""

    text: str
    if_true: Scalar
    if_false: Scalar


def lettered(case: Case) -> Lettered | None:
    states, values = _states(case), domain(case.subject) or ()
    is_rule = all(link.description and link.effect == case.subject.name for link, _ in case.links)
    if not states or len(values) != 2 or not is_rule:
        return None
    rules = " ".join(dict.fromkeys(words.rstrip(".") + "." for _, words in case.links))
    longest_first = "|".join(map(re.escape, sorted(states, key=len, reverse=True)))
    pattern = re.compile(rf"(?<![\w-])(?:{longest_first})(?![\w-])")
    rules = rules.casefold()
    named = list(dict.fromkeys(states[phrase] for phrase in pattern.findall(rules)))
    asked = [state for state in named if state[0] == case.subject.name]
    others = [state for state in named if state not in asked]
    all_named = {name for name, _ in others} == {each.name for each in case.neighbours}
    if len(asked) != 1 or not all_named or len(others) > len(_LETTERS):
        return None
    letters = dict(zip(others, _LETTERS, strict=False))
    every_letter = letters | {asked[0]: "Y"}
    lines = ["Rule: " + pattern.sub(lambda found: every_letter[states[found[0]]], rules)]
    if case.subject.name in case.facts:
        lines += [f"In fact: {_truths(every_letter, case.facts)}"]
    lines += ["Suppose: " * (len(lines) > 1) + _truths(letters, case.current)]
    if_true = asked[0][1]
    return Lettered("\n".join(lines), if_true, values[0] if values[1] == if_true else values[1])


def _states(case: Case) -> dict[str, State] | None:
    """The phrase for each state, or None if a variable has no states or a phrase is shared."""
    states: dict[str, State] = {}
    for variable in (*case.neighbours, case.subject):
        values = domain(variable) or ()
        if variable.type == "boolean" and variable.name not in case.meanings:
            phrases: dict[str, Scalar] = dict.fromkeys((variable.name, *variable.aliases), True)
        else:
            phrases = {value: value for value in values if isinstance(value, str)}
        own = {phrase.casefold(): (variable.name, value) for phrase, value in phrases.items()}
        setting = case.current.get(variable.name, Setting())
        if not own or own.keys() & states or (setting.value is None and not setting.is_empty):
            return None
        states |= own
    return states


def _truths(letters: Mapping[State, str], settings: Mapping[str, Setting]) -> str:
    def truth(name: str, value: Scalar) -> str:
        held = settings.get(name, Setting()).value
        return "unknown" if held is None else str(equal(held, value)).lower()

    return " ".join(f"{letter} is {truth(*state)}." for state, letter in letters.items())
