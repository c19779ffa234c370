"""Recall and reversed links on public passages with labelled cause and effect spans.

The file has a line {"id", "text", "relations": [{"cause", "effect"}]} for each passage, as the
Causal News Corpus and FinCausal give them. Their spans are whole clauses and ours are short
phrases, so a phrase matches a span that holds at least half of its words. A relation is reversed
when a claim matches it only with its ends swapped.
"""

import argparse
import json
import random
import re
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from causal_cartographer import Atlas, Document


def lies_in(phrase: str, span: str) -> bool:
    words, spanned = (re.findall(r"\w+", text.casefold()) for text in (phrase, span))
    return 2 * sum(word in spanned for word in words) >= len(words)


def outcome(relation: dict[str, str], claims: list[tuple[str, str]]) -> str:
    for name, ends in (("found", claims), ("reversed", [pair[::-1] for pair in claims])):
        if any(lies_in(c, relation["cause"]) and lies_in(e, relation["effect"]) for c, e in ends):
            return name
    return "missed"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("passages", type=Path)
    parser.add_argument("--size", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--model", default="local")
    args = parser.parse_args()
    rows = map(json.loads, args.passages.read_text("utf-8").splitlines())
    distinct = {row["text"]: row for row in rows if row["relations"]}
    sample = random.Random(args.seed).sample(list(distinct.values()), args.size)
    with tempfile.TemporaryDirectory() as folder, Atlas.open(f"{folder}/a", args.model) as atlas:
        report = atlas.add([Document(row["id"], row["text"]) for row in sample])
        claims = defaultdict(list)
        for link in atlas.graph.links.values():
            for claim in (each for each in link.evidence if each.origin == "stated"):
                claims[claim.world].append((claim.cause_text, claim.effect_text))
    counts = Counter(outcome(r, claims[row["id"]]) for row in sample for r in row["relations"])
    figures = {
        "recall": round(counts["found"] / counts.total(), 3),
        "reversed_rate": round(counts["reversed"] / (counts["found"] + counts["reversed"]), 3),
    }
    print(json.dumps({**counts, **figures, "failed_passages": report.count("failed")}))


if __name__ == "__main__":
    main()
