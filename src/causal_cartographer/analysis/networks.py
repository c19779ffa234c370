"""The graph as NetworkX sees it. The library is imported on first use, as that takes a while."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from causal_cartographer.core.graph import Graph
from causal_cartographer.core.walks import components

if TYPE_CHECKING:
    import networkx as nx


def network(graph: Graph) -> "nx.DiGraph[str]":
    import networkx as nx

    arrows: nx.DiGraph[str] = nx.DiGraph()
    arrows.add_nodes_from(graph.variables)
    arrows.add_edges_from(graph.links)
    return arrows


def strong_components(graph: Graph) -> list[list[str]]:
    return largest_first(components(graph.variables, graph.children))


def weak_components(graph: Graph) -> list[list[str]]:
    import networkx as nx

    return largest_first(nx.weakly_connected_components(network(graph)))


def largest_first(groups: Iterable[Iterable[str]]) -> list[list[str]]:
    return sorted(map(sorted, groups), key=lambda names: (-len(names), names))


def degree(graph: Graph, name: str) -> int:
    return len(graph.parents(name)) + len(graph.children(name))
