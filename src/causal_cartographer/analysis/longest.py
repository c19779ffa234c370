"""The longest causal chains (appendix G).

Without loops, the longest path is found exactly by one pass in topological order. With loops the
problem is NP-hard, so the links that close a loop are set aside, and the result is a lower bound.
"""

from causal_cartographer.analysis.networks import network
from causal_cartographer.core.graph import Graph


def longest_chains(graph: Graph, most: int) -> list[list[str]]:
    """Up to `most` chains, the longest first, each with at least half its variables new."""
    import networkx as nx

    arrows = network(graph)
    # A search that starts at the root causes enters each loop where a chain would.
    roots_first = sorted(graph.variables, key=lambda name: bool(graph.parents(name)))
    arrows.add_edges_from(("", name) for name in roots_first)
    length: dict[str, int] = {}
    following: dict[str, str] = {}
    for name in nx.dfs_postorder_nodes(arrows, "") if roots_first else ():
        # A child that is not finished yet is an ancestor, and its link closes a loop.
        finished = [child for child in graph.children(name) if child in length]
        if finished:
            following[name] = max(finished, key=length.__getitem__)
        length[name] = length[following[name]] + 1 if finished else 0
    chains: list[list[str]] = []
    used: dict[str, int] = {}  # how many variables of the chain from each are in one taken already
    for name in sorted(following, key=lambda name: (-length[name], name)):
        if len(chains) == most:
            break
        if 2 * used.get(name, 0) <= length[name] + 1:
            chain = [name]
            while chain[-1] in following:
                chain.append(following[chain[-1]])
            chains.append(chain)
            used.update({each: length[each] + 1 for each in chain})
            for each, after in following.items():  # each comes after the one that it leads to
                used[each] = max(used.get(each, 0), used.get(after, 0))
    return chains
