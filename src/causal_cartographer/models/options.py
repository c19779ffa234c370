"""How to call a model, beyond which one it is."""

import math
from dataclasses import dataclass, field
from functools import cached_property

from causal_cartographer.errors import InputError
from causal_cartographer.models.backend import Backend
from causal_cartographer.models.budget import Budget

_LEAST = {
    "max_cost": 0,
    "max_tokens": 0,
    "concurrency": 1,
    "requests_per_minute": 0.01,
    "timeout": 0.01,
}


@dataclass(frozen=True)
class ModelOptions:
    """None leaves a setting at its default."""

    base_url: str | None = field(default=None, repr=False)
    max_cost: float | None = None
    max_tokens: int | None = None
    concurrency: int | None = None
    requests_per_minute: float | None = None
    timeout: float | None = None

    def __post_init__(self) -> None:
        for name, least in _LEAST.items():
            value = getattr(self, name)
            if value is not None and not least <= value < math.inf:
                option = "--" + name.replace("_", "-")
                raise InputError(f"{option} is {value}. Give a number of at least {least}.")

    @cached_property
    def budget(self) -> Budget:
        """Shared by the language model and the embeddings that are made with these options."""
        return Budget(self.max_cost, self.max_tokens)


@dataclass(frozen=True, slots=True)
class ModelChoice:
    """A model as the user named it, from which another process can make the same back end."""

    model: str | Backend
    options: ModelOptions
