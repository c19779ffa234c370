"""Read documents into the atlas."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from causal_cartographer.atlas.base import AtlasBase
from causal_cartographer.core.derive import derive
from causal_cartographer.core.evidence import Evidence
from causal_cartographer.core.graph import Graph
from causal_cartographer.core.scope import Scope
from causal_cartographer.documents.inputs import FileOptions, Inputs, Problem
from causal_cartographer.documents.loading import load_documents
from causal_cartographer.extraction.ingest import Batch, Ingestion
from causal_cartographer.extraction.readers import ReaderName, make_reader
from causal_cartographer.extraction.reports import AddEstimate, AddProgress, AddReport, Preview
from causal_cartographer.store.vectors import StoredVectors


class Adding(AtlasBase):
    def add(
        self,
        *inputs: Inputs,
        reader: ReaderName | None = None,
        describe: bool = False,
        replace: bool = False,
        limit: int | None = None,
        options: FileOptions | None = None,
        cluster: str | None = None,
        progress: Callable[[AddProgress], None] | None = None,
    ) -> AddReport:
        """Read files, folders, `Upload`s and `Document`s, or lists of them, into the atlas.

        A bad file or record, or a document that the model fails on, is in the report, and the
        rest go on. It raises `InputError` if nothing is usable, and `ModelUnavailableError` or
        `StorageError` if the run cannot go on: what was read is kept, and the same call resumes.
        `replace` reads a document in the place of a stored one with its id. `limit` takes the
        first documents of the input, whether they are stored already or not. `cluster` is the
        address of a Dask scheduler, whose workers then run the models.
        """
        batch = Batch(load_documents(inputs, options), limit, replace)
        if cluster is None or self._model.is_none:
            return self._ingestion(reader, describe).run(batch, progress or _ignore)
        with self._cluster_ingestion(cluster, reader, describe) as ingestion:
            return ingestion.run(batch, progress or _ignore)

    def estimate_add(
        self,
        *inputs: Inputs,
        reader: ReaderName | None = None,
        describe: bool = False,
        replace: bool = False,
        limit: int | None = None,
        options: FileOptions | None = None,
        each: Callable[[Preview | Problem], None] | None = None,
    ) -> AddEstimate:
        """What `add` would take in tokens, cost and time. It calls no model and writes nothing.

        `each` is called with every problem, and then with every document as it would be stored.
        """
        batch = Batch(load_documents(inputs, options), limit, replace)
        return self._ingestion(reader, describe).estimate(batch, each or _ignore)

    def _ingestion(self, name: ReaderName | None, describe: bool) -> Ingestion:
        reader = make_reader(name, self._model, self._graph_so_far, self._vectors, describe)
        return Ingestion(self._store, self._model, reader, self._vectors)

    @contextmanager
    def _cluster_ingestion(
        self, address: str, name: ReaderName | None, describe: bool
    ) -> Iterator[Ingestion]:
        from causal_cartographer.cluster.reader import ClusterSentenceReader
        from causal_cartographer.cluster.remote import Cluster
        from causal_cartographer.extraction.held_replies import HeldReplies

        with (
            HeldReplies(self._replies, self._reply_database) as held,
            Cluster.connect(address, self._choice, self._model.backend, spare_seats=1) as cluster,
        ):
            vectors = self._vectors
            if cluster.can_run(self._embedder):
                vectors = StoredVectors(self._store.database, vectors.identity, cluster.embed)
            reader = make_reader(name, self._model, self._graph_so_far, vectors, describe)
            if reader.name == ClusterSentenceReader.name:
                reader = ClusterSentenceReader(cluster, describe)
            yield Ingestion(
                self._store, self._model.served_by(cluster, held), reader, vectors, held
            )

    def _graph_so_far(self) -> Graph:
        return self.within().graph if self.exists else derive(Evidence(), Scope())


def _ignore(_: object) -> None:
    """Stands in for a callback that was not given."""
