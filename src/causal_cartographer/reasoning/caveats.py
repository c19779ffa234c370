"""What an answer rests on, beyond its steps: the world, the cuts, and the weak links."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from causal_cartographer.core.plan import Plan
from causal_cartographer.core.stitching import MOST_DAYS_APART, Ends
from causal_cartographer.core.text import counted
from causal_cartographer.reasoning.answers import Step
from causal_cartographer.reasoning.situation import Situation
from causal_cartographer.reasoning.wording import level, listed

_SUGGESTED = 3
_UNSTITCHED = {
    "generic": "through a generic variable",
    "distant": f"over more than {MOST_DAYS_APART} days",
}


def caveats(situation: Situation, plan: Plan, steps: Sequence[Step]) -> Iterator[str]:
    yield from _about_the_world(situation, plan, steps)
    if plan.cut:
        yield f"Feedback is left out: loops were cut at {_arrows(plan.cut)}."
    for reason, where in _UNSTITCHED.items():
        if refused := sorted(ends for ends, why in plan.unstitched.items() if why == reason):
            left_out = f"{_arrows(refused)} (--stitch follows these)"
            yield f"Documents were not stitched {where}, which leaves out {left_out}."
    if stitched := [step.variable for step in steps if step.telling == "stitched"]:
        yield f"No one document tells the whole path to {listed(stitched)}, so that is weaker."
    links = [link for step in steps for link in step.links]
    if assumed := [(link.cause, link.effect) for link in links if link.assumed]:
        yield f"No source states {_arrows(assumed)}: a model suggested it."
    if contested := [(link.cause, link.effect) for link in links if link.contested]:
        yield f"Sources disagree on the sign of {_arrows(contested)}; any majority was taken."


def _about_the_world(situation: Situation, plan: Plan, steps: Sequence[Step]) -> Iterator[str]:
    query, graph, group = situation.query, situation.graph, situation.group
    worked_out = {step.variable for step in steps}
    causes = {cause for name in worked_out & plan.inputs.keys() for cause in graph.parents(name)}
    if group:
        documents = counted(len(graph.worlds), "document")
        yield f"The factual world is {documents} together, with each value by majority."
        disputed = (
            f"{name} ({_tally(group.disagreements[name])})"
            for name in dict.fromkeys([*query.do, *query.targets, *sorted(worked_out | causes)])
            if name in group.disagreements and name not in query.hidden
        )
        if text := listed(disputed, most=12):
            yield f"The documents disagree on {text}."
    elif query.world is None and query.do and not query.given:
        yield "No world was given, so this is a plain intervention, with all else unchanged."
        return
    if query.world is not None:
        seen = graph.world(query.world).facts
        for name, given in query.given.items():
            if name in seen and seen[name] != given and name not in query.hidden:
                yield f"{name} is taken as {level(given)}, where the world has {level(seen[name])}."
    if unvalued := causes - worked_out - situation.facts.keys() - plan.inputs.keys():
        yield f"Causes with no value here are assumed unchanged: {listed(sorted(unvalued))}."


def suggested_worlds(situation: Situation, plan: Plan) -> tuple[str, ...]:
    """The worlds that value all that is set: best those that value the target, then the latest."""
    query, graph = situation.query, situation.graph
    if query.world is not None or situation.group or not query.do:
        return ()
    ranked = []
    for world in map(graph.world, graph.worlds_of(next(iter(query.do)))):
        facts = world.facts
        if facts.keys() >= query.do.keys():
            differs = any(level(facts[name]) != level(query.do[name]) for name in query.do)
            reached = sum(name in plan.inputs for name in facts)
            ranked.append((differs, query.target in facts, reached, world.date or "", world.id))
    return tuple(each[-1] for each in sorted(ranked, reverse=True)[:_SUGGESTED])


def _tally(votes: Mapping[str, int]) -> str:
    return ", ".join(f"{value} in {count}" for value, count in votes.items())


def _arrows(links: Iterable[Ends]) -> str:
    return listed((f"{cause} → {effect}" for cause, effect in dict.fromkeys(links)), most=4)
