"""What the sources say drives something, and what they say it moves."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from causal_cartographer.analysis.findings import Citation, Finding, Ledger
from causal_cartographer.analysis.formats import cited, csv_text, escaped, shown_of, table
from causal_cartographer.analysis.lookup import Coverage
from causal_cartographer.analysis.paths import Paths
from causal_cartographer.analysis.periods import Part
from causal_cartographer.analysis.phrases import read_phrase
from causal_cartographer.core.text import counted

Direction = Literal["drivers", "effects"]

_VERBS = {1: "raises", -1: "lowers", None: "affects"}
_CSV_FIELDS = ("cause", "effect", "sign", "sources", "first", "last", "modality", "movement")


@dataclass(frozen=True, slots=True)
class Question:
    """`other` limits the far end. `parts` are the periods or groups to set side by side."""

    direction: Direction
    subject: Coverage
    other: Coverage | None = None
    parts: tuple[Part, ...] = ()
    min_support: int = 0


@dataclass(frozen=True, slots=True)
class Influences:
    """The first of `total` findings, ranked by independent sources.

    In a comparison, `by_part` has for each finding what each part says, or None. `indirect` has
    the paths that were sought when no source links the two names directly.
    """

    question: Question
    findings: tuple[Finding, ...]
    by_part: tuple[tuple[Finding | None, ...], ...]
    total: int
    indirect: Paths | None = None

    @property
    def coverage(self) -> Coverage:
        return self.question.subject

    @property
    def title(self) -> str:
        question = self.question
        on = f" on {question.other.name}" if question.other else ""
        return f"{question.direction.capitalize()} of {question.subject.name}{on}"

    def to_json(self) -> dict[str, Any]:
        question = self.question
        compared = ([each and each.to_json() for each in parts] for parts in self.by_part)
        return {
            "direction": question.direction,
            "coverage": question.subject.to_json(),
            "on": question.other and question.other.to_json(),
            "parts": [part.to_json() for part in question.parts],
            "total": self.total,
            "findings": [
                finding.to_json() | ({"by_part": parts} if parts else {})
                for finding, parts in zip(self.findings, compared, strict=True)
            ],
            "indirect": self.indirect and self.indirect.to_json(),
        }

    def to_csv(self) -> str:
        """A row for each finding, or in a comparison for each finding in each part."""
        headings = ["part"] if self.question.parts else []
        headings += [*_CSV_FIELDS, "positive", "negative", "quote", "world", "worlds"]
        return csv_text(headings, [_csv_row(label, each) for label, each in self._labelled()])

    def to_markdown(self, quotes: int = 1) -> str:
        """A brief in which every statement cites its source."""
        lines = [f"# {escaped(self.title)}", "", *(escaped(n) + "\n" for n in self._notes())]
        for label in [part.label for part in self.question.parts] or [""]:
            said = [finding for part, finding in self._labelled() if part == label]
            lines += [f"## {escaped(label)}", ""] if label else []
            ranked = sorted(said, key=lambda finding: -finding.sources)
            lines += [*(_statement(each, quotes) for each in ranked), ""]
        return "\n".join(lines + shown_of(len(self.findings), self.total)).rstrip() + "\n"

    def to_text(self, quotes: int = 1) -> str:
        lines = [self.title, *self._notes()]
        if self.findings:
            lines += ["", *(self._side_by_side if self.question.parts else self._ranked)(quotes)]
        if self.indirect:
            lines += self.indirect.lines()
        return "\n".join(lines + shown_of(len(self.findings), self.total))

    def __str__(self) -> str:
        return self.to_text()

    def _notes(self) -> list[str]:
        question = self.question
        notes = [str(coverage) for coverage in (question.subject, question.other) if coverage]
        if sizes := [f"{p.label}: {counted(len(p.worlds), 'document')}" for p in question.parts]:
            notes.append("; ".join(sizes) + ".")
        if not self.findings:
            least = f" with {question.min_support} sources or more" if question.min_support else ""
            what = "a direct link" if question.other else f"any {question.direction}"
            notes.append(f"The evidence considered does not state {what}{least}.")
        return notes

    def _labelled(self) -> Iterator[tuple[str, Finding]]:
        for finding, parts in zip(self.findings, self.by_part, strict=True):
            if not parts:
                yield "", finding
            for part, said in zip(self.question.parts, parts, strict=True):
                if said:
                    yield part.label, said

    def _ranked(self, quotes: int) -> list[str]:
        headings = ("Cause", "Effect", "Sign", "Sources", "Moved", "First", "Last", "Told as")
        rows = [
            (f.cause, f.effect, f.sign_text, f.sources, f.movement, f.first, f.last, f.modality)
            for f in self.findings
        ]
        return table(headings, rows, [_quoted(finding, quotes) for finding in self.findings])

    def _side_by_side(self, quotes: int) -> list[str]:
        labels = [part.label for part in self.question.parts]
        rows, beneath = [], []
        for finding, parts in zip(self.findings, self.by_part, strict=True):
            rows.append((finding.cause, finding.effect, *map(_cell, parts)))
            said = [(label, each) for label, each in zip(labels, parts, strict=True) if each]
            beneath.append([f"{at}: {line}" for at, each in said for line in _quoted(each, quotes)])
        return table(("Cause", "Effect", *labels), rows, beneath)


def find_influences(
    ledger: Ledger, concept_of: dict[str, str], question: Question, limit: int | None
) -> Influences:
    near, far = (1, 0) if question.direction == "drivers" else (0, 1)
    subject, other = set(question.subject.variables), question.other
    links = [
        link
        for ends, link in ledger.graph.links.items()
        if ends[near] in subject and (other is None or ends[far] in other.variables)
    ]
    names = concept_of | _narrowed(concept_of, question.subject)
    names |= _narrowed(concept_of, other) if other else {}
    rows = []
    for ends, claims in ledger.rolled_up(links, names).items():
        in_parts = [[c for c in claims if c.world in part.worlds] for part in question.parts]
        parts = tuple(ledger.finding(ends, some) if some else None for some in in_parts)
        finding = ledger.finding(ends, claims)
        is_manual = any(claim.origin == "manual" for claim in claims)
        if (finding.sources >= question.min_support or is_manual) and (any(parts) or not parts):
            rows.append((finding, parts))
    rows.sort(key=lambda row: _rank(row[0]))
    shown = _in_turn(rows)[:limit]
    return Influences(question, tuple(r[0] for r in shown), tuple(r[1] for r in shown), len(rows))


_Row = tuple[Finding, tuple[Finding | None, ...]]


def _rank(finding: Finding) -> tuple[object, ...]:
    """Among equals, a link between synonyms ("wages" and "salaries") says the least."""
    is_circular = read_phrase(finding.cause).says_the_same(read_phrase(finding.effect))
    return -finding.sources, is_circular, -finding.belief, finding.cause, finding.effect


def _in_turn(rows: list[_Row]) -> list[_Row]:
    """Order by the best rank in any part, so that a small part is not crowded out."""
    best = [len(rows)] * len(rows)
    for column in zip(*(parts for _, parts in rows), strict=True):
        said = sorted((-each.sources, place) for place, each in enumerate(column) if each)
        for rank, (_, place) in enumerate(said):
            best[place] = min(best[place], rank)
    return [rows[place] for place in sorted(range(len(rows)), key=best.__getitem__)]


def _narrowed(concept_of: dict[str, str], coverage: Coverage) -> dict[str, str]:
    """Where a name covers part of a concept, its row must not bear the name of the whole."""
    covered = set(coverage.variables)
    partial = {concept for name, concept in concept_of.items() if name not in covered}
    first: dict[str, str] = {}
    return {
        name: first.setdefault(concept_of[name], name)
        for name in coverage.variables
        if concept_of[name] in partial and concept_of[name] not in covered
    }


def _best(finding: Finding, quotes: int) -> Sequence[Citation]:
    """A contested finding always shows both sides."""
    return finding.citations[: max(quotes, 2) if quotes and finding.contested else quotes]


def _quoted(finding: Finding, quotes: int) -> list[str]:
    marks = {1: "(+) ", -1: "(-) "} if finding.contested else {}
    return [marks.get(each.sign or 0, "") + str(each) for each in _best(finding, quotes)]


def _cell(finding: Finding | None) -> str:
    if finding is None:
        return "none"
    expected = "expected" if finding.modality == "expected" else None
    parts = (finding.sign_text, counted(finding.sources, "source"), finding.movement, expected)
    return ", ".join(filter(None, parts))


def _csv_row(label: str, finding: Finding) -> list[object]:
    best = finding.citations[0]
    worlds = "; ".join(sorted(each.world for each in finding.citations if each.world))
    values = [getattr(finding, name) for name in _CSV_FIELDS]
    return [*([label] if label else []), *values, *finding.votes, best.quote, best.world, worlds]


def _statement(finding: Finding, quotes: int) -> str:
    dates = " to ".join(dict.fromkeys(filter(None, (finding.first, finding.last))))
    split = "{} say raises and {} lowers".format(*finding.votes) if finding.contested else ""
    told = "observed and expected" if finding.modality == "both" else finding.modality
    facts = "; ".join(filter(None, (counted(finding.sources, "source"), dates, told, split)))
    claim = f"**{escaped(finding.cause)}** {_VERBS[finding.sign]} **{escaped(finding.effect)}**"
    return f"- {claim} ({facts}): " + "; ".join(map(cited, _best(finding, max(quotes, 1))))
