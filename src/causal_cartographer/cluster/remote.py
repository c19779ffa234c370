"""The language model, the gate and the embedder, with their work done on a cluster."""

import math
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from typing import Self, TypeVar

import numpy as np

from causal_cartographer.cluster.recipes import recipe_for
from causal_cartographer.cluster.scheduler import Scheduler
from causal_cartographer.cluster.seats import Worker
from causal_cartographer.cluster.worker import NotBegunError, Station, WorkerLostError
from causal_cartographer.errors import ModelError, ModelUnavailableError
from causal_cartographer.extraction.gate import Screening
from causal_cartographer.extraction.windows import Window
from causal_cartographer.models.backend import Backend, Reply, Request
from causal_cartographer.models.embeddings import Embedder
from causal_cartographer.models.encoder import Floats
from causal_cartographer.models.hosted.backend import HostedBackend
from causal_cartographer.models.hosted.pacing import Pacer
from causal_cartographer.models.options import ModelChoice, ModelOptions
from causal_cartographer.models.prices import list_price
from causal_cartographer.models.specs import make_embedder
from causal_cartographer.models.threads import ordered_map
from causal_cartographer.models.usage import Usage, usage_of

T = TypeVar("T")
Argument = TypeVar("Argument")

ATTEMPTS = 3
_MOST_FALSE_STARTS, _PAUSE = 100, 0.05
_FAILURES_THAT_STOP_A_RUN = 4
_LEAST_TEXTS_IN_A_JOB = 32


class Cluster:
    """A back end whose calls run on workers, within one budget and one rate limit for them all."""

    def __init__(self, scheduler: Scheduler, choice: ModelChoice, backend: Backend) -> None:
        self.identity, self.is_small = backend.identity, backend.is_small
        self._scheduler = scheduler
        self._budget = choice.options.budget
        is_hosted = isinstance(backend, HostedBackend)
        self._pacer = Pacer(1, choice.options.requests_per_minute if is_hosted else None)
        self._failed_in_a_row: Counter[str] = Counter()

    @classmethod
    @contextmanager
    def connect(
        cls, address: str, choice: ModelChoice, backend: Backend, spare_seats: int = 0
    ) -> Iterator[Self]:
        """`backend` is what `choice` makes here. It is only asked its name, and never loaded.

        A spare seat keeps a model busy between calls, but a call in it has to wait its turn.
        """
        scheduler = Scheduler(address, recipe_for(choice, backend), spare_seats)
        with closing(cls(scheduler, choice, backend)) as cluster:
            scheduler.connect()
            yield cluster

    @property
    def concurrency(self) -> int:
        """One more than the seats, so that something is ready when a seat comes free."""
        return max(self._scheduler.seats.total, 1) + 1

    def complete(self, request: Request) -> Reply:
        tried: list[Worker] = []

        def call(worker: Worker) -> Reply:
            tried.append(worker)
            return self._complete_on(worker, request)

        reply = self._seated("calling the model", call)
        return replace(reply, retries=reply.retries + len(tried) - 1)

    def lend(self, work: Callable[[Backend], T]) -> T:
        """Run `work` with a seat of its own, and from its start again if that worker is lost."""

        def on(worker: Worker) -> T:
            return work(_Seat(self.identity, self.is_small, lambda r: self._complete_on(worker, r)))

        return self._seated("calling the model", on)

    def screen(self, text: str) -> dict[Window, Screening | None]:
        """What the gate makes of each sentence."""
        return self._job("screening the text", Station.screen, text)

    @staticmethod
    def can_run(embedder: Embedder) -> bool:
        """Workers embed with the local model. A hosted one takes no time of this process."""
        return embedder.identity == make_embedder("local", ModelOptions()).identity

    def embed(self, texts: Sequence[str]) -> Floats:
        size = max(math.ceil(len(texts) / self.concurrency), _LEAST_TEXTS_IN_A_JOB)
        parts = [texts[start : start + size] for start in range(0, len(texts) or 1, size)]
        vectors = ordered_map(
            lambda part: self._job("embedding", Station.embed, part), parts, self.concurrency
        )
        return np.concatenate(list(vectors))

    def close(self) -> None:
        self._scheduler.close()
        self._pacer.stop()

    def _job(self, doing: str, job: Callable[[Station, Argument], T], argument: Argument) -> T:
        return self._seated(doing, lambda worker: self._scheduler.run(worker, job, argument))

    def _seated(self, doing: str, work: Callable[[Worker], T]) -> T:
        """After a loss the work has a worker to itself, so only the work that kills it fails."""
        losses = false_starts = 0
        while losses < ATTEMPTS and false_starts < _MOST_FALSE_STARTS:
            with self._scheduler.seats.take(alone=losses > 0) as worker:
                try:
                    result = work(worker)
                except NotBegunError:
                    false_starts += 1
                    time.sleep(_PAUSE)
                    continue
                except WorkerLostError:
                    losses += 1
                    continue
            self._failed_in_a_row[doing] = 0
            return result
        self._failed_in_a_row[doing] += 1
        if self._failed_in_a_row[doing] >= _FAILURES_THAT_STOP_A_RUN:
            raise ModelUnavailableError(
                f"Stopped, since worker after worker dies while {doing}. See their logs, and "
                "check that the model fits in their memory."
            )
        raise ModelError(
            f"{ATTEMPTS} workers died in turn while {doing} for this. See their logs and memory."
        )

    def _complete_on(self, worker: Worker, request: Request) -> Reply:
        most = (0, 0)
        if self._budget.is_limited:  # only the worker knows how much room its model gets to think
            most = self._scheduler.run(worker, Station.most_used, request)
        with self._budget.hold(self.identity, *most) as spend:
            with self._pacer.turn():
                pass
            try:
                reply = self._scheduler.run(worker, Station.complete, request)
            except WorkerLostError:
                if self._budget.is_limited:  # it may have been billed
                    cost = list_price(self.identity, *most)
                    spend(Usage(input_tokens=most[0], output_tokens=most[1], cost=cost))
                raise
            except ModelError as error:
                if usage_of(error).input_tokens:
                    spend(usage_of(error))
                self._pacer.count(usage_of(error).retries)
                raise
            spend(reply.usage)
        self._pacer.count(reply.retries)
        return reply


@dataclass(frozen=True, slots=True)
class _Seat:
    identity: str
    is_small: bool
    call: Callable[[Request], Reply]
    concurrency: int = 1

    def complete(self, request: Request) -> Reply:
        return self.call(request)

    def close(self) -> None:
        """The model belongs to the worker."""
