"""From a question in plain words to a reading.

Code finds the dates and the world, the model finds the kind of question and its phrases, and each
phrase is then looked up. The model never writes a variable's name itself, so it cannot invent one.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import cast, get_args

from causal_cartographer.core.graph import Graph, not_found
from causal_cartographer.core.names import name_key
from causal_cartographer.core.signs import is_number
from causal_cartographer.core.values import Change, Setting, parse_setting
from causal_cartographer.errors import InputError, NotFoundError
from causal_cartographer.models.model import Model
from causal_cartographer.models.prompts import load_prompt
from causal_cartographer.reasoning.periods import find_period
from causal_cartographer.reasoning.readings import Kind, Reading
from causal_cartographer.reasoning.wording import listed

MOST_CHARACTERS = 600

_GRAMMAR = r"""
root ::= whatif | ("why" | "drivers") target | "effects\nof: " phrase target | "changes" | "other"
whatif ::= "whatif" ("\nset: " phrase " = " phrase){1,4} target
target ::= "\ntarget: " phrase
phrase ::= [^\n=]{1,60}
"""
_COMPARATIVES: dict[str, Change] = {
    **dict.fromkeys("more greater larger bigger stronger high dearer".split(), "higher"),
    **dict.fromkeys("less fewer smaller weaker low cheaper".split(), "lower"),
}
_LETTERS = "ABCDE"
_TITLE_WORDS = 3  # a shorter title, such as "Prices", may be in a question by chance


@dataclass(frozen=True, slots=True)
class Vocabulary:
    """`cover` gives the variables that a phrase names, if any. `nearest` gives all the variables
    that are near to it in meaning, best first."""

    graph: Graph
    cover: Callable[[str], Sequence[str]]
    nearest: Callable[[str], Sequence[str]]


def read_question(question: str, vocabulary: Vocabulary, model: Model) -> Reading:
    question = " ".join(question.split())
    if not 0 < len(question) <= MOST_CHARACTERS:
        raise InputError(f"Ask one question, in 1 to {MOST_CHARACTERS} characters.")
    if model.is_none:
        raise InputError("`ctg ask` needs a language model. Leave out --model none, or use whatif.")
    world, rest = _find_world(question, vocabulary.graph)
    period = find_period(rest)
    request = load_prompt(__package__, "question")
    request = replace(request, user=period.rest, grammar=_GRAMMAR, max_tokens=120)
    draft = model.ask(request, lambda reply: _parse(reply, question))
    if draft is None:
        raise InputError(
            "That is not a question that the atlas can answer. Ask what if, why, what drives "
            "something, what it affects, or what has changed."
        )

    def resolve(phrase: str) -> str:
        return _resolve(phrase, draft, vocabulary, model)

    dates = (None, None) if world else (period.since, period.until)
    do = {resolve(phrase): setting for phrase, setting in draft.do.items()}
    target, on = (phrase and resolve(phrase) for phrase in (draft.target, draft.on))
    # Nobody asks what a variable would be if it were set, so that is a slip: show every effect.
    return Reading(question, draft.kind, do, None if target in do else target, on, world, *dates)


def _find_world(question: str, graph: Graph) -> tuple[str | None, str]:
    """The world that the question names by id or title, and the question without it."""
    folded, found = question.casefold(), {}
    for world in graph.worlds.values():
        titles = [world.title] if len((world.title or "").split()) >= _TITLE_WORDS else []
        for name in filter(None, (world.id, *titles)):
            if name.casefold() in folded and (match := _mention(name, question, name in titles)):
                found[world.id] = match
    if not found:
        return None, question
    longest = max(len(match[0]) for match in found.values())
    best = [world for world, match in found.items() if len(match[0]) == longest]
    if len(best) > 1:
        raise NotFoundError(f"That could be the world {listed(best, 'or')}. Say which.", (*best,))
    return best[0], question.replace(found[best[0]][0], " ").strip(" ,")


def _mention(name: str, question: str, is_title: bool) -> re.Match[str] | None:
    """An id that could be a word, a number or a date counts only after "world" or the like."""
    is_distinct = is_title or re.search(r"[^\W\d].*[\d_-]|[\d_-].*[^\W\d]", name)
    label = r"(?:(?:the )?(?:world|document|article|report) )" + ("?" if is_distinct else "")
    pattern = rf"(?<![\w-])(?:(?:in|for|from) )?{label}[\"']?{re.escape(name)}[\"']?(?![\w-])"
    return re.search(pattern, question, re.IGNORECASE)


def _parse(reply: str, question: str) -> Reading | None:
    """A reading in the question's own phrases, or None for a question of another kind."""
    kind, *lines = [line.strip() for line in reply.strip("` \n").splitlines()] or [""]
    if kind.casefold() == "other":
        return None
    if kind.casefold() not in get_args(Kind):
        raise ValueError(f"its first line must be one of: {', '.join(get_args(Kind))}, other")
    fields = [(key.casefold(), text.strip()) for key, _, text in (e.partition(":") for e in lines)]
    do = dict(_supposition(text, question) for key, text in fields if key == "set")
    named = {key: text for key, text in fields if text.casefold() not in ("all", "none", "")}
    draft = Reading(question, cast(Kind, kind.casefold()), target=named.get("target"))
    if draft.kind == "effects":
        draft = replace(draft, target=named.get("of"), on=draft.target)
    if draft.kind == "whatif" and not do:
        raise ValueError('a whatif needs a line "set: thing = value"')
    if draft.kind not in ("whatif", "changes") and not draft.target:
        raise ValueError("it must name the thing that the question is about")
    if draft.kind == "changes":
        return replace(draft, target=None)
    if draft.kind == "whatif" and draft.target:
        _check_target(draft.target, do, question)
    return replace(draft, do=do) if draft.kind == "whatif" else draft


def _check_target(target: str, do: Mapping[str, Setting], question: str) -> None:
    """A small model likes to supply an outcome that nobody asked about."""
    stems = [{word[:4] for word in name_key(text).split()} for text in (target, question)]
    if stems[0].isdisjoint(stems[1]):
        raise ValueError(f'"{target}" is not in the question; use its own words, or "target: all"')
    if name_key(target) in map(name_key, do):
        raise ValueError(
            f'"{target}" is what is supposed; the target is the other thing asked about'
        )


def _supposition(text: str, question: str) -> tuple[str, Setting]:
    phrase, _, value = (part.strip() for part in text.partition("="))
    if not (phrase and value):
        raise ValueError('each "set:" line must be "thing = value"')
    rate = re.search(rf"{re.escape(value)}(?: an? | per |/)[^\W\d]+", question, re.IGNORECASE)
    setting = parse_setting(value)
    if rate and is_number(setting.value):
        setting = parse_setting(rate[0])
    elif value.casefold() in _COMPARATIVES:
        setting = Setting(change=_COMPARATIVES[value.casefold()])
    digits = re.search(r"[0-9]+", value.replace(",", ""))
    if is_number(setting.value) and digits and digits[0] not in question.replace(",", ""):
        raise ValueError(f"the question does not have the number {value}; use up, down or false")
    if isinstance(setting.value, str) and value.casefold() not in question.casefold():
        raise ValueError(f'"{value}" is no value; use up, down, flat, higher, lower, true or false')
    return phrase, setting


def _resolve(phrase: str, draft: Reading, vocabulary: Vocabulary, model: Model) -> str:
    """The atlas's name for a phrase. Drivers and effects take a whole concept as it stands."""
    if variable := vocabulary.graph.find_variable(phrase):
        return variable.name
    covered = vocabulary.cover(phrase)
    if len(covered) == 1:
        return covered[0]
    if covered and draft.kind in ("drivers", "effects"):
        return phrase
    if covered:
        asked = set(name_key(draft.question).split())
        spelt_out = [name for name in covered if asked >= set(name_key(name).split())]
        if len(spelt_out) == 1:
            return spelt_out[0]
        offers = listed((f'"{name}"' for name in covered), "or", most=8)
        raise NotFoundError(f'"{phrase}" could be {offers}. Ask again with one.', tuple(covered))
    options = dict(zip(_LETTERS, vocabulary.nearest(phrase), strict=False))
    lines = [f"Question: {draft.question}", *(f"{a}) {name}" for a, name in options.items())]
    user = "\n".join([*lines, f"Phrase: {phrase}"])
    request = replace(load_prompt(__package__, "name"), user=user, choices=(*options, "N"))
    if options and (choice := model.choose(request).choice) in options:
        return options[choice]
    raise not_found("variable", phrase, (*options.values(),)[:3], "`ctg search` finds variables")
