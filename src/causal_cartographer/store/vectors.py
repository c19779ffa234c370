"""Embeddings kept in the atlas, so that each text is embedded once."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, TypeAlias

from causal_cartographer.store.database import Database

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Floats: TypeAlias = "NDArray[np.float32]"
_AT_ONCE = 500


class StoredVectors:
    """An embedder that remembers. Vectors are rounded to 16 bits whether they are new or stored,
    so that results never depend on which they were."""

    def __init__(
        self, database: Database, identity: str, compute: Callable[[Sequence[str]], Floats]
    ) -> None:
        self.identity = identity
        self.embed_once = compute  # for a query, which is not worth keeping
        self._database = database
        # No lock: one caller holds the database's already, and another would wait for it here.
        self._known: dict[str, bytes] = {}

    def embed(self, texts: Sequence[str]) -> Floats:
        import numpy as np

        if not texts:
            return np.zeros((0, 0), np.float32)
        self.prepare(texts)
        packed = b"".join(self._known[text] for text in texts)
        return np.frombuffer(packed, "<f2").reshape(len(texts), -1).astype(np.float32)

    def prepare(self, texts: Iterable[str]) -> None:
        """Fetch or compute vectors in large batches, for `embed` to give later."""
        wanted = [text for text in dict.fromkeys(texts) if text not in self._known]
        for start in range(0, len(wanted), _AT_ONCE):
            self._learn(wanted[start : start + _AT_ONCE])

    def _learn(self, texts: list[str]) -> None:
        if self._database.exists:
            slots = ", ".join("?" * len(texts))
            query = f"SELECT text, vector FROM vectors WHERE model = ? AND text IN ({slots})"
            with self._database.reading() as connection:
                self._known.update(connection.execute(query, [self.identity, *texts]))
        if new := [text for text in texts if text not in self._known]:
            vectors = (vector.astype("<f2").tobytes() for vector in self.embed_once(new))
            self._known.update(zip(new, vectors, strict=True))
            if self._database.is_writable:
                with self._database.writing() as connection:
                    rows = [(self.identity, text, self._known[text]) for text in new]
                    connection.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", rows)
