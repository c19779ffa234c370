"""The connection to one atlas file: opened late, created by the first write, shared by threads."""

import logging
import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from causal_cartographer.errors import CartographerError, InputError, StorageError
from causal_cartographer.store import migrations

log = logging.getLogger(__name__)

WAIT_SECONDS = 60.0
_SPELL_SECONDS = 1.0

_FAULTS = {
    sqlite3.SQLITE_BUSY: "is locked by another program. Let that finish, then try again",
    sqlite3.SQLITE_FULL: "cannot grow: the disk is full. Free some space, then run this again",
    sqlite3.SQLITE_IOERR: "could not be written or read. Check the disk and its free space",
    sqlite3.SQLITE_READONLY: "is read-only. Change its permissions, or work on a copy",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check its permissions and its folder's",
    sqlite3.SQLITE_CORRUPT: "is damaged. Restore a copy, or import an export into a new atlas",
}


class Database:
    """It keeps SQLite's rollback journal, so at rest an atlas is one file that is safe to copy."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._connection: sqlite3.Connection | None = None
        self._lock = threading.RLock()

    @property
    def exists(self) -> bool:
        """Whether there is an atlas yet. Raises if the path holds something else."""
        with self._lock, self._translated_errors():
            return self._connect(create=False) is not None

    @property
    def is_writable(self) -> bool:
        """Whether there is an atlas, and a cache may be kept in it."""
        return self.exists and all(os.access(p, os.W_OK) for p in (self.path, self.path.parent))

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """A consistent view, whatever other processes write meanwhile."""
        with self._transaction(write=False) as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """All of the block is stored, or none. A nested block joins the outer one."""
        with self._transaction(write=True) as connection:
            yield connection

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
                self._connection = None

    @contextmanager
    def _transaction(self, write: bool) -> Iterator[sqlite3.Connection]:
        with self._lock, self._translated_errors():
            connection = self._connect(create=write)
            if connection is None:
                raise InputError(
                    f"There is no atlas at {self.path}. Make one with `ctg add` or `ctg import`, "
                    "or name another with --atlas."
                )
            if connection.in_transaction:
                yield connection
                return
            with connection:
                self._begin(connection, write)
                migrations.format_version(
                    connection, self.path
                )  # a newer release may have been here
                yield connection

    def _begin(self, connection: sqlite3.Connection, write: bool) -> None:
        """A writer waits its turn in short spells, so that it can say so and Ctrl-C is heard."""
        if not write:
            connection.execute("BEGIN")
            return
        connection.execute(f"PRAGMA busy_timeout = {_SPELL_SECONDS * 1000:.0f}")
        try:
            for spell in count(1):
                try:
                    connection.execute("BEGIN IMMEDIATE")
                    return
                except sqlite3.OperationalError as error:
                    if (
                        _code(error) != sqlite3.SQLITE_BUSY
                        or spell * _SPELL_SECONDS >= WAIT_SECONDS
                    ):
                        raise
                    if spell == 1:
                        log.info("Waiting for another program to finish writing %s...", self.path)
        finally:
            connection.execute(f"PRAGMA busy_timeout = {WAIT_SECONDS * 1000:.0f}")

    def _connect(self, create: bool) -> sqlite3.Connection | None:
        if self._connection or not (create or self.path.exists()):
            return self._connection
        if self.path.is_dir() or (self.path.is_file() and 0 < self.path.stat().st_size < 100):
            raise migrations.not_an_atlas(self.path)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        connection = sqlite3.connect(
            self.path, timeout=WAIT_SECONDS, isolation_level=None, check_same_thread=False
        )
        try:
            version = migrations.format_version(connection, self.path)
            if version == 0 and not create:
                return None
            connection.execute("PRAGMA secure_delete = ON")  # removed text must not linger
            if version < len(migrations.MIGRATIONS):
                with connection:
                    self._begin(connection, write=True)
                    migrations.migrate(connection, self.path)
            # Only now: a step that rebuilds a table must not take the rows that refer to it.
            connection.execute("PRAGMA foreign_keys = ON")
            self._connection = connection
            return connection
        finally:
            if self._connection is None:
                connection.close()

    @contextmanager
    def _translated_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            raise self._explain(error) from error
        except (NotADirectoryError, FileExistsError, PermissionError) as error:
            raise StorageError(f"{self.path} {_FAULTS[sqlite3.SQLITE_CANTOPEN]}.") from error

    def _explain(self, error: sqlite3.DatabaseError) -> CartographerError:
        code = _code(error)
        if code == sqlite3.SQLITE_NOTADB:
            return migrations.not_an_atlas(self.path)
        return StorageError(f"{self.path} {_FAULTS.get(code, f'could not be used: {error}')}.")


def _code(error: sqlite3.DatabaseError) -> int:
    """SQLite's main result code, without the detail in its higher bits."""
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF
