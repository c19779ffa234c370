"""Decide which names mean one variable: retrieval proposes pairs, guards and the model judge.

The pairs in use are a function of the set of names, so the order of documents cannot matter. A
pair is proposed when each name is among the other's nearest few, so a new name costs a bounded
number of calls however large the atlas is.
"""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations

import numpy as np

from causal_cartographer.core.evidence import Verdict
from causal_cartographer.core.names import name_key
from causal_cartographer.errors import ModelError
from causal_cartographer.extraction.name_guards import acronym, why_different
from causal_cartographer.extraction.name_judge import LEAST_SIMILARITY, has_same_words, judge
from causal_cartographer.models.model import Model
from causal_cartographer.store.evidence_store import EvidenceStore
from causal_cartographer.store.name_index import NameIndex, Pair
from causal_cartographer.store.vectors import StoredVectors

log = logging.getLogger(__name__)

NEAREST = 3
_CELLS_AT_ONCE = 4_000_000
_WORTH_MENTIONING = 30


def merge_names(store: EvidenceStore, model: Model | None, vectors: StoredVectors) -> int:
    """Bring the verdicts up to date with the atlas's names. Gives the number left pending."""
    if not store.database.exists:
        return 0
    index = NameIndex(store)
    imported_names = index.imported_names()
    read = {name_key(name) for name in index.document_names() - imported_names}
    imported = set(map(name_key, imported_names)) if read else set()
    read -= imported
    _index_new_names(index, read, imported, vectors)

    close = {pair: value for pair, value in index.neighbours().items() if not read.isdisjoint(pair)}
    stored = index.verdicts()
    verdicts = {pair: stored.get(pair) or _unasked(pair) for pair in _mutually_nearest(close)}
    try:
        if model and not model.is_none:
            pending = {pair: close[pair] for pair, known in verdicts.items() if known.same is None}
            for verdict in _judged(pending, model):
                index.remember(verdict)
                verdicts[verdict.first, verdict.second] = verdict
    finally:
        index.use([*verdicts.values(), *_blocked_chains(verdicts.values())])
    return sum(verdict.same is None for verdict in verdicts.values())


def _index_new_names(
    index: NameIndex, read: set[str], imported: set[str], vectors: StoredVectors
) -> None:
    known = index.indexed_keys()
    new, gone = (read | imported) - known, known - read - imported
    close = dict(_close_pairs(sorted(new & read), sorted(read | imported), vectors))
    close.update(_close_pairs(sorted(new & imported), sorted(read - new), vectors))
    if new or gone:
        index.index(new, gone, {p: value for p, value in close.items() if not why_different(*p)})


def _close_pairs(
    new: list[str], others: list[str], vectors: StoredVectors
) -> Iterator[tuple[Pair, float]]:
    if not new or not others:
        return
    left, right = vectors.embed(new), vectors.embed(others)
    hits = set(_acronym_pairs(new, others)) | {(i, j) for j, i in _acronym_pairs(others, new)}
    spelt_out = set(hits)
    step = max(_CELLS_AT_ONCE // len(others), 1)
    for start in range(0, len(new), step):
        near = np.argwhere(left[start : start + step] @ right.T >= LEAST_SIMILARITY - 0.01)
        hits.update((start + int(i), int(j)) for i, j in near)
    for i, j in hits:
        # Worked out again for the pair alone: a matrix product rounds by its shape.
        similarity = round(float((left[i].astype(float) * right[j]).sum()), 4)
        if new[i] != others[j] and (similarity >= LEAST_SIMILARITY or (i, j) in spelt_out):
            yield (min(new[i], others[j]), max(new[i], others[j])), similarity


def _acronym_pairs(long: list[str], short: list[str]) -> Iterator[tuple[int, int]]:
    places = {name: place for place, name in enumerate(short)}
    for place, name in enumerate(long):
        if (letters := acronym(name)) and letters in places:
            yield place, places[letters]


def _mutually_nearest(close: dict[Pair, float]) -> list[Pair]:
    rank: defaultdict[str, int] = defaultdict(int)
    chosen = []
    for pair in sorted(close, key=lambda pair: (-close[pair], pair)):
        if has_same_words(*pair):
            chosen.append(pair)  # it costs no call, so it uses up nobody's turn
            continue
        if max(rank[name] for name in pair) < NEAREST:
            chosen.append(pair)
        for name in pair:
            rank[name] += 1
    return sorted(chosen)


def _unasked(pair: Pair) -> Verdict:
    return Verdict(*pair, True, 1.0) if has_same_words(*pair) else Verdict(*pair, None)


def _judged(pending: dict[Pair, float], model: Model) -> Iterator[Verdict]:
    def ask(pair: Pair) -> Verdict:
        try:
            return judge(*pair, pending[pair], model)
        except ModelError as error:
            log.warning('"%s" and "%s" stay apart for now: %s', *pair, error)
            return Verdict(*pair, None)

    if len(pending) >= _WORTH_MENTIONING:
        log.info("Judging %d pairs of similar names.", len(pending))
    return model.map(ask, pending)


def _blocked_chains(verdicts: Iterable[Verdict]) -> Iterator[Verdict]:
    """ "Different" verdicts for guarded pairs that a chain of "same" ones would join."""
    groups: dict[str, set[str]] = {}
    for verdict in filter(lambda verdict: verdict.same, verdicts):
        ends = (verdict.first, verdict.second)
        joined = set(ends).union(*(groups.get(name, ()) for name in ends))
        groups.update(dict.fromkeys(joined, joined))
    for name, group in groups.items():
        if name == min(group):
            pairs = combinations(sorted(group), 2)
            yield from (Verdict(*pair, False) for pair in pairs if why_different(*pair))
