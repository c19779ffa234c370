"""One prediction step for a variable with no formula: by the model, checked against the signs."""

from collections.abc import Mapping
from dataclasses import replace

from causal_cartographer.core.domains import domain
from causal_cartographer.core.graph import Link
from causal_cartographer.core.signs import (
    CHANGES,
    TRENDS,
    combined,
    compare,
    heading,
    is_number,
    push_of,
    shifted,
    way,
)
from causal_cartographer.core.values import Setting
from causal_cartographer.reasoning.answers import Step
from causal_cartographer.reasoning.cases import MOST_NEIGHBOURS, Case
from causal_cartographer.reasoning.judge import Judge
from causal_cartographer.reasoning.wording import level, listed
from causal_cartographer.reasoning.workbench import (
    ESTIMATE_NOTE,
    HUB_NOTE,
    ONLY_CAUSES_NOTE,
    Workbench,
    strongest_first,
)

_PUSHES = {1: "Pushed higher by", -1: "Pushed lower by", None: "Moved, with no known direction, by"}


class Influence:
    """What bears on one variable. `moved` has the parents that differ from the factual world."""

    def __init__(
        self,
        bench: Workbench,
        name: str,
        facts: Mapping[str, Setting],
        moved: Mapping[str, Setting],
    ) -> None:
        self._bench = bench
        self._variable = bench.graph.variables[name]
        self._name = name
        self._facts = facts
        self._factual = facts.get(name, Setting())
        self._moved = moved
        self._links = sorted(
            (bench.graph.links[cause, name] for cause in moved),
            key=lambda link: (link.cause not in bench.situation.query.do, -link.support),
        )
        self._pushes = {e.cause: push_of(e.sign, way(moved[e.cause].change)) for e in self._links}
        self.push = combined(self._pushes.values())

    @property
    def can_be_judged(self) -> bool:
        """Whether anything is known of how the parents moved."""
        return any(level(each) or way(each.change) for each in self._moved.values())

    def by_signs(self) -> Step:
        setting = self._with_level(shifted(self._factual, CHANGES[self.push]))
        if setting.value is not None and self._factual.value not in (None, setting.value):
            self._bench.note("The push on {} is taken to be enough to reverse it.", self._name)
        return self._step(setting)

    def by_model(self, judge: Judge) -> Step:
        links = [*self._links, *self._other_links()]
        if len(links) > MOST_NEIGHBOURS:
            self._bench.note(HUB_NOTE, self._name)
        links = links[:MOST_NEIGHBOURS]
        supposed = {e.cause: self._moved[e.cause] for e in links if e.cause in self._moved}
        case = self._bench.cases.case(self._name, links, self._facts, supposed)
        has_states = domain(self._variable) or self._variable.type in ("text", "category")
        step = self._state(judge, case) if has_states else self._direction(judge, case)
        return self._checked(step)

    def _other_links(self) -> list[Link]:
        """Unchanged causes that have a value, or that a stated rule turns on."""
        graph, has_states = self._bench.graph, domain(self._variable) is not None
        others = (graph.links[cause, self._name] for cause in graph.parents(self._name))
        bearing = (
            link
            for link in others
            if link.cause not in (*self._moved, self._name)
            and (link.cause in self._facts or (has_states and link.description and link.support))
        )
        return strongest_first(bearing, self._facts)

    def _state(self, judge: Judge, case: Case) -> Step:
        has_gaps = not all(map(level, case.current.values()))
        verdict = judge.value(case, has_gaps) if domain(self._variable) else judge.text(case)
        change = compare(verdict.setting, self._factual)
        if change == "unknown" and not verdict.setting.is_empty:
            agrees = self.push and heading(verdict.setting) == self.push
            change = CHANGES[self.push] if agrees else None
        return self._bench.judged(self._step(replace(verdict.setting, change=change)), verdict)

    def _direction(self, judge: Judge, case: Case) -> Step:
        verdicts = [judge.change(case)]
        change = verdicts[0].setting.change or "unknown"
        setting = self._with_level(shifted(self._factual, change))
        situation = self._bench.situation
        is_target = self._name == situation.query.target
        if way(change) and not (self.push and way(change) == -self.push):
            has_trend = self._factual.trend or self._name in situation.query.hidden
            if is_target and has_trend and not level(setting):
                may_pass = not all(each.trend for each in self._moved.values())
                verdicts.append(judge.trend(case, may_pass, change))
                setting = replace(setting, trend=verdicts[-1].setting.trend)
            if (is_target or self._bench.equations.involves(self._name)) and self._has_numbers():
                found = judge.number(case, situation.unit(self._name), change).setting
                setting = replace(setting, value=found.value, unit=found.unit)
                self._bench.note(ESTIMATE_NOTE, self._name)
        return self._bench.judged(self._step(setting), *verdicts)

    def _has_numbers(self) -> bool:
        """Whether there is anything to size an estimate by, or a number is all that was seen."""
        sized = any(is_number(each.value) for each in self._moved.values())
        if is_number(self._factual.value):
            return sized or not self._factual.trend
        return sized and self._variable.type == "number" and not self._factual.trend

    def _checked(self, step: Step) -> Step:
        """Signs are what the sources say, so where they all agree the model cannot reverse them
        or leave them open. It may find that a push falls short, and then the answer says so."""
        said, name = step.value, self._name
        if not self.push:
            if {1, -1} <= set(self._pushes.values()) and said.change != "unknown":
                self._bench.note("Causes push {} both ways, and the model weighed them.", name)
            return step
        signs = CHANGES[self.push]
        if way(said.change) == -self.push or said.change == "unknown":
            disputed = f"{name} (it said {level(said) or said.change})"
            self._bench.note("The model went against unanimous signs on {}; they stand.", disputed)
            step = self.by_signs()
            return replace(step, account=f"{step.account} The model disagreed, and was overruled.")
        if said.change != signs and not (said.value is not None and heading(said) == self.push):
            self._bench.note("The model found no effect on {}, though all signs show one.", name)
            return replace(step, account=f"{step.account} The model finds that this falls short.")
        return step

    def _with_level(self, setting: Setting) -> Setting:
        """Add a trend or a truth where every cause that has one points the same way, and the same
        reading explains the factual world. "Without tariffs" makes costs lower, not falling."""
        push, is_boolean = way(setting.change), self._variable.type == "boolean"
        sized = all(s.trend or s.value is True or is_boolean for s in self._moved.values())
        if level(setting) or not push or not sized or self._variable.type in ("category", "text"):
            return setting
        now = self._heading({**self._facts, **self._moved})
        if now is None or not all(map(level, self._moved.values())):
            return setting
        found = Setting(value=now > 0) if is_boolean else Setting(TRENDS[now])
        if self._factual.is_empty:
            fits = now == push
        else:
            explained = self._heading(self._facts) == heading(self._factual)
            fits = explained and compare(found, self._factual) == setting.change
        if fits:
            self._bench.note(ONLY_CAUSES_NOTE, self._name)
        return replace(found, change=setting.change) if fits else setting

    def _heading(self, settings: Mapping[str, Setting]) -> int | None:
        graph = self._bench.graph
        return combined(
            push_of(graph.links[cause, self._name].sign, heading(settings[cause]))
            for cause in graph.parents(self._name)
            if cause in settings and cause != self._name
        )

    def _step(self, setting: Setting) -> Step:
        sentences = []
        for push, opening in _PUSHES.items():
            causes = [self._told(cause) for cause, own in self._pushes.items() if own == push]
            sentences += [f"{opening} {listed(causes)}."] if causes else []
        factual = None if self._factual.is_empty else self._factual
        links = tuple(map(self._bench.situation.cite, self._links))
        return Step(self._name, "prediction", "signs", setting, factual, " ".join(sentences), links)

    def _told(self, cause: str) -> str:
        setting = self._moved[cause]
        by_change = way(setting.change) and not isinstance(setting.value, bool)
        return f"{cause} ({setting.change if by_change else level(setting) or 'unknown'})"
