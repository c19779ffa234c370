"""Which worker takes the next piece of work. Work holds a seat, so seats bound what is in flight.

Dask could place the work, but it would queue several pieces on a worker, run a query's clock while
it waits, and blame all of them when one kills the worker.
"""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from causal_cartographer.errors import ModelUnavailableError


@dataclass(eq=False, slots=True)
class Worker:
    address: str
    seats: int
    taken: int = 0


class Seats:
    """First come, first served. With no worker for `patience` seconds, `take` gives up."""

    def __init__(self, patience: float) -> None:
        self._patience = patience
        self._workers: list[Worker] = []
        self._queue: deque[object] = deque()
        self._stop: str | None = None
        self._changed = threading.Condition()

    @property
    def total(self) -> int:
        with self._changed:
            return sum(worker.seats for worker in self._workers)

    def add(self, worker: Worker) -> None:
        with self._changed:
            self._workers.append(worker)
            self._changed.notify_all()

    def remove(self, worker: Worker) -> None:
        with self._changed:
            self._workers.remove(worker)
            self._changed.notify_all()

    def stop(self, reason: str) -> None:
        """End every wait, now and from now on. The first reason stands."""
        with self._changed:
            self._stop = self._stop or reason
            self._changed.notify_all()

    def raise_if_stopped(self) -> None:
        if self._stop:
            raise ModelUnavailableError(self._stop)

    @contextmanager
    def take(self, alone: bool = False) -> Iterator[Worker]:
        """A seat on the least busy worker. With `alone`, all its seats, as they come free."""
        with self._changed:
            worker = self._next_free()
            count = worker.seats if alone else 1
            worker.taken += count
        try:
            if alone:
                with self._changed:
                    self._changed.wait_for(lambda: worker.taken == count or self._stop)
            yield worker
        finally:
            with self._changed:
                worker.taken -= count
                self._changed.notify_all()

    def _next_free(self) -> Worker:
        self._queue.append(ticket := object())
        try:
            self._wait_until(
                lambda: self._queue[0] is ticket and any(w.taken < w.seats for w in self._workers)
            )
            return min(self._workers, key=lambda worker: worker.taken / worker.seats)
        finally:
            self._queue.remove(ticket)
            self._changed.notify_all()

    def _wait_until(self, is_ready: Callable[[], bool]) -> None:
        while not (self._stop or is_ready()):
            if self._workers:
                self._changed.wait()
            elif not self._changed.wait_for(lambda: self._workers or self._stop, self._patience):
                self.stop(
                    f"The cluster has had no usable worker for {self._patience:g} s. "
                    "See the workers' logs, and start them again with `--memory-limit 0`."
                )
        self.raise_if_stopped()
