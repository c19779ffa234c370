"""What some work would cost, and how long it would take. It needs no network, key or model."""

import math
from dataclasses import dataclass

from causal_cartographer.models.backend import Backend
from causal_cartographer.models.prices import list_price

# Tokens a second, read and written, for one call at a time. They are rough on purpose.
_LAPTOP_RATES = (30.0, 8.0)
_SMALL_SERVER_RATES = (500.0, 30.0)
_PROVIDER_RATES = (5000.0, 60.0)
# Providers charge more for a very long prompt, so a total is priced as many ordinary calls.
_TOKENS_IN_A_CALL = 10_000


@dataclass(frozen=True, slots=True)
class Estimate:
    """`cost` is in US dollars: 0 for the embedded model, None where no price is known."""

    cost: float | None
    seconds: float


def estimate(backend: Backend, input_tokens: int, output_tokens: int) -> Estimate:
    """For this many tokens in all, over any number of calls."""
    if backend.identity == "none":
        return Estimate(0.0, 0.0)
    if backend.identity.startswith("local:"):
        reading, writing = _LAPTOP_RATES
    else:
        reading, writing = _SMALL_SERVER_RATES if backend.is_small else _PROVIDER_RATES
    seconds = (input_tokens / reading + output_tokens / writing) / backend.concurrency
    calls = max(1, math.ceil(input_tokens / _TOKENS_IN_A_CALL))
    each = list_price(backend.identity, round(input_tokens / calls), round(output_tokens / calls))
    return Estimate(None if each is None else each * calls, seconds)


def token_count(text: str) -> int:
    """About how many tokens a text is.

    >>> token_count("Crude prices fell as fuel demand slumped.")
    11
    """
    return math.ceil(len(text.encode(errors="replace")) / 4)
