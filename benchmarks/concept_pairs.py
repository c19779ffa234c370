"""How often concepts gather two names for one variable, and which other names they gather.

    python benchmarks/concept_pairs.py name_pairs.jsonl

Each line of the file is {"a", "b", "same"}. Two different variables may rightly share a concept
("new home sales" and "home sales"), so those pairs are listed for reading and not scored.
"""

import argparse
import json
from pathlib import Path

from causal_cartographer.analysis.concepts import ConceptIndex
from causal_cartographer.core.graph import Graph, Variable
from causal_cartographer.models.embeddings import LocalEmbedder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("pairs", type=Path)
    pairs = [json.loads(line) for line in parser.parse_args().pairs.read_text("utf-8").splitlines()]
    names = {pair[side] for pair in pairs for side in "ab"}
    concept_of = ConceptIndex(Graph(map(Variable, names), []), [], LocalEmbedder().embed).concept_of
    for same, kind in ((True, "one variable"), (False, "two variables")):
        some = [pair for pair in pairs if pair["same"] == same]
        gathered = [pair for pair in some if concept_of[pair["a"]] == concept_of[pair["b"]]]
        print(f"Pairs that are {kind}: {len(gathered)} of {len(some)} share a concept")
    for pair in gathered:
        print(f"    {concept_of[pair['a']]}: {pair['a']} | {pair['b']}")


if __name__ == "__main__":
    main()
