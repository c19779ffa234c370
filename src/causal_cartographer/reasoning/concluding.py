"""From the worked-out twins to an answer, or to what is left open and why."""

import math
from collections.abc import Sequence
from dataclasses import replace

from causal_cartographer.core.plan import Plan
from causal_cartographer.core.signs import CHANGES, TRENDS, push_of, units_agree, way
from causal_cartographer.core.unknowns import Linear, Shift
from causal_cartographer.core.values import Setting
from causal_cartographer.reasoning import agreement
from causal_cartographer.reasoning.answers import Answer, Step
from causal_cartographer.reasoning.twin import Twin
from causal_cartographer.reasoning.wording import level, listed, verb
from causal_cartographer.reasoning.workbench import Workbench

_TELLING_ORDER = {"direct": 0, "one document": 1, None: 1, "stitched": 2}


def conclude(bench: Workbench, plan: Plan, twins: Sequence[Twin], steps: Sequence[Step]) -> Answer:
    query = bench.situation.query
    clashes = " ".join(filter(None, map(_unit_clash, steps)))
    answer = Answer(query, "answered", steps=tuple(steps), reason=clashes or None)
    if query.do and all(twin.setting(name).change == "same" for twin in twins for name in query.do):
        answer = replace(answer, reason="That is how it was in fact, so nothing changes.")
    reached = {*plan.inputs, *query.do}
    if query.do and query.targets and reached.isdisjoint(query.targets):
        causes, targets = listed(query.do, "or"), listed(query.targets, "or")
        unstitched = ", unless documents are stitched" if plan.unstitched else ""
        reason = f"No path in the atlas leads from {causes} to {targets}{unstitched}."
        graph = bench.situation.graph
        if linked := sorted({child for name in query.do for child in graph.children(name)}):
            reason += f" Links do lead to {listed(linked)}."
        answer = replace(answer, reason=reason, reaches_target=False)
    if query.target is None:
        return replace(answer, effects=_effects(steps, query.among))
    target = query.target
    setting = agreement.common([twin.setting(target) for twin in twins])
    if not query.do:
        setting = replace(setting, change=None)
    factual = (
        agreement.common_fact(twins, target) if query.do else bench.situation.facts.get(target)
    )
    answer = replace(answer, answer=setting, factual=factual)
    if _is_open(bench, twins, target, setting):
        return _left_open(bench, twins, answer, target)
    if shares := [step.confidence for step in steps if step.confidence is not None]:
        basis = "; ".join(sorted(bench.bases))
        return replace(answer, confidence=round(math.prod(shares), 6), confidence_basis=basis)
    return answer


def _effects(steps: Sequence[Step], among: Sequence[str]) -> dict[str, Setting]:
    """What sources said directly comes first, and the best supported of that."""
    moved = [step for step in steps if step.stage == "prediction" and step.value.change != "same"]
    moved.sort(
        key=lambda s: (_TELLING_ORDER[s.telling], -max((e.support for e in s.links), default=0))
    )
    return {step.variable: step.value for step in moved if not among or step.variable in among}


def _is_open(bench: Workbench, twins: Sequence[Twin], target: str, setting: Setting) -> bool:
    if len(agreement.options(twins, target)) > 1:
        return True
    if target in bench.situation.query.do:
        return False
    if not level(setting) and setting.change in (None, "unknown"):
        return True
    if target not in twins[0].steps or twins[0].steps[target].solver != "formula":
        return False
    value = twins[0].values[target]
    lacks_number = isinstance(value, Linear) and not any(isinstance(s, Shift) for s in value.terms)
    return lacks_number and setting.change != "same"


def _left_open(bench: Workbench, twins: Sequence[Twin], answer: Answer, target: str) -> Answer:
    graph, known = bench.graph, answer.answer
    roots = {name for name in twins[0].scenario if not graph.variables[name].formula}
    partial = known if known and way(known.change) else None
    answer = replace(answer, status="undetermined", answer=partial)
    if len(outcomes := agreement.options(twins, target)) > 1:
        return replace(
            answer,
            open_values=tuple(outcomes),
            settled_by=tuple(agreement.deciding_variables(twins, target, roots)),
            reason="The evidence fits several worlds, and they disagree.",
        )
    answer = replace(answer, open_values=() if partial else _all_values(bench, target))
    stuck = next((s for s in answer.steps if _is_stuck(s)), None)
    if stuck is None or stuck.solver == "formula":
        missing = agreement.missing_numbers(twins[0], target, roots)
        if twins[0].unsettled:
            return replace(answer, reason=twins[0].unsettled)
        if graph.variables[target].formula or stuck:
            reason = "The formulas need numbers that the evidence does not give."
            return replace(answer, reason=reason, settled_by=tuple(missing))
        reason = f"Nothing that was observed decides {target}."
        return replace(answer, reason=reason, settled_by=_unobserved_causes(bench, twins, target))
    reason, settled_by = _why_stuck(bench, twins, stuck)
    return replace(
        answer, reason=_said_directly(bench, twins[0], target) + reason, settled_by=settled_by
    )


def _is_stuck(step: Step) -> bool:
    has_no_way = step.stage != "abduction" and step.value.change in (None, "unknown")
    is_set_state = step.stage == "intervention" and step.value.change is None
    return (
        has_no_way and not is_set_state and (step.stage == "intervention" or not level(step.value))
    )


def _why_stuck(bench: Workbench, twins: Sequence[Twin], step: Step) -> tuple[str, tuple[str, ...]]:
    """The first step that lost the direction: why, and any observation that would help."""
    name = step.variable
    if clash := _unit_clash(step):
        return clash, ()
    if step.stage == "intervention":
        return f"The facts give {name} no value to compare {level(step.value)} with.", (name,)
    if step.solver == "model":
        reason = f"The model could not tell what becomes of {name}."
        return reason, _unobserved_causes(bench, twins, name)
    if unsigned := [f"{link.cause} → {name}" for link in step.links if link.sign is None]:
        fix = "`ctg edit sign`, a formula or a model would settle it."
        return f"There is no sign on {listed(unsigned)}. {fix}", ()
    return f"Signs do not decide {name}. {step.account} A formula or a model would settle it.", ()


def _unit_clash(step: Step) -> str | None:
    """Why a number that was set cannot be compared with the factual one, if units are the cause."""
    unit = step.factual.unit if step.factual else None
    is_lost = step.stage == "intervention" and step.value.change == "unknown"
    if not is_lost or units_agree(step.value.unit, unit):
        return None
    return (
        f"The facts have {step.variable} in {unit}, not {step.value.unit}, and units are not "
        f"converted. Give it in {unit}, or as higher or lower."
    )


def _said_directly(bench: Workbench, twin: Twin, target: str) -> str:
    """Even where the whole is open, lead with what sources state of the intervention itself."""
    for name in bench.situation.query.do:
        link = bench.graph.links.get((name, target))
        if link and link.worlds and (push := push_of(link.sign, way(twin.setting(name).change))):
            stated = f"{name} {verb(link.sign)} {target}"
            return (
                f"Sources say directly that {stated}, which alone would make it {CHANGES[push]}. "
            )
    return ""


def _unobserved_causes(bench: Workbench, twins: Sequence[Twin], name: str) -> tuple[str, ...]:
    known = twins[0].facts.keys() | twins[0].steps.keys()
    return tuple(cause for cause in bench.graph.parents(name) if cause not in known)


def _all_values(bench: Workbench, target: str) -> tuple[Setting, ...]:
    equations = bench.equations
    if states := equations.states(target):
        unit = bench.situation.unit(target)
        return tuple(equations.setting_of(target, state, unit) for state in states)
    if bench.situation.query.do:
        return tuple(Setting(change=CHANGES[each]) for each in (1, 0, -1))
    has_trend = bench.graph.variables[target].type == "trend"
    return tuple(map(Setting, TRENDS.values())) if has_trend else ()
