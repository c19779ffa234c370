"""Cache replies many to a commit. A commit waits for the disk, and a cluster answers faster."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from causal_cartographer.errors import StorageError
from causal_cartographer.models.model import ReplyCache
from causal_cartographer.store.database import Database

_SECONDS = 1.0


class HeldReplies:
    """Holds a reply back only if others were written within the last second. So a kill loses at
    most a second's worth of replies, and any other end loses none that the disk will take."""

    def __init__(self, cache: ReplyCache, database: Database) -> None:
        self._cache, self._database = cache, database
        self._held: dict[str, dict[str, str]] = {}
        self._due = 0.0
        self._is_closed = False
        self._lock = threading.Lock()

    def get(self, key: str, world: str) -> str | None:
        with self._lock:
            reply = next(iter(self._held.get(key, {}).values()), None)
        if reply is None:
            return self._cache.get(key, world)
        if world:
            self.put(key, world, reply)  # it must outlive the document that first asked
        return reply

    def put(self, key: str, world: str, reply: str) -> None:
        with self._lock:
            self._held.setdefault(key, {})[world] = reply
            if is_due := self._is_closed or time.monotonic() >= self._due:
                self._due = time.monotonic() + _SECONDS
        if is_due:
            self._write()

    @contextmanager
    def writing(self, atlas: Database) -> Iterator[None]:
        """A transaction in which to store documents, which files the replies about them. So those
        held are written first, and are held again if it rolls back."""
        taken: dict[str, dict[str, str]] = {}
        try:
            with atlas.writing():
                with self._database.writing(), self._lock:
                    taken, self._held = self._held, {}
                    for key, by_world in taken.items():
                        for world, reply in by_world.items():
                            self._cache.put(key, world, reply)
                yield
        except BaseException:
            with self._lock:
                for key, by_world in taken.items():
                    self._held.setdefault(key, {}).update(by_world)
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, stop: type[BaseException] | None, *_: object) -> None:
        self._is_closed = True
        try:
            self._write()
        except StorageError:
            if stop is None:  # else it would hide why the run stopped, and how to resume
                raise

    def _write(self) -> None:
        if self._held:
            with self.writing(self._database):
                pass
