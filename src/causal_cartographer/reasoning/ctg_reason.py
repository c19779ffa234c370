"""CTG-Reason (the paper's section 5.2): abduction, intervention and prediction, step by step.

Each step goes to the variable's formula if it has one, else to the model, else to the signs.
"""

from collections.abc import Sequence
from dataclasses import replace

from causal_cartographer.core.domains import domain
from causal_cartographer.core.equations import Values
from causal_cartographer.core.formulas import FormulaError
from causal_cartographer.core.graph import Graph
from causal_cartographer.core.plan import Tellings, make_plan
from causal_cartographer.core.queries import Query
from causal_cartographer.core.scenarios import ContradictionError, Scenarios, TooManyScenariosError
from causal_cartographer.core.signs import is_number
from causal_cartographer.core.unknowns import Linear, Shift, identity
from causal_cartographer.errors import ModelError
from causal_cartographer.models.model import Model
from causal_cartographer.reasoning.abduction import Abduction, formula_abduction
from causal_cartographer.reasoning.agreement import common_fact, common_steps, options
from causal_cartographer.reasoning.answers import Answer, Step
from causal_cartographer.reasoning.cases import MOST_NEIGHBOURS
from causal_cartographer.reasoning.caveats import caveats, suggested_worlds
from causal_cartographer.reasoning.concluding import conclude
from causal_cartographer.reasoning.situation import Situation, situate
from causal_cartographer.reasoning.twin import Twin
from causal_cartographer.reasoning.workbench import Options, Workbench, strongest_first

_NOISELESS = "A missing number hides a residual, so it is assumed to be none where that can be."


def ctg_reason(
    graph: Graph, query: Query, model: Model | None = None, options: Options | None = None
) -> Answer:
    """Answer a query. A query that cannot be put raises `InputError`; one that is put and cannot
    be answered gives a `failed` answer. With no model, formulas and signs do all the steps."""
    options = options or Options()
    situation = situate(graph, query, options.pooled)
    counting = model.scoped() if model else None
    inquiry = _Inquiry(situation, counting, options)
    try:
        answer = inquiry.answer()
    except TooManyScenariosError as error:
        answer = Answer(situation.query, "undetermined", reason=str(error))
    except (ContradictionError, FormulaError, ModelError) as error:
        answer = Answer(situation.query, "failed", steps=tuple(inquiry.steps), reason=str(error))
    return replace(answer, usage=counting.usage) if counting else answer


class _Inquiry:
    def __init__(self, situation: Situation, model: Model | None, options: Options) -> None:
        self.steps: list[Step] = []
        self._query = query = situation.query
        self._bench = Workbench(situation, model, options)
        self._on_step = options.on_step
        self._plan = make_plan(situation.graph, query.do, query.targets, query.stitch)
        self._tellings = Tellings(situation.graph, query.do)
        self._abduction = Abduction(self._bench, self._record)

    def answer(self) -> Answer:
        bench, plan = self._bench, self._plan
        self._abduce()
        twins = self._twins()
        answer = conclude(bench, plan, twins, self.steps)
        return replace(
            answer,
            assumptions=(*caveats(bench.situation, plan, answer.steps), *bench.notes),
            suggested_worlds=suggested_worlds(bench.situation, plan),
        )

    def _record(self, step: Step) -> None:
        if step.stage == "prediction" and step.variable in self._plan.inputs:
            causes = [e.cause for e in step.links if e.cause in self._plan.inputs[step.variable]]
            step = replace(step, telling=self._tellings.extend(step.variable, causes))
        self.steps.append(step)
        if self._on_step:
            self._on_step(step)

    def _abduce(self) -> None:
        """Infer the unobserved values that a later step turns on, and no others."""
        bench, plan, query = self._bench, self._plan, self._query
        graph, infer = bench.graph, self._abduction.infer
        for name, wanted in query.do.items():
            if wanted.trend == "flat" and not bench.equations.involves(name):
                infer(name)  # "flat" is a change only against a factual trend
        for name in plan.inputs if query.target is not None else ():
            has_states = bench.model and domain(graph.variables[name])
            factual = bench.situation.factual(name)
            # A factual number already holds whatever the unobserved causes gave it.
            has_residual = is_number(factual.value) and not factual.trend
            is_asked = name == query.target and not has_residual
            if (is_asked or has_states) and not graph.variables[name].formula:
                links = (graph.links[cause, name] for cause in graph.parents(name))
                others = (e for e in links if e.cause not in plan.inputs and not e.assumed)
                for link in strongest_first(others, {})[:MOST_NEIGHBOURS]:
                    if link.cause not in query.do:
                        infer(link.cause)
        for name in self._scenarios().fitting()[0]:
            if not graph.variables[name].formula and name not in query.do:
                has_other_links = len(graph.children(name)) > len(bench.equations.users(name))
                if graph.parents(name) or has_other_links:
                    infer(name)

    def _scenarios(self) -> Scenarios:
        graph, plan, query = self._bench.graph, self._plan, self._query
        causes = (cause for name in plan.inputs for cause in graph.parents(name))
        bearing = {*plan.inputs, *causes, *query.targets}
        wanted = set(filter(self._bench.equations.involves, bearing))
        return Scenarios(self._bench.equations, self._abduction.values(), wanted)

    def _twins(self) -> list[Twin]:
        """One twin for each factual world that fits. Where no formula is in play there is one,
        and its steps are reported as they come."""
        scenarios = self._scenarios()
        fitting = scenarios.fitting()
        if fitting == [{}]:
            twin = Twin(self._bench, self._abduction.facts, {}, noiseless=False)
            for step in twin.run(self._plan):
                self._record(step)
            return self._with_target_inferred([twin])
        twins = self._run(fitting, noiseless=False)
        if left_open := self._count_open(twins):
            assuming = self._run(scenarios.fitting(noiseless=True), noiseless=True)
            if self._count_open(assuming) < left_open:
                twins = assuming
                self._bench.note(_NOISELESS)
        self._record_all(twins)
        return self._with_target_inferred(twins)

    def _run(self, fitting: Sequence[Values], noiseless: bool) -> list[Twin]:
        twins = [Twin(self._bench, self._abduction.facts, each, noiseless) for each in fitting]
        for twin in twins:
            for _ in twin.run(self._plan):
                pass
        return twins

    def _count_open(self, twins: Sequence[Twin]) -> int:
        """How much is left open of the variables asked about: their values, and their changes."""
        count = 0
        for name in self._query.targets or self._plan.inputs:
            values = [twin.values.get(name) for twin in twins]
            count += len(options(twins, name)) > 1 or any(map(_lacks_a_number, values))
            count += any(twin.setting(name).change == "unknown" for twin in twins)
        return count

    def _record_all(self, twins: Sequence[Twin]) -> None:
        for name in twins[0].scenario:
            fixed = len({identity(twin.scenario[name]) for twin in twins}) == 1
            known = self._abduction.facts.get(name)
            if fixed and (fact := common_fact(twins, name)) and fact != known:
                self._record(formula_abduction(self._bench, name, fact))
        planned = (name for stage in self._plan.stages for block in stage for name in block)
        for step in common_steps(twins, [*self._query.do, *planned]):
            self._record(step)

    def _with_target_inferred(self, twins: list[Twin]) -> list[Twin]:
        """A target that nothing moved has its factual value, which may still have to be found."""
        query, target = self._query, self._query.target
        if target is None or any(target in t.steps or target in t.facts for t in twins):
            return twins
        has_states = domain(self._bench.graph.variables[target])
        if has_states or target in query.hidden or not query.do:
            self._abduction.infer(target)
            for twin in twins:
                twin.facts = self._abduction.facts | twin.facts
        return twins


def _lacks_a_number(value: object) -> bool:
    """A value with a `Shift` in it was never asked for as a number, and so lacks none."""
    return isinstance(value, Linear) and not all(isinstance(s, Shift) for s in value.terms)
