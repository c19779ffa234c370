"""Concepts: broader headings over variables. They serve look-up and roll-ups, never paths.

Each variable is under exactly one concept. From the weakest rule to the strongest:

1. A name goes under its shortest ending that still says what it is about, if that ending is a
   name in the atlas or is shared: "existing home sales" under "home sales", never under "sales".
2. A heading joins a better attested one whose embedding is very close, unless they differ in
   measure, pole or number. It joins that one alone, so likeness never chains.
3. The user's vocabulary and corrections, in the order in which they were made.
"""

import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from causal_cartographer.analysis.concept_edits import terms_of
from causal_cartographer.analysis.phrases import Phrase, is_measure, read_phrase
from causal_cartographer.core.evidence import Edit
from causal_cartographer.core.graph import Graph
from causal_cartographer.errors import InputError, ModelUnavailableError
from causal_cartographer.models.encoder import Floats

_log = logging.getLogger(__name__)

Embed = Callable[[Sequence[str]], Floats]
_Heading = tuple[frozenset[str], tuple[str, ...]]

_CLOSE = 0.8
_ROWS_AT_ONCE = 512
# "Retaining workers" and "furloughed workers" are not two kinds of one quantity.
_ACTORS = frozenset("labor customer consumer client company buyer people student patient".split())
_NEGATING_PREFIXES = ("un", "non", "dis", "de", "in")
_CONTRASTS = [
    frozenset(words.split())
    for words in (
        "import export, inflow outflow, buyer seller, lending borrowing, lender borrower, "
        "deposit withdrawal, hiring firing layoff, opening reopening closure, inflation deflation, "
        "optimism pessimism, domestic foreign, public private, short long, revenue cost, "
        "appreciation depreciation, asset liability, birth death, residential commercial"
    ).split(",")
]


@dataclass(frozen=True, slots=True)
class Concept:
    """A heading, the variables under it, and the number of documents that name any of them."""

    name: str
    variables: tuple[str, ...]
    documents: int

    def to_json(self) -> dict[str, Any]:
        return {"name": self.name, "variables": list(self.variables), "documents": self.documents}

    def __str__(self) -> str:
        return f"{self.name}: {', '.join(self.variables) or 'no variable yet'}"


class ConceptIndex:
    """Which concept each variable of a whole atlas is under. Members are best attested first."""

    def __init__(self, graph: Graph, edits: Sequence[Edit], embed: Embed) -> None:
        names = sorted(graph.variables, key=lambda n: (-len(graph.worlds_of(n)), len(n), n))
        groups = _by_ending(names)
        self.has_embeddings = True
        try:
            self.synonyms = _joined_by_meaning(groups, graph, embed)
        except ModelUnavailableError as error:
            if isinstance(error, InputError):
                raise
            _log.warning("Concepts rest on names alone, as there are no embeddings. %s", error)
            self.synonyms, self.has_embeddings = {}, False
        self.concept_of = {
            name: self.synonyms.get(label, label) for label in groups for name in groups[label]
        }
        self.placed: set[str] = set()  # the variables that the user has put in their place
        for edit in edits:
            if edit.kind == "concept":
                self._apply(edit, graph)
        self.members: dict[str, list[str]] = {}
        for name in names:
            self.members.setdefault(self.concept_of[name], []).append(name)

    def concepts(self, graph: Graph) -> list[Concept]:
        """The concepts as they stand in `graph`, which may be part of the atlas. Largest first."""
        found = (self.concept(heading, graph) for heading in self.members)
        return sorted(
            (concept for concept in found if concept.variables),
            key=lambda concept: (-concept.documents, -len(concept.variables), concept.name),
        )

    def concept(self, heading: str, graph: Graph) -> Concept:
        names = tuple(name for name in self.members.get(heading, ()) if name in graph.variables)
        return Concept(heading, names, len({w for name in names for w in graph.worlds_of(name)}))

    def _apply(self, edit: Edit, graph: Graph) -> None:
        # The narrowest term is applied last, and so wins.
        for term, heading in sorted(terms_of(edit), key=lambda e: len(read_phrase(e[0]).words)):
            for name in _kinds_of(term, graph):
                self._move(name, heading)
        if "vocabulary" not in edit.detail:
            for variable in filter(None, map(graph.find_variable, edit.subject)):
                self._move(variable.name, edit.detail.get("concept"))

    def _move(self, name: str, heading: str | None) -> None:
        if heading is None:
            # Those that stay behind cannot keep the name of the variable that leaves.
            staying = [each for each, own in self.concept_of.items() if own == name != each]
            self.concept_of.update(dict.fromkeys(staying, f"other {name}"))
        self.concept_of[name] = heading or name
        self.placed.add(name)


def _kinds_of(term: str, graph: Graph) -> Iterator[str]:
    broader = read_phrase(term)
    yield from (name for name in graph.variables if read_phrase(name).is_kind_of(broader))
    if variable := graph.find_variable(term):
        yield variable.name


def _by_ending(names: Sequence[str]) -> dict[str, list[str]]:
    """Rule 1: each heading's label, with its members."""
    phrases = {name: read_phrase(name) for name in names}
    whole = {(phrase.poles, phrase.words) for phrase in phrases.values()}
    shared = Counter(ending for phrase in phrases.values() for ending in _endings(phrase))
    groups: defaultdict[_Heading, list[str]] = defaultdict(list)
    for name, phrase in phrases.items():
        usable = (e for e in _endings(phrase) if e in whole or (len(e[1]) > 1 and shared[e] > 1))
        groups[next(usable, (phrase.poles, phrase.words))].append(name)
    labelled: defaultdict[str, list[str]] = defaultdict(list)
    for members in groups.values():
        labelled[_label(members)] += members
    return labelled


def _endings(phrase: Phrase) -> Iterator[_Heading]:
    is_actor = phrase.words[-1] in _ACTORS and not phrase.poles
    for size in range(1 + is_actor, len(phrase.words) + 1):
        if not is_measure(phrase.words[-size]):
            yield phrase.poles, phrase.words[-size:]


def _label(members: Sequence[str]) -> str:
    """The best attested member that is no narrower than the rest, or else their common ending."""
    phrases = [read_phrase(name) for name in members]
    columns = zip(*(reversed(phrase.words) for phrase in phrases), strict=False)
    common = next(
        (size for size, column in enumerate(columns) if len(set(column)) > 1),
        min(len(phrase.words) for phrase in phrases),
    )
    broadest = [name for name in members if len(read_phrase(name).words) == common]
    # "Loan growth" would be a misleading heading over "emergency loans", and "loans" is not.
    plain = [name for name in members if not read_phrase(name).is_padded]
    if broadest and (len(broadest) == len(members) or not plain):
        return broadest[0]
    if phrases[0].poles:
        return (broadest or members)[0]
    ending = " ".join(read_phrase((plain or members)[0]).spelt[-common:])
    return next((name for name in broadest if name in plain), ending)


def _joined_by_meaning(groups: dict[str, list[str]], graph: Graph, embed: Embed) -> dict[str, str]:
    """Rule 2: the heading that each of some others joins."""

    def standing(label: str) -> tuple[int, int, str]:
        return -sum(len(graph.worlds_of(name)) for name in groups[label]), len(label), label

    comparable: defaultdict[object, list[str]] = defaultdict(list)
    for label in sorted(groups, key=standing):
        phrase = read_phrase(label)
        if not all(map(is_measure, phrase.words)):
            measure = phrase.words[-1] if is_measure(phrase.words[-1]) else None
            comparable[measure, phrase.poles, phrase.labels].append(label)
    leader: dict[str, str] = {}
    for labels in comparable.values():
        if len(labels) > 1:
            leader.update(_followers(labels, embed(labels)))
    return leader


def _followers(labels: Sequence[str], vectors: Floats) -> Iterable[tuple[str, str]]:
    import numpy as np

    follows: dict[int, int] = {}
    for start in range(0, len(labels), _ROWS_AT_ONCE):
        end = start + _ROWS_AT_ONCE
        for row, scores in enumerate(vectors[start:end] @ vectors[:end].T, start):
            close = np.flatnonzero(scores[:row] >= _CLOSE)
            for other in map(int, close[np.argsort(-scores[close], kind="stable")]):
                if other not in follows and not contrast(labels[row], labels[other]):
                    follows[row] = other
                    break
    return [(labels[row], labels[other]) for row, other in follows.items()]


def contrast(first: str, second: str) -> bool:
    """Whether two names differ by a pair of opposites, which embeddings put close together.

    >>> contrast("employment", "unemployment"), contrast("steel imports", "steel exports")
    (True, True)
    """
    ours, theirs = set(read_phrase(first).words), set(read_phrase(second).words)
    return any(
        any({a, b} <= pair for pair in _CONTRASTS)
        or any(a == prefix + b or b == prefix + a for prefix in _NEGATING_PREFIXES)
        for a, b in product(ours - theirs, theirs - ours)
    )
