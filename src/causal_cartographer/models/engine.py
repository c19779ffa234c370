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

CONTEXT_TOKENS = 8192

# SmolLM3's own template adds today's date, which would change every prompt from day to day.
_SMOLLM3_TEMPLATE = (
    "{% for message in messages %}<|im_start|>{{ message.role }}\n"
    "{% if message.role == 'system' %}Reasoning Mode: /no_think\n\n{% endif %}"
    "{% if message.role == 'assistant' %}<think>\n\n</think>\n{% endif %}"
    "{{ message.content }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n<think>\n\n</think>\n{% endif %}"
)


class Engine:
    """A loaded model. With no path, the default one. Slots are saved to the folder `states`.

    Calls go through its port, since Ctrl-C cannot interrupt a direct call into the library.
    """

    def __init__(self, path: Path | None, states: Path) -> None:
        import xllamacpp

        file = path or weights.default_model_file()
        self._key = secrets.token_urlsafe()
        running = [start_server(path, self._key, states)]
        self.address = urlsplit(running[0].listening_address).netloc
        # Its threads must stop before the interpreter does, even if nobody calls `close`.
        self.close = weakref.finalize(self, running.clear)
        self.fingerprint = f"{weights.fingerprint(file)} {xllamacpp.__version__}"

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
    file = path or weights.default_model_file()
    import xllamacpp

    params = xllamacpp.CommonParams()
    params.model.path = str(file)
    params.n_ctx = CONTEXT_TOKENS
    params.n_parallel = 1
    params.n_batch = params.n_ubatch = 128  # Ctrl-C has to wait for the batch in hand
    params.n_gpu_layers = -1  # as many as fit, where the wheel has a GPU
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = weights.thread_limit() or -1
    params.cache_ram_mib = 1024  # holds the prefixes that take turns, if the disk cannot
    params.slot_save_path = f"{states}/" if states else ""
    params.warmup = False
    params.verbosity = 0
    params.ui = False
    if hasattr(params, "hostnames"):  # since 2026.10
        params.hostnames = ["127.0.0.1"]
    else:
        params.hostname = "127.0.0.1"
    params.port = 0
    params.api_keys = [key]
    params.reasoning_format = xllamacpp.common_reasoning_format.COMMON_REASONING_FORMAT_NONE
    if path is None:
        params.chat_template = _SMOLLM3_TEMPLATE
    try:
        return xllamacpp.Server(params)
    except RuntimeError as error:
        fix = "Try another GGUF file" if path else "Delete it, and it will be fetched again"
        raise ModelUnavailableError(
            f"{file} could not be loaded: it is damaged, or too big for the memory. {fix}."
        ) from error


def _explain(error: dict[str, Any]) -> str:
    if error.get("type") == "exceed_context_size_error":
        return (
            f"The prompt is {error['n_prompt_tokens']:,} tokens long, and the embedded model reads "
            f"{error['n_ctx']:,} at most. Give a shorter text, or choose a hosted --model."
        )
    reason = " ".join(str(error.get("message", "no reason given")).split())[:200]
    return f"The embedded model failed ({reason}). Try another with --model."
