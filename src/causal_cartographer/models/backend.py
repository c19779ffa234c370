"""What every back end takes and gives. A back end only transports: `Model` checks and caches."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal, Protocol, TypeAlias

from causal_cartographer.errors import ModelSetupError
from causal_cartographer.models.usage import Usage

DEFAULT_IDENTITY = "local:SmolLM3-3B"

Finish: TypeAlias = Literal["complete", "truncated", "refused"]


@dataclass(frozen=True, slots=True)
class Request:
    """One call. `system` and `examples` are its fixed prefix, which engines cache.

    At most one of `choices`, `schema` and `grammar` (GBNF) shapes the reply. A back end that
    cannot enforce one ignores it, so the prompt must describe the shape too. `follow_ups` are
    (reply, user's answer) turns after `user`. With `as_list`, the default model reads the examples
    and the question as one list, which spares each call the nine tokens that end a chat turn.
    """

    system: str
    user: str
    examples: tuple[tuple[str, str], ...] = ()
    follow_ups: tuple[tuple[str, str], ...] = ()
    choices: tuple[str, ...] = ()
    schema: dict[str, Any] | None = None
    grammar: str | None = None
    max_tokens: int = 256
    temperature: float = 0.0
    seed: int = 0
    as_list: bool = False

    def turns(self) -> Iterator[tuple[Literal["user", "assistant"], str]]:
        for question, answer in self.examples:
            yield "user", question
            yield "assistant", answer
        yield "user", self.user
        for reply, answer in self.follow_ups:
            yield "assistant", reply
            yield "user", answer

    def texts(self) -> list[str]:
        return [self.system, *(text for _, text in self.turns())]


@dataclass(frozen=True, slots=True)
class Reply:
    """`probabilities` are over a request's choices and sum to 1, where the back end gives them.
    `input_tokens` includes the `prefix_tokens` that the engine did not have to read again.
    `retries` are the requests that failed in transport before this one got through."""

    text: str
    finish: Finish = "complete"
    probabilities: dict[str, float] | None = None
    input_tokens: int = 0
    prefix_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = None
    retries: int = 0

    @property
    def usage(self) -> Usage:
        return Usage(
            calls=1 + self.retries,
            retries=self.retries,
            input_tokens=self.input_tokens,
            prefix_tokens=self.prefix_tokens,
            output_tokens=self.output_tokens,
            cost=self.cost,
        )


def without_thinking(text: str) -> str:
    """Open reasoning models put their notes before the reply."""
    return re.sub(r"\A\s*<think>.*?</think>", "", text, flags=re.S).strip()


class Backend(Protocol):
    """Making one is cheap: nothing is imported, fetched or loaded before the first call."""

    @property
    def identity(self) -> str:
        """Names the model in cache keys and reports. It never holds a key."""

    @property
    def is_small(self) -> bool:
        """Whether it does better with one sentence at a time than with a whole passage."""

    @property
    def concurrency(self) -> int:
        """How many calls are worth running at once."""

    def complete(self, request: Request) -> Reply:
        """Raise `ModelError` if this call failed, `ModelUnavailableError` if all will."""

    def close(self) -> None: ...


class NoBackend:
    """`--model none`: formulas and signs only."""

    identity = "none"
    is_small = True
    concurrency = 1

    def complete(self, request: Request) -> Reply:
        raise ModelSetupError("This needs a language model. Leave out `--model none`.")

    def close(self) -> None:
        """There is nothing to release."""
