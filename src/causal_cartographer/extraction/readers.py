"""The three readers, behind one interface."""

from collections.abc import Callable
from typing import Literal, Protocol, TypeAlias

from causal_cartographer.core.evidence import Document, Evidence
from causal_cartographer.core.graph import Graph
from causal_cartographer.errors import InputError
from causal_cartographer.extraction.gate import EnglishGate
from causal_cartographer.models.model import Model
from causal_cartographer.store.vectors import StoredVectors

ReaderName: TypeAlias = Literal["sentence", "document", "agent"]


class Reader(Protocol):
    @property
    def name(self) -> str: ...

    def read(self, document: Document, model: Model) -> Evidence:
        """One document's records, with its `Source`. Raises `ModelError` if any part failed."""

    def estimate_tokens(self, document: Document) -> tuple[int, int]:
        """Roughly the tokens in and out that reading will take. It loads no model."""


def make_reader(
    name: ReaderName | None,
    model: Model,
    graph: Callable[[], Graph],
    vectors: StoredVectors,
    describe: bool = False,
) -> Reader:
    """With no name, the reader that suits the model. Only `agent` looks at the graph."""
    from causal_cartographer.extraction.agent_reader import AgentReader
    from causal_cartographer.extraction.document_reader import DocumentReader
    from causal_cartographer.extraction.sentence_reader import SentenceReader

    name = name or ("sentence" if model.backend.is_small else "document")
    if name == "sentence":
        return SentenceReader(EnglishGate(), describe)
    if name == "document":
        return DocumentReader()
    if name == "agent":
        return AgentReader(graph, vectors)
    raise InputError(f'"{name}" is not a reader. Give sentence, document or agent.')
