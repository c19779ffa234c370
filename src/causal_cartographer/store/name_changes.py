"""Which names came and went since merging last looked, so that it need not read them all again.

Temporary triggers keep the log. They belong to this connection and are no part of the file, and
they roll back with the records. They do not see other programs, but SQLite's `data_version` tells
that one has written, and then every name is counted afresh.
"""

import os
from dataclasses import dataclass

from causal_cartographer.store.database import Database

_TABLES = (
    "CREATE TEMP TABLE IF NOT EXISTS name_log (name, is_imported, change)",
    "CREATE TEMP TABLE IF NOT EXISTS name_log_mark (mark, version)",
)
_LOG = "INSERT INTO name_log VALUES"
_TRIGGERS = {
    "claim_came": f"INSERT ON main.claims WHEN new.world > '' BEGIN {_LOG}"
    " (new.cause, 0, 1), (new.effect, 0, 1)",
    "claim_went": f"DELETE ON main.claims WHEN old.world > '' BEGIN {_LOG}"
    " (old.cause, 0, -1), (old.effect, 0, -1)",
    "definition_came": f"INSERT ON main.definitions BEGIN {_LOG} (new.name, new.world IS NULL, 1)",
    "definition_went": f"DELETE ON main.definitions BEGIN {_LOG} (old.name, old.world IS NULL, -1)",
    # An import can bring verdicts, and they may bear on any name.
    "verdict_came": "INSERT ON main.verdicts WHEN new.active BEGIN DELETE FROM name_log_mark",
}
_EVERY_NAME = """(
    SELECT cause AS name, 0 AS is_imported, 1 AS change FROM claims WHERE world > '' UNION ALL
    SELECT effect, 0, 1 FROM claims WHERE world > '' UNION ALL
    SELECT name, world IS NULL, 1 FROM definitions
)"""


@dataclass(frozen=True, slots=True)
class Changes:
    """`counts` has each name, whether an import or else a document gave it, and by how many its
    mentions grew: from none, if `is_whole`."""

    counts: list[tuple[str, bool, int]]
    is_whole: bool


class NameLog:
    """One reader's place in the log. A reader that has been overtaken starts again."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._mark: str | None = None

    def take(self) -> Changes:
        with self._database.reading() as connection:
            is_whole = not self.is_complete()
            for name, trigger in _TRIGGERS.items() if is_whole else ():
                connection.execute(f"CREATE TEMP TRIGGER IF NOT EXISTS {name} AFTER {trigger}; END")
            counts = connection.execute(
                "SELECT name, is_imported, sum(change)"
                f" FROM {_EVERY_NAME if is_whole else 'name_log'} GROUP BY name, is_imported"
            ).fetchall()
            connection.execute("DELETE FROM name_log")
            self.set_mark()
        return Changes(counts, is_whole)

    def is_complete(self) -> bool:
        """Whether the log has all that happened since this reader's mark."""
        with self._database.reading() as connection:
            for table in _TABLES:
                connection.execute(table)
            query = (
                "SELECT mark FROM name_log_mark, pragma_data_version WHERE version = data_version"
            )
            return connection.execute(query).fetchall() == [(self._mark,)]

    def set_mark(self) -> None:
        """A new one each time, so that a rollback shows."""
        self._mark = os.urandom(16).hex()
        with self._database.reading() as connection:
            connection.execute("DELETE FROM name_log_mark")
            query = "INSERT INTO name_log_mark SELECT ?, data_version FROM pragma_data_version"
            connection.execute(query, [self._mark])

    def break_off(self) -> None:
        """Make every reader start again."""
        with self._database.reading() as connection:
            connection.execute("DELETE FROM name_log_mark")
