"""The back end for a model behind an HTTP API."""

import json
import re
import threading
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from causal_cartographer.errors import ModelError
from causal_cartographer.models.backend import Reply, Request
from causal_cartographer.models.budget import most_tokens
from causal_cartographer.models.estimates import token_count
from causal_cartographer.models.hosted.endpoints import Endpoint
from causal_cartographer.models.options import ModelOptions
from causal_cartographer.models.prices import list_price
from causal_cartographer.models.usage import with_usage

if TYPE_CHECKING:
    from causal_cartographer.models.hosted.chat import Chat
    from causal_cartographer.models.hosted.connection import Connection

_CONCURRENCY = 8
_CAPABLE_BILLIONS = 20
_LEAST_REPLY_TOKENS = 16  # a choice may come in quotes, or with a full stop
_THINKING_TOKENS, _MOST_THINKING_TOKENS = 4096, 32_768
_SMALLEST_CONTEXT = 2048


class HostedBackend:
    def __init__(self, endpoint: Endpoint, options: ModelOptions) -> None:
        self.identity = endpoint.identity
        self._endpoint, self._options = endpoint, options
        self._connected: tuple[Connection, Chat] | None = None
        self._thinking_tokens = 0
        self._lock = threading.Lock()

    @cached_property
    def is_small(self) -> bool:
        """By the size in its name, or else by whether it is a model that people run themselves."""
        name = self._endpoint.model.lower()
        if size := re.search(r"(?<![a-z\d.])(?:(\d+)x)?(\d+(?:\.\d+)?)b\b", name):
            return int(size[1] or 1) * float(size[2]) < _CAPABLE_BILLIONS
        is_sold = name.endswith("cloud") or list_price(self.identity, 1, 1) is not None
        return (
            self._endpoint.is_nearby or self._endpoint.provider.name == "ollama"
        ) and not is_sold

    @cached_property
    def concurrency(self) -> int:
        # A server on a laptop takes one call at a time, and the rest would time out in its queue.
        is_own = self._endpoint.is_nearby and list_price(self.identity, 1, 1) is None
        return self._options.concurrency or (1 if is_own else _CONCURRENCY)

    @property
    def address_may_hold_key(self) -> bool:
        return self._endpoint.may_hold_key

    def most_used(self, request: Request) -> tuple[int, int]:
        """The most tokens, in and out, that the call could use now."""
        prompt = most_tokens(*request.texts(), json.dumps(request.schema or ""))
        return prompt, max(request.max_tokens, _LEAST_REPLY_TOKENS) + self._room_to_think()

    def complete(self, request: Request) -> Reply:
        connection, chat = self._connect()
        thinking = self._room_to_think()
        prompt, longest_reply = self.most_used(request)
        request = replace(request, max_tokens=longest_reply)
        with self._options.budget.hold(self.identity, prompt, longest_reply) as spend:
            reply = self._priced(chat.complete(request), request)
            spend(reply.usage)
        if reply.finish == "truncated" and (thinking or reply.text[:7] in ("", "<think>")):
            more = min(max(4 * thinking, _THINKING_TOKENS), _MOST_THINKING_TOKENS)
            self._thinking_tokens = max(self._thinking_tokens, more)
        if self._endpoint.provider.cuts_prompts and self._was_cut(connection, request, reply):
            error = ModelError(
                f"Ollama's context is too small for a prompt of about {_length(request):,} tokens, "
                "and it drops the rest silently. Restart it with OLLAMA_CONTEXT_LENGTH=16384."
            )
            raise with_usage(error, reply.usage)
        return reply

    def close(self) -> None:
        with self._lock:
            if self._connected:
                self._connected[0].close()

    def _room_to_think(self) -> int:
        return max(self._thinking_tokens, _THINKING_TOKENS if self._connect()[1].thinks else 0)

    def _connect(self) -> "tuple[Connection, Chat]":
        with self._lock:
            if self._connected is None:
                self._endpoint.key()  # a missing one is reported before the slow imports
                from causal_cartographer.models.hosted.chat import Chat
                from causal_cartographer.models.hosted.connection import Connection

                connection = Connection(self._endpoint, self._options, self.concurrency)
                self._connected = connection, Chat(self._endpoint, connection)
            return self._connected

    def _priced(self, reply: Reply, request: Request) -> Reply:
        if not reply.input_tokens:  # the server gave no counts, and a budget must still run out
            reply = replace(
                reply, input_tokens=_length(request), output_tokens=token_count(reply.text)
            )
        tokens = (reply.input_tokens, reply.output_tokens, reply.prefix_tokens)
        return replace(reply, cost=list_price(self.identity, *tokens))

    def _was_cut(self, connection: "Connection", request: Request, reply: Reply) -> bool:
        """Ollama's OpenAI route can neither set the context nor report that it was too small."""
        length, used = _length(request), reply.input_tokens + reply.output_tokens
        if max(most_tokens(*request.texts()), used) < _SMALLEST_CONTEXT:
            return False
        match connection.look_up("/api/ps"):
            case {"models": list(loaded)}:
                names = (self._endpoint.model, f"{self._endpoint.model}:latest")
                for model in loaded:
                    match model:
                        case {"name": name, "context_length": int(context)} if name in names:
                            return max(1.1 * length, used) >= context
        return length > _SMALLEST_CONTEXT and reply.input_tokens < 0.6 * length


def _length(request: Request) -> int:
    return sum(map(token_count, request.texts()))
