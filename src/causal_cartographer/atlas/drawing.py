"""What the explorer reads: laid-out scenes, the evidence behind them, and names to search."""

import threading
from pathlib import Path
from typing import Self

from causal_cartographer.atlas.analysing import Analysing
from causal_cartographer.core.graph import Graph
from causal_cartographer.core.scope import Scope
from causal_cartographer.drawing.maps import Entry, Map, entries
from causal_cartographer.drawing.scene import Level
from causal_cartographer.drawing.sheets import Sheet
from causal_cartographer.drawing.status import Status, status_of
from causal_cartographer.models.backend import Backend
from causal_cartographer.models.embeddings import Embedder

_MAPS_KEPT = 6


class Drawing(Analysing):
    """These serve the explorer and the MCP server. What they return may change with the page."""

    def __init__(self, path: Path, backend: Backend, embedder: Embedder) -> None:
        super().__init__(path, backend, embedder)
        self._maps: dict[tuple[Scope, Level], Map] = {}
        self._mapping = threading.Lock()

    def map(self, level: Level = "variables") -> Map:
        """The variables, or the concepts over them, ready to be drawn."""
        graph = self.graph
        with self._mapping:
            known = self._maps.pop((self._scope, level), None)
            if known is None or known.sheet.source is not graph:
                known = self._map_of(graph, level)
            if len(self._maps) >= _MAPS_KEPT:
                del self._maps[next(iter(self._maps))]
            self._maps[self._scope, level] = known
            return known

    def names(self) -> list[Entry]:
        """The concepts that group several variables, then every variable, with their aliases."""
        return entries(self.map("concepts"), self.map())

    def status(self) -> Status:
        """Sizes, dates and the fields to filter by. An atlas that does not exist yet is empty."""
        return self._status_of(self.graph if self.exists else Graph((), ()))

    def narrowed(self, scope: Scope) -> Self:
        """Like `within`, but on top of this view's own limits, which cannot be widened."""
        own, view = self._scope, self.within()
        fixed = {name.casefold() for name, _ in own.where}
        view._scope = Scope(
            since=max(filter(None, [own.since, scope.since]), default=None),
            # A year ends after each of its months, and "~" sorts after "-".
            until=min(filter(None, [own.until, scope.until]), default=None, key=lambda d: d + "~"),
            where=own.where + tuple(p for p in scope.where if p[0].casefold() not in fixed),
            min_support=max(own.min_support, scope.min_support),
        )
        return view

    def _map_of(self, graph: Graph, level: Level) -> Map:
        if level == "variables":
            return Map(Sheet.of_variables(graph), self._vectors.embed)
        return Map(Sheet.of_concepts(graph, self._finder().index.concept_of), self._vectors.embed)

    def _status_of(self, graph: Graph) -> Status:
        return status_of(self.path.name, graph, self._scope, not self._model.is_none)
