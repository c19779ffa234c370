"""Parts of a graph that stand alone: what is near one variable, or what one world says."""

from collections.abc import Iterable
from dataclasses import replace

from causal_cartographer.core.belief import Reprints, weigh
from causal_cartographer.core.graph import Graph, Link, World
from causal_cartographer.core.names import formula_references
from causal_cartographer.errors import InputError


def around_variable(graph: Graph, name: str, hops: int) -> Graph:
    """The variables within `hops` links of one, either way, with all the links among them."""
    if hops < 0:
        raise InputError(f"--hops cannot be {hops}. Give 0 or more.")
    names = frontier = {graph.variable(name).name}
    while frontier and (hops := hops - 1) >= 0:
        near = {n for each in frontier for n in (*graph.parents(each), *graph.children(each))}
        frontier, names = near - names, names | near
    links = [link for ends, link in graph.links.items() if names.issuperset(ends)]
    cited = {claim.world for link in links for claim in link.evidence}
    worlds = (w for w in graph.worlds.values() if w.id in cited or not names.isdisjoint(w.values))
    return _excerpt(graph, names, links, worlds)


def around_world(graph: Graph, world_id: str) -> Graph:
    """A world's variables, and the links among them with no other world's evidence."""
    world = graph.world(world_id)
    names = set(world.values)
    for ends, link in graph.links.items():
        if any(claim.world == world.id for claim in link.evidence):
            names.update(ends)
    links = []
    for ends, link in graph.links.items():
        claims = [claim for claim in link.evidence if claim.world in (None, world.id)]
        if claims and names.issuperset(ends):
            own = weigh(*ends, claims, Reprints({}))
            links.append(replace(own, sign=link.sign, settled=True) if link.settled else own)
    return _excerpt(graph, names, links, [world])


def _excerpt(graph: Graph, names: set[str], links: list[Link], worlds: Iterable[World]) -> Graph:
    kept = {(link.cause, link.effect) for link in links}
    variables = (
        variable
        if all((r, variable.name) in kept for r in formula_references(variable.formula or ""))
        else replace(variable, formula=None)
        for variable in map(graph.variables.__getitem__, names)
    )
    trimmed = (
        replace(
            world,
            values={name: seen for name, seen in world.values.items() if name in names},
            other_values=tuple(seen for seen in world.other_values if seen.name in names),
        )
        for world in worlds
    )
    return Graph(variables, links, trimmed)
