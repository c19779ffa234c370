"""Evidence as a reader would store it, with no model."""

from dataclasses import fields

from causal_cartographer import Atlas
from causal_cartographer.core.evidence import Claim, Document, Evidence, Observation, Source

_VERBS = {1: "lifted", -1: "cut", None: "moved"}


def reading(world, links=(), values=None, date=None, **metadata):
    """One document that states each (cause, effect, sign) in a sentence, and gives trends."""
    text, claims = "", []
    for cause, effect, sign in links:
        quote = f"In {world}, {cause} {_VERBS[sign]} {world}'s {effect} ({world})."
        span = len(text), len(text) + len(quote)
        claims.append(Claim(cause, effect, world, "stated", sign, quote, *span))
        text += quote + f" So said {world}. "
    seen = [Observation(name, world, trend) for name, trend in (values or {}).items()]
    source = Source(Document(world, text, date=date, metadata=metadata), "read", "sentence")
    return Evidence([source], [], claims, seen)


def together(*parts):
    lists = ([each for part in parts for each in getattr(part, f.name)] for f in fields(Evidence))
    return Evidence(*lists)


def atlas_of(*parts, path="causal.atlas"):
    """An open atlas that holds the evidence. `ctg` uses the default path."""
    atlas = Atlas.open(path, "none")
    atlas._store.save(together(*parts))
    return atlas
