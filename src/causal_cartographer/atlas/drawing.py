"""The laid-out maps that pictures and the explorer share."""

import threading
from pathlib import Path

from causal_cartographer.atlas.analysing import Analysing
from causal_cartographer.core.graph import Graph
from causal_cartographer.core.scope import Scope
from causal_cartographer.drawing.maps import Map
from causal_cartographer.drawing.scene import Level
from causal_cartographer.drawing.sheets import Sheet
from causal_cartographer.drawing.status import Status, status_of
from causal_cartographer.models.embeddings import Embedder
from causal_cartographer.models.options import ModelChoice

_MAPS_KEPT = 6


class Drawing(Analysing):
    def __init__(self, path: Path, choice: ModelChoice, embedder: Embedder) -> None:
        super().__init__(path, choice, embedder)
        self._maps: dict[tuple[Scope, Level], Map] = {}
        self._mapping = threading.Lock()

    def _map(self, level: Level = "variables") -> Map:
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

    def _map_of(self, graph: Graph, level: Level) -> Map:
        if level == "variables":
            return Map(Sheet.of_variables(graph), self._vectors.embed)
        return Map(Sheet.of_concepts(graph, self._finder().index.concept_of), self._vectors.embed)

    def _status_of(self, graph: Graph) -> Status:
        return status_of(self.path.name, graph, self._scope, not self._model.is_none)
