"""What every part of the facade shares: the file, the models and the derived graph."""

import copy
import os
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

from causal_cartographer.core.derive import derive
from causal_cartographer.core.file_names import expanded
from causal_cartographer.core.garbage import collector_paused
from causal_cartographer.core.graph import Graph
from causal_cartographer.core.scope import Scope
from causal_cartographer.models.backend import Backend
from causal_cartographer.models.embeddings import Embedder
from causal_cartographer.models.model import Model
from causal_cartographer.models.options import ModelChoice
from causal_cartographer.models.specs import ModelOptions, make_backend, make_embedder
from causal_cartographer.models.usage import Usage
from causal_cartographer.store.database import Database
from causal_cartographer.store.evidence_store import EvidenceStore
from causal_cartographer.store.reply_cache import StoredReplies
from causal_cartographer.store.vectors import StoredVectors

_GRAPHS_KEPT = 4


class AtlasBase:
    def __init__(self, path: Path, choice: ModelChoice, embedder: Embedder) -> None:
        self.path = path
        self._choice = choice
        backend = make_backend(choice.model, choice.options)
        database = Database(path)
        shared = os.environ.get("CTG_REPLY_CACHE")
        self._reply_database = Database(expanded(shared)) if shared else database
        self._store = EvidenceStore(database)
        self._replies = StoredReplies(self._reply_database, shared=bool(shared))
        self._model = Model(backend, self._replies)
        self._embedder = embedder
        self._vectors = StoredVectors(database, embedder.identity, embedder.embed)
        self._scope = Scope()
        self._graphs: dict[Scope, tuple[int, Graph]] = {}
        self._deriving = threading.Lock()

    @classmethod
    def open(
        cls,
        path: str | os.PathLike[str] = "causal.atlas",
        model: str | Backend = "local",
        *,
        embeddings: str | Embedder = "local",
        base_url: str | None = None,
        max_cost: float | None = None,
        max_tokens: int | None = None,
        concurrency: int | None = None,
        requests_per_minute: float | None = None,
        timeout: float | None = None,
    ) -> Self:
        """Open an atlas. The first write creates the file, and the first call loads the model.

        The options are those of the command line, under the same names.
        """
        options = ModelOptions(
            base_url, max_cost, max_tokens, concurrency, requests_per_minute, timeout
        )
        atlas = cls(
            expanded(path),
            ModelChoice(model, options),
            make_embedder(embeddings, options) if isinstance(embeddings, str) else embeddings,
        )
        _ = atlas.exists  # refuses a file that is not an atlas now, before any work
        return atlas

    @property
    def exists(self) -> bool:
        """Whether anything has been stored yet."""
        return self._store.database.exists

    @property
    def usage(self) -> Usage:
        """What the language model and hosted embeddings have used since the atlas was opened."""
        return self._model.usage + getattr(self._embedder, "usage", Usage())

    @property
    def graph(self) -> Graph:
        """The variables, links and worlds, as the evidence now stands."""
        with self._deriving:
            revision = self._store.revision()
            known = self._graphs.pop(self._scope, None)
            if known is None or known[0] != revision:
                with collector_paused():
                    known = revision, derive(self._store.load(), self._scope)
            if len(self._graphs) >= _GRAPHS_KEPT:
                del self._graphs[next(iter(self._graphs))]
            self._graphs[self._scope] = known
            return known[1]

    def within(
        self,
        *,
        since: str | None = None,
        until: str | None = None,
        where: Mapping[str, str | Sequence[str]] | None = None,
        min_support: int = 0,
    ) -> Self:
        """A view of this atlas whose answers rest on part of the evidence.

        `since` and `until` are a year, month or day, and both count. `where` maps a metadata
        field to the value, or values, that it may have.
        """
        pairs = tuple(
            (name, str(value))
            for name, wanted in (where or {}).items()
            for value in (wanted if isinstance(wanted, list | tuple) else [wanted])
        )
        view = copy.copy(self)
        view._scope = Scope(since and str(since), until and str(until), pairs, min_support)
        return view

    def close(self) -> None:
        """Release the model and the file."""
        self._model.backend.close()
        self._reply_database.close()
        self._store.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
