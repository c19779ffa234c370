"""The CausalCoT baseline (Jin et al., 2023): the whole query in one chain-of-thought prompt.

It is told all that CTG-Reason's steps may be told, in the same words or letters, and its reply gets
the same checks and retries.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from causal_cartographer.core.domains import domain, fitted
from causal_cartographer.core.graph import Graph, Variable
from causal_cartographer.core.queries import Query
from causal_cartographer.core.signs import compare, intervened, is_number, shifted
from causal_cartographer.core.values import Setting, format_value, parse_setting
from causal_cartographer.core.walks import distances
from causal_cartographer.errors import InputError, ModelError
from causal_cartographer.models.backend import Request
from causal_cartographer.models.model import Model
from causal_cartographer.models.prompts import load_prompt
from causal_cartographer.reasoning.answers import Answer, Step
from causal_cartographer.reasoning.cases import Case, words_of
from causal_cartographer.reasoning.letters import Lettered, lettered
from causal_cartographer.reasoning.situation import Situation, situate

MOST_VARIABLES = 40  # the nearest to the query, so that a whole atlas fits a context

_ANSWER = re.compile(r"(?is)(.*)\banswer\W*:(.+)")
_OPEN = ("unknown", "undetermined", "unclear")
_TOKENS_TO_THINK = 400
# Left free, a small model skips the thinking and answers at once, or never stops.
_THINK_FIRST = r'root ::= ("- " [^\n]{1,160} "\n"){1,8} "Answer: " [^\n]{1,80}'


def causal_cot(graph: Graph, query: Query, model: Model) -> Answer:
    """Answer a query that has a target. Errors are as for `ctg_reason`."""
    situation = situate(graph, query)
    query, counting = situation.query, model.scoped()
    if query.target is None:
        raise InputError("CausalCoT needs a target. Give --target.")
    variable, factual = situation.graph.variables[query.target], situation.facts.get(query.target)
    case = _whole_case(situation, variable)
    if rule := lettered(case):
        facts, supposed = rule.truths(case.facts), rule.truths(case.supposed)
        lines = [f"Rules: {rule.rules}", facts and f"In fact: {facts}"]
        lines += [supposed and f"Suppose: {supposed}", "Is Y true or false?"]
        request = _request("cot_rules", "\n".join(filter(None, lines)))
        read = partial(_read_letter, rule)
    else:
        wanted = _wanted(situation, variable)
        request = _request("cot", f"{case}\nWhat is {variable.name}? Give {wanted}.")
        read = partial(_read_setting, variable)
    try:
        thoughts, setting = counting.ask(request, lambda text: _read(text, read))
    except ModelError as error:
        return Answer(query, "failed", reason=str(error), usage=counting.usage)
    if query.do and not setting.is_empty:
        setting = _with_change(setting, factual or Setting())
    steps = (Step(variable.name, "prediction", "model", setting, factual, thoughts),)
    answer = Answer(query, "answered", setting, factual, steps=steps, usage=counting.usage)
    if setting.is_empty:
        return replace(answer, status="undetermined", answer=None, reason="The model cannot tell.")
    return answer


def _request(prompt: str, user: str) -> Request:
    request = load_prompt(__package__, prompt)
    return replace(request, user=user, grammar=_THINK_FIRST, max_tokens=_TOKENS_TO_THINK)


def _whole_case(situation: Situation, target: Variable) -> Case:
    graph, query = situation.graph, situation.query
    nearest = distances([target.name, *query.do], lambda n: (*graph.parents(n), *graph.children(n)))
    names = dict.fromkeys(list(nearest)[:MOST_VARIABLES])
    links = [situation.cite(e) for e in graph.links.values() if {e.cause, e.effect} <= names.keys()]
    links.sort(key=lambda link: len(distances([link.effect], graph.parents)))  # causes first
    return Case(
        target,
        [graph.variables[name] for name in names if name != target.name],
        [(link, words_of(link)) for link in links],
        {name: situation.facts[name] for name in names if name in situation.facts},
        {name: intervened(s, situation.factual(name))[0] for name, s in query.do.items()},
        {name: text for name in names if (text := _about(graph.variables[name]))},
    )


def _about(variable: Variable) -> str:
    formula = variable.formula and f"it is {variable.formula}"
    return "; ".join(filter(None, [variable.description, formula]))


def _wanted(situation: Situation, target: Variable) -> str:
    if values := domain(target):
        return " or ".join(map(format_value, values))
    if target.type in ("text", "category"):
        return "a few words"
    parts = ["up, down or flat"] + ["higher, lower or same"] * bool(situation.query.do)
    if target.type == "number":
        unit = situation.unit(target.name)
        parts.append(f"a number{f' in {unit}' if unit else ''} if you can")
    return "; then ".join(parts)


def _read(text: str, read: Callable[[str], Setting]) -> tuple[str, Setting]:
    found = _ANSWER.match(text)
    if not found or not (said := found[2].strip(' \n."*`').split("\n")[0].rstrip(".")):
        raise ValueError('it must end with a line "Answer: ..."')
    return " ".join(found[1].split()), Setting() if said.casefold() in _OPEN else read(said)


def _read_letter(rule: Lettered, said: str) -> Setting:
    if (word := said.casefold().removeprefix("y is ")) not in rule.outcomes:
        raise ValueError("the answer must be true, false or unknown")
    return rule.outcomes[word]


def _read_setting(target: Variable, said: str) -> Setting:
    said = re.sub(rf"(?i)^{re.escape(target.name)}(?: is|:) ", "", said)
    if target.type not in ("text", "category"):
        said = said.partition(". ")[0]  # a small model goes on talking after its answer
    if domain(target):
        try:
            return fitted(target, parse_setting(said))
        except InputError as error:
            raise ValueError(str(error)) from None
    if target.type in ("text", "category"):
        return Setting(value=said)
    parts = [parse_setting(p) for p in re.split(r";|, |[()]|\bthen\b", said) if p.strip()]
    number = next((part for part in parts if is_number(part.value)), Setting())
    trend = next((part.trend for part in parts if part.trend), None)
    change = next((part.change for part in parts if part.change), None)
    if (setting := Setting(trend, number.value, number.unit, change)).is_empty:
        raise ValueError("the answer must be up, down, flat, higher, lower, same or a number")
    return setting


def _with_change(setting: Setting, factual: Setting) -> Setting:
    if setting.trend is None and setting.value is None:
        return shifted(factual, setting.change or "unknown")
    return replace(setting, change=setting.change or compare(setting, factual))
