"""A query checked against its graph: canonical names, the facts, and the quotes to cite."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from causal_cartographer.core.domains import fitted, respelt
from causal_cartographer.core.graph import Graph, Link, Variable
from causal_cartographer.core.pooling import Pool, pool
from causal_cartographer.core.queries import Query
from causal_cartographer.core.signs import is_number, units_agree
from causal_cartographer.core.values import Setting
from causal_cartographer.errors import InputError
from causal_cartographer.reasoning.answers import Citation, Quote

_QUOTES_KEPT = 3


@dataclass(frozen=True, slots=True)
class Situation:
    """`group` is there when the factual world is all of the graph's documents together."""

    graph: Graph
    query: Query
    facts: Mapping[str, Setting]
    group: Pool | None = None

    def factual(self, name: str) -> Setting:
        return self.facts.get(name, Setting())

    def unit(self, name: str) -> str | None:
        """The unit that this world, or else any other, measures a variable in."""
        if is_number(self.factual(name).value):
            return self.factual(name).unit
        seen = (self.graph.worlds[world].values.get(name) for world in self.graph.worlds_of(name))
        return next((each.unit for each in seen if each and each.unit), None)

    def cite(self, link: Link) -> Citation:
        """The world's own quotes come first, unless they would tell a hidden value."""
        world = self.query.world
        withheld = not {link.cause, link.effect}.isdisjoint(self.query.hidden)
        quoted = [c for c in link.evidence if c.quote and not (withheld and c.world == world)]
        quoted.sort(key=lambda c: (c.world != world, c.sign != link.sign, c.modality != "observed"))
        quotes = tuple(
            Quote(c.quote or "", c.world, self._date(c.world), c.start, c.end)
            for c in quoted[:_QUOTES_KEPT]
        )
        return Citation(
            link.cause,
            link.effect,
            link.sign,
            link.support,
            link.contested,
            link.assumed,
            link.description,
            link.context,
            quotes,
        )

    def _date(self, world: str | None) -> str | None:
        return self.graph.worlds[world].date if world else None


def situate(graph: Graph, query: Query, pooled: bool = False) -> Situation:
    """With `pooled`, a query that names no world takes all the graph's documents as its world."""
    if query.graph is not None:
        from causal_cartographer.store.atlas_json_import import graph_from_json

        graph, pooled = graph_from_json(query.graph, "The query's graph"), False
    if not query.do and query.target is None:
        raise InputError('Nothing is asked. Give --do "NAME=VALUE", a --target, or both.')
    query = replace(
        query,
        target=None if query.target is None else graph.variable(query.target).name,
        do=_settings(graph, query.do, strict=query.graph is None),
        given=_settings(graph, query.given, strict=query.graph is None),
        hidden=tuple(_hidden(graph, name, query) for name in query.hidden),
    )
    for name, setting in query.given.items():
        if setting.change:
            raise InputError(
                f'"{name}" cannot be observed as {setting.change}, which compares two worlds. '
                "Give up, down, flat or a value."
            )
    group = pool(graph.worlds.values()) if pooled and query.world is None else None
    seen = group.facts if group else {} if query.world is None else graph.world(query.world).facts
    facts = {n: respelt(graph.variables[n], s) for n, s in seen.items() if n not in query.hidden}
    for name, setting in (*query.do.items(), *query.given.items()):
        _check_unit(graph, name, setting, facts.get(name, Setting()))
    return Situation(graph, query, facts | dict(query.given), group)


def worlds_valuing(graph: Graph, name: str) -> list[str]:
    return [world for world in graph.worlds_of(name) if name in graph.worlds[world].facts]


def _hidden(graph: Graph, name: str, query: Query) -> str:
    left_out = query.graph is not None and not graph.find_variable(name)
    return name if left_out else graph.variable(name).name


def _settings(graph: Graph, given: Mapping[str, Setting], strict: bool) -> dict[str, Setting]:
    """A query with its own graph may carry whatever a document said, so it is not `strict`."""
    settings: dict[str, Setting] = {}
    for name, setting in given.items():
        variable = graph.variable(name)
        if variable.name in settings:
            raise InputError(f'"{variable.name}" is set twice. Keep one.')
        if setting.is_empty:
            raise InputError(f'"{variable.name}" is set to nothing. Give it a value.')
        settings[variable.name] = (fitted if strict else respelt)(variable, setting)
        if strict and isinstance(settings[variable.name].value, str):
            _check_takes_text(graph, variable, setting)
    return settings


def _check_takes_text(graph: Graph, variable: Variable, setting: Setting) -> None:
    name = variable.name
    seen = (graph.worlds[world].values.get(name) for world in graph.worlds_of(name))
    compared = any(graph.variables[child].formula for child in graph.children(name))
    if variable.type in ("category", "text") or (compared and variable.type == "trend"):
        return
    if not any(each and isinstance(each.value, str) for each in seen):
        raise InputError(
            f'"{name}" cannot be "{setting}". '
            "Give up, down, flat, higher, lower, true, false or a number."
        )


def _check_unit(graph: Graph, name: str, setting: Setting, factual: Setting) -> None:
    in_formula = any(graph.variables[child].formula for child in graph.children(name))
    if in_formula and not units_agree(setting.unit, factual.unit):
        raise InputError(f'"{name}" is measured in {factual.unit}, not {setting.unit}. Convert it.')
