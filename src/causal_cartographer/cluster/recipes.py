"""What a worker is told, so that it can make the same model. No key is part of it."""

import hashlib
import os
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from causal_cartographer.core.file_names import expanded
from causal_cartographer.errors import ModelSetupError
from causal_cartographer.models.backend import Backend
from causal_cartographer.models.hosted.backend import HostedBackend
from causal_cartographer.models.options import ModelChoice, ModelOptions
from causal_cartographer.models.specs import make_backend
from causal_cartographer.models.weights import cache_folder

_SHAPES_RESULTS = (".py", ".txt", ".npz")


@dataclass(frozen=True, slots=True)
class Recipe:
    """`withholds_url` stands for a `--base-url` that may hold a key: workers use their own."""

    model: str | Backend
    identity: str
    options: ModelOptions
    withholds_url: bool = False

    def make(self) -> Backend:
        """Run on a worker. Replies are cached under `identity`, so no other model will do."""
        options = self.options
        if self.withholds_url:
            if not (url := os.environ.get("CTG_BASE_URL")):
                raise ModelSetupError(
                    "--base-url may hold a key, so it is not sent. Set CTG_BASE_URL on the worker."
                )
            options = replace(options, base_url=url)
        backend = make_backend(_as_found_here(self.model), options)
        if backend.identity != self.identity:
            raise ModelSetupError(
                f"Its model is {backend.identity}, not {self.identity}. "
                "Give it the same model file, or the same address in its environment."
            )
        return backend


def recipe_for(choice: ModelChoice, backend: Backend) -> Recipe:
    """Budgets are left out, since they are kept for the whole run."""
    model = choice.model
    if isinstance(model, str) and isinstance(backend, HostedBackend):
        options = replace(choice.options, max_cost=None, max_tokens=None)
        if options.base_url and backend.address_may_hold_key:
            return Recipe(model, backend.identity, replace(options, base_url=None), True)
        return Recipe(model, backend.identity, options)
    if path := _model_file(model):
        model = f"local:{path.absolute()}"
    return Recipe(model, backend.identity, ModelOptions())


@cache
def release() -> str:
    """A digest of the package, since two installs from git may share a version number."""
    root, digest = Path(__file__).parents[1], hashlib.sha256()
    for path in sorted(root.rglob("*"), key=Path.as_posix):
        if path.suffix in _SHAPES_RESULTS:
            digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:12]


def _model_file(model: str | Backend) -> Path | None:
    name = model.removeprefix("local:") if isinstance(model, str) else model
    return expanded(name) if isinstance(name, str) and name and name != model else None


def _as_found_here(model: str | Backend) -> str | Backend:
    """A model file is looked for at the same path, and then in the worker's cache folder."""
    path = _model_file(model)
    if path and not path.exists() and (cache_folder() / path.name).exists():
        return f"local:{cache_folder() / path.name}"
    return model
