"""What merging has worked out so far: the names it has seen, their neighbours, and verdicts."""

from collections.abc import Collection, Iterable

from causal_cartographer.core.evidence import Verdict
from causal_cartographer.store import rows
from causal_cartographer.store.evidence_store import EvidenceStore

Pair = tuple[str, str]


class NameIndex:
    def __init__(self, store: EvidenceStore) -> None:
        self._store = store

    def document_names(self) -> set[str]:
        """The names that documents put in claims or define."""
        return self._column(
            "SELECT cause FROM claims WHERE world > '' UNION"
            " SELECT effect FROM claims WHERE world > '' UNION"
            " SELECT name FROM definitions WHERE world > ''"
        )

    def imported_names(self) -> set[str]:
        return self._column("SELECT name FROM definitions WHERE world IS NULL")

    def indexed_keys(self) -> set[str]:
        return self._column("SELECT name FROM merged_names")

    def index(self, new: Iterable[str], gone: Collection[str], close: dict[Pair, float]) -> None:
        with self._store.database.writing() as connection:
            connection.executemany("DELETE FROM merged_names WHERE name = ?", zip(gone))
            connection.executemany("INSERT OR IGNORE INTO merged_names VALUES (?)", zip(new))
            found = ((*pair, similarity) for pair, similarity in close.items())
            connection.executemany("INSERT OR REPLACE INTO neighbours VALUES (?, ?, ?)", found)

    def neighbours(self) -> dict[Pair, float]:
        with self._store.database.reading() as connection:
            found = connection.execute("SELECT name, other, similarity FROM neighbours")
            return {(name, other): similarity for name, other, similarity in found}

    def verdicts(self) -> dict[Pair, Verdict]:
        """Every stored verdict, whether or not it is in use."""
        with self._store.database.reading() as connection:
            return {(v.first, v.second): v for v in rows.VERDICTS.select(connection)}

    def remember(self, verdict: Verdict) -> None:
        """Keep a verdict that was paid for, without putting it to use yet."""
        with self._store.database.writing() as connection:
            row = (verdict.first, verdict.second, verdict.same, verdict.score)
            connection.execute("INSERT OR REPLACE INTO verdicts VALUES (?, ?, ?, ?, 0)", row)

    def use(self, verdicts: Collection[Verdict]) -> None:
        """Put exactly these to use. Others are kept while both their names last, as a removal
        can bring a pair back."""
        with self._store.database.writing() as connection:
            if set(verdicts) != set(rows.VERDICTS.select(connection, "WHERE active")):
                with self._store.changing():
                    connection.execute("UPDATE verdicts SET active = 0")
                    rows.VERDICTS.insert(connection, verdicts)
            connection.execute(
                "DELETE FROM verdicts WHERE first NOT IN merged_names OR second NOT IN merged_names"
            )

    def _column(self, query: str) -> set[str]:
        with self._store.database.reading() as connection:
            return {value for (value,) in connection.execute(query)}
