"""From a `--model` or `--embeddings` spec to a back end. Nothing is loaded or contacted yet."""

import difflib
import logging
import re

from causal_cartographer.core.file_names import expanded
from causal_cartographer.errors import ModelSetupError
from causal_cartographer.models.backend import Backend, NoBackend
from causal_cartographer.models.budget import BudgetedBackend
from causal_cartographer.models.embeddings import Embedder, LocalEmbedder
from causal_cartographer.models.hosted.endpoints import PROVIDERS, Endpoint, locate
from causal_cartographer.models.options import ModelOptions

__all__ = ["ModelOptions", "make_backend", "make_embedder"]

log = logging.getLogger(__name__)

_MODELS = (
    "local, local:FILE.gguf, openai:NAME, anthropic:NAME, ollama:NAME, none, "
    "or a server's own name for it with --base-url"
)
_EMBEDDINGS = "local, openai:NAME, ollama:NAME, or a server's own name for it with --base-url"
_USUAL_PROVIDER = {
    r"gpt-|o\d|text-embedding": "openai",
    r"claude": "anthropic",
    r".*\.gguf$": "local",
    r"llama|qwen|gemma|mistral|phi|nomic": "ollama",
}


def make_backend(spec: str | Backend, options: ModelOptions) -> Backend:
    """A ready-made back end is taken as it is, and kept to the budget."""
    if not isinstance(spec, str):
        return BudgetedBackend(spec, options.budget) if options.budget.is_limited else spec
    provider, _, name = spec.partition(":")
    if spec == "none":
        return NoBackend()
    if provider == "local":
        from causal_cartographer.models.embedded import EmbeddedBackend

        if options.base_url:
            log.warning("The embedded model is in use. For the server's model, add --model NAME.")
        return make_backend(EmbeddedBackend(expanded(name) if name else None), options)
    from causal_cartographer.models.hosted.backend import HostedBackend

    return HostedBackend(_endpoint(spec, options, f"a model. Give {_MODELS}"), options)


def make_embedder(spec: str, options: ModelOptions) -> Embedder:
    if spec == "local":
        return LocalEmbedder()
    wanted = f"an embedding model. Give {_EMBEDDINGS}"
    if spec.partition(":")[0] in ("local", "anthropic", "none"):
        raise ModelSetupError(f'"{spec}" is not {wanted}.')
    from causal_cartographer.models.hosted.embedder import HostedEmbedder

    return HostedEmbedder(_endpoint(spec, options, wanted), options)


def _endpoint(spec: str, options: ModelOptions, wanted: str) -> Endpoint:
    provider, _, name = (part.strip() for part in spec.partition(":"))
    if "://" in spec or spec.startswith("sk-"):  # not repeated, since it may be or hold a key
        raise ModelSetupError(f"An address or a key is not {wanted}.")
    if provider in PROVIDERS and name:
        return locate(provider, name, options.base_url)
    if options.base_url and provider and provider not in PROVIDERS:
        return locate("openai", spec.strip(), options.base_url)
    nearest = _nearest(spec.strip())
    raise ModelSetupError(
        f'"{spec}" is not {wanted}.' + (f" Did you mean {nearest}?" if nearest else "")
    )


def _nearest(spec: str) -> str | None:
    head, _, name = (part.strip() for part in re.sub(r"^(\w+)/", r"\1:", spec).partition(":"))
    for pattern, provider in _USUAL_PROVIDER.items():
        if re.match(pattern, spec, re.IGNORECASE):
            return f"{provider}:{spec}"
    for close in difflib.get_close_matches(head.lower(), ["local", "none", *PROVIDERS], 1):
        name = name or (PROVIDERS[close].example if close in PROVIDERS else "")
        return f"{close}:{name}" if name and close != "none" else close
    return None
