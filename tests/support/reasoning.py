"""Builders and a stand-in model for tests of reasoning."""

import re

from causal_cartographer.core.queries import Query, setting_from_json
from causal_cartographer.models.model import Model
from causal_cartographer.reasoning.ctg_reason import ctg_reason
from causal_cartographer.reasoning.workbench import Options
from support import ScriptedBackend, make_graph


def world(values, id="w", **details):
    """A world from values as a person types them."""
    settings = {name: setting_from_json(value).to_json() for name, value in values.items()}
    return {"id": id, "values": settings, **details}


def stated(cause, effect, sign, *worlds):
    evidence = [{"world": each, "quote": f"{cause} moved {effect}"} for each in worlds]
    return {"cause": cause, "effect": effect, "sign": sign, "evidence": evidence}


def told_in(links, worlds):
    """The worlds, each with a text that holds its links' quotes."""
    quotes = [each for link in links for each in link["evidence"]]
    return [
        {**w, "text": ". ".join([w["id"], *(q["quote"] for q in quotes if q["world"] == w["id"])])}
        for w in worlds
    ]


def with_formulas(formulas, values, kind="number", links=()):
    names = {*formulas, *(n for text in formulas.values() for n in re.findall("{(.+?)}", text))}
    variables = [{"name": name, "type": kind, "formula": formulas.get(name)} for name in names]
    return make_graph(links, [world(values)], variables)


def ask(graph, do=None, target=None, backend=None, query=None, **options):
    """Ask in the world "w", if there is one. `query` has further fields of the query."""
    fields = {"world": "w" if "w" in graph.worlds else None, **(query or {})}
    settings = {name: setting_from_json(value) for name, value in (do or {}).items()}
    model = Model(backend) if backend else None
    return ctg_reason(graph, Query(target, settings, **fields), model, Options(**options))


def preferring(*replies):
    """A model that picks the first of `replies` that is on offer, or else the first choice."""
    return ScriptedBackend(
        lambda request: next(r for r in (*replies, *request.choices) if r in request.choices)
    )


def rule_follower():
    """A model that applies a lettered rule of and, or and not, as a careful reader would."""

    def apply(request):
        lines = request.user.splitlines()
        truths = {a: b == "true" for a, b in re.findall(r"(\w) is (true|false)", lines[-2])}
        condition = re.fullmatch(r"Rule: (.+) causes Y\.", lines[0])[1]
        return str(eval(condition, {}, truths)).lower()

    return ScriptedBackend(apply)
