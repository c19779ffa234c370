"""Structure, and change over time. None of these calls a language model."""

from typing import Annotated

from fastapi import APIRouter, Query

from causal_cartographer.analysis.changes import Changes
from causal_cartographer.analysis.findings import Finding
from causal_cartographer.analysis.partitions import Partition
from causal_cartographer.analysis.timeline import Timeline
from causal_cartographer.web.shared import Filtered, Reply

router = APIRouter(tags=["analysis"])

Limit = Annotated[int, Query(ge=1, le=200)]


class Chain(Reply):
    """`sourcing` is single-source, stitched or undocumented. `caveats` name loose stitches."""

    variables: list[str]
    sign: int | None
    belief: float
    sourcing: str
    caveats: list[str]
    steps: list[Finding]


class Paths(Reply):
    """The best of `total` paths. `loose` more were left out for a loose stitch."""

    paths: list[Chain]
    total: int
    sign: int | None
    loose: int
    cut_short: bool


class Loops(Reply):
    """A loop with sign 1 reinforces, and one with sign -1 balances."""

    loops: list[Chain]
    total: int
    loose: int
    cut_short: bool
    summary: str


class Stats(Reply):
    """`degrees`, `worlds_per_variable` and the components map a size to how often it occurs."""

    variables: int
    links: int
    worlds: int
    density: float
    contested_links: int
    assumed_links: int
    corroborated_links: int
    degrees: dict[int, int]
    worlds_per_variable: dict[int, int]
    weak_components: dict[int, int]
    strong_components: dict[int, int]
    hubs: dict[str, int]
    bridges: dict[str, int]
    communities: Partition
    longest_chains: list[Chain]
    longest_is_exact: bool


@router.get("/stats")
def stats(atlas: Filtered) -> Stats:
    """Sizes, components, hubs, communities, bridges and the longest chains."""
    return Stats.model_validate(atlas.stats(topics=False))


@router.get("/topics")
def topics(atlas: Filtered) -> Partition:
    """Groups of variables with names of like meaning."""
    return atlas.topics()


@router.get("/paths")
def paths(atlas: Filtered, start: str, end: str, loose: bool = False, limit: Limit = 10) -> Paths:
    """The causal paths between two names, the best attested first."""
    return Paths.model_validate(atlas.paths(start, end, loose=loose, limit=limit))


@router.get("/loops")
def loops(
    atlas: Filtered, through: str | None = None, loose: bool = False, limit: Limit = 10
) -> Loops:
    """The feedback loops, the best attested first."""
    return Loops.model_validate(atlas.loops(through, loose=loose, limit=limit))


@router.get("/changes")
def changes(atlas: Filtered, split: str | None = None, limit: Limit = 8) -> Changes:
    """What is new, rising or fading from the date `split` on. By default, the latest month."""
    return atlas.changes(since=split, limit=limit)


@router.get("/timeline")
def timeline(atlas: Filtered, name: Annotated[list[str], Query(min_length=1)]) -> Timeline:
    """Each name's share of the documents, period by period."""
    return atlas.timeline(name)
