"""Embeddings from OpenAI, Ollama or any server with OpenAI's API."""

import threading
import time
import weakref
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from causal_cartographer.errors import ModelUnavailableError
from causal_cartographer.models.budget import most_tokens
from causal_cartographer.models.encoder import Floats
from causal_cartographer.models.hosted.endpoints import Endpoint
from causal_cartographer.models.options import ModelOptions
from causal_cartographer.models.prices import list_price
from causal_cartographer.models.usage import Usage

if TYPE_CHECKING:
    from pydantic_ai.embeddings import EmbeddingModel

    from causal_cartographer.models.hosted.connection import Connection

_TEXTS_AT_ONCE = 128
_MOST_CHARACTERS = 1500  # about what the local model reads, and within any provider's limit


class HostedEmbedder:
    def __init__(self, endpoint: Endpoint, options: ModelOptions) -> None:
        self.identity = endpoint.identity
        self.usage = Usage()
        self._endpoint, self._options = endpoint, options
        self._connected: tuple[Connection, EmbeddingModel] | None = None
        self._width: int | None = None
        self._lock = threading.Lock()

    def embed(self, texts: Sequence[str]) -> Floats:
        # Providers reject an empty text.
        clipped = [text.strip()[:_MOST_CHARACTERS] or "-" for text in texts]
        starts = range(0, len(clipped), _TEXTS_AT_ONCE)
        batches = [self._embed_batch(clipped[start : start + _TEXTS_AT_ONCE]) for start in starts]
        return np.concatenate(batches) if batches else np.zeros((0, self._width or 0), np.float32)

    def _embed_batch(self, texts: list[str]) -> Floats:
        connection, model = self._connect()

        async def send() -> tuple[Floats, int]:
            result = await model.embed(texts, input_type="document")
            return np.array(result.embeddings, np.float32), result.usage.input_tokens

        most = most_tokens(*texts)
        with self._options.budget.hold(self.identity, most, 0) as spend:
            started = time.perf_counter()
            (vectors, tokens), retries = connection.call(send)
            used = Usage(
                calls=1 + retries,
                retries=retries,
                input_tokens=tokens or most,
                seconds=time.perf_counter() - started,
                cost=list_price(self.identity, tokens or most, 0),
            )
            spend(used)
        with self._lock:
            self.usage += used
        return self._unit_rows(vectors, len(texts))

    def _unit_rows(self, vectors: Floats, count: int) -> Floats:
        lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
        shape = (count, self._width or vectors.shape[-1])
        if vectors.shape != shape or not np.all(np.isfinite(lengths) & (lengths > 0)):
            raise ModelUnavailableError(
                f"{self.identity} did not give one usable vector for each text. "
                "Check that it is an embedding model, or use --embeddings local."
            )
        self._width = shape[1]
        vectors /= lengths
        return vectors

    def _connect(self) -> "tuple[Connection, EmbeddingModel]":
        with self._lock:
            if self._connected is None:
                self._endpoint.key()  # a missing one is reported before the slow imports
                from pydantic_ai.embeddings.openai import OpenAIEmbeddingModel

                from causal_cartographer.models.hosted.chat import openai_provider
                from causal_cartographer.models.hosted.connection import Connection

                options = self._options
                connection = Connection(self._endpoint, options, options.concurrency or 1)
                weakref.finalize(self, connection.close)  # nobody closes an embedder
                provider = openai_provider(self._endpoint, connection)
                model = OpenAIEmbeddingModel(self._endpoint.model, provider=provider)
                self._connected = connection, model
            return self._connected
