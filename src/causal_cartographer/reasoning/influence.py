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
from causal_cartographer.reasoning.judge import Judge, Verdict
from causal_cartographer.reasoning.wording import level, listed
from causal_cartographer.reasoning.workbench import (
    ESTIMATE_NOTE,
    HUB_NOTE,
    ONLY_CAUSES_NOTE,
    Workbench,
    strongest_first,
)

_PUSHES = {1: "Pushed higher by", -1: "Pushed lower by", None: "Moved by"}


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
        if not has_states:
            return self._checked(self._direction(judge, case))
        step = self._state(judge, case)
        # Signs say which way a cause pushes, not whether a rule's other conditions hold.
        lacks_a_cause = any(each.is_empty for each in case.current.values())
        return step if lacks_a_cause and not level(step.value) else self._checked(step)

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
        if case.is_numeric and case.has_rates and is_number(self._factual.value):
            found = self._estimate(judge, case)
            setting = replace(found.setting, change=compare(found.setting, self._factual))
            trend = shifted(self._factual, setting.change or "unknown").trend
            return self._bench.judged(self._step(replace(setting, trend=trend)), found)
        verdicts = [judge.change(case)]
        said = verdicts[0].setting.change or "unknown"
        change = CHANGES[self.push] if self._contradicts_signs(said) else said
        setting = self._with_level(shifted(self._factual, change))
        if way(change):
            if not level(setting) and self._wants_trend():
                may_pass = not all(each.trend for each in self._moved.values())
                verdicts.append(judge.trend(case, may_pass, change))
                setting = replace(setting, trend=verdicts[-1].setting.trend)
            if self._wants_number(case):
                setting = self._with_estimate(setting, self._estimate(judge, case).setting)
        if change == said:
            return self._bench.judged(self._step(setting), *verdicts)
        step = self._bench.overruled(self._step(setting), said)
        return self._bench.judged(step, *verdicts[1:]) if verdicts[1:] else step

    def _contradicts_signs(self, change: str | None) -> bool:
        return change in (CHANGES[-self.push], "unknown") if self.push else False

    def _wants_trend(self) -> bool:
        """A trend is worth a call for the target, and on the way to it while trends last."""
        query = self._bench.situation.query
        on_the_way = query.target is not None and all(s.trend for s in self._moved.values())
        had_trend = self._factual.trend or self._name in query.hidden
        return bool(had_trend) and (self._name == query.target or on_the_way)

    def _wants_number(self, case: Case) -> bool:
        """Only where it is used, and there is something to size it by or nothing else to give."""
        is_target = self._name == self._bench.situation.query.target
        is_used = is_target or case.has_rates or self._bench.equations.involves(self._name)
        if is_number(self._factual.value):
            return is_used and (case.is_numeric or not self._factual.trend)
        return is_used and case.is_numeric and not self._factual.trend

    def _estimate(self, judge: Judge, case: Case) -> Verdict:
        self._bench.note(ESTIMATE_NOTE, self._name)
        return judge.number(case, self._bench.situation.unit(self._name))

    def _with_estimate(self, setting: Setting, found: Setting) -> Setting:
        if compare(found, self._factual) in (setting.change, "unknown"):
            return replace(setting, value=found.value, unit=found.unit)
        self._bench.note("The estimate for {} went against its change, and is dropped.", self._name)
        return setting

    def _checked(self, step: Step) -> Step:
        """Signs are what the sources say, so where they all agree the model cannot reverse them
        or leave them open. It may find that a push falls short, and then the answer says so."""
        said, name = step.value, self._name
        if not self.push:
            if {1, -1} <= set(self._pushes.values()) and said.change != "unknown":
                self._bench.note("Causes push {} both ways, and the model weighed them.", name)
            return step
        signs = CHANGES[self.push]
        if self._contradicts_signs(said.change):
            return self._bench.overruled(self.by_signs(), said.change or "unknown")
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
            stays = found.trend and found.trend == self._factual.trend  # a smaller rise or fall
            fits = explained and bool(stays or compare(found, self._factual) == setting.change)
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
