"""CPU seconds for each kind of analysis on an atlas.

    python benchmarks/analysis_speed.py large.atlas

The questions are about the two most linked variables, which is the hardest case. The first run
also embeds every name, and later runs find the vectors in the atlas.
"""

import argparse
import time

from causal_cartographer import Atlas
from causal_cartographer.analysis.networks import degree


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("atlas")
    with Atlas.open(parser.parse_args().atlas, "none") as atlas:
        graph = atlas.graph
        first, second = sorted(graph.variables, key=lambda name: -degree(graph, name))[:2]
        print(f"{len(graph.variables):,} variables, {len(graph.links):,} links")
        for name, work in {
            "concepts": atlas.concepts,
            "effects": lambda: atlas.effects(first),
            "disagreements": atlas.disagreements,
            "paths": lambda: atlas.paths(first, second, reach="exact"),
            "loops": atlas.loops,
            "communities": atlas.communities,
            "topics": atlas.topics,
            "stats without topics": lambda: atlas.stats(topics=False),
        }.items():
            started = time.process_time()
            work()
            print(f"{name:<22}{time.process_time() - started:6.2f} s")


if __name__ == "__main__":
    main()
