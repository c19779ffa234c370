"""K-matching (the paper's definition 2), with the conditions that make its labels true.

Take a *factual* world and a *label* world that both value a target T, and a blanket B of T in the
label world. D holds the members whose value in the factual world differs or is missing, and S the
rest. Then the label world's T answers do(D = its values) in the factual world, provided that:

1. All of D is intervened on, so K = |D|.
2. S is not empty, and no member of S descends from D. Theorem 1 omits this: with S = X xor W and
   T = X + 2S, the worlds (X, W) = (0, 1) and (1, 0) agree on S, yet do(X = 1) in the first gives
   T = 1, and the second has T = 3.
3. B cuts every path into T, and the label is exact. Or else the open causes are assumed the same
   in both worlds, and nothing known to differ reaches T around B.
4. Whatever else moves T is the same in both worlds. No text can show this, but where two label
   worlds answer one query differently it has failed, and the query is dropped.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import TypeAlias

from causal_cartographer.core.agreement import Facets, WorldIndex, WorldSet, facets, positions
from causal_cartographer.core.cuts import TOO_MANY_PATHS, Cut, Cutter, Names
from causal_cartographer.core.graph import Graph

_MOST_BITS = 2**25  # variables times worlds, in an index of them all

NOTHING_SHARED = "the two worlds agree on no other variable"
NO_BLANKET = "the label's world values no near cause of the target"
LOOP = "a loop lies between the blanket and the target"
MANY_PATHS = f"{TOO_MANY_PATHS} or more paths lead to the target"
NOT_EXACT = "the blanket leaves a cause open"
NO_REST = "the blanket has no more than K members"
NO_CAUSE_SHARED = "the two worlds agree on no near cause"
NOT_K = "the worlds do not differ on exactly K members"
DESCENDS = "a shared member descends from the intervention"
AROUND = "a variable that differs reaches the target around the blanket"
DISAGREE = "worlds disagree on the label"
REPEAT = "the same query was found already"
CONDITIONS = (
    NOTHING_SHARED, NO_BLANKET, NO_REST, NO_CAUSE_SHARED, DESCENDS, LOOP, MANY_PATHS, NOT_EXACT,
    NOT_K, AROUND, DISAGREE, REPEAT,
)  # fmt: skip

Values: TypeAlias = tuple[tuple[str, Facets], ...]


@dataclass(frozen=True, slots=True)
class Match:
    """A query with its label. An observation query has one world and no `changed` members."""

    cut: Cut
    world: str
    label_world: str
    changed: Names = frozenset()

    @property
    def shared(self) -> Names:
        return self.cut.members - self.changed


@dataclass(slots=True)
class Funnel:
    """How many candidates each condition removed. A candidate is a target in one world, or in an
    ordered pair of worlds, counted once for each of its blankets if those were searched."""

    candidates: int = 0
    removed: Counter[str] = field(default_factory=Counter)

    @property
    def left(self) -> int:
        return self.candidates - self.removed.total()

    def turn_away(self, reason: str, count: int) -> None:
        self.candidates += count
        self.removed[reason] += count

    def narrow(self, worlds: WorldSet, passing: WorldSet, reason: str) -> WorldSet:
        self.turn_away(reason, (worlds & ~passing).bit_count())
        return worlds & passing

    def steps(self) -> dict[str, int]:
        """The conditions that removed any, with how many."""
        return {reason: self.removed[reason] for reason in CONDITIONS if self.removed[reason]}


@dataclass(slots=True)
class _Group:
    """Label worlds that give one blanket the same values, and the factual worlds that fit them."""

    cut: Cut
    changed: Names
    factual: WorldSet = 0
    labelling: WorldSet = 0


@dataclass(frozen=True, slots=True)
class _Offer:
    """The label worlds of one group that pass every condition for one factual world."""

    group: _Group
    labelling: WorldSet


class Matcher:
    """Finds the queries that a graph's worlds can label. With `strict`, exact labels only."""

    def __init__(self, graph: Graph, *, depth: int = 3, strict: bool = False) -> None:
        self._targets = list(graph.variables)
        self._facts = {
            world.id: {name: said for name, each in world.facts.items() if (said := facets(each))}
            for world in graph.worlds.values()
        }
        self._valuing: dict[str, list[str]] = {name: [] for name in self._targets}
        for world_id, known in self._facts.items():
            for name in known:
                self._valuing[name].append(world_id)
        # An index of all the worlds grows as the square, so a large atlas has one for each target.
        self._has_one_index = len(self._targets) * len(self._facts) <= _MOST_BITS
        self._index = WorldIndex(self._facts if self._has_one_index else {})
        self._cutter = Cutter(graph, depth)
        self._strict = strict

    def observations(self, funnel: Funnel) -> Iterator[Match]:
        """Each target with each of its blankets, within one world."""
        for target in self._targets:
            for world in self._valuing[target]:
                causes = self._cutter.near_causes(target, self._facts[world])
                for cut in self._usable_cuts(target, causes, 1, funnel):
                    yield Match(cut, world, world)

    def counterfactuals(self, k: int, funnel: Funnel) -> Iterator[Match]:
        """Each distinct query with `k` interventions, once. Targets are taken one at a time."""
        for target in self._targets:
            if len(worlds := self._valuing[target]) < 2:
                continue
            if not self._has_one_index and worlds != self._index.ids:
                self._index = WorldIndex({world: self._facts[world] for world in worlds})
            offers: defaultdict[tuple[int, Values], list[_Offer]] = defaultdict(list)
            for (_, changed, values), group in self._groups(target, k, funnel).items():
                do = tuple(pair for pair in values if pair[0] in changed)
                for world, offer in self._offers(group, funnel):
                    offers[world, do].append(offer)
            for (world, _), some in offers.items():
                yield from self._settled(world, some, funnel)

    def _usable_cuts(
        self, target: str, causes: Names, weight: int, funnel: Funnel
    ) -> Iterator[Cut]:
        cuts, has_too_many_paths = self._cutter.cuts(target, causes)
        funnel.candidates += weight * len(cuts)
        if has_too_many_paths:
            funnel.turn_away(MANY_PATHS, weight)
        elif not cuts:
            funnel.turn_away(NO_BLANKET, weight)
        for cut in cuts:
            if cut.paths is None:
                funnel.removed[LOOP] += weight
            elif cut.paths >= TOO_MANY_PATHS:
                funnel.removed[MANY_PATHS] += weight
            elif self._strict and not cut.is_exact:
                funnel.removed[NOT_EXACT] += weight
            else:
                yield cut

    def _groups(
        self, target: str, k: int, funnel: Funnel
    ) -> dict[tuple[Cut, Names, Values], _Group]:
        groups: dict[tuple[Cut, Names, Values], _Group] = {}
        for world in positions(self._index.valuing(target)):
            causes, partners = self._prospects(target, world, k, funnel)
            if not partners:
                continue
            for cut in self._usable_cuts(target, causes, partners.bit_count(), funnel):
                values = tuple((n, self._index.values[world][n]) for n in sorted(cut.members))
                for changed, factual in self._sound_splits(values, partners, k, funnel):
                    group = groups.setdefault((cut, changed, values), _Group(cut, changed))
                    group.factual |= factual
                    group.labelling |= 1 << world
        return groups

    def _prospects(self, target: str, world: int, k: int, funnel: Funnel) -> tuple[Names, WorldSet]:
        """A label world's near causes, and the factual worlds that may yet match it. These cheap
        tests spare most searches for blankets, which are dear among hubs."""
        values = self._index.values[world]
        others = self._index.valuing(target) ^ (1 << world)
        partners = funnel.narrow(others, self._index.sharing_a_value(world, target), NOTHING_SHARED)
        causes = self._cutter.near_causes(target, values) if partners else frozenset()
        if len(causes) <= k:
            return causes, funnel.narrow(partners, 0, NO_REST if causes else NO_BLANKET)
        sharing = apart = 0
        for shared in causes:
            agreeing = self._index.agreeing(shared, values[shared]) & partners
            free = (name for name in causes - {shared} if not self._cutter.reaches(name, shared))
            sharing |= agreeing
            if agreeing & ~apart and len(list(islice(free, k))) == k:
                apart |= agreeing
        partners = funnel.narrow(partners, sharing, NO_CAUSE_SHARED)
        return causes, funnel.narrow(partners, apart, DESCENDS)

    def _sound_splits(
        self, values: Values, partners: WorldSet, k: int, funnel: Funnel
    ) -> Iterator[tuple[Names, WorldSet]]:
        """Conditions 1 and 2: each choice of D, with the worlds that differ on just that."""
        if len(values) <= k:
            funnel.removed[NO_REST] += partners.bit_count()
            return
        splits: list[tuple[Names, WorldSet]] = [(frozenset(), partners)]
        for name, said in values:
            same = self._index.agreeing(name, said)
            parted = [(changed, worlds & same) for changed, worlds in splits]
            parted += [(d | {name}, worlds & ~same) for d, worlds in splits if len(d) < k]
            splits = [(changed, worlds) for changed, worlds in parted if worlds]
        splits = [(changed, worlds) for changed, worlds in splits if len(changed) == k]
        funnel.removed[NOT_K] += partners.bit_count() - sum(w.bit_count() for _, w in splits)
        for changed, worlds in splits:
            shared = [name for name, _ in values if name not in changed]
            if any(self._cutter.reaches(cause, name) for cause in changed for name in shared):
                funnel.removed[DESCENDS] += worlds.bit_count()
            else:
                yield changed, worlds

    def _offers(self, group: _Group, funnel: Funnel) -> Iterator[tuple[int, _Offer]]:
        """Condition 3. A variable between may differ if the intervention alone explains it."""
        cut, cutter = group.cut, self._cutter
        explained = cutter.downstream(group.changed, cut.inside)
        explained -= cutter.downstream(cut.exposed, cut.inside) if cut.between else set()
        may_differ = explained | cut.members | {cut.target}
        for world in positions(group.factual):
            passing = group.labelling
            for name, said in self._index.values[world].items():
                differing = 0 if name in may_differ else self._index.differing(name, said)
                if differing & passing and cutter.reaches(name, cut.target, cut.members):
                    passing &= ~differing
            funnel.removed[AROUND] += (group.labelling ^ passing).bit_count()
            if passing:
                yield world, _Offer(group, passing)

    def _settled(self, world: int, offers: Sequence[_Offer], funnel: Funnel) -> Iterator[Match]:
        """Condition 4. Exact labels outrank assumed ones, and the nearest blanket is kept."""
        count = sum(offer.labelling.bit_count() for offer in offers)
        best = [offer for offer in offers if offer.group.cut.is_exact] or offers
        labelling = 0
        for offer in best:
            labelling |= offer.labelling
        chosen = min(best, key=lambda offer: len(offer.group.cut.between))
        cut = chosen.group.cut
        if not self._are_of_one_mind(labelling, cut.target):
            funnel.removed[DISAGREE] += count
            return
        funnel.removed[REPEAT] += count - 1
        ids = self._index.ids
        yield Match(cut, ids[world], ids[next(positions(chosen.labelling))], chosen.group.changed)

    def _are_of_one_mind(self, worlds: WorldSet, name: str) -> bool:
        unchecked = worlds
        while unchecked:
            said = self._index.values[next(positions(unchecked))][name]
            if worlds & self._index.differing(name, said):
                return False
            unchecked &= ~self._index.saying(name, said)
        return True
