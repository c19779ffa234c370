"""From a `--model` spec to a back end."""

from dataclasses import dataclass
from pathlib import Path

from causal_cartographer.errors import ModelSetupError
from causal_cartographer.models.backend import Backend, NoBackend
from causal_cartographer.models.embedded import EmbeddedBackend
from causal_cartographer.models.embeddings import Embedder, LocalEmbedder


@dataclass(frozen=True, slots=True)
class ModelOptions:
    """How to call a model, beyond which one it is. None leaves a setting at its default."""

    base_url: str | None = None
    max_cost: float | None = None
    max_tokens: int | None = None
    concurrency: int | None = None
    requests_per_minute: float | None = None
    timeout: float | None = None


def make_backend(spec: str, options: ModelOptions) -> Backend:
    provider, _, name = spec.partition(":")
    if spec == "none":
        return NoBackend()
    if provider == "local":
        return EmbeddedBackend(Path(name).expanduser() if name else None)
    raise ModelSetupError(f'"{spec}" is not a model. Give local, local:FILE.gguf or none.')


def make_embedder(spec: str, options: ModelOptions) -> Embedder:
    if spec == "local":
        return LocalEmbedder()
    raise ModelSetupError(f'"{spec}" is not an embedding model. Give local.')
