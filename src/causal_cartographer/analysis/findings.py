"""Roll claims up into findings: what the sources say about one pair of concepts or variables."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import product
from typing import Any

from causal_cartographer.analysis.phrases import read_phrase
from causal_cartographer.core.belief import Reprints, commonest, weigh
from causal_cartographer.core.evidence import Claim, Edit
from causal_cartographer.core.graph import Graph, Link
from causal_cartographer.core.text import one_line

Ends = tuple[str, str]

SIGNS = {1: "+", -1: "-", None: "?"}
_WITHOUT_DOCUMENT = {
    "manual": "added by an edit",
    "assumed": "a model's suggestion, which no source states",
}
_MOVES = {"true": "present", "false": "absent"}


@dataclass(frozen=True, slots=True)
class Citation:
    """One claim, with its document. `cause` and `effect` are variables."""

    cause: str
    effect: str
    sign: int | None
    modality: str
    origin: str
    quote: str | None
    start: int | None
    end: int | None
    world: str | None
    title: str | None
    date: str | None
    source: str | None

    @property
    def reference(self) -> str:
        if self.world is None or self.origin == "assumed":
            return _WITHOUT_DOCUMENT.get(self.origin, "imported without a document")
        dated = self.date and self.date not in self.world
        return f"{self.world}, {self.date}" if dated else self.world

    def __str__(self) -> str:
        quote = f'"{one_line(self.quote)}" ' if self.quote else ""
        return f"{quote}[{one_line(self.reference)}]"


@dataclass(frozen=True, slots=True)
class Finding:
    """`sources` counts independent sources, and `votes` those for a positive and a negative sign.
    `movement` is how cause and effect most often moved. `citations` has one for each source, the
    best first, with the best dissent second."""

    cause: str
    effect: str
    sign: int | None
    sources: int
    votes: tuple[int, int]
    belief: float
    first: str | None
    last: str | None
    modality: str
    movement: str | None
    citations: tuple[Citation, ...]

    @property
    def contested(self) -> bool:
        return all(self.votes)

    @property
    def sign_text(self) -> str:
        split = f" ({self.votes[0]}+ {self.votes[1]}-)" if self.contested else ""
        return SIGNS[self.sign] + split

    def to_json(self) -> dict[str, Any]:
        lists = {"votes": list(self.votes), "citations": [asdict(c) for c in self.citations]}
        return asdict(replace(self, citations=())) | lists | {"contested": self.contested}

    def __str__(self) -> str:
        return f"{self.cause} -({SIGNS[self.sign]})-> {self.effect}"


class Ledger:
    """A graph's claims, restated in its variables' names and with the signs that edits have set."""

    def __init__(self, graph: Graph, edits: Sequence[Edit] = ()) -> None:
        self.graph = graph
        self.reprints = Reprints({world.id: world.text for world in graph.worlds.values()})
        self._settled = {ends for edit in edits for ends in _signed_by(edit, graph)}

    def claims(self, link: Link) -> list[Claim]:
        settled = (link.cause, link.effect) in self._settled
        return [
            replace(c, cause=link.cause, effect=link.effect, sign=link.sign if settled else c.sign)
            for c in link.evidence
            if link.assumed or c.origin != "assumed"
        ]

    def rolled_up(
        self, links: Iterable[Link], concept_of: Mapping[str, str]
    ) -> dict[Ends, list[Claim]]:
        """Claims by pair of concepts. A link inside one concept keeps its variables' names, and so
        does an end at which every claim has the same narrower variable."""
        grouped: defaultdict[Ends, list[Claim]] = defaultdict(list)
        for link in links:
            ends = concept_of[link.cause], concept_of[link.effect]
            grouped[ends if ends[0] != ends[1] else (link.cause, link.effect)] += self.claims(link)
        named: defaultdict[Ends, list[Claim]] = defaultdict(list)
        for (cause, effect), claims in grouped.items():
            causes, effects = {c.cause for c in claims}, {c.effect for c in claims}
            named[_plainest(cause, causes), _plainest(effect, effects)] += claims
        return named

    def finding(self, ends: Ends, claims: Sequence[Claim]) -> Finding:
        link = weigh(*ends, claims, self.reprints)
        counted = [claim for claim in claims if claim.origin != "assumed"] or claims
        citations = self._best_first(counted, link.sign)
        dates = sorted(filter(None, map(self.date, counted)))
        told_as = "both" if len({c.modality for c in counted}) > 1 else counted[0].modality
        return Finding(
            *ends,
            sign=link.sign,
            sources=link.support,
            votes=link.votes,
            belief=link.belief,
            first=dates[0] if dates else None,
            last=dates[-1] if dates else None,
            modality="assumed" if link.assumed else told_as,
            movement=commonest(_movement(c) for c in counted if c.sign == link.sign),
            citations=citations,
        )

    def link_finding(self, ends: Ends) -> Finding:
        return self.finding(ends, self.claims(self.graph.links[ends]))

    def date(self, claim: Claim) -> str | None:
        return self.graph.worlds[claim.world].date if claim.world else None

    def cite(self, claim: Claim) -> Citation:
        world = self.graph.worlds.get(claim.world or "")
        document = (world.id, world.title, world.date, world.source) if world else (None,) * 4
        said = (claim.sign, claim.modality, claim.origin, claim.quote, claim.start, claim.end)
        return Citation(claim.cause, claim.effect, *said, *document)

    def _best_first(self, claims: Sequence[Claim], sign: int | None) -> tuple[Citation, ...]:
        def rank(claim: Claim) -> tuple[object, ...]:
            faults = (claim.sign != sign, not claim.quote, claim.modality != "observed")
            return *faults, -round(claim.confidence or 0, 1), len(claim.quote or ""), repr(claim)

        best = sorted(
            (min(group, key=rank) for group in self.reprints.independent(claims)), key=rank
        )
        dissent = next(
            (c for c in best if c.sign and best[0].sign and c.sign != best[0].sign), None
        )
        if dissent:
            best.remove(dissent)
            best.insert(1, dissent)
        return tuple(map(self.cite, best))


def _plainest(concept: str, variables: set[str]) -> str:
    only = min(variables)
    is_narrower = len(variables) == 1 and not read_phrase(only).says_the_same(read_phrase(concept))
    return only if is_narrower else concept


def _signed_by(edit: Edit, graph: Graph) -> Iterator[Ends]:
    if edit.kind == "sign" or (edit.kind == "link" and edit.detail.get("sign")):
        causes, effects = (
            {variable.name for variable in map(graph.find_variable, names) if variable}
            for names in (edit.subject, edit.other)
        )
        yield from product(causes, effects)


def _movement(claim: Claim) -> str | None:
    if not (claim.cause_direction and claim.effect_direction):
        return None
    moves = (_MOVES.get(move, move) for move in (claim.cause_direction, claim.effect_direction))
    return " -> ".join(moves)
