"""A what-if that names a concept, such as "costs", where the atlas has only narrower variables."""

import difflib
from collections.abc import Callable, Sequence
from dataclasses import replace

from causal_cartographer.core.graph import Graph
from causal_cartographer.core.queries import Query
from causal_cartographer.core.signs import is_number
from causal_cartographer.core.values import Setting
from causal_cartographer.errors import NotFoundError
from causal_cartographer.reasoning.wording import listed

_MISSPELT = 0.85


def over_concepts(
    graph: Graph, query: Query, cover: Callable[[str], Sequence[str]]
) -> tuple[Query, list[str]]:
    """The query over the concepts' variables, and a note of what each was taken to cover.
    Any other unknown name is left as it is, to be reported with the nearest ones."""
    notes = []

    def meant(name: str) -> Sequence[str]:
        is_known = not name.strip() or graph.find_variable(name)
        if is_known or difflib.get_close_matches(name, graph.variables, 1, _MISSPELT):
            return [name]
        if members := cover(name):
            notes.append(f'"{name}" is taken to cover {listed(members, most=12)}.')
        return members or [name]

    do: dict[str, Setting] = {}
    for name, setting in query.do.items():
        members = meant(name)
        if len(members) > 1 and is_number(setting.value):
            fix = f"Give the number to {listed(members, 'or')}."
            raise NotFoundError(f'"{name}" covers several variables. {fix}', tuple(members))
        do |= {member: query.do.get(member, setting) for member in members}
    targets = [] if query.target is None else meant(query.target)
    if len(targets) > 1 and not do:
        fix = f"Ask about {listed(targets, 'or')}."
        raise NotFoundError(f'"{query.target}" covers several variables. {fix}', tuple(targets))
    if len(targets) > 1:
        return replace(query, do=do, target=None, among=tuple(targets)), notes
    return replace(query, do=do, target=next(iter(targets), None)), notes
