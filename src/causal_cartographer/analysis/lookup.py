"""From a name that a user types to the variables that it covers."""

from dataclasses import dataclass
from typing import Any, Literal, get_args

from causal_cartographer.analysis.concepts import ConceptIndex, Embed, contrast
from causal_cartographer.analysis.phrases import Phrase, is_measure, read_phrase
from causal_cartographer.core.graph import Graph, not_found
from causal_cartographer.core.names import name_key, nearest_names
from causal_cartographer.core.text import counted, one_line
from causal_cartographer.errors import InputError

Reach = Literal["exact", "concept", "broad"]

_NEAR = 0.7
_NAMES_SHOWN = 8


@dataclass(frozen=True, slots=True)
class Coverage:
    """What a typed name was taken to mean. `related` names share its words but are left out.

    `match` is "variable" or "concept" for a name that the atlas has, "words" where names only
    contain it, and "meaning" where the nearest concept stands in for it.
    """

    name: str
    match: str
    variables: tuple[str, ...]
    related: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        lists = {"variables": list(self.variables), "related": list(self.related)}
        return {"name": self.name, "match": self.match, **lists}

    def __str__(self) -> str:
        return self.to_text(_NAMES_SHOWN)

    def to_text(self, most: int | None) -> str:
        how = " is no name here. The nearest concept" if self.match == "meaning" else ""
        size = counted(len(self.variables), "variable")
        text = f'"{self.name}"{how} covers {size}: {listed(self.variables, most)}.'
        left_out = f" Left out: {listed(self.related, most and most // 2)} (see --reach broad)."
        return one_line(text + (left_out if self.related else ""))


@dataclass(frozen=True, slots=True)
class Finder:
    """Looks names up in a whole atlas. `embed` keeps its vectors, and `embed_query` does not."""

    graph: Graph
    index: ConceptIndex
    embed: Embed
    embed_query: Embed

    def cover(self, name: str, reach: Reach = "concept") -> Coverage:
        if reach not in get_args(Reach):
            raise InputError(f'"{reach}" is no reach. Give exact, concept or broad.')
        if not name.strip():
            raise InputError("The name is empty. `ctg concepts` lists the names there are.")
        if reach == "exact":
            return Coverage(name, "variable", (self.graph.variable(name).name,))
        typed = read_phrase(name)
        covered = self._named(name, typed)
        sharing = {each for each in self.graph.variables if read_phrase(each).mentions(typed)}
        if covered and reach == "concept":
            is_one = len(covered) == 1 and self.graph.find_variable(name)
            match = "variable" if is_one else "concept"
            return Coverage(name, match, self._ranked(covered), self._ranked(sharing - covered))
        if covered or sharing:
            return Coverage(name, "words", self._ranked(covered | sharing))
        return Coverage(name, "meaning", tuple(self.index.members[self._nearest(name, typed)]))

    def heading(self, name: str) -> str | None:
        """The concept that is called exactly this, in any spelling."""
        key = name_key(name)
        spelt = (heading for heading in self.index.members if name_key(heading) == key)
        return name if name in self.index.members else next(spelt, None)

    def _named(self, name: str, typed: Phrase) -> set[str]:
        variable = self.graph.find_variable(name)
        own = {variable.name} if variable else set()
        meant = {typed, *map(read_phrase, own)}
        kinds = {
            each
            for each in self.graph.variables
            if any(read_phrase(each).is_kind_of(phrase) for phrase in meant)
        }
        headings = {
            heading if heading in self.index.members else self.index.synonyms[heading]
            for heading in {*self.index.members, *self.index.synonyms}
            if any(read_phrase(heading).says_the_same(phrase) for phrase in meant)
        }
        members = {each for heading in headings for each in self.index.members.get(heading, ())}
        return own | members | (kinds - self.index.placed if members else kinds)

    def _nearest(self, name: str, typed: Phrase) -> str:
        headings = [
            heading
            for heading in self.index.members
            if _could_mean(typed, read_phrase(heading)) and not contrast(name, heading)
        ]
        if headings and self.index.has_embeddings:
            scores = self.embed(headings) @ self.embed_query([name])[0]
            if scores.max() >= _NEAR:
                return headings[int(scores.argmax())]
        nearest = nearest_names(name, {*self.index.members, *self.graph.variables})
        raise not_found("variable or concept", name, nearest, "`ctg concepts` lists them")

    def _ranked(self, names: set[str]) -> tuple[str, ...]:
        return tuple(sorted(names, key=lambda n: (-len(self.graph.worlds_of(n)), len(n), n)))


def listed(names: tuple[str, ...], most: int | None) -> str:
    more = f" and {len(names) - most} more" if most and len(names) > most else ""
    return "; ".join(names[:most]) + more


def _could_mean(typed: Phrase, known: Phrase) -> bool:
    heads = {typed.words[-1], known.words[-1]}
    other_measure = len(heads) == 2 and all(map(is_measure, heads))
    return typed.poles == known.poles and typed.labels == known.labels and not other_measure
