"""NxGraphRAG retrieval."""

from causal_cartographer.atlas.base import AtlasBase
from causal_cartographer.extraction.retrieval import Retrieval, Retriever


class Searching(AtlasBase):
    _retriever: Retriever | None = None

    def search(self, text: str, *, k: int = 3, hops: int = 2, budget: int = 1000) -> Retrieval:
        """The `k` variables nearest to `text`, any that it names, and those within `hops` links.

        `budget` is the most tokens that the result may take as text.
        """
        graph = self.graph
        if self._retriever is None or self._retriever.graph is not graph:
            self._retriever = Retriever(graph, self._vectors)
        return self._retriever.search(text, k, hops, budget)
