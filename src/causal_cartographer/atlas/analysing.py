"""What the analyst's questions and the map's structure both start from."""

import copy
from dataclasses import replace
from weakref import WeakKeyDictionary

from causal_cartographer.analysis.concepts import ConceptIndex
from causal_cartographer.analysis.findings import Ledger
from causal_cartographer.analysis.lookup import Finder
from causal_cartographer.atlas.base import AtlasBase
from causal_cartographer.core.graph import Graph
from causal_cartographer.core.scope import Scope
from causal_cartographer.errors import InputError

# A graph is derived anew after every change, so its concepts can live exactly as long as it does.
_INDEXES: WeakKeyDictionary[Graph, ConceptIndex] = WeakKeyDictionary()


class Analysing(AtlasBase):
    def _finder(self) -> Finder:
        """Names and concepts come from the whole atlas, so no filter changes what they mean."""
        whole, vectors = self.within().graph, self._vectors
        if whole not in _INDEXES:
            _INDEXES[whole] = ConceptIndex(whole, self._store.edits(), vectors.embed)
        return Finder(whole, _INDEXES[whole], vectors.embed, vectors.embed_once)

    def _ledger(self, scope: Scope | None = None) -> Ledger:
        view = copy.copy(self)
        view._scope = scope or self._scope
        return Ledger(view.graph, self._store.edits())

    @property
    def _any_support(self) -> Scope:
        """A roll-up counts its own sources, so no link may be dropped before it for too few."""
        return replace(self._scope, min_support=0)


def checked_limit(limit: int | None) -> int | None:
    if limit is not None and limit < 0:
        raise InputError(f"The limit is {limit}. Give a positive number, or 0 for all.")
    return limit or None
