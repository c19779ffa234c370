"""The part of an atlas that a reasoner may see for one query.

Signs, descriptions and quotes come from documents, so they can give an answer away. All that rests
on the label's world, or on a reprint of it, is taken off the arrows. So are the factual world's
own words wherever a value is hidden, since a sentence can tell of a variable without naming it.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from typing import Any

from causal_cartographer.core.belief import Reprints, weigh
from causal_cartographer.core.evidence import Claim, Definition, Observation
from causal_cartographer.core.graph import Graph, Link, Variable, World
from causal_cartographer.core.matching import Match
from causal_cartographer.core.names import formula_references
from causal_cartographer.evaluation.scoring import LabelType, label_type

MOST_WITNESSES = 4  # causes, and effects, shown for each shared member


class Redactor:
    """`definitions` tell which documents each variable's description came from."""

    def __init__(self, graph: Graph, definitions: Iterable[Definition] = ()) -> None:
        self._graph = graph
        self._reprints = Reprints({world.id: world.text for world in graph.worlds.values()})
        self._authors: defaultdict[object, set[str | None]] = defaultdict(set)
        for each in definitions:
            for said in filter(None, (each.description, each.values)):
                self._authors[said].add(each.world)

    def query_graph(self, match: Match, hidden: Collection[str]) -> Graph:
        facts = self._graph.worlds[match.world].facts
        names = self._names(match, facts.keys())
        quiet = [match.label_world, *([match.world] if hidden else [])]
        links = [
            self._link(self._graph.links[cause, effect], match.label_world, quiet)
            for effect in names
            for cause in self._graph.parents(effect)
            if cause in names
        ]
        shown = match.cut.members if not match.changed else names.difference(hidden)
        values = {
            name: Observation(name, match.world, seen.trend, seen.value, seen.unit)
            for name, seen in facts.items()
            if name in shown
        }
        cited = {claim.world for link in links for claim in link.evidence if claim.world}
        worlds = (
            World(w, date=self._graph.worlds[w].date, values=values if w == match.world else {})
            for w in cited | {match.world}
        )
        variables = {name: self._variable(name, names, quiet) for name in names}
        target = match.cut.target
        label = self._graph.worlds[match.label_world].values[target].setting
        variables[target] = _asked_as(variables[target], label_type(label))
        return Graph(variables.values(), links, worlds)

    def _names(self, match: Match, valued: Collection[str]) -> set[str]:
        """The blanket and all up to the target, with the evidence for the shared members."""
        names = {*match.cut.members, *match.cut.inside}
        for name in match.cut.inside:
            names.update(formula_references(self._graph.variables[name].formula or ""))
        for name in match.shared if match.changed else ():
            effects = _first_among(self._graph.children(name), valued)
            names.update(effects)
            for each in {name, *effects} - match.cut.inside:
                names.update(_first_among(self._graph.parents(each), valued))
        return names

    def _variable(self, name: str, names: set[str], quiet: list[str]) -> Variable:
        """Aliases go, since they are the documents' own words: "falling sales"."""
        variable = self._graph.variables[name]
        has_its_parents = names.issuperset(formula_references(variable.formula or ""))
        return Variable(
            name,
            self._unless_only_from(variable.description, quiet),
            variable.type,
            self._unless_only_from(variable.values, quiet),
            formula=variable.formula if has_its_parents else None,
        )

    def _unless_only_from(self, said: Any, worlds: list[str]) -> Any:
        authors = self._authors.get(said, {None})
        is_barred = all(any(self._is_copy(a, world) for world in worlds) for a in authors)
        return None if is_barred else said

    def _link(self, link: Link, label_world: str, quiet: list[str]) -> Link:
        claims = [
            _wordless(claim) if any(self._comes_from(claim, w) for w in quiet) else claim
            for claim in self._independent(link)
            if not self._comes_from(claim, label_world)
        ]
        bare = Claim(link.cause, link.effect, origin="assumed" if link.assumed else "imported")
        claims = claims or [bare]
        if link.settled:
            claims = [replace(claim, sign=link.sign) for claim in claims]
        return weigh(link.cause, link.effect, claims, self._reprints)

    def _independent(self, link: Link) -> Iterator[Claim]:
        """One document for each source: a query graph has no texts to tell reprints by."""
        for claims in self._reprints.independent(link.evidence):
            yield from (claim for claim in claims if claim.world == claims[0].world)

    def _comes_from(self, claim: Claim, world: str) -> bool:
        is_quoted_there = bool(claim.quote and claim.quote in self._graph.worlds[world].text)
        return is_quoted_there or self._is_copy(claim.world, world)

    def _is_copy(self, first: str | None, second: str) -> bool:
        return first is not None and (first == second or self._reprints.are_copies(first, second))


def _asked_as(target: Variable, wanted: LabelType) -> Variable:
    """One document says that layoffs happened, and another that they rose. A reasoner answers in
    the target's type, so that must be the label's, or no answer could be right."""
    fitting = {"trend": ("trend", "number"), "text": ("text", "category")}.get(wanted, (wanted,))
    if target.type in fitting or target.formula or isinstance(target.values, tuple):
        return target
    return replace(target, type=wanted)


def _wordless(claim: Claim) -> Claim:
    """The sign alone. The two directions would be the values themselves."""
    origin = "imported" if claim.origin == "stated" else claim.origin
    return Claim(claim.cause, claim.effect, claim.world, origin, claim.sign)


def _first_among(names: Iterable[str], valued: Collection[str]) -> list[str]:
    return [name for name in names if name in valued][:MOST_WITNESSES]
