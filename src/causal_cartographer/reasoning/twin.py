"""Stages 2 and 3, intervention and prediction: the counterfactual twin of one factual world."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

from causal_cartographer.core.equations import Value, Values
from causal_cartographer.core.names import rewrite_formula
from causal_cartographer.core.plan import Block, Plan
from causal_cartographer.core.signs import CHANGES, compare, intervened, shifted, way
from causal_cartographer.core.unknowns import Linear, Shift, direction, identity, unknown
from causal_cartographer.core.values import Setting, format_value
from causal_cartographer.reasoning.answers import Step
from causal_cartographer.reasoning.influence import Influence
from causal_cartographer.reasoning.judge import Judge
from causal_cartographer.reasoning.wording import listed
from causal_cartographer.reasoning.workbench import Workbench

_PRESUMED = "The facts give nothing to compare with for {}, so what is set is taken as a change."
_UNSETTLED = Setting(change="unknown")


class Twin:
    """`scenario` has the factual values that formulas use. With `noiseless`, an unobserved number
    has no residual. `values` becomes the scenario's counterpart in the counterfactual world."""

    def __init__(
        self, bench: Workbench, facts: Mapping[str, Setting], scenario: Values, noiseless: bool
    ) -> None:
        self._bench = bench
        self._equations = bench.equations
        self.scenario = scenario
        self._noiseless = noiseless
        self.facts = dict(facts)
        for name, value in scenario.items():
            found = self._equations.setting_of(name, value, bench.situation.unit(name))
            known = facts.get(name, Setting())
            if not found.is_empty and self._equations.value_of(name, known) is None:
                self.facts[name] = replace(found, trend=found.trend or known.trend)
        self.values = dict(scenario)
        self.steps: dict[str, Step] = {}
        self.unsettled: str | None = None  # why a loop of formulas has no value, if one has none

    def setting(self, name: str) -> Setting:
        """A variable in the counterfactual world. What no step reached keeps its value."""
        if name in self.steps:
            return self.steps[name].value
        return replace(self._factual(name), change="same")

    def run(self, plan: Plan) -> Iterator[Step]:
        for name, wanted in self._bench.situation.query.do.items():
            yield self._keep(self._intervention(name, wanted))
        spread = self._bench.model.map if self._bench.model else map
        for stage in plan.stages:
            # The budget is shared out here, so that threads cannot change who gets it.
            best_first = sorted(stage, key=lambda block: -self._support(block[0], plan))
            job_of = {block: self._job(block, plan) for block in best_first}
            jobs = list(filter(None, map(job_of.get, stage)))
            for steps in spread(lambda job: job(), jobs):
                yield from map(self._keep, steps)

    def _support(self, name: str, plan: Plan) -> int:
        return sum(self._bench.graph.links[cause, name].support for cause in plan.inputs[name])

    def _intervention(self, name: str, wanted: Setting) -> Step:
        factual, value = self._factual(name), self._equations.value_of(name, wanted)
        if name in self.scenario and isinstance(value, bool):
            wanted = Setting(value=value)
        setting, presumed = intervened(wanted, factual)
        if presumed:
            self._bench.note(_PRESUMED, name)
        return Step(name, "intervention", "given", setting, self.facts.get(name))

    def _job(self, block: Block, plan: Plan) -> "partial[list[Step]] | None":
        inputs = {cause: self.setting(cause) for name in block for cause in plan.inputs[name]}
        moved = {cause: setting for cause, setting in inputs.items() if setting.change != "same"}
        if not moved:
            return None
        if self._equations.formula(block[0]):
            return partial(self._by_formulas, block, moved)
        influence = Influence(self._bench, block[0], self.facts, moved)
        judge = self._bench.judge_for(block[0], "prediction") if influence.can_be_judged else None
        return partial(_by_influence, influence, judge)

    def _keep(self, step: Step) -> Step:
        name = step.variable
        self.steps[name] = step
        if name in self.scenario and step.solver != "formula":
            self.values[name] = self._as_value(name, step.value)
        return step

    def _as_value(self, name: str, setting: Setting) -> Value:
        """A setting as formulas take it. "Higher" is the factual number and some more."""
        push, before = way(setting.change), self.scenario[name]
        value = before if push == 0 else self._equations.value_of(name, setting)
        is_count = isinstance(value, bool) and not self._equations.is_exact(name, before)
        if value is not None and not is_count:
            return value
        if push and not self._equations.is_exact(name, before):
            return before + push * unknown(Shift(name))
        return unknown(("moved", name))

    def _by_formulas(self, block: Block, moved: Mapping[str, Setting]) -> list[Step]:
        name, residuals = block[0], {name: self._residual(name) for name in block}
        used = {cause for each in block for cause in self._equations.inputs(each)}
        for cause in moved.keys() - used:
            self._bench.note("A formula leaves out, and so ignores, {}.", f"{cause} → {name}")
        # An input whose link was cut keeps its factual value, even if it has moved by now.
        inputs = {n: (self.values if n in moved else self.scenario)[n] for n in (*used, *block)}
        if len(block) == 1 and name not in used:
            self.values[name] = self._equations.predict(name, inputs, residuals[name])
            return [self._by_formula(name, moved, residuals[name])]
        point = self._equations.fixed_point(block, inputs, residuals)
        if point is None:
            self.values |= {each: unknown(("moved", each)) for each in block}
            account = self.unsettled = f"The loop of {listed(block)} has no single fixed point."
            steps = (self._by_formula(each, {}, 0) for each in block)
            return [replace(step, value=_UNSETTLED, account=account) for step in steps]
        self._bench.note("A loop of formulas is taken to settle at its fixed point: {}.", name)
        self.values |= point
        return [self._by_formula(each, {}, residuals[each]) for each in block]

    def _residual(self, name: str) -> Value:
        if self._noiseless and self._bench.situation.factual(name).value is None:
            return 0
        return self._equations.residual(name, self.scenario)

    def _by_formula(self, name: str, moved: Mapping[str, Setting], residual: Value) -> Step:
        setting, by = self._outcome(name)
        if setting == _UNSETTLED and any(each.value is None for each in moved.values()):
            fallback = Influence(self._bench, name, self.facts, moved)
            if fallback.push:  # the formula needs numbers that are not there, but signs do not
                return fallback.by_signs()
        account = rewrite_formula(self._bench.graph.variables[name].formula or "", str)
        if not isinstance(residual, Linear) and abs(residual) > 1e-9:
            account += f", with this world's residual of {residual:+,.6g}"
        account += f", which moves it by {format_value(by)}" if by else ""
        graph, cite = self._bench.graph, self._bench.situation.cite
        links = tuple(cite(graph.links[cause, name]) for cause in self._equations.inputs(name))
        factual = self.facts.get(name)
        return Step(name, "prediction", "formula", setting, factual, f"It is {account}.", links)

    def _outcome(self, name: str) -> tuple[Setting, float | None]:
        """The setting that a formula gave, and the size of its change if only that is known."""
        value, before, factual = self.values[name], self.scenario[name], self._factual(name)
        if identity(value) == identity(before):
            return replace(factual, change="same"), None
        found = self._equations.setting_of(name, value, self._bench.situation.unit(name))
        if self._equations.is_exact(name, value) or self._equations.is_exact(name, before):
            return replace(found, change=compare(found, factual)), None
        difference = value - before
        change = CHANGES[direction(difference)]
        if found.value is not None and factual.value is not None:
            change = compare(found, factual) or change
        setting = replace(found, trend=shifted(factual, change).trend, change=change)
        return setting, None if isinstance(difference, Linear) or found.value else difference

    def _factual(self, name: str) -> Setting:
        return self.facts.get(name, Setting())


def _by_influence(influence: Influence, judge: Judge | None) -> list[Step]:
    return [influence.by_model(judge) if judge else influence.by_signs()]
