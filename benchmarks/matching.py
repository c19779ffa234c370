"""CPU time to find every K-match in atlas JSON files, once the graph is loaded.

python benchmarks/matching.py ATLAS.json... [--k 1] [--depth 3]
"""

import argparse
import gc
import json
import time
from pathlib import Path

from causal_cartographer.core.graph import Graph
from causal_cartographer.core.matching import Funnel, Matcher
from causal_cartographer.store.atlas_json_import import graph_from_json

REPEATS = 3


def time_matching(graph: Graph, k: int, depth: int, strict: bool) -> tuple[int, float]:
    gc.collect()  # or the garbage of loading is charged to matching
    started = time.process_time()
    count = sum(1 for _ in Matcher(graph, depth=depth, strict=strict).counterfactuals(k, Funnel()))
    return count, time.process_time() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--k", type=int, default=1)
    parser.add_argument("--depth", type=int, default=3)
    options = parser.parse_args()
    for path in options.files:
        graph = graph_from_json(json.loads(path.read_bytes()))
        for strict in (False, True):
            runs = [time_matching(graph, options.k, options.depth, strict) for _ in range(REPEATS)]
            count, seconds = min(runs)
            print(
                f"{len(graph.variables):,} variables, {len(graph.worlds):,} worlds: "
                f"{count:,} {'exact ' * strict}matches in {seconds:.3f} s (best of {REPEATS})"
            )


if __name__ == "__main__":
    main()
