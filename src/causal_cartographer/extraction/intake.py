"""The documents of one run, held on disk, and the id under which each belongs in the atlas.

All input is loaded before any is read. So faults in it are told before anything is paid for, and
a clash of ids within a run is settled by content, whichever record came first.
"""

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import astuple, dataclass, replace
from typing import Self

from causal_cartographer.core.evidence import Document, Source
from causal_cartographer.documents.identity import twin_id
from causal_cartographer.documents.inputs import Problem
from causal_cartographer.errors import InputError, StorageError
from causal_cartographer.store.evidence_store import EvidenceStore


@dataclass(frozen=True, slots=True)
class Task:
    """A document under the id that it will have. `stored` is what that id holds now."""

    document: Document
    stored: Source | None = None
    needs_reading: bool = True
    message: str | None = None


class Intake:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.total = 0
        self.problems: list[Problem] = []
        self._connection = connection
        connection.execute("CREATE TABLE given (id TEXT, digest TEXT, document TEXT)")
        connection.execute("CREATE INDEX given_by_id ON given (id, digest)")

    @classmethod
    @contextmanager
    def open(cls) -> Iterator[Self]:
        try:
            with closing(sqlite3.connect("")) as connection:  # a temporary file, gone at a kill
                yield cls(connection)
        except sqlite3.OperationalError as error:
            raise StorageError(
                f"The input could not be set aside in a temporary file ({error}). "
                "Free some space, or point TMPDIR at another disk."
            ) from error

    def take(
        self,
        loaded: Iterable[Document | Problem],
        limit: int | None,
        tell: Callable[[Problem], None],
    ) -> None:
        """Raises `InputError` if nothing is usable: the last problem is then raised, not told."""
        if limit is not None and limit < 1:
            raise InputError(f"The limit is {limit}. Give 1 or more, or leave it out.")
        untold: list[Problem] = []
        for item in loaded:
            if untold:
                tell(untold.pop())
            if isinstance(item, Problem):
                self.problems.append(item)
                untold.append(item)
                continue
            row = (item.id, item.digest, json.dumps(astuple(item)))
            self._connection.execute("INSERT INTO given VALUES (?, ?, ?)", row)
            self.total += 1
            if self.total == limit:
                break
        if not self.total:
            raise InputError(str(untold[0]) if untold else "Nothing was given. Name a file to add.")
        if untold:
            tell(untold.pop())

    def tasks(self, store: EvidenceStore, overwrite: bool) -> Iterator[Task]:
        """A task for each document given, in order. Each is planned when it is asked for."""
        rows = self._connection.execute("SELECT rowid, id, digest FROM given ORDER BY rowid")
        for position, own_id, digest in rows:
            first, least = self._connection.execute(
                "SELECT min(rowid), min(document) FROM given WHERE id = ? AND digest = ?",
                (own_id, digest),
            ).fetchone()
            task = self._plan(Document(*json.loads(least)), store, overwrite)
            yield task if position == first else Task(task.document, needs_reading=False)

    def _plan(self, document: Document, store: EvidenceStore, overwrite: bool) -> Task:
        stored, twin = store.source(document.id), store.source(twin_id(document))
        held = stored.document.digest if stored else None
        if held and (not overwrite or self._is_given(document.id, held)):
            owner = held
        elif twin and not overwrite:
            owner = None  # it stays where it is, though its own id has come free
        else:
            query = "SELECT min(digest) FROM given WHERE id = ?"
            owner = self._connection.execute(query, (document.id,)).fetchone()[0]
        if owner == document.digest:
            return _task(document, stored, overwrite)
        task = _task(replace(document, id=twin_id(document)), twin, overwrite)
        if twin:
            return task
        can_replace = held is not None and not self._is_given(document.id, held)
        return replace(task, message=kept_apart(document, can_replace))

    def _is_given(self, own_id: str, digest: str) -> bool:
        query = "SELECT 1 FROM given WHERE id = ? AND digest = ?"
        return self._connection.execute(query, (own_id, digest)).fetchone() is not None


def kept_apart(document: Document, can_replace: bool) -> str:
    return (
        f'The id "{document.id}" belongs to another text, so both are kept and this one is '
        f'"{twin_id(document)}".{" To overwrite the other, give --replace." * can_replace}'
    )


def _task(document: Document, stored: Source | None, overwrite: bool) -> Task:
    if stored is None or stored.state == "failed" or overwrite:
        return Task(document, stored)
    old = stored.document
    if (old.title, old.date, old.metadata) == (document.title, document.date, document.metadata):
        return Task(document, stored, needs_reading=False)
    message = "Its text is stored with another title, date or fields. --replace updates them."
    return Task(document, stored, needs_reading=False, message=message)
