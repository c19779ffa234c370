"""Chosen names over time, and when one overtook another."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import combinations, pairwise
from typing import Any

from causal_cartographer.analysis.formats import csv_text, escaped, percent, table
from causal_cartographer.analysis.lookup import Coverage
from causal_cartographer.analysis.periods import days, read_worlds
from causal_cartographer.core.graph import Graph
from causal_cartographer.errors import InputError

_UNITS: dict[str, Callable[[str], str]] = {
    "day": lambda date: date[:10],
    "month": lambda date: date[:7],
    "quarter": lambda date: f"{date[:4]}-Q{(int(date[5:7]) + 2) // 3}" if date[5:7] else date,
    "year": lambda date: date[:4],
}
_MOST_PERIODS = 36


@dataclass(frozen=True, slots=True)
class Series:
    """For each period, the ids of the documents that name something, and their share."""

    coverage: Coverage
    worlds: tuple[tuple[str, ...], ...]
    shares: tuple[float, ...]

    @property
    def name(self) -> str:
        return self.coverage.name


@dataclass(frozen=True, slots=True)
class Crossing:
    """`leader` was behind in `after`, was ahead in `period`, and has not been behind since.
    `earlier` counts the times that the lead changed before."""

    leader: str
    overtaken: str
    period: str
    after: str
    earlier: int

    def __str__(self) -> str:
        before = f" The lead had changed {self.earlier} time(s) before." if self.earlier else ""
        return (
            f'"{self.leader}" overtook "{self.overtaken}" in {self.period}, and has not been '
            f"behind since. It was last behind in {self.after}.{before}"
        )


@dataclass(frozen=True, slots=True)
class Timeline:
    """`periods` are those that have documents. For each, `documents` says how many, and
    `positions` has the number of its first day, to space them on an axis."""

    unit: str
    periods: tuple[str, ...]
    documents: tuple[int, ...]
    positions: tuple[int, ...]
    series: tuple[Series, ...]
    crossings: tuple[Crossing, ...]

    def to_json(self) -> dict[str, Any]:
        series = [
            s.coverage.to_json() | {"shares": list(s.shares), "worlds": list(map(list, s.worlds))}
            for s in self.series
        ]
        return {
            "unit": self.unit,
            "periods": list(self.periods),
            "documents": list(self.documents),
            "series": series,
            "crossings": [asdict(crossing) for crossing in self.crossings],
        }

    def to_csv(self) -> str:
        rows = [
            (period, self.documents[i], s.name, len(s.worlds[i]), s.shares[i])
            for i, period in enumerate(self.periods)
            for s in self.series
        ]
        return csv_text(("period", "documents", "name", "count", "share"), rows)

    def to_markdown(self, quotes: int = 0) -> str:
        """Each figure is followed by the first of the documents behind it."""
        rows = [self._headings(), ["---"] * (2 + len(self.series)), *self._rows(cite=True)]
        lines = ["| " + " | ".join(map(escaped, row)) + " |" for row in rows]
        notes = [escaped(note) for note in (*(s.coverage for s in self.series), *self._verdicts())]
        return "\n\n".join(["# Share of documents over time", *notes, "\n".join(lines)]) + "\n"

    def to_text(self, quotes: int = 0) -> str:
        lines = [*(str(s.coverage) for s in self.series), ""]
        lines += table(self._headings(), self._rows())
        return "\n".join([*lines, "", *self._verdicts()]).rstrip()

    def __str__(self) -> str:
        return self.to_text()

    def _headings(self) -> list[str]:
        return [self.unit.capitalize(), "Documents", *(s.name for s in self.series)]

    def _rows(self, cite: bool = False) -> Iterator[list[str]]:
        for i, period in enumerate(self.periods):
            cells = [
                f"{percent(s.shares[i])} ({len(s.worlds[i])})"
                + (f", such as {s.worlds[i][0]}" if cite and s.worlds[i] else "")
                for s in self.series
            ]
            yield [period, str(self.documents[i]), *cells]

    def _verdicts(self) -> list[str]:
        none = ["No name overtook another."] if len(self.series) > 1 else []
        return list(map(str, self.crossings)) or none


def make_timeline(graph: Graph, names: Sequence[Coverage], unit: str | None) -> Timeline:
    dates = {world.id: world.date for world in read_worlds(graph) if world.date}
    if not dates:
        raise InputError("No document has a date, so nothing can be followed over time.")
    unit = unit or _fitting_unit(set(dates.values()))
    if unit not in _UNITS:
        raise InputError(f'"{unit}" is no unit of time. Give one of {", ".join(_UNITS)}.')
    by_period: defaultdict[str, set[str]] = defaultdict(set)
    for world, date in dates.items():
        by_period[_UNITS[unit](date)].add(world)
    periods = sorted(by_period)
    series = [_series(graph, coverage, [by_period[p] for p in periods]) for coverage in names]
    crossings = (_crossing(a, b, periods) for a, b in combinations(series, 2))
    sizes = tuple(len(by_period[period]) for period in periods)
    positions = tuple(days(map(_first_day, periods)))
    found = tuple(filter(None, crossings))
    return Timeline(unit, tuple(periods), sizes, positions, tuple(series), found)


def _first_day(period: str) -> str:
    year, _, quarter = period.partition("-Q")
    return f"{year}-{int(quarter) * 3 - 2:02}" if quarter else period


def _fitting_unit(dates: set[str]) -> str:
    sizes = {unit: len(set(map(period_of, dates))) for unit, period_of in _UNITS.items()}
    if sizes["month"] < 3 and sizes["day"] > sizes["month"]:
        return "day"
    return next((unit for unit in ("month", "quarter") if sizes[unit] <= _MOST_PERIODS), "year")


def _series(graph: Graph, coverage: Coverage, periods: Sequence[set[str]]) -> Series:
    naming = {world for name in coverage.variables for world in graph.worlds_of(name)}
    worlds = tuple(tuple(sorted(naming & period)) for period in periods)
    return Series(coverage, worlds, tuple(len(naming & each) / len(each) for each in periods))


def _crossing(first: Series, second: Series, periods: Sequence[str]) -> Crossing | None:
    leads = [
        (period, a > b)
        for period, a, b in zip(periods, first.shares, second.shares, strict=True)
        if a != b
    ]
    turns = [(before, now) for before, now in pairwise(leads) if before[1] != now[1]]
    if not turns:
        return None
    (after, _), (period, first_leads) = turns[-1]
    leader, overtaken = (first, second) if first_leads else (second, first)
    return Crossing(leader.name, overtaken.name, period, after, len(turns) - 1)
