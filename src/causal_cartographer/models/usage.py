"""What model calls used."""

from dataclasses import asdict, dataclass, fields
from typing import TypeVar

Error = TypeVar("Error", bound=Exception)


@dataclass(frozen=True, slots=True)
class Usage:
    """`calls` reached the model, `retries` among them; `cached_calls` did not, and used nothing.

    `input_tokens` includes the `prefix_tokens` that the engine had cached. `seconds` adds up the
    calls' own times. `cost` is in US dollars, or None where no price is known.
    """

    calls: int = 0
    cached_calls: int = 0
    retries: int = 0
    input_tokens: int = 0
    prefix_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0.0
    cost: float | None = None

    def __add__(self, other: "Usage") -> "Usage":
        counts = [field.name for field in fields(self) if field.name != "cost"]
        costs = [cost for cost in (self.cost, other.cost) if cost is not None]
        totals = {name: getattr(self, name) + getattr(other, name) for name in counts}
        return Usage(**totals, cost=sum(costs) if costs else None)

    def to_json(self) -> dict[str, float | None]:
        return asdict(self) | {"seconds": round(self.seconds, 3)}

    def __str__(self) -> str:
        cost = "" if self.cost is None else f", ${self.cost:.4f}"
        return (
            f"{self.calls} calls, {self.retries} retries, {self.cached_calls} from the cache; "
            f"{self.input_tokens:,} tokens in ({self.prefix_tokens:,} from a cached prefix), "
            f"{self.output_tokens:,} out; {self.seconds:.1f} s{cost}"
        )


def with_usage(error: Error, usage: Usage) -> Error:
    """Note on an error what the failed call used, so that it is still counted."""
    vars(error)["usage"] = usage
    return error


def usage_of(error: Exception) -> Usage:
    usage: Usage = vars(error).get("usage", Usage())
    return usage
