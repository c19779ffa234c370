"""A GGUF model run inside this process by llama.cpp, through xllamacpp."""

import hashlib
import json
import math
import re
import secrets
import threading
from functools import cached_property
from pathlib import Path
from typing import Any

from causal_cartographer.errors import ModelError, ModelSetupError, ModelUnavailableError
from causal_cartographer.models import weights
from causal_cartographer.models.backend import Reply, Request

CONTEXT_TOKENS = 8192

# SmolLM3's own template adds today's date, which would change every prompt from day to day.
_SMOLLM3_TEMPLATE = (
    "{% for message in messages %}<|im_start|>{{ message.role }}\n"
    "{% if message.role == 'system' %}Reasoning Mode: /no_think\n\n{% endif %}"
    "{% if message.role == 'assistant' %}<think>\n\n</think>\n{% endif %}"
    "{{ message.content }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n<think>\n\n</think>\n{% endif %}"
)
_CONTROL_TOKEN = re.compile(r"(<(?=[|｜]|/?[a-z_]+>)|\[(?=/?[A-Z_]{4,}\]))")


class EmbeddedBackend:
    """With no path, the default model. It is fetched and loaded at the first call."""

    is_small = True
    concurrency = 1

    def __init__(self, path: Path | None = None) -> None:
        if path is not None:
            _check_gguf(path)
        self._path = path
        self._server: Any = None
        self._lock = threading.Lock()

    @cached_property
    def identity(self) -> str:
        if self._path is None:
            return "local:SmolLM3-3B"
        size = self._path.stat().st_size
        with self._path.open("rb") as file:  # fine-tunes of one model share a header and a size
            file.seek(size // 2)
            sample = hashlib.sha256(file.read(2**20)).hexdigest()
        return f"local:{self._path.name}#{sample[:12]}"

    def complete(self, request: Request) -> Reply:
        with self._lock:
            self._server = self._server or start_server(self._path, secrets.token_urlsafe())
            response = self._server.handle_chat_completions(_payload(request))
        if "choices" not in response:
            message = response.get("error", response).get("message", "no reason given")
            raise ModelError(f"The embedded model failed: {message}.")
        return _reply(response, request)

    def close(self) -> None:
        with self._lock:
            self._server = None


def start_server(path: Path | None, key: str) -> Any:
    """Load a model. The engine always opens an HTTP port: it stays on loopback, behind `key`."""
    file = path or weights.default_model_file()
    import xllamacpp

    params = xllamacpp.CommonParams()
    params.model.path = str(file)
    params.n_ctx = CONTEXT_TOKENS
    params.n_parallel = 1
    params.n_gpu_layers = -1  # as many as fit, where the wheel has a GPU
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = weights.thread_limit() or -1
    params.cache_ram_mib = 1024  # holds the prefixes of the prompts that take turns
    params.warmup = False
    params.verbosity = 0
    params.ui = False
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


def _check_gguf(path: Path) -> None:
    try:
        with path.open("rb") as file:
            magic = file.read(4)
    except OSError as error:
        raise ModelSetupError(
            f"Cannot read the model {path}: {error.strerror}. Give local:FILE.gguf, or just local."
        ) from error
    if magic != b"GGUF":
        raise ModelSetupError(f"{path} is not a GGUF file. Give local:FILE.gguf, or just local.")


def _payload(request: Request) -> dict[str, Any]:
    # A document that spells out a control token must not be able to end its turn with it.
    turns = [{"role": r, "content": _CONTROL_TOKEN.sub(r"\1 ", t)} for r, t in request.turns()]
    payload: dict[str, Any] = {
        "messages": [{"role": "system", "content": request.system}, *turns],
        "max_tokens": request.max_tokens,
        "temperature": request.temperature,
        "seed": request.seed,
        "chat_template_kwargs": {"enable_thinking": False},
    }
    if request.choices:
        literals = (json.dumps(choice, ensure_ascii=False) for choice in request.choices)
        payload["grammar"] = "root ::= " + " | ".join(literals)
        if _one_token_decides(request.choices):
            payload |= {"max_tokens": 1, "logprobs": True, "top_logprobs": 30}
    elif request.schema:
        import xllamacpp

        payload["grammar"] = xllamacpp.json_schema_to_grammar(request.schema)
    elif request.grammar:
        payload["grammar"] = request.grammar
    return payload


def _one_token_decides(choices: tuple[str, ...]) -> bool:
    return len({choice[:1].casefold() for choice in choices}) == len(choices)


def _reply(response: dict[str, Any], request: Request) -> Reply:
    choice, usage = response["choices"][0], response["usage"]
    text = re.sub(r"\A\s*<think>.*?</think>", "", choice["message"]["content"] or "", flags=re.S)
    truncated, probabilities = choice["finish_reason"] == "length", None
    if request.choices and _one_token_decides(request.choices):
        token = choice["logprobs"]["content"][0]
        probabilities = _choice_probabilities(token, request.choices)
        sampled = next((c for c in request.choices if c.startswith(token["token"])), "")
        likeliest = max(probabilities, key=probabilities.__getitem__)
        text, truncated = sampled if request.temperature else likeliest, False
    return Reply(
        text.strip(),
        "truncated" if truncated else "complete",
        probabilities,
        input_tokens=usage["prompt_tokens"],
        prefix_tokens=usage["prompt_tokens_details"]["cached_tokens"],
        output_tokens=usage["completion_tokens"],
    )


def _choice_probabilities(token: dict[str, Any], choices: tuple[str, ...]) -> dict[str, float]:
    """Share out the first token's probability; "Yes" and " yes" both count for "yes"."""
    candidates = {each["id"]: each for each in (token, *token["top_logprobs"])}
    mass = dict.fromkeys(choices, 1e-12)
    for candidate in candidates.values():
        start = candidate["token"].strip().casefold()
        for choice in choices:
            if start and choice.casefold().startswith(start):
                mass[choice] += math.exp(candidate["logprob"])
    return {choice: round(share / sum(mass.values()), 6) for choice, share in mass.items()}
