"""What a reader finds in a text, before it is checked and turned into records."""

from dataclasses import dataclass, field
from typing import Any

from causal_cartographer.core.evidence import Direction
from causal_cartographer.extraction.sentences import Span


@dataclass(frozen=True, slots=True)
class Phrase:
    """Words that name a variable, and the way in which the text says it moved."""

    span: Span
    direction: Direction | None
    expected: bool = False


@dataclass(frozen=True, slots=True)
class Finding:
    """A possible claim. `details` holds any further fields of `Claim`."""

    cause: Phrase
    effect: Phrase
    confidence: float | None = None
    details: dict[str, Any] = field(default_factory=dict)

    @property
    def span(self) -> Span:
        ends = (self.cause.span, self.effect.span)
        return Span(min(end.start for end in ends), max(end.end for end in ends))
