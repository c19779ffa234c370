"""The pairs of names to judge, and the verdicts in use, kept up to date as pairs come and go.

Both rules are local. A pair is proposed by what is nearest to its two names, and a chain is
blocked within one group of names that were judged the same.
"""

from bisect import insort
from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations

from causal_cartographer.core.evidence import Verdict
from causal_cartographer.core.walks import distances
from causal_cartographer.extraction.name_guards import why_different
from causal_cartographer.extraction.name_judge import has_same_words
from causal_cartographer.store.name_index import Pair

NEAREST = 3


class Proposals:
    """A pair is proposed when each name is among the other's nearest few."""

    def __init__(self) -> None:
        self._nearest: defaultdict[str, list[tuple[float, Pair]]] = defaultdict(list)
        self._free: dict[Pair, float] = {}  # these cost no call, so they use up nobody's turn
        self._changed: set[Pair] = set()

    def add(self, pair: Pair, similarity: float) -> None:
        if has_same_words(*pair):
            self._free[pair] = similarity
            self._changed.add(pair)
            return
        entry = -similarity, pair
        for name in pair:
            nearest = self._nearest[name]
            if (len(nearest) < NEAREST or entry < nearest[-1]) and entry not in nearest:
                insort(nearest, entry)
                self._changed.add(pair)
                if len(nearest) > NEAREST:
                    self._changed.add(nearest.pop()[1])

    def remove(self, pairs: Iterable[Pair]) -> set[str]:
        """Gives the names that now have room: all their other pairs must be added again."""
        bereft = set()
        for pair in pairs:
            self._free.pop(pair, None)
            self._changed.add(pair)
            for name in pair:
                nearest = self._nearest.pop(name, [])
                if kept := [entry for entry in nearest if entry[1] != pair]:
                    self._nearest[name] = kept
                if len(kept) < len(nearest):
                    bereft.add(name)
        return bereft

    def similarity(self, pair: Pair) -> float | None:
        """None if the pair is not proposed."""
        found = [-rank for n in pair for rank, each in self._nearest.get(n, ()) if each == pair]
        return found[0] if len(found) == 2 else self._free.get(pair)

    def take_changed(self) -> set[Pair]:
        """The pairs that may have come or gone since the last call."""
        changed, self._changed = self._changed, set()
        return changed


class Verdicts:
    """Those on proposed pairs, and "different" for guarded pairs that "same" ones would join."""

    def __init__(self) -> None:
        self.pending: set[Pair] = set()
        self._proposed: dict[Pair, Verdict] = {}
        self._same: defaultdict[str, set[str]] = defaultdict(set)
        self._blocked: dict[str, set[str]] = {}
        self._changed: set[Pair] = set()

    def put(self, pair: Pair, verdict: Verdict | None) -> None:
        """With None, the pair is no longer proposed."""
        before = self._proposed.pop(pair, None)
        if verdict:
            self._proposed[pair] = verdict
        if verdict or before:
            self._changed.add(pair)
        (self.pending.add if verdict and verdict.same is None else self.pending.discard)(pair)
        for name, other in (pair, pair[::-1]):
            if verdict and verdict.same:
                self._same[name].add(other)
            elif before and before.same:
                self._same[name].remove(other)

    def take_changed(self) -> set[Pair]:
        """Block the chains anew where verdicts changed, and give the pairs that may differ."""
        changed, self._changed = self._changed, set()
        done: set[str] = set()
        for start in {name for pair in changed for name in pair}:
            if start not in done:
                group = sorted(distances([start], lambda name: self._same.get(name, ())))
                done.update(group)
                changed.update((n, other) for n in group for other in self._blocked.pop(n, ()))
                for first, second in combinations(group, 2):
                    if why_different(first, second):
                        self._blocked.setdefault(first, set()).add(second)
                        changed.add((first, second))
        return changed

    def in_use(self, among: Iterable[Pair] | None = None) -> list[Verdict]:
        if among is None:
            blocked = ((name, other) for name, some in self._blocked.items() for other in some)
            among = {*self._proposed, *blocked}
        found = (
            Verdict(*p, False) if p[1] in self._blocked.get(p[0], ()) else self._proposed.get(p)
            for p in sorted(among)
        )
        return [verdict for verdict in found if verdict]
