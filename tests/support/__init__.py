"""Stand-ins and builders that tests share."""

import re
import zlib

import numpy as np

from causal_cartographer.models.backend import Reply
from causal_cartographer.store.atlas_json_import import graph_from_json


class ScriptedBackend:
    """Answers from a function of the request, or from a list in turn. It keeps what it was asked.

    An answer is a text, a `Reply`, or an exception to raise.
    """

    identity = "scripted"
    concurrency = 1

    def __init__(self, script, is_small=True):
        answers = None if callable(script) else iter(script)
        self.script = script if callable(script) else lambda request: next(answers)
        self.is_small = is_small
        self.requests = []

    def complete(self, request):
        self.requests.append(request)
        answer = self.script(request)
        if isinstance(answer, BaseException):
            raise answer
        if isinstance(answer, Reply):
            return answer
        return Reply(answer, input_tokens=len(request.user.split()), output_tokens=1)

    def close(self):
        pass


class WordEmbedder:
    """Texts are close when they share words."""

    identity = "words"

    def embed(self, texts):
        vectors = np.full((len(texts), 256), 1e-4, np.float32)
        for row, text in enumerate(texts):
            for word in re.findall(r"\w+", text.casefold()):
                vectors[row, zlib.crc32(word.rstrip("s").encode()) % 256] += 1
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def atlas_json(links=(), worlds=(), variables=()):
    """Atlas JSON from links given as (cause, effect), (cause, effect, sign) or whole entries."""
    keys = ("cause", "effect", "sign")
    return {
        "format": "causal-atlas",
        "version": 1,
        "variables": list(variables),
        "links": [e if isinstance(e, dict) else dict(zip(keys, e, strict=False)) for e in links],
        "worlds": list(worlds),
    }


def make_graph(links=(), worlds=(), variables=()):
    return graph_from_json(atlas_json(links, worlds, variables))
