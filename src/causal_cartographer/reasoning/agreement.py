"""What the twins of several possible factual worlds agree on, and what would settle the rest."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from causal_cartographer.core.unknowns import Linear, identity
from causal_cartographer.core.values import Setting
from causal_cartographer.reasoning.answers import Step
from causal_cartographer.reasoning.twin import Twin
from causal_cartographer.reasoning.wording import listed


def common(settings: Sequence[Setting]) -> Setting:
    """The parts that all have."""
    first = settings[0]
    trend, value, change = (
        all(getattr(each, part) == getattr(first, part) for each in settings)
        for part in ("trend", "value", "change")
    )
    return Setting(
        first.trend if trend else None,
        first.value if value else None,
        first.unit if value else None,
        first.change if change else "unknown",
    )


def common_fact(twins: Sequence[Twin], name: str) -> Setting | None:
    found = common([twin.facts.get(name, Setting()) for twin in twins])
    return None if found.is_empty else found


def options(twins: Sequence[Twin], name: str) -> list[Setting]:
    """The different outcomes that a variable has, leaving aside its change if it has a value."""
    return sorted({_outcome(twin, name) for twin in twins}, key=str)


def common_steps(twins: Sequence[Twin], order: Sequence[str]) -> list[Step]:
    steps = []
    for name in order:
        if not (own := [twin.steps[name] for twin in twins if name in twin.steps]):
            continue
        step = min(own, key=lambda step: 1 if step.confidence is None else step.confidence)
        value, account = common([twin.setting(name) for twin in twins]), step.account
        if len(outcomes := options(twins, name)) > 1:
            account += f" The evidence allows {listed(map(str, outcomes), 'or')}."
        steps.append(replace(step, value=value, factual=common_fact(twins, name), account=account))
    return steps


def deciding_variables(twins: Sequence[Twin], target: str, roots: Collection[str]) -> list[str]:
    """A few unobserved variables whose factual values together fix the target's outcome."""

    def decide(names: Collection[str]) -> bool:
        outcomes: dict[object, Setting] = {}
        for twin in twins:
            key = tuple(identity(twin.scenario[name]) for name in names)
            if outcomes.setdefault(key, _outcome(twin, target)) != _outcome(twin, target):
                return False
        return True

    varying = [n for n in twins[0].scenario if len({identity(t.scenario[n]) for t in twins}) > 1]
    if single := next((name for name in varying if decide([name])), None):
        return [single]
    chosen = sorted(varying, key=lambda name: name in roots)
    for name in list(chosen):
        if decide(rest := [other for other in chosen if other != name]):
            chosen = rest
    return sorted(chosen)


def missing_numbers(twin: Twin, target: str, roots: Collection[str]) -> list[str]:
    """The unobserved numbers that the target's value turns on."""
    value = twin.values.get(target)
    terms = value.terms if isinstance(value, Linear) else ()
    named = sorted(symbol for symbol in terms if isinstance(symbol, str))
    if any(isinstance(symbol, tuple) for symbol in terms) or not terms:
        unknowns = (name for name, each in twin.scenario.items() if isinstance(each, Linear))
        return sorted({*named, *(name for name in unknowns if name in roots)})
    return named


def _outcome(twin: Twin, name: str) -> Setting:
    setting = twin.setting(name)
    return setting if setting.value is None else replace(setting, change=None)
