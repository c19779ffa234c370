"""Limits on cost and tokens. A call starts only if the most that it could use still fits."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from causal_cartographer.errors import BudgetError, ModelSetupError
from causal_cartographer.models.backend import Backend, Reply, Request
from causal_cartographer.models.prices import list_price
from causal_cartographer.models.usage import Usage

_TOKENS_AROUND_A_TURN = 8


class Budget:
    """What a run may use, and has used. Concurrent calls share it."""

    def __init__(self, max_cost: float | None = None, max_tokens: int | None = None) -> None:
        self._max_cost, self._max_tokens = max_cost, max_tokens
        self._spent = Usage()
        self._held: list[Usage] = []
        self._undercount: dict[str, int] = {}
        self._changed = threading.Condition()

    @property
    def is_limited(self) -> bool:
        return self._max_cost is not None or self._max_tokens is not None

    @contextmanager
    def hold(
        self, identity: str, input_tokens: int, output_tokens: int
    ) -> Iterator[Callable[[Usage], None]]:
        """Set aside the most that a call could use, and give a function to report what it did."""
        if not self.is_limited:
            yield lambda used: None
            return

        def spend(used: Usage) -> None:
            excess = _tokens(used) - input_tokens - output_tokens
            with self._changed:
                self._spent += used
                self._undercount[identity] = max(self._undercount.get(identity, 0), excess)

        with self._changed:
            self._changed.wait_for(lambda: self._has_room(identity, input_tokens, output_tokens))
            self._held.append(most := self._most(identity, input_tokens, output_tokens))
        try:
            yield spend
        finally:
            with self._changed:
                self._held.remove(most)
                self._changed.notify_all()

    def _has_room(self, identity: str, input_tokens: int, output_tokens: int) -> bool:
        most = self._most(identity, input_tokens, output_tokens)
        if passed := self._limit_passed(self._spent + most):
            raise BudgetError(
                f"Stopped before passing {passed}: {_describe(self._spent)} used, and the next "
                f"call could use {_describe(most)}. Raise the limit to do more in one run."
            )
        # The first call goes alone, to show how this model counts a prompt.
        if self._held and identity not in self._undercount:
            return False
        return not self._limit_passed(sum(self._held, self._spent + most))

    def _most(self, identity: str, input_tokens: int, output_tokens: int) -> Usage:
        input_tokens += self._undercount.get(identity, 0)
        cost = None if self._max_cost is None else list_price(identity, input_tokens, output_tokens)
        if self._max_cost is not None and cost is None:
            raise ModelSetupError(
                f"No price is known for {identity}, so --max-cost cannot be kept. "
                "Use --max-tokens instead."
            )
        return Usage(input_tokens=input_tokens, output_tokens=output_tokens, cost=cost)

    def _limit_passed(self, usage: Usage) -> str | None:
        if self._max_tokens is not None and _tokens(usage) > self._max_tokens:
            return f"--max-tokens {self._max_tokens}"
        if self._max_cost is not None and (usage.cost or 0) > self._max_cost:
            return f"--max-cost {self._max_cost:g}"
        return None


class BudgetedBackend:
    """Keeps to a budget a back end that writes no more than a request's `max_tokens`."""

    def __init__(self, backend: Backend, budget: Budget) -> None:
        self._backend, self._budget = backend, budget

    @property
    def identity(self) -> str:
        return self._backend.identity

    @property
    def is_small(self) -> bool:
        return self._backend.is_small

    @property
    def concurrency(self) -> int:
        return self._backend.concurrency

    def complete(self, request: Request) -> Reply:
        with self._budget.hold(self.identity, *most_used(self._backend, request)) as spend:
            reply = self._backend.complete(request)
            spend(reply.usage)
        return reply

    def close(self) -> None:
        self._backend.close()


def most_used(backend: Backend, request: Request) -> tuple[int, int]:
    """The most tokens, in and out, of one call. A back end that adds to a request says so."""
    own: Callable[[Request], tuple[int, int]] | None = getattr(backend, "most_used", None)
    return own(request) if own else (most_tokens(*request.texts()), request.max_tokens)


def most_tokens(*texts: str) -> int:
    """A generous count, made without the model's tokenizer: English has over 4 bytes a token."""
    return sum(len(text.encode(errors="replace")) // 3 + _TOKENS_AROUND_A_TURN for text in texts)


def _tokens(usage: Usage) -> int:
    return usage.input_tokens + usage.output_tokens


def _describe(usage: Usage) -> str:
    return f"{_tokens(usage):,} tokens" + (f" (${usage.cost:.4f})" if usage.cost else "")
