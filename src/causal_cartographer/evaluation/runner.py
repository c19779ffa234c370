"""Put each query to each method, within a time limit, and keep every outcome."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol, runtime_checkable

from causal_cartographer.errors import InputError, ModelError, ModelUnavailableError
from causal_cartographer.evaluation.items import LabelledQuery
from causal_cartographer.evaluation.methods import Method
from causal_cartographer.evaluation.results import Journal, Result
from causal_cartographer.models.backend import Backend, NoBackend, Reply, Request
from causal_cartographer.models.model import Model
from causal_cartographer.reasoning.answers import Answer

QUERY_SECONDS = 600.0


@dataclass(frozen=True, slots=True)
class Progress:
    """`done` counts the queries of this method that have a result, from this run or before."""

    result: Result
    done: int
    total: int


@dataclass(frozen=True, slots=True)
class Rules:
    query_timeout: float = QUERY_SECONDS
    retry_failed: bool = False
    on_progress: Callable[[Progress], None] | None = None

    def __post_init__(self) -> None:
        if not self.query_timeout > 0:
            raise InputError(f"--query-timeout cannot be {self.query_timeout}. Give some seconds.")


@runtime_checkable
class Lender(Protocol):
    """A back end with several models behind it, such as a cluster."""

    def lend(self, work: Callable[[Backend], Result]) -> Result:
        """Run `work` once a model is free for it. Raises `ModelError` if none could finish it."""


def run_method(
    method: Method, items: Sequence[LabelledQuery], backend: Backend, journal: Journal, rules: Rules
) -> None:
    """A model's results are kept from earlier runs. A baseline is always worked out afresh."""

    def is_due(item: LabelledQuery) -> bool:
        earlier = method.uses_model and journal.find(method.name, backend.identity, item)
        return not earlier or (rules.retry_failed and earlier.status == "failed")

    def attempt(item: LabelledQuery) -> Result:
        result = _attempt_when_free(method, backend, rules.query_timeout, item)
        unsaved[id(result)] = result
        return result

    unsaved: dict[int, Result] = {}
    due = list(filter(is_due, items))
    results = Model(backend).map(attempt, due) if method.uses_model else map(attempt, due)
    try:
        for done, result in enumerate(results, len(items) - len(due) + 1):
            journal.add(unsaved.pop(id(result)))
            if rules.on_progress:
                rules.on_progress(Progress(result, done, len(items)))
    except (KeyboardInterrupt, ModelUnavailableError):
        for result in list(unsaved.values()):  # paid for, but waiting behind a slower query
            journal.add(result)
        raise


class _Stoppable:
    """A back end that takes no further call once its query's time is up. The queries already run
    side by side, so it asks for no threads within one."""

    concurrency = 1

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self.identity, self.is_small = backend.identity, backend.is_small
        self.is_stopped = False

    def complete(self, request: Request) -> Reply:
        if self.is_stopped:
            raise ModelError("The query's time is up.")
        return self._backend.complete(request)

    def close(self) -> None:
        """The back end within belongs to the atlas."""


def _attempt_when_free(
    method: Method, backend: Backend, seconds: float, item: LabelledQuery
) -> Result:
    """The wait for a free model is no part of a query's time."""
    if not (method.uses_model and isinstance(backend, Lender)):
        return _attempt(method, backend, seconds, item)
    try:
        return backend.lend(lambda lent: _attempt(method, lent, seconds, item))
    except ModelError as error:
        return Result(item, method.name, backend.identity, "failed", reason=str(error))


def _attempt(method: Method, backend: Backend, seconds: float, item: LabelledQuery) -> Result:
    # No reply cache: a cached reply costs nothing, which would flatter whichever method met it.
    stoppable = _Stoppable(backend)
    model = Model(backend if isinstance(backend, NoBackend) else stoppable)
    query = replace(item.query, graph=None)
    started = time.perf_counter()
    future = _in_background(partial(method.reasoner, item.graph, query, model))
    try:
        is_late = not wait([future], min(seconds, threading.TIMEOUT_MAX)).done
    finally:
        stoppable.is_stopped = True
        if backend.concurrency == 1:
            wait([future])  # or the call in hand would eat the next query's time
    late = Answer(query, "failed", reason=f"It timed out after {seconds:g} s.")
    try:
        answer = late if is_late else future.result()
    except ModelUnavailableError:
        raise
    except (InputError, ModelError) as error:
        answer = Answer(query, "failed", reason=str(error))
    return Result(
        item,
        method.name,
        backend.identity if method.uses_model else None,
        answer.status,
        answer.answer,
        answer.reason,
        tuple(map(str, answer.steps)),
        model.usage,
        time.perf_counter() - started,
    )


def _in_background(work: Callable[[], Answer]) -> Future[Answer]:
    """Unlike a pool's thread, this one does not keep the program waiting at its end."""
    future: Future[Answer] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:  # noqa: BLE001 - `result` raises it again
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future
