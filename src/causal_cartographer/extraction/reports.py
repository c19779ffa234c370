"""What adding documents did, or would do."""

from collections import Counter
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, TypeAlias

from causal_cartographer.core.evidence import Document
from causal_cartographer.core.text import counted
from causal_cartographer.documents.inputs import Problem
from causal_cartographer.models.usage import Usage

Status: TypeAlias = Literal["added", "unchanged", "replaced", "failed"]


@dataclass(frozen=True, slots=True)
class Outcome:
    """What became of one document. `claims` and `dropped` count what this run found in it.

    `message` is why it failed, or something to know, such as that its id was taken.
    """

    id: str
    status: Status
    title: str | None = None
    claims: int = 0
    dropped: dict[str, int] = field(default_factory=dict)
    seconds: float = 0.0
    message: str | None = None

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"seconds": round(self.seconds, 3)}


@dataclass(frozen=True, slots=True)
class AddProgress:
    """One step of a run: a problem met while loading, a document done, or a stage begun.

    While loading, `total` is the number of documents found so far.
    """

    stage: Literal["loading", "reading", "merging"]
    done: int
    total: int
    outcome: Outcome | None = None
    problem: Problem | None = None


@dataclass(frozen=True, slots=True)
class AddReport:
    """`pending_merges` counts the pairs of names that still wait for a model's verdict."""

    documents: tuple[Outcome, ...]
    problems: tuple[Problem, ...] = ()
    pending_merges: int = 0
    usage: Usage = field(default_factory=Usage)
    seconds: float = 0.0

    def count(self, status: Status) -> int:
        return sum(outcome.status == status for outcome in self.documents)

    @property
    def ok(self) -> bool:
        """Whether everything that was given is now in the atlas, and read."""
        return not (self.problems or self.count("failed"))

    @property
    def claims(self) -> int:
        return sum(outcome.claims for outcome in self.documents)

    @property
    def dropped(self) -> dict[str, int]:
        """What the model said and the checks threw out, by reason."""
        return dict(sum((Counter(outcome.dropped) for outcome in self.documents), Counter()))

    @property
    def seconds_per_document(self) -> float | None:
        """The run's time, merging included, over the documents that it read."""
        read = len(self.documents) - self.count("unchanged")
        return self.seconds / read if read else None

    def to_json(self) -> dict[str, Any]:
        return {
            "documents": [outcome.to_json() for outcome in self.documents],
            "problems": [asdict(problem) for problem in self.problems],
            "claims": self.claims,
            "dropped": self.dropped,
            "pending_merges": self.pending_merges,
            "usage": self.usage.to_json(),
            "seconds": round(self.seconds, 3),
        }

    def __str__(self) -> str:
        statuses = Counter(outcome.status for outcome in self.documents)
        counts = ", ".join(f"{number:,} {status}" for status, number in sorted(statuses.items()))
        parts = [f"{counted(len(self.documents), 'document')}: {counts}."]
        if self.seconds_per_document is not None:
            pace = f"{self.seconds_per_document:.1f} s a document"
            parts.append(f"{counted(self.claims, 'claim')} found, at {pace}.")
        if dropped := self.dropped:
            reasons = ", ".join(f"{reason} {number}" for reason, number in sorted(dropped.items()))
            parts.append(f"Dropped by the checks: {reasons}.")
        if self.problems:
            parts.append(f"{counted(len(self.problems), 'problem')} in the input.")
        if self.pending_merges:
            parts.append(f"{counted(self.pending_merges, 'pair')} of names not yet judged.")
        return " ".join(parts)


@dataclass(frozen=True, slots=True)
class Preview:
    """A document as it would be stored. One that needs no reading is estimated at no tokens."""

    document: Document
    input_tokens: int = 0
    output_tokens: int = 0
    message: str | None = None

    def to_json(self) -> dict[str, Any]:
        shown = {name: getattr(self.document, name) for name in ("id", "title", "date", "text")}
        return shown | {"estimated_tokens": self.input_tokens + self.output_tokens}


@dataclass(frozen=True, slots=True)
class AddEstimate:
    """Roughly what reading would take. `cost` is in US dollars, or None with no known price."""

    documents: int
    unchanged: int
    input_tokens: int
    output_tokens: int
    cost: float | None
    seconds: float
    problems: tuple[Problem, ...] = ()

    def __str__(self) -> str:
        known = f" ({self.unchanged:,} more need no reading)" if self.unchanged else ""
        cost = (
            "no known price"
            if self.cost is None
            else f"${self.cost:,.{2 + 2 * (0 < self.cost < 1)}f}"
        )
        return (
            f"{counted(self.documents - self.unchanged, 'document')} to read{known}: about "
            f"{self.input_tokens:,} tokens in and {self.output_tokens:,} out, "
            f"{_duration(self.seconds)}, {cost}. Merging names comes on top."
        )


def _duration(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:.1f} h"
