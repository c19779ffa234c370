"""The shape of atlas JSON, for checking what is imported."""

import datetime
import re
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    StrictBool,
    StrictInt,
    StrictStr,
    StringConstraints,
)

from causal_cartographer.core.evidence import (
    Direction,
    Edit,
    Origin,
    Strength,
    WorldState,
)
from causal_cartographer.core.values import Modality, Scalar, Trend, VariableType

MOST_NESTING = 80
MOST_SOURCES = 10**9


def _iso_date(text: str) -> str:
    if not re.fullmatch(r"[0-9]{4}(-[0-9]{2}(-[0-9]{2}([T ].+)?)?)?", text):
        raise ValueError("a date is written 2020, 2020-04 or 2020-04-15")
    datetime.date.fromisoformat((text + "-01-01")[:10])
    return text


def _bounded(value: Scalar) -> Scalar:
    if isinstance(value, int) and abs(value) > 1e308:
        raise ValueError("the number is too large")
    return value


def _shallow(metadata: dict[str, Any]) -> dict[str, Any]:
    level: list[Any] = [metadata]
    for _ in range(MOST_NESTING):
        nested = (each for each in level if isinstance(each, dict | list))
        level = [part for e in nested for part in (e.values() if isinstance(e, dict) else e)]
        if not level:
            return metadata
    raise ValueError(f"it is nested deeper than the limit of {MOST_NESTING} levels")


Name = Annotated[str, StringConstraints(pattern=r"\S")]
Number = Annotated[float, Field(strict=True, allow_inf_nan=False)]
Value = Annotated[StrictBool | StrictInt | Number | StrictStr, AfterValidator(_bounded)]
Count = Annotated[int, Field(ge=0, le=MOST_SOURCES)]
Share = Annotated[float, Field(ge=0, le=1)]
Offset = Annotated[int, Field(ge=0, lt=2**62)]


class Entry(BaseModel):
    """Unknown keys are collected, so that a misspelt one can be reported."""

    model_config = ConfigDict(extra="allow", defer_build=True)

    @property
    def known(self) -> dict[str, Any]:
        """The fields of the schema, without the unknown keys."""
        return dict(self.__dict__)


class VariableEntry(Entry):
    name: Name
    description: str | None = None
    type: VariableType | None = None
    values: tuple[Value, ...] | str | None = None
    aliases: list[Name] | None = None
    formula: str | None = None


class LinkDetails(Entry):
    sign: Literal[1, -1] | None = None
    description: str | None = None
    context: str | None = None
    type: str | None = None
    strength: Strength | Number | None = None
    confidence: Share | None = None
    function: str | None = None


class EvidenceEntry(LinkDetails):
    model_config = ConfigDict(coerce_numbers_to_str=True)  # as for a world's id

    world: Name | None = None
    origin: Origin | None = None
    quote: str | None = None
    start: Offset | None = None
    end: Offset | None = None
    cause_text: str | None = None
    effect_text: str | None = None
    cause_direction: Direction | None = None
    effect_direction: Direction | None = None
    modality: Modality = "observed"
    sources: Count = 1


class LinkEntry(LinkDetails):
    cause: Name
    effect: Name
    contested: bool | None = None
    support: Count | None = None
    belief: Share | None = None
    evidence: list[EvidenceEntry] | None = None


class ValueEntry(Entry):
    trend: Trend | None = None
    value: Value | None = None
    unit: str | None = None
    modality: Modality = "observed"
    context: str | None = None
    quote: str | None = None
    start: Offset | None = None
    end: Offset | None = None


class WorldEntry(Entry):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: Name
    title: str | None = None
    date: Annotated[str, AfterValidator(_iso_date)] | None = None
    source: str | None = None
    metadata: Annotated[dict[str, Any], AfterValidator(_shallow)] | None = None
    state: WorldState = "imported"
    error: str | None = None
    dropped: dict[str, int] | None = None
    text: str | None = None
    values: dict[Name, ValueEntry] | None = None
    other_values: dict[Name, list[ValueEntry]] | None = None


class DefinitionRecord(VariableEntry):
    world: Name | None = None


class ClaimRecord(EvidenceEntry):
    cause: Name
    effect: Name
    origin: Origin = "stated"


class ObservationRecord(ValueEntry):
    name: Name
    world: Name


class VerdictRecord(Entry):
    first: Name
    second: Name
    same: bool | None
    score: Number = 0.0


class Readings(Entry):
    """The records behind the graph, in the documents' own names."""

    graph_digest: str
    readers: dict[str, str]
    definitions: list[DefinitionRecord]
    claims: list[ClaimRecord]
    observations: list[ObservationRecord]


class AtlasFile(Entry):
    format: str
    version: int
    variables: list[VariableEntry] = Field(default_factory=list)
    links: list[LinkEntry] = Field(default_factory=list)
    worlds: list[WorldEntry] = Field(default_factory=list)
    readings: Readings | None = None
    verdicts: list[VerdictRecord] = Field(default_factory=list)
    edits: list[Edit] = Field(default_factory=list)
