"""Two ways to divide the variables (appendix F): communities by their links, topics by meaning."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from causal_cartographer.analysis.concepts import Embed
from causal_cartographer.analysis.networks import degree, largest_first
from causal_cartographer.core.graph import Graph
from causal_cartographer.core.text import one_line
from causal_cartographer.models.encoder import Floats

_SAMPLE = 1_500  # k is chosen, and the centres fitted, on this many variables at most
_MOST_TOPICS = 64
_TRIED = 12


@dataclass(frozen=True, slots=True)
class Partition:
    """Groups of variables, the largest first, each under the name of its most central member.
    `score` is the modularity of communities or the silhouette of topics."""

    groups: dict[str, tuple[str, ...]]
    score: float | None

    @property
    def labels(self) -> dict[str, str]:
        """The name of each variable's group."""
        return {name: label for label, names in self.groups.items() for name in names}

    def to_json(self) -> dict[str, Any]:
        groups = [{"name": label, "variables": list(v)} for label, v in self.groups.items()]
        return {"score": self.score, "groups": groups}

    def __str__(self) -> str:
        return "\n".join(one_line(f"{label}: {', '.join(v)}") for label, v in self.groups.items())


def find_communities(graph: Graph, seed: int) -> Partition:
    """Louvain's method on the links, whatever their direction."""
    import networkx as nx

    # Sets of numbers, unlike sets of strings, are walked in the same order in every process.
    names = list(graph.variables)
    number = {name: place for place, name in enumerate(names)}
    network: nx.Graph[int] = nx.Graph()
    network.add_nodes_from(range(len(names)))
    network.add_edges_from((number[a], number[b]) for a, b in graph.links if a != b)
    if not network.number_of_edges():
        return Partition({name: (name,) for name in names}, None)
    found = nx.community.louvain_communities(network, seed=seed, threshold=1e-4)
    groups = largest_first([names[place] for place in members] for members in found)
    ranked = (sorted(group, key=lambda name: -degree(graph, name)) for group in groups)
    modularity = round(nx.community.modularity(network, found), 3)
    return Partition({group[0]: tuple(group) for group in ranked}, modularity)


def find_bridges(graph: Graph, communities: Partition) -> dict[str, int]:
    """The variables that touch several communities, with how many, the most first."""
    labels = communities.labels
    touched = {
        name: len({labels[each] for each in (name, *graph.parents(name), *graph.children(name))})
        for name in graph.variables
    }
    return {n: touched[n] for n in sorted(touched, key=lambda n: -touched[n]) if touched[n] > 1}


def find_topics(graph: Graph, embed: Embed, seed: int) -> Partition:
    """K-means on the embeddings of names, with the k that has the best silhouette."""
    import numpy as np

    names = list(graph.variables)
    if not names:
        return Partition({}, None)
    vectors = embed(names)
    assigned, score = _best_clustering(vectors, seed)
    groups = []
    for topic in np.unique(assigned):
        members = np.flatnonzero(assigned == topic)
        closeness = (vectors[members] @ vectors[members].mean(axis=0)).round(5)
        groups.append([names[i] for i in members[np.argsort(-closeness, kind="stable")]])
    groups.sort(key=lambda group: (-len(group), group[0]))
    return Partition({group[0]: tuple(group) for group in groups}, score)


def _best_clustering(vectors: Floats, seed: int) -> tuple[Any, float | None]:
    import numpy as np
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.metrics import pairwise_distances, silhouette_score

    sample = vectors[np.random.default_rng(seed).permutation(len(vectors))[:_SAMPLE]]
    distances = pairwise_distances(sample)
    best, best_score = None, None
    for k in _sizes_to_try(len(sample)):
        with warnings.catch_warnings(category=ConvergenceWarning, action="ignore"):
            fitted = KMeans(k, n_init=1, max_iter=30, random_state=seed).fit(sample)
        if len(set(fitted.labels_)) > 1:
            score = float(silhouette_score(distances, fitted.labels_, metric="precomputed"))
            if best_score is None or score > best_score:
                best, best_score = fitted, score
    if best is None or best_score is None:
        return np.zeros(len(vectors), int), None
    return best.predict(vectors), round(best_score, 3)


def _sizes_to_try(variables: int) -> Sequence[int]:
    import numpy as np

    most = min(_MOST_TOPICS, variables // 2)
    return sorted({round(k) for k in np.geomspace(2, most, _TRIED)}) if most >= 2 else []
