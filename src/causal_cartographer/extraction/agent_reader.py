"""The `agent` reader: the paper's ReAct loop (section 3.1), with NxGraphRAG as its tool.

It sees the map as it stands, so what it finds depends on the order of the documents. It acts by
filling in a structure, never by writing code.
"""

import logging
from collections.abc import Callable
from dataclasses import replace

from causal_cartographer.core.evidence import Document
from causal_cartographer.core.graph import Graph
from causal_cartographer.extraction.document_reader import DocumentReader
from causal_cartographer.extraction.passage_schema import AgentStep, PassageReading
from causal_cartographer.extraction.retrieval import Retriever
from causal_cartographer.models.backend import Request
from causal_cartographer.models.model import Model
from causal_cartographer.models.prompts import load_prompt
from causal_cartographer.store.vectors import StoredVectors

log = logging.getLogger(__name__)

MOST_ROUNDS = 2
_FIRST_BUDGET = 300  # tokens of the map shown with the passage
_SEARCH_BUDGET = 80  # and for each search


class AgentReader(DocumentReader):
    name = "agent"

    def __init__(self, graph: Callable[[], Graph], vectors: StoredVectors) -> None:
        self._graph = graph
        self._vectors = vectors
        log.info("The agent reader sees the map so far, so its result depends on document order.")

    def estimate_tokens(self, document: Document) -> tuple[int, int]:
        read, written = super().estimate_tokens(document)
        return (MOST_ROUNDS + 1) * (read + _FIRST_BUDGET), written + 50 * MOST_ROUNDS

    def _read_passage(self, request: Request, model: Model) -> tuple[PassageReading, set[str]]:
        retriever = Retriever(self._graph(), self._vectors)
        nearby = retriever.search(request.user, budget=_FIRST_BUDGET)
        if not nearby.hits:
            return super()._read_passage(request, model)
        offered = {hit.variable.name for hit in nearby.hits}
        think, answer = (
            load_prompt(__package__, f"agent_{n}").system for n in ("search", "answer")
        )
        request = replace(request, user=f"{request.user}\n\nThe existing map:\n{nearby}\n\n{think}")
        searched: set[str] = set()
        for rounds_left in reversed(range(MOST_ROUNDS)):
            step = model.fill(replace(request, max_tokens=300), AgentStep)
            queries = [
                query for query in dict.fromkeys(step.search) if query and query not in searched
            ]
            searched.update(queries)
            found = {query: retriever.search(query, budget=_SEARCH_BUDGET) for query in queries}
            offered.update(hit.variable.name for each in found.values() for hit in each.hits)
            results = [f'Found for "{query}":\n{each}' for query, each in found.items()]
            finished = not (queries and rounds_left)
            turn = (step.model_dump_json(), "\n\n".join([*results, answer if finished else think]))
            request = replace(request, follow_ups=(*request.follow_ups, turn))
            if finished:
                break
        return model.fill(request, PassageReading), offered
