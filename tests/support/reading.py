"""A reader with no prompts of its own, for the tests of adding documents."""

import json

from causal_cartographer.core.evidence import Claim, Evidence, Source
from causal_cartographer.extraction.sentences import split_sentences
from causal_cartographer.models.backend import Request
from support import ScriptedBackend


class LineReader:
    """Makes one call for each sentence with "raised" in it. The reply names cause and effect."""

    def __init__(self, name=None, graph=None):
        self.name = name or "sentence"
        self.graph = graph
        self.worlds_seen = []

    def read(self, document, model):
        if self.name == "agent":
            self.worlds_seen.append(len(self.graph().worlds))
        claims = []
        for span in split_sentences(document.text):
            quote = span.of(document.text)
            if "raised" in quote:
                cause, effect = model.ask(Request("", quote), json.loads)
                place = {"quote": quote, "start": span.start, "end": span.end}
                claims.append(Claim(cause, effect, document.id, sign=1, **place))
        dropped = {"no quote": 1} if "rumour" in document.text else {}
        return Evidence([Source(document, "read", self.name, dropped=dropped)], claims=claims)

    def estimate_tokens(self, document):
        return len(document.text.split()), 2


def answer(request):
    return json.dumps(request.user.rstrip(".").lower().split(" raised "))


def backend(**faults):
    """Answers rightly, but raises the fault whose name is in the sentence."""
    return ScriptedBackend(
        lambda request: next((f for w, f in faults.items() if w in request.user), answer(request))
    )


def use_line_reader(monkeypatch):
    """Gives the readers that were made, and the model that each merging was given."""
    readers, merges = [], []

    def make_reader(name, model, graph, vectors, describe=False):
        readers.append(LineReader(name, graph))
        return readers[-1]

    def merge_names(store, model, vectors):
        merges.append(model)
        return 0

    monkeypatch.setattr("causal_cartographer.atlas.adding.make_reader", make_reader)
    monkeypatch.setattr("causal_cartographer.extraction.ingest.merge_names", merge_names)
    return readers, merges
