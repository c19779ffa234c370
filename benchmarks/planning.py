"""Time planning on an atlas, and size the prompts of the steps that the plans call for.

    python benchmarks/planning.py ATLAS.json [--queries 200] [--tokenizer tokenizer.json]

Half of the queries start at the variables with the most effects, which is the worst case. The
prompts are made with a stand-in model, and counted with the given Hugging Face tokenizer file.
"""

import argparse
import json
import random
import statistics
import time
from pathlib import Path

from causal_cartographer.core.plan import make_plan
from causal_cartographer.core.queries import Query
from causal_cartographer.core.values import Setting
from causal_cartographer.models.backend import NoBackend, Reply
from causal_cartographer.models.model import Model
from causal_cartographer.reasoning.ctg_reason import ctg_reason
from causal_cartographer.store.atlas_json_import import graph_from_json


class PromptCounter:
    """Counts each prompt as the embedded model's chat template lays it out."""

    identity, is_small, concurrency, close = "counter", True, 1, NoBackend.close

    def __init__(self, tokenizer_file):
        from tokenizers import Tokenizer

        self.tokenizer = Tokenizer.from_file(str(tokenizer_file)).compile()
        self.sizes = []

    def complete(self, request):
        opening = {"user": "user\n", "assistant": "assistant\n<think>\n\n</think>\n"}
        turns = [f"system\nReasoning Mode: /no_think\n\n{request.system}"]
        turns += [opening[role] + text for role, text in request.turns()]
        text = "".join(f"<|im_start|>{turn}<|im_end|>\n" for turn in turns)
        self.sizes.append(
            len(self.tokenizer.encode(f"{text}<|im_start|>{opening['assistant']}").ids)
        )
        return Reply(request.choices[0] if request.choices else "1")


def summary(figures, unit):
    high = statistics.quantiles(figures, n=20)[-1]
    return (
        f"median {statistics.median(figures):.1f}, 95% {high:.1f}, most {max(figures):.1f} {unit}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("file", type=Path, help="atlas JSON")
    parser.add_argument("--queries", type=int, default=200)
    parser.add_argument("--tokenizer", type=Path)
    args = parser.parse_args()
    graph = graph_from_json(json.loads(args.file.read_text("utf-8")))
    rng = random.Random(1)
    causes = sorted(filter(graph.children, graph.variables), key=lambda n: -len(graph.children(n)))
    starts = causes[: args.queries // 2] + rng.choices(causes, k=args.queries // 2)
    times, sizes, queries = {"no target": [], "one target": []}, [], []

    def timed(kind, start, targets):
        began = time.process_time()
        plan = make_plan(graph, [start], targets)
        times[kind].append(1000 * (time.process_time() - began))
        return plan

    for start in starts:
        reached = sorted(timed("no target", start, ()).inputs)
        target = rng.choice(reached or [start])
        timed("one target", start, [target])
        sizes.append(len(reached))
        world = next(iter(graph.worlds_of(start)), None)
        queries.append(Query(target, {start: Setting(change="higher")}, world))
    print(f"{len(graph.variables)} variables, {len(graph.links)} links")
    print("Reached:", summary(sizes, "variables"))
    for kind, figures in times.items():
        print(f"Planning, {kind}:", summary(figures, "ms of CPU"))
    if args.tokenizer:
        counter = PromptCounter(args.tokenizer)
        for query in queries:
            ctg_reason(graph, query, Model(counter))
        print(f"Prompts of {len(counter.sizes)} calls:", summary(counter.sizes, "tokens"))


if __name__ == "__main__":
    main()
