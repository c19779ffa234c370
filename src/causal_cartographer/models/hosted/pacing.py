"""When the next request to a server may start."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager


class Pacer:
    """Limits the requests in flight, spaces their starts evenly, and holds all back when told."""

    def __init__(self, concurrency: int, requests_per_minute: float | None) -> None:
        self._seats = threading.Semaphore(concurrency)
        self._gap = 60 / requests_per_minute if requests_per_minute else 0.0
        self._next_start = 0.0
        self._lock = threading.Lock()
        self._stopped = threading.Event()

    @contextmanager
    def turn(self) -> Iterator[None]:
        with self._seats:
            while not self._stopped.is_set() and (wait := self._try_to_start()):
                self.sleep(wait)
            yield

    def hold_all(self, seconds: float) -> None:
        """A rate limit is the account's, so one request's refusal holds for the others."""
        with self._lock:
            self._next_start = max(self._next_start, time.monotonic() + seconds)

    def count(self, requests: int) -> None:
        """Make up for requests that were sent elsewhere, without a turn."""
        if requests:
            with self._lock:
                self._next_start = max(self._next_start, time.monotonic()) + requests * self._gap

    def sleep(self, seconds: float) -> None:
        self._stopped.wait(seconds)

    def stop(self) -> None:
        """End every wait, now and from now on."""
        self._stopped.set()

    def _try_to_start(self) -> float:
        with self._lock:
            now = time.monotonic()
            if now < self._next_start:
                return self._next_start - now
            self._next_start = now + self._gap
            return 0.0
