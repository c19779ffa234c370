"""llama.cpp's server, run inside this process by xllamacpp."""

import http.client
import json
import secrets
import weakref
from contextlib import closing
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from causal_cartographer.errors import ModelError, ModelUnavailableError
from causal_cartographer.models import weights
from causal_cartographer.models.engine_settings import library, plain_params, tune


class Engine:
    """A loaded model. With no path, the default one. Slots are saved to the folder `states`.

    Calls go through its port, since Ctrl-C cannot interrupt a direct call into the library.
    """

    def __init__(self, path: Path | None, states: Path) -> None:
        file = path or weights.default_model_file()
        self._key = secrets.token_urlsafe()
        running = [start_server(path, self._key, states)]
        self.address = urlsplit(running[0].listening_address).netloc
        # Its threads must stop before the interpreter does, even if nobody calls `close`.
        self.close = weakref.finalize(self, running.clear)
        self.fingerprint = f"{weights.fingerprint(file)} {library().__version__}"

    def post(self, route: str, body: dict[str, Any]) -> dict[str, Any]:
        headers = {"Authorization": f"Bearer {self._key}", "Content-Type": "application/json"}
        try:
            with closing(http.client.HTTPConnection(self.address)) as connection:
                connection.request("POST", route, json.dumps(body).encode(), headers)
                answer: dict[str, Any] = json.load(connection.getresponse())
        except (OSError, http.client.HTTPException, ValueError) as error:
            raise ModelUnavailableError(
                f"The embedded model does not answer on {self.address} ({error}). "
                "Check that a firewall allows loopback connections."
            ) from error
        if "error" in answer:
            raise ModelError(_explain(answer["error"]))
        return answer


def start_server(path: Path | None, key: str, states: Path | None = None) -> Any:
    """Load a model. The engine always opens an HTTP port: it stays on loopback, behind `key`."""
    params = tune(plain_params(path, key))
    params.slot_save_path = f"{states}/" if states else ""
    try:
        return library().Server(params)
    except RuntimeError as error:
        fix = "Try another GGUF file" if path else "Delete it, and it will be fetched again"
        raise ModelUnavailableError(
            f"{params.model.path} could not be loaded: it is damaged, or too big for the memory. "
            f"{fix}."
        ) from error


def _explain(error: dict[str, Any]) -> str:
    if error.get("type") == "exceed_context_size_error":
        return (
            f"The prompt is {error['n_prompt_tokens']:,} tokens long, and the embedded model reads "
            f"{error['n_ctx']:,} at most. Give a shorter text, or choose a hosted --model."
        )
    reason = " ".join(str(error.get("message", "no reason given")).split())[:200]
    return f"The embedded model failed ({reason}). Try another with --model."
