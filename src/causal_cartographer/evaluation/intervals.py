"""How far a score can be trusted: 95% intervals, and tests on paired outcomes."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

_Z = 1.959964


@dataclass(frozen=True, slots=True)
class Rate:
    """
    >>> str(Rate(8, 10))
    '80% (49–94), 8/10'
    """

    hits: int
    total: int

    @classmethod
    def of(cls, outcomes: Iterable[bool]) -> "Rate":
        listed = list(outcomes)
        return cls(sum(listed), len(listed))

    @property
    def share(self) -> float:
        return self.hits / self.total if self.total else math.nan

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, which holds for few queries and for shares near 0 or 1."""
        hits, total = self.hits, self.total
        if not total:
            return 0.0, 1.0
        centre = (hits + _Z**2 / 2) / (total + _Z**2)
        half = _Z * math.sqrt(hits * (total - hits) / total + _Z**2 / 4) / (total + _Z**2)
        return max(0.0, min(centre - half, self.share)), min(1.0, max(centre + half, self.share))

    def to_json(self) -> dict[str, object]:
        share = round(self.share, 4) if self.total else None
        interval = [round(end, 4) for end in self.interval]
        return {"hits": self.hits, "total": self.total, "share": share, "interval": interval}

    def __str__(self) -> str:
        if not self.total:
            return "–"
        low, high = (100 * end for end in self.interval)
        return f"{self.share:.0%} ({low:.0f}–{high:.0f}), {self.hits}/{self.total}"


@dataclass(frozen=True, slots=True)
class Paired:
    """Two methods on the same queries, by which of them was right."""

    both: int
    first_only: int
    second_only: int
    neither: int

    @classmethod
    def of(cls, outcomes: Sequence[tuple[bool, bool]]) -> "Paired":
        cells = ((True, True), (True, False), (False, True), (False, False))
        return cls(*map(outcomes.count, cells))

    @property
    def total(self) -> int:
        return self.both + self.first_only + self.second_only + self.neither

    @property
    def difference(self) -> float:
        return (self.first_only - self.second_only) / self.total

    @property
    def interval(self) -> tuple[float, float]:
        """Agresti and Min's: Wald's for a paired difference, with a half added to each cell."""
        total, first, second = self.total + 2, self.first_only + 0.5, self.second_only + 0.5
        half = _Z * math.sqrt(first + second - (first - second) ** 2 / total) / total
        centre = (first - second) / total
        return max(-1.0, centre - half), min(1.0, centre + half)

    @property
    def p_value(self) -> float:
        """McNemar's exact test, two-sided."""
        from scipy.special import bdtr

        fewer, split = min(self.first_only, self.second_only), self.first_only + self.second_only
        return min(1.0, 2 * float(bdtr(fewer, split, 0.5))) if split else 1.0
