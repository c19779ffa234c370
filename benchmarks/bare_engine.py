"""The embedded engine with settings of a benchmark's choosing, and no saved prefixes."""

import random
import secrets
import time
from dataclasses import replace

from causal_cartographer.models.embedded import chat_payload, read_reply
from causal_cartographer.models.engine_settings import library, plain_params


class BareBackend:
    """By default, the engine's own settings, and chat turns. It loads at the first call."""

    is_small = True
    concurrency = 1
    identity = "local:bare"

    def __init__(self, path=None, adjust=None, lists=False):
        self._lists = lists
        self._params = plain_params(path, secrets.token_urlsafe())
        if adjust:
            adjust(self._params)
        self._server = None

    def load(self):
        self._server = self._server or library().Server(self._params)
        return self._server

    def complete(self, request):
        request = replace(request, as_list=request.as_list and self._lists)
        return read_reply(self.load().handle_chat_completions(chat_payload(request)), request)

    def batch_rate(self, tokens):
        """Tokens read a second, in one batch into an empty context."""
        server, prompt = self.load(), random.choices(range(1000, 30000), k=tokens)
        started = time.perf_counter()
        server.handle_completions({"prompt": prompt, "max_tokens": 1, "cache_prompt": False})
        return tokens / (time.perf_counter() - started)

    def close(self):
        self._server = None
