"""Why something happened, by but-for tests: take each cause away, and see if the outcome moves."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product
from typing import Any, Literal, TypeAlias

from causal_cartographer.core.domains import domain
from causal_cartographer.core.graph import Graph
from causal_cartographer.core.queries import Query
from causal_cartographer.core.signs import heading, way
from causal_cartographer.core.values import Setting
from causal_cartographer.core.walks import distances
from causal_cartographer.errors import InputError
from causal_cartographer.models.model import Model
from causal_cartographer.models.usage import Usage
from causal_cartographer.reasoning import wording
from causal_cartographer.reasoning.answers import Answer
from causal_cartographer.reasoning.ctg_reason import ctg_reason
from causal_cartographer.reasoning.situation import Situation, situate, worlds_valuing
from causal_cartographer.reasoning.wording import Item, level, listed
from causal_cartographer.reasoning.workbench import Options

Role: TypeAlias = Literal[
    "cause", "contributor", "influence", "offset", "no difference", "undetermined", "failed"
]

MOST_CANDIDATES = 12
_MOST_IN_PAIRS = 4
_HEADINGS: dict[Role, str] = {
    "cause": "Made the difference",
    "contributor": "Added to it, but it would have gone the same way",
    "influence": "Bears on its size, with no sign that it decided the direction",
    "offset": "Worked against it",
    "no difference": "Made no difference alone",
    "undetermined": "Undetermined",
    "failed": "Could not be tested",
}
_EXPLAINING = ("cause", "contributor", "influence")


@dataclass(frozen=True, slots=True)
class ButFor:
    """One test. `facts` has what was taken away: one variable, or two that covered for each
    other. Without a `contributor` the outcome would have gone the same way but less far, and
    without an `offset` further. An `influence` could only be nudged, and that moved the outcome
    without being seen to turn it."""

    facts: Mapping[str, Setting]
    role: Role
    answer: Answer

    def to_json(self) -> dict[str, Any]:
        facts = {name: setting.to_json() for name, setting in self.facts.items()}
        return {"facts": facts, "role": self.role, "whatif": self.answer.to_json()}

    def __str__(self) -> str:
        return " together with ".join(f"{n} ({level(s)})" for n, s in self.facts.items())


@dataclass(frozen=True, slots=True)
class Explanation:
    """`untested` names the causes with no value in this world, and those beyond the nearest.
    `notes` say what a name that is no variable was taken to cover."""

    target: str
    world: str | None
    factual: Setting
    tests: tuple[ButFor, ...]
    untested: tuple[str, ...]
    notes: tuple[str, ...] = ()

    @property
    def causes(self) -> list[str]:
        """The variables without which the outcome would have differed."""
        return list(dict.fromkeys(n for t in self.tests if t.role == "cause" for n in t.facts))

    @property
    def usage(self) -> Usage:
        return sum((test.answer.usage for test in self.tests), Usage())

    @property
    def conclusion(self) -> str:
        fact = f"{self.target} was {level(self.factual)}"
        if found := [str(test) for test in self.tests if test.role == "cause"]:
            return f"{fact} because of {listed(found)}."
        if found := [str(test) for test in self.tests if test.role == "contributor"]:
            return f"{fact}, and without {listed(found, 'or')} it would only have been less so."
        return f"{fact}, and no cause with a value here is shown to have made the difference."

    def to_json(self) -> dict[str, Any]:
        return {
            "target": self.target,
            "world": self.world,
            "conclusion": self.conclusion,
            "factual": self.factual.to_json(),
            "causes": self.causes,
            "tests": [test.to_json() for test in self.tests],
            "untested": list(self.untested),
            "notes": list(self.notes),
            "usage": self.usage.to_json(),
        }

    def _page(self) -> wording.Page:
        sections = {
            heading: [_item(test) for test in self.tests if test.role == role]
            for role, heading in _HEADINGS.items()
        }
        assumed = dict.fromkeys(line for test in self.tests for line in test.answer.assumptions)
        sections["Assumptions"] = [(line, ()) for line in assumed]
        remarks = [*self.notes, *self._extents()]
        remarks += [f"Not tested: {listed(self.untested)}."] if self.untested else []
        return wording.Page(self.conclusion, remarks, sections)

    def _extents(self) -> list[str]:
        """For a rise or a fall, how much of it each cause is shown to account for."""
        causes: dict[str, list[str]] = {}
        for test in self.tests:
            if way(self.factual.trend) and test.role == "cause" and test.answer.answer:
                extent = _extent(test.answer.answer, self.factual)
                causes.setdefault(extent, []).append(str(test))
        return [
            f"Without {listed(names, 'or')} it would have {extent}."
            for extent, names in causes.items()
        ]

    def __str__(self) -> str:
        return self._page().as_text()

    def _repr_html_(self) -> str:
        return self._page().as_html()


def explain(graph: Graph, query: Query, model: Model, options: Options) -> Explanation:
    """Test the nearest ancestors of the query's target that have a value in its world."""
    situation = situate(graph, query, options.pooled)
    query, target = situation.query, situation.query.target or ""
    if target not in situation.facts:
        raise _no_value(situation, target)
    ancestors = list(distances([target], graph.parents))[1:]
    known = _with_exact_abductions(situation, ancestors, options)
    candidates = {name: known[name] for name in ancestors if name in known}
    tested = list(candidates)[:MOST_CANDIDATES]

    def test(*names: str) -> ButFor:
        absences = product(*(_otherwise(graph, name, known[name]) for name in names))
        trials = (dict(zip(names, settings, strict=True)) for settings in absences)
        answers = [ctg_reason(graph, replace(query, do=do), model, options) for do in trials]
        best = min(answers, key=lambda answer: list(_HEADINGS).index(_role(answer)))
        return ButFor({name: known[name] for name in names}, _role(best), best)

    tests = [test(name) for name in tested]
    if not any(each.role in _EXPLAINING for each in tests):
        spare = [name for each in tests if each.role == "no difference" for name in each.facts]
        pairs = (test(*pair) for pair in combinations(spare[:_MOST_IN_PAIRS], 2))
        tests += [pair for pair in pairs if pair.role in _EXPLAINING]
    untested = dict.fromkeys(n for n in (*graph.parents(target), *candidates) if n not in tested)
    return Explanation(target, query.world, known[target], tuple(tests), tuple(untested))


def _with_exact_abductions(
    situation: Situation, ancestors: Sequence[str], options: Options
) -> dict[str, Setting]:
    """The facts, and the nearest unobserved ancestors that formulas leave no doubt about."""
    graph, known = situation.graph, dict(situation.facts)
    in_formulas = (
        name
        for name in ancestors
        if name not in known and any(graph.variables[c].formula for c in graph.children(name))
    )
    for name in list(in_formulas)[:MOST_CANDIDATES]:
        query = replace(situation.query, target=name)
        found = ctg_reason(graph, query, None, Options(pooled=options.pooled))
        if found.answer and all(step.solver == "formula" for step in found.steps):
            known[name] = found.answer
    return known


def _otherwise(graph: Graph, name: str, factual: Setting) -> list[Setting]:
    """What it means for a fact not to have been so. A bare number can only be nudged."""
    if isinstance(factual.value, bool):
        return [Setting(value=not factual.value)]
    others = [value for value in domain(graph.variables[name]) or () if value != factual.value]
    if others and factual.value is not None:
        return [Setting(value=value) for value in others[:_MOST_IN_PAIRS]]
    if isinstance(factual.value, str) and not factual.trend:
        return [Setting(value=f"not {factual.value}")]
    return [Setting("flat") if way(factual.trend) else Setting(change="lower")]


def _role(answer: Answer) -> Role:
    if answer.answer is None:
        return "failed" if answer.status == "failed" else "undetermined"
    if answer.answer.change == "same":
        return "no difference"
    now, factual = answer.answer, answer.factual or Setting()
    turned = now.trend not in (None, factual.trend)
    if all(each.change for each in answer.query.do.values()):  # a nudge could have gone either way
        return "influence" if way(factual.trend) and not turned else "cause"
    if (went := heading(factual)) and way(now.change) == went:
        return "offset"
    return "contributor" if way(now.trend) and not turned else "cause"


def _extent(now: Setting, factual: Setting) -> str:
    if now.trend is None:
        return f"been less so; whether it would still have been {factual.trend} is not known"
    return "been flat" if now.trend == "flat" else "gone the other way"


def _item(test: ButFor) -> Item:
    links = (link for step in test.answer.steps for link in step.links)
    quotes = [line for link in links for line in wording.citation_lines(link)]
    reason = [test.answer.reason] if test.answer.reason and test.role != "failed" else []
    return test.answer.conclusion, [*reason, *quotes]


def _no_value(situation: Situation, target: str) -> InputError:
    world, valuing = situation.query.world, worlds_valuing(situation.graph, target)
    if world is None and not situation.group:
        fault = f'Say in which world "{target}" is to be explained.'
    else:
        place = "These documents agree on" if world is None else f'The world "{world}" gives'
        fault = f'{place} no value for "{target}".'
    if not valuing:
        return InputError(f"{fault} None has one; `ctg drivers` shows what moves it in general.")
    return InputError(f"{fault} Give --world {listed(valuing, 'or')}.")
