"""NxGraphRAG (the paper's appendix E): the K variables nearest a text, and P hops around them.

A variable that the text names outright, by name, alias or acronym, is found whatever its cosine.
Two hops around a hub reach a third of a graph, so what is returned keeps to a token budget,
nearest and best supported first.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from causal_cartographer.core.graph import Graph, Link, Variable
from causal_cartographer.core.names import is_generic, name_key
from causal_cartographer.core.text import one_line
from causal_cartographer.errors import InputError
from causal_cartographer.extraction.name_guards import acronym
from causal_cartographer.models.encoder import Floats
from causal_cartographer.store.vectors import StoredVectors

CHARACTERS_PER_TOKEN = 4
_LONGEST_NAME = 6  # words
_ARROWS = {1: "-(+)->", -1: "-(-)->", None: "-->"}


@dataclass(frozen=True, slots=True)
class Hit:
    """`hops` is 0 for a variable that was found directly."""

    variable: Variable
    hops: int
    similarity: float

    def __str__(self) -> str:
        variable = self.variable
        also = f" (also: {', '.join(variable.aliases[:3])})" if variable.aliases else ""
        return one_line(
            variable.name + also + (f": {variable.description}" if variable.description else "")
        )


@dataclass(frozen=True, slots=True)
class Retrieval:
    """`cut_short` says that the token budget ran out before the hops did."""

    hits: tuple[Hit, ...]
    links: tuple[Link, ...]
    cut_short: bool = False

    def to_json(self) -> dict[str, Any]:
        return {
            "variables": [
                {"name": hit.variable.name, "hops": hit.hops, "similarity": hit.similarity}
                for hit in self.hits
            ],
            "links": [
                {"cause": k.cause, "effect": k.effect, "sign": k.sign, "support": k.support}
                for k in self.links
            ],
            "cut_short": self.cut_short,
        }

    def __str__(self) -> str:
        return "\n".join([*map(str, self.hits), *map(link_line, self.links)])


def link_line(link: Link) -> str:
    return one_line(f"{link.cause} {_ARROWS[link.sign]} {link.effect}")


class Retriever:
    def __init__(self, graph: Graph, vectors: StoredVectors) -> None:
        self.graph = graph
        self._vectors = vectors
        self._names = list(graph.variables)

    def search(self, text: str, k: int = 3, hops: int = 2, budget: int = 1000) -> Retrieval:
        import numpy as np

        if not text.strip() or k < 1 or hops < 0 or budget < 1:
            raise InputError(
                "A search needs some text, k and a budget of 1 or more, and hops of 0 or more."
            )
        if not self._names:
            return Retrieval((), ())
        cosines = self._keys @ self._vectors.embed_once([text])[0]
        similarity = dict(zip(self._names, cosines.tolist(), strict=True))
        named = sorted(self._named_in(text), key=lambda name: (-similarity[name], name))
        nearest = (self._names[row] for row in np.argsort(-cosines, kind="stable")[:k])
        seeds = list(dict.fromkeys([*named, *nearest]))[: max(k, len(named))]

        hits: dict[str, Hit] = {}
        links: list[Link] = []
        room = budget * CHARACTERS_PER_TOKEN
        for name, distance, link in self._outward(seeds, hops):
            hit = hits.get(name) or Hit(
                self.graph.variables[name], distance, round(similarity[name], 3)
            )
            room -= (0 if name in hits else len(str(hit)) + 1) + (
                len(link_line(link)) + 1 if link else 0
            )
            if room < 0 and hits:
                return Retrieval(tuple(hits.values()), tuple(links), cut_short=True)
            hits[name] = hit
            links += [link] if link else []
        return Retrieval(tuple(hits.values()), tuple(links))

    def _outward(self, seeds: list[str], hops: int) -> Iterator[tuple[str, int, Link | None]]:
        """The seeds, then each link within reach with the variable at its far end."""
        yield from ((name, 0, None) for name in seeds)
        graph, seen, frontier, walked = self.graph, set(seeds), seeds, set()
        for distance in range(1, hops + 1):
            around = [(p, graph.links[p, name]) for name in frontier for p in graph.parents(name)]
            around += [(c, graph.links[name, c]) for name in frontier for c in graph.children(name)]
            frontier = []
            for name, link in sorted(around, key=lambda step: -step[1].support):
                if (link.cause, link.effect) not in walked:
                    walked.add((link.cause, link.effect))
                    yield name, distance, link
                if name not in seen:
                    seen.add(name)
                    frontier.append(name)
            if not frontier:
                return

    def _named_in(self, text: str) -> set[str]:
        words = text.split()
        runs = {
            name_key(" ".join(words[start : start + size]))
            for start in range(len(words))
            for size in range(1, _LONGEST_NAME + 1)
        }
        runs = {run for run in runs if not is_generic(run)} | {name_key(text)}
        keys = runs | {"#" + word.lower() for word in re.findall(r"\b[A-Z]{3,6}\b", text)}
        keys |= {"#" + name_key(text), acronym(name_key(text)) or ""}
        return {name for key in keys for name in self._by_key.get(key, ())}

    @cached_property
    def _by_key(self) -> dict[str, list[str]]:
        """Variables by their normalised names, and by "#" and their acronyms."""
        found = defaultdict(list)
        for variable in self.graph.variables.values():
            for key in map(name_key, (variable.name, *variable.aliases)):
                found[key].append(variable.name)
                if letters := acronym(key):
                    found["#" + letters].append(variable.name)
        return found

    @cached_property
    def _keys(self) -> Floats:
        described = (
            f"{v.name}: {v.description}" if v.description else name_key(v.name)
            for v in self.graph.variables.values()
        )
        return self._vectors.embed(list(described))
