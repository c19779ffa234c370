"""The back end for a GGUF model that runs inside this process."""

import re
import threading
from functools import cached_property
from pathlib import Path
from typing import Any

from causal_cartographer.errors import ModelSetupError
from causal_cartographer.models import weights
from causal_cartographer.models.backend import DEFAULT_IDENTITY, Reply, Request, without_thinking
from causal_cartographer.models.choices import choice_grammar, choice_probabilities
from causal_cartographer.models.engine import Engine
from causal_cartographer.models.prefixes import SavedPrefixes
from causal_cartographer.models.schemas import schema_grammar

_CONTROL_TOKEN = re.compile(r"(<(?=[|｜]|/?[a-z_]+>)|\[(?=/?[A-Z_]{4,}\]))")


class EmbeddedBackend:
    """With no path, the default model. It is fetched and loaded at the first call."""

    is_small = True
    concurrency = 1

    def __init__(self, path: Path | None = None) -> None:
        if path is not None:
            _check_gguf(path)
        self._path = path
        self._loaded: tuple[Engine, SavedPrefixes] | None = None
        self._lock = threading.Lock()

    @cached_property
    def identity(self) -> str:
        if self._path is None:
            return DEFAULT_IDENTITY
        return f"local:{self._path.name}#{weights.fingerprint(self._path)}"

    def complete(self, request: Request) -> Reply:
        payload = chat_payload(request)
        prefix = payload["messages"][: 1 + 2 * len(request.examples)]
        with self._lock:
            engine, prefixes = self._loaded = self._loaded or self._load()
            just_read = prefixes.switch_to(prefix, _template_settings(request))
            response = engine.post("/v1/chat/completions", payload)
        return read_reply(response, request, just_read)

    def close(self) -> None:
        with self._lock:
            if self._loaded:
                self._loaded[0].close()
            self._loaded = None

    def _load(self) -> tuple[Engine, SavedPrefixes]:
        folder = weights.cache_folder().absolute() / "prefixes"
        engine = Engine(self._path, folder)
        return engine, SavedPrefixes(engine, folder)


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


def chat_payload(request: Request) -> dict[str, Any]:
    # A document that spells out a control token must not be able to end its turn with it.
    turns = [{"role": r, "content": _CONTROL_TOKEN.sub(r"\1 ", t)} for r, t in request.turns()]
    payload: dict[str, Any] = {
        "messages": [{"role": "system", "content": request.system}, *turns],
        "max_tokens": request.max_tokens,
        "temperature": request.temperature,
        "seed": request.seed,
        **_template_settings(request),
    }
    if request.choices:
        payload |= {"grammar": choice_grammar(request.choices), "logprobs": True}
        payload["top_logprobs"] = 30
        longest = max(len(choice.encode()) for choice in request.choices)
        payload["max_tokens"] = 1 if _one_token_decides(request.choices) else longest + 1
    elif request.schema:
        payload["grammar"] = schema_grammar(request.schema)
    elif request.grammar:
        payload["grammar"] = request.grammar
    return payload


def _template_settings(request: Request) -> dict[str, Any]:
    return {"chat_template_kwargs": {"enable_thinking": False, "as_list": request.as_list}}


def _one_token_decides(choices: tuple[str, ...]) -> bool:
    initials = {choice[:1].casefold() for choice in choices}
    return len(initials) == len(choices) and all(map(str.isascii, initials))


def read_reply(response: dict[str, Any], request: Request, just_read: int = 0) -> Reply:
    choice, usage = response["choices"][0], response["usage"]
    text = without_thinking(choice["message"]["content"] or "")
    truncated, probabilities = choice["finish_reason"] == "length", None
    if request.choices and (tokens := (choice.get("logprobs") or {}).get("content")):
        probabilities = choice_probabilities(tokens[0], request.choices)
        if _one_token_decides(request.choices):
            text = next((c for c in request.choices if c.startswith(tokens[0]["token"])), "")
            truncated = False
        if probabilities and not request.temperature:
            text = max(probabilities, key=probabilities.__getitem__)
    return Reply(
        text,
        "truncated" if truncated else "complete",
        probabilities,
        input_tokens=usage["prompt_tokens"],
        prefix_tokens=max(0, usage["prompt_tokens_details"]["cached_tokens"] - just_read),
        output_tokens=usage["completion_tokens"],
    )
