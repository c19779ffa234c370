"""Texts to unit vectors, whose dot product is their cosine similarity."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Protocol

from causal_cartographer.models.encoder import (
    MOST_TOKENS,
    SEPARATOR,
    START,
    Encoder,
    Floats,
    network_file,
    token_ids,
)

_DIMENSIONS = 384
_TOKENS_AT_ONCE = 2048


class Embedder(Protocol):
    @property
    def identity(self) -> str:
        """Names the model that stored vectors came from."""

    def embed(self, texts: Sequence[str]) -> Floats:
        """One row of length 1 for each text."""


class LocalEmbedder:
    """all-MiniLM-L6-v2 (90 MB), fetched at the first call. It reads a text's first 254 tokens."""

    identity = "local:all-MiniLM-L6-v2"

    def embed(self, texts: Sequence[str]) -> Floats:
        import numpy as np

        ids = [[START, *token_ids(text)[: MOST_TOKENS - 2], SEPARATOR] for text in texts]
        by_length: defaultdict[int, list[int]] = defaultdict(list)
        for row, tokens in enumerate(ids):
            by_length[len(tokens)].append(row)
        vectors = np.zeros((len(texts), _DIMENSIONS), np.float32)
        for length, rows in by_length.items():
            size = _TOKENS_AT_ONCE // length
            for batch in (rows[start : start + size] for start in range(0, len(rows), size)):
                vectors[batch] = self._encoder.states([ids[row] for row in batch]).mean(axis=1)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder(network_file())
