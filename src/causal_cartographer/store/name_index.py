"""What merging has worked out so far: the names it has seen, their neighbours, and verdicts."""

from collections.abc import Collection, Iterable, Iterator

from causal_cartographer.core.evidence import Verdict
from causal_cartographer.store import rows
from causal_cartographer.store.evidence_store import EvidenceStore

Pair = tuple[str, str]

_OF_PAIR = "WHERE first = ? AND second = ?"


class NameIndex:
    def __init__(self, store: EvidenceStore) -> None:
        self._store = store

    def indexed_keys(self) -> set[str]:
        with self._store.database.reading() as connection:
            return {name for (name,) in connection.execute("SELECT name FROM merged_names")}

    def index(self, new: Iterable[str], gone: Collection[str], close: dict[Pair, float]) -> None:
        with self._store.database.writing() as connection:
            connection.executemany("DELETE FROM merged_names WHERE name = ?", zip(gone))
            connection.executemany("INSERT OR IGNORE INTO merged_names VALUES (?)", zip(new))
            found = ((*pair, similarity) for pair, similarity in close.items())
            connection.executemany(  # another program may have removed a name meanwhile
                "INSERT OR REPLACE INTO neighbours SELECT ?1, ?2, ?3"
                " WHERE ?1 IN merged_names AND ?2 IN merged_names",
                found,
            )

    def neighbours(self, names: Iterable[str] | None = None) -> Iterator[tuple[Pair, float]]:
        """The close pairs that any of `names` is in, or all of them."""
        query = "SELECT name, other, similarity FROM neighbours"
        of_name = f"{query} WHERE name = ?1 OR other = ?1"
        with self._store.database.reading() as connection:
            found = (
                connection.execute(query).fetchall()
                if names is None
                else [row for name in names for row in connection.execute(of_name, [name])]
            )
        return (((name, other), similarity) for name, other, similarity in found)

    def verdicts(self, pairs: Iterable[Pair]) -> dict[Pair, Verdict]:
        """The stored verdicts on these pairs, whether or not they are in use."""
        with self._store.database.reading() as connection:
            return {p: v for p in pairs for v in rows.VERDICTS.select(connection, _OF_PAIR, *p)}

    def remember(self, verdict: Verdict) -> None:
        """Keep a verdict that was paid for, without putting it to use yet. One that another
        program reached first stands."""
        with self._store.database.writing() as connection:
            connection.execute(
                "INSERT INTO verdicts VALUES (?1, ?2, ?3, ?4, 0) ON CONFLICT (first, second)"
                " DO UPDATE SET same = ?3, score = ?4, active = 0 WHERE same IS NULL",
                (verdict.first, verdict.second, verdict.same, verdict.score),
            )

    def use(self, verdicts: Collection[Verdict], among: Iterable[Pair] | None = None) -> None:
        """Put exactly these to use, of all verdicts or of those on the pairs `among`. Others are
        kept, as a removal can bring a pair back."""
        select, one = rows.VERDICTS.select, f"{_OF_PAIR} AND active"
        with self._store.database.writing() as connection:
            active = set(
                select(connection, "WHERE active")
                if among is None
                else (verdict for pair in among for verdict in select(connection, one, *pair))
            )
            if active != (wanted := set(verdicts)):
                with self._store.changing():
                    unwanted = ((verdict.first, verdict.second) for verdict in active - wanted)
                    connection.executemany(f"UPDATE verdicts SET active = 0 {_OF_PAIR}", unwanted)
                    rows.VERDICTS.insert(connection, (v for v in verdicts if v not in active))

    def forget_verdicts_on_gone_names(self) -> None:
        with self._store.database.writing() as connection:
            connection.execute(
                "DELETE FROM verdicts WHERE first NOT IN merged_names OR second NOT IN merged_names"
            )
