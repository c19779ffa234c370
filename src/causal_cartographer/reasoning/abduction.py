"""Stage 1, abduction: the factual values that nobody observed, by the model or by signs.

A variable follows from its causes where the evidence forms a blanket over it. Otherwise it is
read backwards from its effects, each with its other causes, and those from theirs in turn.
Formulas are exact, and have their own abduction in `core.scenarios`.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from causal_cartographer.core.blankets import open_causes
from causal_cartographer.core.domains import domain
from causal_cartographer.core.equations import Values
from causal_cartographer.core.graph import Link
from causal_cartographer.core.scenarios import ContradictionError, Scenarios
from causal_cartographer.core.signs import TRENDS, combined, heading, push_of, way
from causal_cartographer.core.unknowns import identity
from causal_cartographer.core.values import Setting
from causal_cartographer.core.walks import distances
from causal_cartographer.reasoning.answers import Stage, Step
from causal_cartographer.reasoning.cases import MOST_NEIGHBOURS, Case
from causal_cartographer.reasoning.judge import Judge, Verdict
from causal_cartographer.reasoning.wording import level, listed
from causal_cartographer.reasoning.workbench import (
    ESTIMATE_NOTE,
    HUB_NOTE,
    ONLY_CAUSES_NOTE,
    Workbench,
    strongest_first,
)

_MOST_DEPTH = 30
_NEAR_EVIDENCE = 3
_MOST_UNKNOWN_CAUSES = 2  # with more, an effect cannot say which of them it came from


class Abduction:
    """`facts` starts as the observations, and grows with each value inferred."""

    def __init__(self, bench: Workbench, on_step: Callable[[Step], None]) -> None:
        self.facts = dict(bench.situation.facts)
        self._bench = bench
        self._graph = bench.graph
        self._on_step = on_step
        self._tried: set[tuple[str, bool]] = set()
        # With no intervention there is one world only, and partial evidence is all there is.
        self._is_observation = not bench.situation.query.do

    def values(self) -> Values:
        """The facts as formulas take them."""
        equations = self._bench.equations
        read = {name: equations.value_of(name, setting) for name, setting in self.facts.items()}
        return {name: value for name, value in read.items() if value is not None}

    def infer(self, name: str, depth: int = 0, backwards_only: bool = False) -> bool:
        """Try to give a variable its factual value, and say whether it now has one."""
        attempts = {(name, False), (name, backwards_only)}
        if name in self.facts or attempts & self._tried or depth > _MOST_DEPTH:
            return name in self.facts
        self._tried.add((name, backwards_only))
        step = self._by_formulas(name)
        forwards = not backwards_only
        if not step and forwards and not open_causes(self._graph, name, self.facts):
            step = self._from_causes(name, depth)
            forwards = False
        step = step or self._from_effects(name, depth)
        if not step and forwards and self._is_observation:
            step = self._from_causes(name, depth)
        if step and name not in self.facts and self._accept(step):
            self._on_step(step)
        return name in self.facts

    def _accept(self, step: Step) -> bool:
        """Keep an inferred value, unless the formulas rule it out."""
        self.facts[step.variable] = step.value
        if step.solver != "formula" and self._bench.equations.involves(step.variable):
            users = self._bench.equations.users(step.variable)
            try:
                Scenarios(self._bench.equations, self.values(), users).fitting()
            except ContradictionError:
                del self.facts[step.variable]
        return step.variable in self.facts

    def _by_formulas(self, name: str) -> Step | None:
        equations = self._bench.equations
        if not equations.involves(name):
            return None
        found = [each[name] for each in Scenarios(equations, self.values(), [name]).fitting()]
        setting = equations.setting_of(name, found[0], self._bench.situation.unit(name))
        if len(set(map(identity, found))) > 1 or setting.is_empty:
            return None
        return formula_abduction(self._bench, name, setting)

    def _from_causes(self, name: str, depth: int) -> Step | None:
        links = self._stated_causes(name)
        has_formula = self._graph.variables[name].formula is not None
        if has_formula and self._bench.equations.states(name):
            return None
        known = [e for e in links if self.infer(e.cause, depth + 1, self._is_remote(e, depth))]
        if not known:
            return None
        for link in links:
            if link not in known:
                self._bench.note("Causes with no value are taken to play no part: {}.", link.cause)
        ways = [push_of(link.sign, heading(self.facts[link.cause])) for link in known]
        account = f"From its causes: {self._told(link.cause for link in known)}."
        stage: Stage = "prediction" if self._is_observation else "abduction"
        step = Step(name, stage, "signs", self._setting(name, combined(ways)), account=account)
        return self._decided(step, known, use_model=not has_formula, may_pass=False)

    def _is_remote(self, link: Link, depth: int) -> bool:
        """Whether a cause could only be guessed from distant evidence. Following those would
        draw in a whole atlas, each guess resting on the last."""
        far = self._steps_from_evidence
        limit = max(far.get(link.effect, 0), _NEAR_EVIDENCE - depth)
        is_near = far.get(link.cause, limit) < limit
        return not is_near and bool(open_causes(self._graph, link.cause, self.facts))

    @cached_property
    def _steps_from_evidence(self) -> dict[str, int]:
        return distances(self._bench.situation.facts, self._graph.children)

    def _from_effects(self, name: str, depth: int) -> Step | None:
        links: list[Link] = []
        ways = []
        for link, rivals in self._telling_effects(name, depth):
            if len(links) + len(rivals) >= MOST_NEIGHBOURS:
                continue
            links += [link, *rivals]
            ways.append(self._needed_way(link, rivals))
        if not links:
            return None
        needed = combined(known) if (known := [w for w in ways if w is not None]) else None
        seen = (end for link in links for end in (link.effect, link.cause) if end in self.facts)
        account = f"From its effects and their other causes: {self._told(seen)}."
        step = Step(name, "abduction", "signs", self._setting(name, needed), account=account)
        found = self._decided(step, links, use_model=True, may_pass=True)
        return None if found and self._opposes_its_effects(found, links) else found

    def _opposes_its_effects(self, step: Step, links: Sequence[Link]) -> bool:
        """An effect is never evidence that its cause was pushing it the other way."""
        pushes = (
            (push_of(link.sign, way(step.value.trend)), way(self.facts[link.effect].trend))
            for link in links
            if link.cause == step.variable and link.effect in self.facts
        )
        return all(push and seen == -push for push, seen in pushes)

    def _telling_effects(self, name: str, depth: int) -> Iterator[tuple[Link, list[Link]]]:
        """Each link to an effect that says something of `name`, with that effect's other links."""
        for effect in self._graph.children(name):
            link = self._graph.links[name, effect]
            if link.assumed or effect == name or self._graph.variables[effect].formula:
                continue
            rivals = [each for each in self._stated_causes(effect) if each is not link]
            unknown = 1 + sum(each.cause not in self.facts for each in rivals)
            if unknown <= _MOST_UNKNOWN_CAUSES and self.infer(effect, depth + 1, True):
                yield link, rivals[: MOST_NEIGHBOURS - 1]

    def _needed_way(self, link: Link, rivals: Sequence[Link]) -> int | None:
        """Which way a cause must have gone, if no other cause can explain its effect."""
        seen = heading(self.facts[link.effect])
        others = [push_of(e.sign, heading(self.facts.get(e.cause, Setting()))) for e in rivals]
        if seen is None or None in others or (seen and seen in others):
            return None
        pushed = combined(others)
        return push_of(link.sign, seen or (None if pushed is None else -pushed))

    def _decided(
        self, step: Step, links: Sequence[Link], use_model: bool, may_pass: bool
    ) -> Step | None:
        """Let the model decide a step, if there is one. `step` has what the signs say."""
        bench, name, by_signs = self._bench, step.variable, step.value
        step = replace(step, links=tuple(map(bench.situation.cite, links)))
        if use_model and (judge := bench.judge_for(name, step.stage)):
            if len(links) > MOST_NEIGHBOURS:
                bench.note(HUB_NOTE, name)
            case = bench.cases.case(name, links[:MOST_NEIGHBOURS], self.facts, {})
            verdicts = self._verdicts(judge, case, may_pass)
            first, last = verdicts[0].setting, verdicts[-1].setting
            judged = Setting(first.trend, last.value, last.unit)
            if heading(by_signs) is not None and heading(judged) != heading(by_signs):
                if by_signs.trend and judged.value is None:
                    bench.note(ONLY_CAUSES_NOTE, name)
                    return bench.overruled(step, level(judged) or "unknown")
                disputed = f"{name} ({level(judged) or 'unknown'}, not {level(by_signs)})"
                bench.note("The model went against what all the signs say of {}.", disputed)
            step = bench.judged(replace(step, value=judged), *verdicts)
        elif not by_signs.is_empty:
            bench.note(ONLY_CAUSES_NOTE, name)
        return None if step.value.is_empty else step

    def _verdicts(self, judge: Judge, case: Case, may_pass: bool) -> list[Verdict]:
        variable = case.subject
        if domain(variable):
            return [judge.value(case, may_pass)]
        if variable.type in ("text", "category"):
            return [judge.text(case)]
        asked = variable.name == self._bench.situation.query.target
        is_used = asked or case.has_rates or self._bench.equations.involves(variable.name)
        if not (case.is_numeric and is_used):
            return [judge.trend(case, may_pass)]
        self._bench.note(ESTIMATE_NOTE, variable.name)
        has_trends = any(each.trend for each in case.facts.values())
        number = judge.number(case, self._bench.situation.unit(variable.name))
        return [judge.trend(case, may_pass), number] if has_trends else [number]

    def _stated_causes(self, name: str) -> list[Link]:
        links = (self._graph.links[cause, name] for cause in self._graph.parents(name))
        stated = (link for link in links if not link.assumed and link.cause != name)
        return strongest_first(stated, self.facts)

    def _setting(self, name: str, direction: int | None) -> Setting:
        kind = self._graph.variables[name].type
        if direction is None or kind in ("category", "text"):
            return Setting()
        if kind == "boolean":
            return Setting(value=direction > 0) if direction else Setting()
        return Setting(TRENDS[direction])

    def _told(self, names: Iterator[str]) -> str:
        return listed(f"{name} {level(self.facts[name])}" for name in dict.fromkeys(names))


def formula_abduction(bench: Workbench, name: str, setting: Setting) -> Step:
    stage: Stage = "abduction" if bench.situation.query.do else "prediction"
    return Step(name, stage, "formula", setting, account="Nothing else fits the evidence.")
