"""What a model fills in for a passage. Every field is required, as strict back ends demand."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from causal_cartographer.core.evidence import Strength
from causal_cartographer.core.values import VariableType


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)


class Mention(Strict):
    phrase: str
    name: str
    direction: Literal["up", "down", "flat", "true", "false", "unknown"]


class ClaimEntry(Strict):
    sentence: int
    cause: Mention
    effect: Mention
    expected: bool
    description: str
    context: str | None
    type: Literal["direct", "indirect"]
    strength: Strength | None
    confidence: Literal["low", "medium", "high"]
    formula: str | None


class ValueEntry(Strict):
    sentence: int
    of: Mention
    value: str | None
    expected: bool
    context: str | None


class VariableEntry(Strict):
    name: str
    description: str
    type: VariableType
    values: list[str] | None


class ConfounderEntry(Strict):
    name: str = Field(min_length=1)
    description: str
    affects: list[str]


class LinkEntry(Strict):
    cause: str
    effect: str
    description: str
    context: str | None


class Glossary(Strict):
    links: list[LinkEntry]
    variables: list[VariableEntry]
    confounders: list[ConfounderEntry]


class PassageReading(Strict):
    claims: list[ClaimEntry]
    values: list[ValueEntry]
    variables: list[VariableEntry]
    confounders: list[ConfounderEntry]


class AgentStep(Strict):
    thought: str
    search: list[str] = Field(max_length=4)
