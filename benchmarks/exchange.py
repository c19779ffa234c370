"""CPU time to import, derive and export graphs of different sizes.

python benchmarks/exchange.py SMALL.json LARGE.json
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from causal_cartographer import Atlas

FORMATS = ("json", "gml", "graphml", "gexf", "dot", "dagitty", "mermaid", "csv")


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def measure(graph: Path) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder, Atlas.open(f"{folder}/a.atlas", "none") as atlas:
        seconds = {
            "import": cpu_seconds(partial(atlas.import_graph, graph)),
            "load and derive": cpu_seconds(lambda: atlas.graph),
        }
        return seconds | {f"export {f}": cpu_seconds(partial(atlas.export, f)) for f in FORMATS}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("graphs", type=Path, nargs="+")
    graphs = parser.parse_args().graphs
    measure(graphs[0])  # so that loading modules is not counted
    results = [measure(graph) for graph in graphs]
    print(" " * 16, *(f"{graph.name:>14}" for graph in graphs))
    for step in results[0]:
        print(f"{step:16}", *(f"{result[step]:14.3f}" for result in results))
