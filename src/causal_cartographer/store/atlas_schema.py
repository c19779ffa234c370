"""The shape of atlas JSON, for checking what is imported."""

import datetime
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
    Claim,
    Definition,
    Direction,
    Edit,
    Observation,
    Origin,
    Strength,
    Verdict,
    WorldState,
)
from causal_cartographer.core.values import Modality, Trend, VariableType


def _iso_date(text: str) -> str:
    datetime.date.fromisoformat((text + "-01-01")[:10])
    return text


Name = Annotated[str, StringConstraints(pattern=r"\S")]
Number = Annotated[float, Field(strict=True, allow_inf_nan=False)]
Value = StrictBool | StrictInt | Number | StrictStr
Share = Annotated[float, Field(ge=0, le=1)]
Offset = Annotated[int, Field(ge=0, lt=2**62)]


class Entry(BaseModel):
    """Unknown keys are collected, so that a misspelt one can be reported."""

    model_config = ConfigDict(extra="allow", defer_build=True)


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
    world: str | None = None
    origin: Origin | None = None
    quote: str | None = None
    start: Offset | None = None
    end: Offset | None = None
    cause_text: str | None = None
    effect_text: str | None = None
    cause_direction: Direction | None = None
    effect_direction: Direction | None = None
    modality: Modality = "observed"
    sources: Annotated[Offset, Field(ge=1)] = 1


class LinkEntry(LinkDetails):
    cause: Name
    effect: Name
    contested: bool | None = None
    support: Offset | None = None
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
    metadata: dict[str, Any] | None = None
    state: WorldState = "imported"
    error: str | None = None
    dropped: dict[str, int] | None = None
    text: str | None = None
    values: dict[Name, ValueEntry] | None = None
    other_values: dict[Name, list[ValueEntry]] | None = None


class Readings(Entry):
    """The records behind the graph, in the documents' own names."""

    graph_digest: str
    readers: dict[str, str]
    definitions: list[Definition]
    claims: list[Claim]
    observations: list[Observation]


class AtlasFile(Entry):
    format: str
    version: int
    variables: list[VariableEntry] = Field(default_factory=list)
    links: list[LinkEntry] = Field(default_factory=list)
    worlds: list[WorldEntry] = Field(default_factory=list)
    readings: Readings | None = None
    verdicts: list[Verdict] = Field(default_factory=list)
    edits: list[Edit] = Field(default_factory=list)
