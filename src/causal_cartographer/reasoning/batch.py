"""Many queries in a row. One that cannot be used fails alone."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from causal_cartographer.core.graph import Graph
from causal_cartographer.core.queries import Query
from causal_cartographer.errors import InputError, ModelUnavailableError
from causal_cartographer.reasoning.answers import Answer


def answer_lines(
    lines: Iterable[str | Mapping[str, Any]],
    load_graph: Callable[[], Graph],
    answer_over: Callable[[Graph, Query], Answer],
    stitch: bool,
) -> Iterator[Answer]:
    """A query with no id is given its line number. The graph is loaded only if one needs it."""
    graph: Graph | None = None
    for number, line in enumerate(lines, 1):
        if isinstance(line, str) and not line.strip():
            continue
        query = Query(id=str(number))
        try:
            data = _decoded(line)
            if isinstance(data, dict) and data.get("id") is not None:
                query = Query(id=str(data["id"]))
            query = replace(Query.from_json(data), id=query.id)
        except InputError as error:
            yield Answer(query, "failed", reason=f"Line {number}: {error}")
            continue
        if graph is None and query.graph is None:
            graph = load_graph()
        query = replace(query, stitch=stitch or query.stitch)
        try:
            answer = answer_over(graph or Graph((), ()), query)
        except ModelUnavailableError:
            raise
        except InputError as error:
            answer = Answer(query, "failed", reason=str(error))
        yield answer


def _decoded(line: str | Mapping[str, Any]) -> object:
    try:
        return json.loads(line) if isinstance(line, str) else dict(line)
    except (ValueError, RecursionError):
        raise InputError("It is not JSON. Write one object on each line.") from None
