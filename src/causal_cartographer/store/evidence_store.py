"""Read and write an atlas's evidence. Each method is one transaction."""

import sqlite3
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from itertools import product

from causal_cartographer.core.evidence import Definition, Edit, Evidence, Source
from causal_cartographer.core.garbage import collector_paused
from causal_cartographer.core.names import name_key
from causal_cartographer.store import rows
from causal_cartographer.store.database import Database
from causal_cartographer.store.reply_cache import forget_replies

_NAMES_OF_WORLD = """
    SELECT cause FROM claims WHERE world = ?1 UNION SELECT effect FROM claims WHERE world = ?1
    UNION SELECT name FROM definitions WHERE world = ?1
"""


class EvidenceStore:
    def __init__(self, database: Database) -> None:
        self.database = database

    def revision(self) -> int:
        """A number that grows whenever the evidence changes, in this process or another."""
        with self.database.reading() as connection:
            return int(connection.execute("SELECT number FROM revision").fetchone()[0])

    @contextmanager
    def changing(self) -> Iterator[sqlite3.Connection]:
        """A write transaction after which the graph must be derived again."""
        with self.database.writing() as connection:
            yield connection
            connection.execute("UPDATE revision SET number = number + 1")

    @collector_paused()
    def load(self) -> Evidence:
        with self.database.reading() as connection:
            return Evidence(
                list(rows.select_sources(connection, "ORDER BY id")),
                self.definitions(),
                list(rows.CLAIMS.select(connection, "ORDER BY world, cause, effect, rowid")),
                list(rows.OBSERVATIONS.select(connection, "ORDER BY world, rowid")),
                list(rows.VERDICTS.select(connection, "WHERE active ORDER BY first, second")),
                self.edits(),
            )

    def definitions(self) -> list[Definition]:
        with self.database.reading() as connection:
            return list(rows.DEFINITIONS.select(connection, "ORDER BY world, name, rowid"))

    def source(self, world: str) -> Source | None:
        if not self.database.exists:
            return None
        with self.database.reading() as connection:
            found = list(rows.select_sources(connection, "WHERE id = ?", world))
        return found[0] if found else None

    def save(self, evidence: Evidence) -> None:
        """Store records. A world that is stored already is replaced, with all that it said."""
        with self.changing() as connection:
            worlds = [(source.document.id,) for source in evidence.sources]
            connection.executemany("DELETE FROM worlds WHERE id = ?", worlds)
            rows.insert_sources(connection, evidence.sources)
            rows.DEFINITIONS.insert(connection, evidence.definitions)
            rows.CLAIMS.insert(connection, evidence.claims)
            rows.OBSERVATIONS.insert(connection, evidence.observations)
            rows.VERDICTS.insert(connection, evidence.verdicts)
            rows.EDITS.insert(connection, evidence.edits)

    def save_reading(self, evidence: Evidence, draft: str, superseded: str) -> None:
        """Store one document's records, and file the replies under `draft` as its own.

        Another text with its id goes as if removed, and so does `superseded`, the id under which
        this text may have been kept apart before.
        """
        document = evidence.sources[0].document
        with self.changing() as connection:
            stored = self.source(document.id)
            if stored and stored.document.digest != document.digest:
                forget_replies(connection, document.id, but=draft)
                _forget_shared(connection, [document.id])
            connection.execute("DELETE FROM worlds WHERE id = ?", (superseded,))
            forget_replies(connection, superseded, but=draft)
            self.save(evidence)
            refile = "UPDATE OR REPLACE replies SET world = ? WHERE world = ?"
            connection.execute(refile, (document.id, draft))

    def remove(self, worlds: Collection[str]) -> None:
        """Delete documents with their records, their cached replies and all that may hold their
        words."""
        with self.changing() as connection:
            _forget_shared(connection, worlds)
            for world in worlds:
                connection.execute("DELETE FROM worlds WHERE id = ?", (world,))
                forget_replies(connection, world)

    def edits(self) -> list[Edit]:
        with self.database.reading() as connection:
            return list(rows.EDITS.select(connection, "ORDER BY number"))

    def remove_edit(self, position: int) -> None:
        """Delete the edit at a position in `edits()`."""
        with self.changing() as connection:
            connection.execute(
                "DELETE FROM edits WHERE number ="
                " (SELECT number FROM edits ORDER BY number LIMIT 1 OFFSET ?)",
                (position,),
            )


def _forget_shared(connection: sqlite3.Connection, worlds: Iterable[str]) -> None:
    """Delete the replies that belong to no one document, and vectors. Those of names that owe
    nothing to `worlds` stay, as a large atlas takes minutes to embed."""
    connection.execute("DELETE FROM replies WHERE world = ''")
    names = (name for world in worlds for (name,) in connection.execute(_NAMES_OF_WORLD, [world]))
    keys = set(map(name_key, names))
    models = [model for (model,) in connection.execute("SELECT DISTINCT model FROM vectors")]
    connection.executemany(
        "DELETE FROM vectors WHERE model = ? AND text = ?", product(models, keys)
    )
    connection.execute(
        "DELETE FROM vectors WHERE text NOT IN merged_names AND NOT EXISTS"
        " (SELECT 1 FROM definitions WHERE world IS NULL AND name = vectors.text)"
    )
