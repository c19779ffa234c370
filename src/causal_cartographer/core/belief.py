"""From the claims between two variables to one link: support, sign and belief.

Support counts independent sources, so a reprint adds nothing. Each source casts one vote on the
sign. Belief is the chance that at least one source is read rightly, times the share of the signed
votes that the majority holds.
"""

import heapq
import math
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

from causal_cartographer.core.evidence import DEFAULT_CONFIDENCE, Claim
from causal_cartographer.core.graph import Link

T = TypeVar("T")

_SKETCH_SIZE = 32
_SHINGLE_WORDS = 4
_REPRINT_OVERLAP = 0.6
_COPIED_QUOTE_WORDS = 25  # nobody writes a sentence this long twice by chance


class Reprints:
    """Tells which documents are copies of one another, by sketches of their runs of words."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        self._texts = texts
        self._sketches: dict[str, frozenset[int]] = {}

    def are_copies(self, first: str, second: str) -> bool:
        a, b = self._sketch(first), self._sketch(second)
        return bool(a and b) and len(a & b) >= _REPRINT_OVERLAP * min(len(a), len(b))

    def independent(self, claims: Sequence[Claim]) -> list[list[Claim]]:
        """Group claims by source. Those with no document share one group for each origin."""
        if len(claims) == 1:
            return [list(claims)]
        source = {claim.world: claim.world for claim in claims if claim.world}

        def root(world: str) -> str:
            while source[world] != world:
                source[world] = source[source[world]]
                world = source[world]
            return world

        for first, second in self._copied_pairs(claims) if len(source) > 1 else ():
            source[root(second)] = root(first)
        groups: defaultdict[tuple[bool, str], list[Claim]] = defaultdict(list)
        for claim in claims:
            key = (True, root(claim.world)) if claim.world else (False, claim.origin)
            groups[key].append(claim)
        return list(groups.values())

    def _copied_pairs(self, claims: Sequence[Claim]) -> Iterable[tuple[str, str]]:
        by_quote: dict[str, str] = {}
        by_sketch: dict[frozenset[int], str] = {}
        for claim in claims:
            if not claim.world:
                continue
            words = _words(claim.quote or "")
            if len(words) >= _COPIED_QUOTE_WORDS:
                yield by_quote.setdefault(" ".join(words), claim.world), claim.world
            if sketch := self._sketch(claim.world):
                yield by_sketch.setdefault(sketch, claim.world), claim.world
        by_hash: defaultdict[int, list[str]] = defaultdict(list)
        for sketch, world in by_sketch.items():
            shared = Counter(other for shingle in sketch for other in by_hash[shingle])
            for other, count in shared.items():
                if count >= _REPRINT_OVERLAP * min(len(sketch), len(self._sketch(other))):
                    yield other, world
            for shingle in sketch:
                by_hash[shingle].append(world)

    def _sketch(self, world: str) -> frozenset[int]:
        if world not in self._sketches:
            words = _words(self._texts.get(world, ""))
            starts = range(max(len(words) - _SHINGLE_WORDS + 1, bool(words)))
            hashes = {zlib.crc32(" ".join(words[i : i + _SHINGLE_WORDS]).encode()) for i in starts}
            self._sketches[world] = frozenset(heapq.nsmallest(_SKETCH_SIZE, hashes))
        return self._sketches[world]


def weigh(cause: str, effect: str, claims: Sequence[Claim], reprints: Reprints) -> Link:
    """Make the link that `claims` support. An assumed claim counts only where there is no other,
    and never as support."""
    attested = [claim for claim in claims if claim.origin != "assumed"]
    counted = attested or claims
    votes = {1: 0, 0: 0, -1: 0}
    support, doubt = 0, 1.0
    for source in reprints.independent(counted):
        weight = max(claim.sources for claim in source)
        support += weight
        votes[_direction(sum(claim.sign or 0 for claim in source))] += max(weight, 1)
        doubt *= math.pow(1 - max(map(_confidence, source)), weight)
    agreement = max(votes[1], votes[-1]) / (votes[1] + votes[-1]) if votes[1] and votes[-1] else 1
    return Link(
        cause,
        effect,
        sign=_direction(votes[1] - votes[-1]) or None,
        support=support if attested else 0,
        belief=round((1 - doubt) * agreement, 6) if attested else 0.0,
        votes=(votes[1], votes[-1]) if attested else (0, 0),
        description=_detail(counted, "description"),
        context=_detail(counted, "context"),
        type=_detail(counted, "type"),
        strength=_detail(counted, "strength"),
        evidence=tuple(claims),
    )


def commonest(options: Iterable[T | None]) -> T | None:
    """The most frequent option that is not None. A tie is broken by spelling, not by order."""
    given = [option for option in options if option is not None]
    if len(given) < 2:
        return given[0] if given else None
    counts = Counter(map(repr, given))
    return min(given, key=lambda option: (-counts[repr(option)], repr(option)))


def _detail(claims: Sequence[Claim], name: str) -> Any:
    """What the user or an imported file says of the whole link outranks one document's words."""
    if len(claims) == 1:
        return getattr(claims[0], name)
    own = commonest(getattr(claim, name) for claim in claims if not claim.world)
    return commonest(getattr(claim, name) for claim in claims) if own is None else own


def _confidence(claim: Claim) -> float:
    return DEFAULT_CONFIDENCE if claim.confidence is None else claim.confidence


def _direction(total: int) -> int:
    return (total > 0) - (total < 0)


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())
