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
from causal_cartographer.core.garbage import collector_paused
from causal_cartographer.core.graph import Graph, Link, Variable, World
from causal_cartographer.core.names import formula_references, rewrite_formula
from causal_cartographer.core.naming import Naming, formula_parents
from causal_cartographer.core.scope import Scope
from causal_cartographer.core.values import Trend, VariableType

Ends = tuple[str, str]

_EVERYTHING = Scope()
_OPPOSITE_TREND: dict[Trend | None, Trend] = {"up": "down", "down": "up", "flat": "flat"}
_OPPOSITE: dict[Direction | None, Direction] = {
    "up": "down", "down": "up", "flat": "flat", "true": "false", "false": "true",
}  # fmt: skip


@collector_paused()
def derive(evidence: Evidence, scope: Scope = _EVERYTHING) -> Graph:
    """Build the graph. A scope hides evidence, but never changes what a variable is called."""
    naming = Naming(evidence)
    sources = {s.document.id: s for s in evidence.sources if scope.admits(s.document)}
    if scope.limits_worlds and not sources:
        raise scope.nothing_matches([source.document for source in evidence.sources])
    formulas = _formula_edits(evidence.edits, naming)
    links = {
        ends: link
        for ends, link in _links(evidence, naming, sources, formulas).items()
        if link.support >= scope.min_support or "manual" in link.origins
    }
    worlds = _worlds(evidence, naming, sources)
    variables: Iterable[Variable] = (
        _with_formula(variable, formulas.get(variable.name), naming, links)
        for variable in _variables(evidence, naming, worlds)
    )
    if scope != _EVERYTHING:
        present = {name for ends in links for name in ends}
        present.update(name for world in worlds for name in world.values)
        variables = (variable for variable in variables if variable.name in present)
    return Graph(variables, links.values(), worlds)


def _links(
    evidence: Evidence, naming: Naming, sources: dict[str, Source], formulas: dict[str, Edit]
) -> dict[Ends, Link]:
    claims: defaultdict[Ends, list[Claim]] = defaultdict(list)
    for claim in evidence.claims:
        cause = naming.locate(claim.cause, claim.world)
        effect = naming.locate(claim.effect, claim.world)
        if not (cause and effect) or (claim.world and claim.world not in sources):
            continue
        # A merge can fold both ends of a claim into one variable; an import may mean it.
        if cause[0] != effect[0] or claim.cause == claim.effect:
            claims[cause[0], effect[0]].append(_turned(claim, cause[1], effect[1]))
    edits = [e for e in evidence.edits if e.kind != "formula" or e in formulas.values()]
    signs = _apply_link_edits(edits, naming, claims)
    reprints = Reprints({world: source.document.text for world, source in sources.items()})
    links = {ends: weigh(*ends, _in_order(some), reprints) for ends, some in claims.items()}
    for ends in signs.keys() & links:
        links[ends] = replace(links[ends], sign=signs[ends], settled=True)
    return links


def _apply_link_edits(
    edits: list[Edit], naming: Naming, claims: defaultdict[Ends, list[Claim]]
) -> dict[Ends, int | None]:
    """Add the user's own claims and take out those rejected. Gives the signs that edits set."""
    signs: dict[Ends, int | None] = {}
    for edit in edits:
        for ends, polarity in edited_links(edit, naming).items():
            if edit.kind == "reject":
                claims.pop(ends, None)
                signs.pop(ends, None)
                continue
            sign = (edit.detail.get("sign") or 0) * polarity or None
            if edit.kind == "link" or (edit.kind == "formula" and ends not in claims):
                manual = Claim(*ends, origin="manual", sign=sign, confidence=1.0)
                claims[ends].append(replace(manual, description=edit.detail.get("description")))
            if sign or edit.kind == "sign":
                signs[ends] = sign
    return signs


def edited_links(edit: Edit, naming: Naming) -> dict[Ends, int]:
    """The links that an edit speaks of, each with -1 if later merges have turned it over."""
    pairs: Iterable[tuple[Sequence[str], Sequence[str]]] = ()
    if edit.kind in ("reject", "sign"):
        pairs = (([cause], [effect]) for cause, effect in product(edit.subject, edit.other))
    elif edit.kind == "link":
        pairs = [(edit.subject, edit.other)]
    elif edit.kind == "formula":
        pairs = ((names, edit.subject) for names in formula_parents(edit).values())
    links: dict[Ends, int] = {}
    for causes, effects in pairs:
        cause, effect = naming.resolve(causes), naming.resolve(effects)
        if cause and effect and (cause[0] != effect[0] or causes == effects):
            links.setdefault((cause[0], effect[0]), cause[1] * effect[1])
    return links


def _formula_edits(edits: list[Edit], naming: Naming) -> dict[str, Edit]:
    """Each variable's latest formula edit. One made for what is now its inverse does not hold."""
    found = ((naming.resolve(edit.subject), edit) for edit in edits if edit.kind == "formula")
    return {variable[0]: edit for variable, edit in found if variable and variable[1] == 1}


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
    for position, edit in enumerate(evidence.edits):
        if edit.kind != "value":
            continue
        world, setting = edit.detail["world"], edit.detail["setting"]
        if found := naming.resolve(edit.subject, world, position):
            seen = Observation(found[0], world, context="set by an edit", **setting)
            values[world][found[0]] = [_restated(seen, *found)] if setting else []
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


def _variables(evidence: Evidence, naming: Naming, worlds: Sequence[World]) -> Iterator[Variable]:
    definitions = _definitions(evidence, naming, {world.id for world in worlds})
    observations: defaultdict[str, list[Observation]] = defaultdict(list)
    for world in worlds:
        for name, seen in world.values.items():
            observations[name].append(seen)
    split_off = {name for edit in evidence.edits if edit.kind == "split" for name in edit.other}
    for name, own_names in naming.own_names.items():
        given = definitions.get(name, [])
        aliases = {*own_names, *naming.given_names[name]}
        aliases.update(
            alias
            for each in given
            for alias in each.aliases
            if alias not in split_off or naming.variables_of([alias]) == [name]
        )
        yield Variable(
            name,
            description=_said(given, "description"),
            type=_said(given, "type") or _type_of(observations.get(name, [])),
            values=_said(given, "values"),
            aliases=tuple(sorted(aliases - {name})),
            formula=_said(given, "formula"),
        )


def _definitions(
    evidence: Evidence, naming: Naming, worlds: set[str]
) -> dict[str, list[Definition]]:
    """What the worlds in view say of each variable, with formulas in today's names."""
    definitions: defaultdict[str, list[Definition]] = defaultdict(list)
    for each in evidence.definitions:
        found = naming.locate(each.name, each.world)
        if not found or (each.world and each.world not in worlds):
            continue
        if found[1] == -1:
            each = Definition(each.name, each.world, aliases=each.aliases)
        elif each.formula:
            parents = {r: naming.locate(r, each.world) for r in formula_references(each.formula)}
            each = replace(each, formula=_reworded(each.formula, parents))
        definitions[found[0]].append(each)
    return definitions


def _said(definitions: list[Definition], attribute: str) -> Any:
    """What an import says of a variable outranks what a model read into a document."""
    if len(definitions) == 1:
        return getattr(definitions[0], attribute)
    imported = commonest(getattr(each, attribute) for each in definitions if each.world is None)
    read = (getattr(each, attribute) for each in definitions)
    return commonest(read) if imported is None else imported


def _with_formula(
    variable: Variable, edit: Edit | None, naming: Naming, links: dict[Ends, Link]
) -> Variable:
    """A formula holds only while each link that it needs is in the graph."""
    formula = edit.detail["formula"] if edit else variable.formula
    if edit and formula:
        parents = {r: naming.resolve(names) for r, names in formula_parents(edit).items()}
        formula = _reworded(formula, parents)
    if formula and any((r, variable.name) not in links for r in formula_references(formula)):
        formula = None
    return variable if formula == variable.formula else replace(variable, formula=formula)


def _reworded(formula: str, parents: dict[str, tuple[str, int] | None]) -> str | None:
    """The formula in today's names, or None if one is gone, turned over or unfit for braces."""
    usable = {
        reference: found[0]
        for reference, found in parents.items()
        if found and found[1] == 1 and not {"{", "}"} & set(found[0])
    }
    return rewrite_formula(formula, usable.__getitem__) if len(usable) == len(parents) else None


def _type_of(observations: Sequence[Observation]) -> VariableType:
    values = [seen.value for seen in observations if seen.value is not None]
    truths = sum(isinstance(value, bool) for value in values)
    trends = sum(seen.trend is not None for seen in observations)
    if any(isinstance(value, int | float) and not isinstance(value, bool) for value in values):
        return "number"
    if truths > trends:
        return "boolean"
    return "text" if len(values) - truths > trends else "trend"
