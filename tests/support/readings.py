"""Evidence as a reader would store it, with no model."""

from contextlib import suppress
from dataclasses import fields
from itertools import combinations

from hypothesis import strategies as st

from causal_cartographer import Atlas, InputError
from causal_cartographer.core.edits import Editor
from causal_cartographer.core.evidence import (
    Claim,
    Definition,
    Document,
    Evidence,
    Observation,
    Source,
    Verdict,
)
from causal_cartographer.core.names import name_key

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


NAMES = ["price", "Prices", "cost", "supply", "shortage", "demand", "rain"]
_names = st.sampled_from(NAMES)
_signs = st.sampled_from([1, -1, None])


def any_reading(world):
    links = st.lists(st.tuples(_names, _names, _signs), min_size=1, max_size=4)
    values = st.dictionaries(_names, st.sampled_from(["up", "down", "flat"]), max_size=3)
    return st.builds(reading, st.just(world), links, values)


@st.composite
def any_evidence(draw):
    """Three readings over a few names, with verdicts on those names and some imported ones."""
    pairs = draw(st.sets(st.sampled_from(list(combinations(sorted({*map(name_key, NAMES)}), 2)))))
    verdicts = [
        Verdict(
            *pair, draw(st.sampled_from([True, False, None])), draw(st.sampled_from([0.5, 1.0]))
        )
        for pair in sorted(pairs)[:6]
    ]
    imported = [Definition(name) for name in sorted(draw(st.sets(_names, max_size=2)))]
    readings = [draw(any_reading(world)) for world in ("w1", "w2", "w3")]
    return together(*readings, Evidence(definitions=imported, verdicts=verdicts))


def any_edit():
    """A method of `Editor` with its arguments. Many are refused."""
    name = st.sampled_from([*NAMES, "x", "y"])
    new, world = st.sampled_from(["x", "y", "shortage"]), st.sampled_from(["w1", "w2", "w3"])
    one, ends = st.tuples(name), st.tuples(name, name)
    arguments = {
        "merge": (name, one, st.booleans()),
        "split_names": (name, one, st.none() | new),
        "split_worlds": (name, st.tuples(world), new),
        "rename": (name, new),
        "link": (ends, _signs, st.none(), st.just(True)),
        "reject": (name, name),
        "sign": (name, name, _signs),
        "value": (name, world, st.sampled_from([(), ("up",), ("true",), ("down", "$5")])),
        "formula": (name, st.none() | name.map("2 * {{{}}}".format)),
    }
    return st.one_of(st.tuples(st.just(kind), *parts) for kind, parts in arguments.items())


def edited(evidence, wishes):
    """The evidence with each edit that is not refused."""
    for method, *arguments in wishes:
        with suppress(InputError):
            edit = getattr(Editor(evidence), method)(*arguments)
            evidence = together(evidence, Evidence(edits=[edit]))
    return evidence
