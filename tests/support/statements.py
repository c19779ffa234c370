"""Small made-up atlases, written as what each document says."""

from support import atlas_json

_SIGNS = {"raises": 1, "lowers": -1, "moves": None}


def document(id, date, *statements, text=None, **metadata):
    """A statement reads "CAUSE raises|lowers|moves EFFECT", with "may" before a forecast's verb."""
    quotes = [f"{statement}." for statement in statements]
    # Words of its own keep a document from being taken for a reprint of another.
    own_words = " ".join(f"{id}w{number}" for number in range(30))
    world = {"id": id, "date": date, "metadata": metadata}
    return world | {"text": " ".join([*quotes, text or own_words])}, quotes


def stated(*documents):
    """Atlas JSON from documents."""
    evidence = {}
    for world, quotes in documents:
        for quote in quotes:
            verb = next(verb for verb in _SIGNS if f" {verb} " in quote)
            cause, effect = quote[:-1].split(f" {verb} ")
            modality = "expected" if cause.endswith(" may") else "observed"
            claim = {"world": world["id"], "quote": quote, "sign": _SIGNS[verb]}
            ends = cause.removesuffix(" may"), effect
            evidence.setdefault(ends, []).append(claim | {"modality": modality})
    links = [{"cause": c, "effect": e, "evidence": some} for (c, e), some in evidence.items()]
    return atlas_json(links, [world for world, _ in documents])
