"""What is new, rising or fading: concepts and links as a share of each period's documents."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from causal_cartographer.analysis.concepts import ConceptIndex
from causal_cartographer.analysis.findings import Citation, Ledger
from causal_cartographer.analysis.formats import cited, csv_text, escaped, percent, shown_of, table
from causal_cartographer.analysis.periods import Part, admitted, read_worlds
from causal_cartographer.core.evidence import Claim
from causal_cartographer.core.graph import Graph
from causal_cartographer.core.scope import Scope
from causal_cartographer.core.text import counted
from causal_cartographer.errors import InputError

_STATUSES = ("new", "rising", "fading")
_LEAST_RATIO = 1.5
_CHANCE = 3.84  # the G-test's value at p = 0.05
_NOISE = 2.07  # and at p = 0.15
_CSV_FIELDS = "kind status name before before_share recent recent_share significant".split()


@dataclass(frozen=True, slots=True)
class Shift:
    """One concept or link. `before` and `recent` count documents. `significant` says that chance
    alone would seldom give so large a shift. `citation` is from the period where it is commoner."""

    kind: str
    status: str
    name: str
    before: int
    recent: int
    before_share: float
    recent_share: float
    significant: bool
    citation: Citation


@dataclass(frozen=True, slots=True)
class Changes:
    """`shifts` has the strongest of each kind and status, out of `total`. `one_offs` counts the
    new names and links that too few sources have, and `undated` the documents left out."""

    before: Part
    recent: Part
    shifts: tuple[Shift, ...]
    total: int
    one_offs: int
    undated: int

    def to_json(self) -> dict[str, Any]:
        periods = {"before": self.before.to_json(), "recent": self.recent.to_json()}
        counts = {"total": self.total, "one_offs": self.one_offs, "undated": self.undated}
        return periods | counts | {"shifts": [asdict(shift) for shift in self.shifts]}

    def to_csv(self) -> str:
        rows = [
            [*(getattr(s, name) for name in _CSV_FIELDS), s.citation.quote, s.citation.world]
            for s in self.shifts
        ]
        return csv_text([*_CSV_FIELDS, "quote", "world"], rows)

    def to_markdown(self, quotes: int = 1) -> str:
        lines = ["# What changed", "", escaped(self._periods())]
        for heading, shifts in self._sections():
            lines += ["", f"## {heading}", ""]
            for shift in shifts:
                _, before, recent, doubt = _row(shift)
                facts = f"from {before} to {recent}" + (f", {doubt}" if doubt else "")
                lines.append(f"- **{escaped(shift.name)}**, {facts}: {cited(shift.citation)}")
        return "\n".join([*lines, "", *self._footnotes()]).rstrip() + "\n"

    def to_text(self, quotes: int = 0) -> str:
        lines = [self._periods()]
        for heading, shifts in self._sections():
            beneath = [[str(shift.citation)] for shift in shifts] if quotes else []
            lines += ["", *table((heading, "Before", "Now", ""), map(_row, shifts), beneath)]
        return "\n".join([*lines, "", *self._footnotes()]).rstrip()

    def __str__(self) -> str:
        return self.to_text()

    def _periods(self) -> str:
        now, then = (
            f"{part.label} ({counted(len(part.worlds), 'document')})"
            for part in (self.recent, self.before)
        )
        return f"Share of documents in {now}, against {then}."

    def _sections(self) -> Iterator[tuple[str, list[Shift]]]:
        for kind in ("concept", "link"):
            for status in _STATUSES:
                if shifts := [s for s in self.shifts if (s.kind, s.status) == (kind, status)]:
                    yield f"{status.capitalize()} {kind}s", shifts

    def _footnotes(self) -> list[str]:
        notes = shown_of(len(self.shifts), self.total) if self.shifts else ["Nothing stands out."]
        if self.one_offs:
            notes.append(
                f"Left out: {self.one_offs:,} new but rare concepts and links. "
                "--min-support 1 shows them."
            )
        if self.undated:
            notes.append(f"Left out: {counted(self.undated, 'document')} with no date.")
        return notes


def split_periods(graph: Graph, since: str | None, baseline: str | None) -> tuple[Part, Part]:
    """The documents before `since`, from `baseline` on, and the rest. By default the rest is the
    latest month."""
    worlds = read_worlds(graph)
    dates = {world.id: world.date for world in worlds if world.date}
    if not dates:
        raise InputError("No document has a date, so nothing can be compared over time.")
    since = since or max(dates.values())[:7]
    recent = admitted(worlds, Scope(since))
    before = (admitted(worlds, Scope(baseline)) if baseline else frozenset(dates)) - recent
    if not before:
        fix = "Give a later --since" if len(set(dates.values())) > 1 else "Add earlier documents"
        raise InputError(
            f"No document is {f'from {baseline} on and ' if baseline else ''}before {since}, so "
            f"there is nothing to compare with. Dates run from {min(dates.values())} to "
            f"{max(dates.values())}. {fix}."
        )

    def part(ids: frozenset[str]) -> Part:
        span = sorted(dates[each] for each in ids)
        return Part(" to ".join(dict.fromkeys((span[0], span[-1]))), ids)

    return part(before), part(recent)


def find_changes(
    ledger: Ledger, index: ConceptIndex, periods: tuple[Part, Part], least: int, limit: int | None
) -> Changes:
    """A shift needs `least` independent sources in the period where it is commoner."""
    before, recent = periods
    scored, one_offs = [], 0
    for kind, name, claims in _mentions(ledger, index):
        worlds = {claim.world for claim in claims}
        counts = len(worlds & before.worlds), len(worlds & recent.worlds)
        shares = counts[0] / len(before.worlds), counts[1] / len(recent.worlds)
        if not max(shares) or max(shares) < _LEAST_RATIO * min(shares):
            continue
        status = "fading" if shares[0] > shares[1] else "rising" if counts[0] else "new"
        some = [c for c in claims if c.world in (before if status == "fading" else recent).worlds]
        if max(counts) < least or len(ledger.reprints.independent(some)) < least:
            one_offs += status == "new"
            continue
        score = _surprise(counts, (len(before.worlds), len(recent.worlds)))
        if score < _NOISE and least > 1:
            continue
        example = ledger.finding((name, name), some).citations[0]
        shift = Shift(kind, status, name, *counts, *shares, score >= _CHANCE, example)
        scored.append((-score, name, shift))
    ranked = [shift for *_, shift in sorted(scored, key=lambda each: each[:2])]
    shifts = [
        shift
        for section in ((kind, status) for kind in ("concept", "link") for status in _STATUSES)
        for shift in [s for s in ranked if (s.kind, s.status) == section][:limit]
    ]
    undated = sum(not world.date for world in ledger.graph.worlds.values())
    return Changes(before, recent, tuple(shifts), len(ranked), one_offs, undated)


def _mentions(ledger: Ledger, index: ConceptIndex) -> Iterator[tuple[str, str, Sequence[Claim]]]:
    """Each link's and concept's claims. A value counts for its concept as an unsigned claim."""
    graph = ledger.graph
    stated = (link for link in graph.links.values() if not link.assumed)
    by_concept: dict[str, list[Claim]] = {heading: [] for heading in index.members}
    for ends, claims in ledger.rolled_up(stated, index.concept_of).items():
        yield "link", " -> ".join(ends), claims
        for claim in claims:
            for heading in {index.concept_of[claim.cause], index.concept_of[claim.effect]}:
                by_concept[heading].append(claim)
    for world in graph.worlds.values():
        for name, seen in world.values.items():
            place = seen.quote, seen.start, seen.end
            value = Claim(name, name, world.id, "stated", None, *place, modality=seen.modality)
            by_concept[index.concept_of[name]].append(value)
    yield from (("concept", heading, claims) for heading, claims in by_concept.items())


def _surprise(counts: tuple[int, int], sizes: tuple[int, int]) -> float:
    """The G-test's statistic for the two shares being one."""
    overall = sum(counts) / sum(sizes)
    cells = [(count, size * overall) for count, size in zip(counts, sizes, strict=True)]
    cells += [(n - count, n * (1 - overall)) for count, n in zip(counts, sizes, strict=True)]
    return 2 * sum(seen * math.log(seen / expected) for seen, expected in cells if seen)


def _row(shift: Shift) -> tuple[str, str, str, str]:
    return (
        shift.name,
        f"{percent(shift.before_share)} ({shift.before})",
        f"{percent(shift.recent_share)} ({shift.recent})",
        "" if shift.significant else "may be chance",
    )
