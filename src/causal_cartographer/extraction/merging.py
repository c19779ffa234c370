"""Decide which names mean one variable: retrieval proposes pairs, guards and the model judge.

The pairs in use are a function of the set of names, so the order of documents cannot matter. A
pair is proposed when each name is among the other's nearest few, so a new name costs a bounded
number of calls however large the atlas is.

The first merge of an open atlas reads every name. Later ones work only where names came or went.
"""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from weakref import WeakKeyDictionary

from causal_cartographer.core.evidence import Verdict
from causal_cartographer.core.garbage import collector_paused
from causal_cartographer.core.names import name_key
from causal_cartographer.errors import ModelError
from causal_cartographer.extraction.close_names import Catalogue
from causal_cartographer.extraction.name_judge import has_same_words, judge
from causal_cartographer.extraction.proposals import Proposals, Verdicts
from causal_cartographer.models.model import Model
from causal_cartographer.store.evidence_store import EvidenceStore
from causal_cartographer.store.name_changes import Changes, NameLog
from causal_cartographer.store.name_index import NameIndex, Pair
from causal_cartographer.store.vectors import StoredVectors

log = logging.getLogger(__name__)

_WORTH_MENTIONING = 30

# A merge takes its predecessor out and puts itself back only once it is stored. So one that
# failed is never built on, and two threads never share one.
_LAST: "WeakKeyDictionary[EvidenceStore, tuple[NameLog, _Merge]]" = WeakKeyDictionary()


def merge_names(store: EvidenceStore, model: Model | None, vectors: StoredVectors) -> int:
    """Bring the verdicts up to date with the atlas's names. Gives the number left pending.

    If another writer changes the evidence meanwhile, the result would undo that writer's merges.
    So it is worked out again, from the verdicts that both have stored.
    """
    if not store.database.exists:
        return 0
    index, revision = NameIndex(store), store.revision()
    names, merge = _LAST.pop(store, None) or (NameLog(store.database), None)
    with collector_paused():
        changes = names.take()
        if merge is None or changes.is_whole:
            merge = _Merge(index.indexed_keys())
        has_lost_names = merge.propose(changes, index, vectors)
    try:
        if model and not model.is_none:
            for verdicts in _judged(merge.pending(), model):
                with store.database.writing():
                    for verdict in verdicts:
                        index.remember(verdict)
                        merge.verdicts.put((verdict.first, verdict.second), verdict)
    finally:
        changed = merge.verdicts.take_changed()
        with store.database.writing():
            is_current = store.revision() == revision
            is_alone = is_current and names.is_complete()
            if is_current:
                among = changed if is_alone and not changes.is_whole else None
                index.use(merge.verdicts.in_use(among), among)
                if has_lost_names or among is None:
                    index.forget_verdicts_on_gone_names()
            (names.set_mark if is_alone else names.break_off)()
    if not is_current:
        with store.database.writing():  # nobody can overtake this one, and it calls no model
            return merge_names(store, None, vectors)
    pending = len(merge.verdicts.pending)
    _LAST[store] = names, merge
    return pending


class _Merge:
    """What one merge hands to the next. Its names are normalised."""

    def __init__(self, indexed: set[str]) -> None:
        self.verdicts = Verdicts()
        self._proposals = Proposals()
        self._indexed = indexed
        self._catalogue: Catalogue | None = None
        self._in_documents: Counter[str] = Counter()
        self._in_imports: Counter[str] = Counter()
        self._read: set[str] = set()  # the names that documents have and no import has

    def propose(self, changes: Changes, index: NameIndex, vectors: StoredVectors) -> bool:
        """Bring the index and the proposed pairs up to date. Tells whether any name has gone."""
        had_read = bool(self._read)
        touched, unread = self._count(changes)
        if changes.is_whole or had_read != bool(self._read):
            touched |= self._indexed | self._in_imports.keys()
        # Imported names are never merged with one another, so alone they need no index.
        present = {n for n in touched if self._read and (n in self._read or n in self._in_imports)}
        new, gone = present - self._indexed, (touched - present) & self._indexed
        bereft = self._proposals.remove(pair for pair, _ in index.neighbours(unread | gone))
        close = self._close_pairs(new, gone, vectors)
        if new or gone:
            index.index(sorted(new), gone, close)
        self._add(index.neighbours(None if changes.is_whole else bereft | (unread - gone)))
        self._add(close.items())

        changed = self._proposals.take_changed()
        proposed = {pair for pair in changed if self._proposals.similarity(pair) is not None}
        stored = index.verdicts(proposed)
        for pair in changed:
            verdict = stored.get(pair) or _unasked(pair) if pair in proposed else None
            self.verdicts.put(pair, verdict)
        return bool(gone)

    def pending(self) -> dict[Pair, float]:
        return {p: self._proposals.similarity(p) or 0.0 for p in sorted(self.verdicts.pending)}

    def _count(self, changes: Changes) -> tuple[set[str], set[str]]:
        """Gives the names whose mentions changed, and those of them that are no longer read."""
        touched = set()
        for name, is_imported, change in changes.counts:
            mentions, key = self._in_imports if is_imported else self._in_documents, name_key(name)
            mentions[key] += change
            if not mentions[key]:
                del mentions[key]
            touched.add(key)
        read = {key for key in touched if key in self._in_documents and key not in self._in_imports}
        unread = (touched - read) & self._read
        self._read -= unread
        self._read |= read
        return touched, unread

    def _close_pairs(
        self, new: set[str], gone: set[str], vectors: StoredVectors
    ) -> dict[Pair, float]:
        self._indexed -= gone
        self._indexed |= new
        if self._catalogue:
            self._catalogue.update(new, gone)
        close = {}
        if read := new & self._read:
            self._catalogue = self._catalogue or Catalogue(self._indexed)
            close = self._catalogue.close_pairs(read, vectors)
        if (imported := new - read) and (earlier := self._read - new):
            close |= Catalogue(earlier).close_pairs(imported, vectors)
        return close

    def _add(self, close: Iterable[tuple[Pair, float]]) -> None:
        for pair, similarity in close:
            if not self._read.isdisjoint(pair):
                self._proposals.add(pair, similarity)


def _unasked(pair: Pair) -> Verdict:
    return Verdict(*pair, True, 1.0) if has_same_words(*pair) else Verdict(*pair, None)


def _judged(pending: dict[Pair, float], model: Model) -> Iterator[list[Verdict]]:
    def ask(pair: Pair) -> Verdict:
        try:
            return judge(*pair, pending[pair], model)
        except ModelError as error:
            log.warning('"%s" and "%s" stay apart for now: %s', *pair, error)
            return Verdict(*pair, None)

    if len(pending) >= _WORTH_MENTIONING:
        log.info("Judging %d pairs of similar names.", len(pending))
    return model.map_in_groups(ask, pending)
