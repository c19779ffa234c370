"""What an atlas stores: what each document said, in its own names, and the user's edits.

Variables and links are not here. `derive` works them out from these records.
"""

import hashlib
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from causal_cartographer.core.values import Modality, Scalar, Setting, Trend, VariableType

Origin: TypeAlias = Literal["stated", "assumed", "manual", "imported"]
Direction: TypeAlias = Literal["up", "down", "flat", "true", "false"]
Strength: TypeAlias = Literal["weak", "moderate", "strong"]
WorldState: TypeAlias = Literal["read", "failed", "imported"]
EditKind: TypeAlias = Literal[
    "merge", "split", "rename", "link", "reject", "sign", "value", "formula", "concept"
]

DEFAULT_CONFIDENCE = 0.7
_POLARITY = {"up": 1, "true": 1, "down": -1, "false": -1}


@dataclass(frozen=True, slots=True)
class Document:
    """One text to read. `date` is in ISO form."""

    id: str
    text: str = ""
    title: str | None = None
    date: str | None = None
    source: str | None = None
    metadata: dict[str, Any] = field(default_factory=dict)

    @property
    def digest(self) -> str:
        """Tells texts apart, whatever their line ends and spacing."""
        return hashlib.sha256(" ".join(self.text.split()).encode()).hexdigest()


@dataclass(frozen=True, slots=True)
class Source:
    """A stored document, and how its reading went. `dropped` counts failed checks by reason."""

    document: Document
    state: WorldState = "imported"
    reader: str | None = None
    error: str | None = None
    dropped: dict[str, int] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Definition:
    """What a name means. One with no world was imported, and its name is kept exactly."""

    name: str
    world: str | None = None
    description: str | None = None
    type: VariableType | None = None
    values: tuple[Scalar, ...] | str | None = None
    aliases: tuple[str, ...] = ()
    formula: str | None = None


@dataclass(frozen=True, slots=True)
class Claim:
    """One statement that a cause moves an effect. If stated, `text[start:end] == quote`."""

    cause: str
    effect: str
    world: str | None = None
    origin: Origin = "stated"
    sign: int | None = None
    quote: str | None = None
    start: int | None = None
    end: int | None = None
    cause_text: str | None = None
    effect_text: str | None = None
    cause_direction: Direction | None = None
    effect_direction: Direction | None = None
    modality: Modality = "observed"
    description: str | None = None
    context: str | None = None
    type: str | None = None
    strength: Strength | float | None = None
    confidence: float | None = None
    function: str | None = None  # another program's code for the link: kept as text, never run
    sources: int = 1  # more than 1 only for an imported link that gave its support and no quotes


@dataclass(frozen=True, slots=True)
class Observation:
    """The value that one document gives to one name."""

    name: str
    world: str
    trend: Trend | None = None
    value: Scalar | None = None
    unit: str | None = None
    modality: Modality = "observed"
    context: str | None = None
    quote: str | None = None
    start: int | None = None
    end: int | None = None

    @property
    def setting(self) -> Setting:
        return Setting(self.trend, self.value, self.unit)


@dataclass(frozen=True, slots=True)
class Verdict:
    """Whether two normalised names, `first < second`, mean one variable. None is pending."""

    first: str
    second: str
    same: bool | None
    score: float = 0.0


@dataclass(frozen=True, slots=True)
class Edit:
    """A user's correction. `subject` and `other` list the documents' own names for a variable,
    so the edit still finds it after later merges."""

    kind: EditKind
    subject: tuple[str, ...]
    other: tuple[str, ...] = ()
    detail: dict[str, Any] = field(default_factory=dict)


@dataclass(slots=True)
class Evidence:
    """A set of records: one document's reading, an imported graph or a whole atlas."""

    sources: list[Source] = field(default_factory=list)
    definitions: list[Definition] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)
    observations: list[Observation] = field(default_factory=list)
    verdicts: list[Verdict] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)


def sign_of(cause: Direction | None, effect: Direction | None) -> int | None:
    """Two things that move the same way have a positive link.

    >>> sign_of("down", "down"), sign_of("true", "down"), sign_of("up", "flat")
    (1, -1, None)
    """
    return _POLARITY.get(cause or "", 0) * _POLARITY.get(effect or "", 0) or None
