"""What the explorer and the MCP server need of an atlas, beyond its public methods.

These change with the page, so they are kept off `Atlas`, whose methods are there for good.
"""

import copy
from collections.abc import Callable

from causal_cartographer.atlas import Atlas
from causal_cartographer.core.graph import Graph
from causal_cartographer.core.scope import Scope
from causal_cartographer.drawing.maps import Entry, Map, entries
from causal_cartographer.drawing.scene import Level
from causal_cartographer.drawing.status import Status


def map_of(atlas: Atlas, level: Level = "variables") -> Map:
    """The variables, or the concepts over them, ready to be drawn."""
    return atlas._map(level)


def names_of(atlas: Atlas) -> list[Entry]:
    """The concepts that group several variables, then every variable, with their aliases."""
    return entries(map_of(atlas, "concepts"), map_of(atlas))


def status_of(atlas: Atlas) -> Status:
    """Sizes, dates and the fields to filter by. An atlas that does not exist yet is empty."""
    return atlas._status_of(atlas.graph if atlas.exists else Graph((), ()))


def scope_of(atlas: Atlas) -> Scope:
    return atlas._scope


def interruptible(atlas: Atlas, check: Callable[[], None]) -> Atlas:
    """A view that runs `check` before each model call, so that a job can stop within a step."""
    view = copy.copy(atlas)
    view._model = atlas._model.interruptible(check)
    return view


def narrowed(atlas: Atlas, scope: Scope) -> Atlas:
    """Like `within`, but on top of the view's own limits, which cannot be widened."""
    own, view = atlas._scope, atlas.within()
    view._scope = Scope(
        since=max(filter(None, [own.since, scope.since]), default=None),
        # A year ends after each of its months, and "~" sorts after "-".
        until=min(filter(None, [own.until, scope.until]), default=None, key=lambda d: d + "~"),
        where=_narrowed_fields(own, scope),
        min_support=max(own.min_support, scope.min_support),
    )
    return view


def _narrowed_fields(own: Scope, further: Scope) -> tuple[tuple[str, str], ...]:
    """A field that is limited already can lose some of its values, and gain none."""
    allowed = {(name.casefold(), value.casefold()) for name, value in own.where}
    limited = {name for name, _ in allowed}
    chosen = tuple(
        (name, value)
        for name, value in further.where
        if name.casefold() not in limited or (name.casefold(), value.casefold()) in allowed
    )
    replaced = {name.casefold() for name, _ in chosen}
    return tuple(pair for pair in own.where if pair[0].casefold() not in replaced) + chosen
