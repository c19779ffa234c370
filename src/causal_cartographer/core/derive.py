"""Work the graph out from the evidence. Equal evidence gives an equal graph, in any order."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from causal_cartographer.core.belief import Reprints, commonest, weigh
from causal_cartographer.core.evidence import (
    Claim,
    Definition,
    Direction,
    Edit,
    Evidence,
    Observation,
    Source,
)
from causal_cartographer.core.graph import Graph, Link, Variable, World
from causal_cartographer.core.names import formula_references, rewrite_formula
from causal_cartographer.core.naming import Naming
from causal_cartographer.core.scope import Scope
from causal_cartographer.core.values import Trend, VariableType

Ends = tuple[str, str]

_EVERYTHING = Scope()
_OPPOSITE_TREND: dict[Trend | None, Trend] = {"up": "down", "down": "up", "flat": "flat"}
_OPPOSITE: dict[Direction | None, Direction] = {
    "up": "down", "down": "up", "flat": "flat", "true": "false", "false": "true",
}  # fmt: skip


def derive(evidence: Evidence, scope: Scope = _EVERYTHING) -> Graph:
    """Build the graph. A scope hides evidence, but never changes what a variable is called."""
    naming = Naming(evidence)
    sources = {s.document.id: s for s in evidence.sources if scope.admits(s.document)}
    if scope.limits_worlds and not sources:
        raise scope.nothing_matches([source.document for source in evidence.sources])
    links = {
        ends: link
        for ends, link in _links(evidence, naming, sources).items()
        if link.support >= scope.min_support or "manual" in link.origins
    }
    worlds = _worlds(evidence, naming, sources)
    variables: Iterable[Variable] = _variables(evidence, naming, links, worlds)
    if scope != _EVERYTHING:
        present = {name for ends in links for name in ends}
        present.update(name for world in worlds for name in world.values)
        variables = (variable for variable in variables if variable.name in present)
    return Graph(variables, links.values(), worlds)


def _links(evidence: Evidence, naming: Naming, sources: dict[str, Source]) -> dict[Ends, Link]:
    claims: defaultdict[Ends, list[Claim]] = defaultdict(list)
    for claim in evidence.claims:
        cause, effect = (naming.locate(end, claim.world) for end in (claim.cause, claim.effect))
        if not (cause and effect) or (claim.world and claim.world not in sources):
            continue
        # A merge can fold both ends of a claim into one variable; an import may mean it.
        if cause[0] != effect[0] or claim.cause == claim.effect:
            claims[cause[0], effect[0]].append(_turned(claim, cause[1], effect[1]))
    signs: dict[Ends, int | None] = {}
    for edit in evidence.edits:
        for ends, polarity in _edited_links(edit, naming):
            sign = (edit.detail.get("sign") or 0) * polarity or None
            if edit.kind == "reject":
                claims.pop(ends, None)
                signs.pop(ends, None)
            elif edit.kind == "link" or (edit.kind == "formula" and ends not in claims):
                description = edit.detail.get("description")
                manual = Claim(*ends, None, "manual", sign, description=description, confidence=1)
                claims[ends].append(manual)
            if sign or edit.kind == "sign":
                signs[ends] = sign
    reprints = Reprints({world: source.document.text for world, source in sources.items()})
    links = {ends: weigh(*ends, _in_order(some), reprints) for ends, some in claims.items()}
    return links | {ends: replace(links[ends], sign=signs[ends]) for ends in signs.keys() & links}


def _edited_links(edit: Edit, naming: Naming) -> Iterator[tuple[Ends, int]]:
    """The links that an edit speaks of, each with -1 if later merges have turned it over."""
    pairs: Iterable[Ends] = ()
    if edit.kind in ("reject", "sign"):
        pairs = product(edit.subject, edit.other)
    elif edit.kind == "link":
        pairs = [(edit.subject[0], edit.other[0])]
    elif edit.kind == "formula":
        pairs = product(formula_references(edit.detail["formula"] or ""), edit.subject[:1])
    seen: set[Ends] = set()
    for cause, effect in (map(naming.locate, pair) for pair in pairs):
        if cause and effect and cause[0] != effect[0] and (cause[0], effect[0]) not in seen:
            seen.add((cause[0], effect[0]))
            yield (cause[0], effect[0]), cause[1] * effect[1]


def _turned(claim: Claim, cause: int, effect: int) -> Claim:
    """Restate a claim about an inverse ("labor shortage") for its variable ("labor supply")."""
    if cause == effect == 1:
        return claim
    before, after = claim.cause_direction, claim.effect_direction
    return replace(
        claim,
        sign=claim.sign and claim.sign * cause * effect,
        cause_direction=before if cause == 1 else _OPPOSITE.get(before),
        effect_direction=after if effect == 1 else _OPPOSITE.get(after),
    )


def _in_order(claims: list[Claim]) -> list[Claim]:
    if len(claims) == 1:
        return claims
    return sorted(claims, key=lambda claim: (claim.world or "", claim.start or 0, repr(claim)))


def _worlds(evidence: Evidence, naming: Naming, sources: dict[str, Source]) -> list[World]:
    values: defaultdict[str, dict[str, list[Observation]]] = defaultdict(dict)
    for seen in evidence.observations:
        if seen.world in sources and (found := naming.locate(seen.name, seen.world)):
            values[seen.world].setdefault(found[0], []).append(_restated(seen, *found))
    for edit in evidence.edits:
        if edit.kind == "value" and (
            located := list(filter(None, map(naming.locate, edit.subject)))
        ):
            world, setting = edit.detail["world"], edit.detail["setting"]
            seen = Observation(located[0][0], world, context="set by an edit", **setting)
            values[world][seen.name] = [_restated(seen, *located[0])] if setting else []
    return [_world(source, values[world]) for world, source in sources.items()]


def _restated(seen: Observation, variable: str, polarity: int) -> Observation:
    if polarity == 1:
        return seen if seen.name == variable else replace(seen, name=variable)
    # The size of a shortage is not the size of the supply, so only a truth value carries over.
    value = (not seen.value) if isinstance(seen.value, bool) else None
    return replace(
        seen, name=variable, trend=_OPPOSITE_TREND.get(seen.trend), value=value, unit=None
    )


def _world(source: Source, values: dict[str, list[Observation]]) -> World:
    ranked = {name: _best_first(seen) for name, seen in sorted(values.items()) if seen}
    document = source.document
    return World(
        document.id,
        document.title,
        document.date,
        document.source,
        document.metadata,
        document.text,
        values={name: seen[0] for name, seen in ranked.items()},
        other_values=tuple(other for seen in ranked.values() for other in seen[1:]),
        state=source.state,
        error=source.error,
        dropped=source.dropped,
    )


def _best_first(observations: list[Observation]) -> list[Observation]:
    # The sort is stable, and a reader lists a world's best attested values first.
    return sorted(observations, key=lambda seen: (seen.modality != "observed", seen.trend is None))


def _variables(
    evidence: Evidence, naming: Naming, links: dict[Ends, Link], worlds: Sequence[World]
) -> Iterator[Variable]:
    definitions: defaultdict[str, list[Definition]] = defaultdict(list)
    for definition in evidence.definitions:
        if found := naming.locate(definition.name, definition.world):
            inverse = Definition(definition.name, definition.world, aliases=definition.aliases)
            definitions[found[0]].append(definition if found[1] == 1 else inverse)
    observations: defaultdict[str, list[Observation]] = defaultdict(list)
    for world in worlds:
        for name, seen in world.values.items():
            observations[name].append(seen)
    edited_formulas = {
        name: edit.detail["formula"]
        for edit in evidence.edits
        if edit.kind == "formula"
        for name in naming.variables_of(edit.subject)[:1]
    }
    for name, own_names in naming.own_names.items():
        given = definitions.get(name, [])
        # What an import says of a variable outranks what a model read into a document.
        ranked = [[each for each in given if each.world is None], given]
        aliases = {*own_names, *(alias for each in given for alias in each.aliases)} - {name}
        formula = edited_formulas.get(name, _first(ranked, "formula"))
        yield Variable(
            name,
            description=_first(ranked, "description"),
            type=_first(ranked, "type") or _type_of(observations.get(name, [])),
            values=_first(ranked, "values"),
            aliases=tuple(sorted(aliases)),
            formula=formula and _current_formula(formula, name, naming, links),
        )


def _first(ranked: list[list[Definition]], attribute: str) -> Any:
    found = (commonest(getattr(each, attribute) for each in group) for group in ranked)
    return next((value for value in found if value is not None), None)


def _current_formula(
    formula: str, name: str, naming: Naming, links: dict[Ends, Link]
) -> str | None:
    """The formula in today's names, or None if a link that it needs is gone or turned over."""
    located = {reference: naming.locate(reference) for reference in formula_references(formula)}
    usable = {
        reference: found[0]
        for reference, found in located.items()
        if found and found[1] == 1 and (found[0], name) in links
    }
    return rewrite_formula(formula, usable.__getitem__) if len(usable) == len(located) else None


def _type_of(observations: Sequence[Observation]) -> VariableType:
    values = [seen.value for seen in observations if seen.value is not None]
    truths = sum(isinstance(value, bool) for value in values)
    trends = sum(seen.trend is not None for seen in observations)
    if any(isinstance(value, int | float) and not isinstance(value, bool) for value in values):
        return "number"
    if truths > trends:
        return "boolean"
    return "text" if len(values) - truths > trends else "trend"
