"""Where sources really disagree.

"Rates fell and sales rose" agrees with "rates rose and sales fell": values differ from time to
time and place to place, and the sign is the same. Only opposite signs from independent sources
count. Even those often have a plainer reason, so each case is given a kind.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from causal_cartographer.analysis.findings import Ends, Finding, Ledger
from causal_cartographer.analysis.formats import INDENT, cited, csv_text, escaped, shown_of
from causal_cartographer.analysis.lookup import Coverage, listed
from causal_cartographer.analysis.periods import days, gap
from causal_cartographer.analysis.phrases import is_measure, read_phrase
from causal_cartographer.core.evidence import Claim
from causal_cartographer.core.graph import Graph
from causal_cartographer.core.scope import field_values
from causal_cartographer.core.text import counted, one_line
from causal_cartographer.errors import InputError

KINDS = {
    "real": "Real disagreements",
    "lone": "Unconfirmed: one side is a single source",
    "periods": "Different periods",
    "places": "Different places or groups",
    "subjects": "Different things under one name",
}
_PLACE_FIELDS = "district region country state province city place location area".split()
_OTHER_PERIOD_DAYS = 90
_SEVERAL = 3

_Sides = tuple[list[Claim], list[Claim]]


@dataclass(frozen=True, slots=True)
class Disagreement:
    """What the sources for a positive sign say, and what those for a negative one say."""

    kind: str
    reason: str
    positive: Finding
    negative: Finding

    @property
    def name(self) -> str:
        return f"{self.positive.cause} -> {self.positive.effect}"

    def to_json(self) -> dict[str, Any]:
        ends = {"cause": self.positive.cause, "effect": self.positive.effect}
        sides = {"positive": self.positive.to_json(), "negative": self.negative.to_json()}
        return ends | {"kind": self.kind, "reason": self.reason} | sides

    def __str__(self) -> str:
        split = f"{self.positive.sources} for raises, {self.negative.sources} for lowers"
        return one_line(f"{self.name}: {split}; {self.reason}")


@dataclass(frozen=True, slots=True)
class Disagreements:
    """The strongest cases of each kind. `counts` has how many there are of each."""

    coverage: Coverage | None
    cases: tuple[Disagreement, ...]
    counts: dict[str, int]

    def to_json(self) -> dict[str, Any]:
        return {
            "coverage": self.coverage and self.coverage.to_json(),
            "counts": self.counts,
            "cases": [case.to_json() for case in self.cases],
        }

    def to_csv(self) -> str:
        rows = [
            (c.kind, c.reason, s.cause, s.effect, s.sign, s.sources, best.quote, best.world)
            for c in self.cases
            for s, best in ((side, side.citations[0]) for side in (c.positive, c.negative))
        ]
        return csv_text("kind reason cause effect sign sources quote world".split(), rows)

    def to_markdown(self, quotes: int = 1) -> str:
        lines = ["# Where sources disagree", "", *map(escaped, self._notes())]
        for heading, cases in self._sections():
            lines += ["", f"## {heading}", ""]
            for case in cases:
                raises, lowers = (
                    "; ".join(map(cited, side.citations[: max(quotes, 1)]))
                    for side in (case.positive, case.negative)
                )
                lines.append(f"- {escaped(case)}. Raises: {raises}. Lowers: {lowers}")
        return "\n".join([*lines, "", *self._rest()]).rstrip() + "\n"

    def to_text(self, quotes: int = 1) -> str:
        lines = self._notes()
        for heading, cases in self._sections():
            lines += ["", heading]
            for case in cases:
                lines.append(str(case))
                for mark, side in (("+", case.positive), ("-", case.negative)):
                    lines += [f"{INDENT}({mark}) {each}" for each in side.citations[:quotes]]
        return "\n".join(lines + self._rest())

    def __str__(self) -> str:
        return self.to_text()

    def _notes(self) -> list[str]:
        total = sum(self.counts.values())
        summary = (
            f"{counted(total, 'link has', 'links have')} opposite signs from independent sources; "
            f"{self.counts['real']} without a plainer reason."
            if total
            else "No link has opposite signs from independent sources."
        )
        return [str(self.coverage), summary] if self.coverage else [summary]

    def _sections(self) -> list[tuple[str, list[Disagreement]]]:
        sections = ((KINDS[k], [case for case in self.cases if case.kind == k]) for k in KINDS)
        return [(heading, cases) for heading, cases in sections if cases]

    def _rest(self) -> list[str]:
        return shown_of(len(self.cases), sum(self.counts.values()))


def place_fields(graph: Graph, chosen: str | None) -> list[str]:
    """The metadata fields that may explain a difference: the chosen one, or the usual places."""
    known = {field.casefold() for world in graph.worlds.values() for field in world.metadata}
    if chosen and not any(field_values(world, chosen) for world in graph.worlds.values()):
        fields = listed(tuple(sorted(known)), 12) or "none"
        raise InputError(f'No document has a field "{chosen}". The metadata fields are: {fields}.')
    return [chosen] if chosen else [field for field in _PLACE_FIELDS if field in known]


def find_cases(
    ledger: Ledger, claims_by_pair: dict[Ends, list[Claim]], fields: Sequence[str]
) -> Iterable[Disagreement]:
    for ends, claims in claims_by_pair.items():
        if not {1, -1} <= {claim.sign for claim in claims}:
            continue
        sides = _sides(ledger, [claim for claim in claims if claim.origin != "assumed"])
        if all(sides):
            positive, negative = (ledger.finding(ends, side) for side in sides)
            sizes = positive.sources, negative.sources
            setting = _other_periods(positive, negative) or _other_places(
                ledger.graph, sides, sizes, fields
            )
            kind, reason = (
                _other_subjects(ends, sides)
                or _lone(ledger.graph, sides, sizes, setting)
                or setting
                or ("real", "neither time nor place explains it")
            )
            yield Disagreement(kind, reason, positive, negative)


def rank_cases(
    cases: Iterable[Disagreement], coverage: Coverage | None, limit: int | None
) -> Disagreements:
    def weight(case: Disagreement) -> tuple[int, int, str]:
        fewer, more = sorted((case.positive.sources, case.negative.sources))
        return -fewer, -more, case.name

    ranked = sorted(cases, key=weight)
    counts = Counter(case.kind for case in ranked)
    shown = [case for kind in KINDS for case in [c for c in ranked if c.kind == kind][:limit]]
    return Disagreements(coverage, tuple(shown), {kind: counts[kind] for kind in KINDS})


def _sides(ledger: Ledger, claims: list[Claim]) -> _Sides:
    """A source that says both as often takes no side."""
    sides: _Sides = [], []
    for source in ledger.reprints.independent(claims):
        if lean := sum(claim.sign or 0 for claim in source):
            sides[lean < 0].extend(c for c in source if (c.sign or 0) * lean > 0)
    return sides


def _other_subjects(ends: Ends, sides: _Sides) -> tuple[str, str] | None:
    documented = all(claim.quote for side in sides for claim in side)
    for name in ends if documented else ():
        if all(map(is_measure, read_phrase(name).words)):
            return "subjects", f'"{name}" does not say of what'
    positive, negative = (sorted({(c.cause, c.effect) for c in side}) for side in sides)
    if any(all(map(_comparable, a, b)) for a, b in product(positive, negative)):
        return None
    pair = next(p for p in zip(positive[0], negative[0], strict=True) if not _comparable(*p))
    return "subjects", 'one side speaks of "{}", the other of "{}"'.format(*pair)


def _comparable(first: str, second: str) -> bool:
    """Two kinds of one thing ("new home sales", "existing home sales") may rightly differ."""
    a, b = read_phrase(first), read_phrase(second)
    return a.words[-1] != b.words[-1] or a.is_kind_of(b) or b.is_kind_of(a)


def _other_periods(positive: Finding, negative: Finding) -> tuple[str, str] | None:
    spans = [(side.first, side.last) for side in (positive, negative)]
    if gap(*map(days, spans)) <= _OTHER_PERIOD_DAYS:
        return None
    raises, lowers = (" to ".join(dict.fromkeys(map(str, span))) for span in spans)
    return "periods", f"raises in {raises}, lowers in {lowers}"


def _other_places(
    graph: Graph, sides: _Sides, sizes: tuple[int, int], fields: Sequence[str]
) -> tuple[str, str] | None:
    """Scattered sources seldom share a place by chance, so disjoint places are not enough: a side
    must also keep to one place, and be more than a lone dissenter."""
    for field in fields:
        places = [
            {v for c in side if c.world for v in field_values(graph.worlds[c.world], field)}
            for side in sides
        ]
        local = [len(each) == 1 for each in places]
        telling = all(local) or any(one and n > 1 for one, n in zip(local, sizes, strict=True))
        if all(places) and not places[0] & places[1] and telling:
            raises, lowers = (listed(tuple(sorted(each)), 3) for each in places)
            return "places", f"raises where {field} is {raises}, lowers where it is {lowers}"
    return None


def _lone(
    graph: Graph, sides: _Sides, sizes: tuple[int, int], setting: tuple[str, str] | None
) -> tuple[str, str] | None:
    """A model that misreads one direction makes an opposite sign, and does so more often than
    sources differ. So one source that a model read confirms nothing."""
    for side, size in zip(sides, sizes, strict=True):
        was_read = any(c.world and graph.worlds[c.world].state == "read" for c in side)
        if size == 1 and (was_read or (max(sizes) >= _SEVERAL and not setting)):
            return "lone", "one side may be a misreading" + (f"; {setting[1]}" if setting else "")
    return None
