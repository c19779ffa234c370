"""Valid model replies, kept so that nothing is paid for twice."""

import sqlite3

from causal_cartographer.core.evidence import Document
from causal_cartographer.store.database import Database

_DRAFT_MARK = "\x1f"
_AFTER_DRAFTS = chr(ord(_DRAFT_MARK) + 1)


def draft_of(document: Document) -> str:
    """What replies are filed under until their document is stored. It is apart from the id, so
    that a new text's replies outlive a stop, and the old text's can go when it is replaced."""
    return f"{document.id}{_DRAFT_MARK}{document.digest}"


def forget_replies(connection: sqlite3.Connection, world: str, but: str = "") -> None:
    """Delete a document's replies, and those of its unfinished readings other than `but`."""
    connection.execute(
        "DELETE FROM replies WHERE (world = ? OR world > ? AND world < ?) AND world != ?",
        (world, world + _DRAFT_MARK, world + _AFTER_DRAFTS, but),
    )


class StoredReplies:
    """Replies in an atlas, each filed under the document that it was about, or under "".

    A shared cache is an atlas file with nothing else in it.
    """

    def __init__(self, database: Database, shared: bool = False) -> None:
        self._database = database
        self._shared = shared

    def get(self, key: str, world: str) -> str | None:
        if not self._database.exists:
            return None
        with self._database.reading() as connection:
            found = dict(
                connection.execute("SELECT world, reply FROM replies WHERE key = ?", [key])
            )
        reply: str | None = next(iter(found.values()), None)
        if reply is not None and world and world not in found and not self._shared:
            self.put(key, world, reply)  # it must outlive the document that first asked
        return reply

    def put(self, key: str, world: str, reply: str) -> None:
        # A question must not create an atlas, nor fail on one that is read-only.
        if self._shared or world or self._database.is_writable:
            with self._database.writing() as connection:
                row = (key, "" if self._shared else world, reply)
                connection.execute("INSERT OR REPLACE INTO replies VALUES (?, ?, ?)", row)
