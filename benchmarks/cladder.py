"""Score the reasoners on CLadder's deterministic counterfactuals.

    python benchmarks/cladder.py FILE --method formulas
    python benchmarks/cladder.py FILE --method ctg-reason --size 100 --seed 1

`formulas` gives the equations to CTG-Reason, with no model. `ctg-reason` and `causal-cot` get the
rules only as link descriptions, in CLadder's own sentences. An undetermined or failed answer is
counted as wrong.
"""

import argparse
import json
import random
import re
import time
from pathlib import Path

from causal_cartographer.core.graph import Graph
from causal_cartographer.core.queries import Query
from causal_cartographer.models.model import Model
from causal_cartographer.models.specs import ModelOptions, make_backend
from causal_cartographer.reasoning.causal_cot import causal_cot
from causal_cartographer.reasoning.ctg_reason import ctg_reason

METHODS = {"formulas": ctg_reason, "ctg-reason": ctg_reason, "causal-cot": causal_cot}
SYMBOL = re.compile(r"\b[XYV]\d?\b")


class Replies:
    """Many questions come to the same prompt, and at temperature 0 to the same reply."""

    def __init__(self):
        self.kept = {}

    def get(self, key, world):
        return self.kept.get(key)

    def put(self, key, world, reply):
        self.kept[key] = reply


def rule_in_words(item, symbol):
    """The sentence of the question that says what causes `symbol`."""
    rules = item["given_info"].split("We observed")[0]
    sentences = re.split(r"(?:\. |, and )?[Ww]e know that |\. ", rules.strip(" ."))[1:]
    states = [item["variable_mapping"][symbol + bit] for bit in "01"]
    in_order = reversed(sentences) if symbol == "Y" else sentences
    return next(s for s in in_order if any(state in s.split(" causes ")[1] for state in states))


def as_query(item, with_formulas):
    """The query, and the target's true value."""
    words, meta = item["variable_mapping"], item["meta"]
    names = {key.removesuffix("name"): name for key, name in words.items() if key.endswith("name")}

    def state(symbol, bit):
        return bool(bit) if with_formulas else words[f"{symbol}{int(bit)}"]

    variables = {
        symbol: {"name": name, "type": "boolean"}
        if with_formulas
        else {"name": name, "type": "category", "values": [state(symbol, 1), state(symbol, 0)]}
        for symbol, name in names.items()
    }
    links = []
    for effect, formula in (equation.split(" = ") for equation in item["equations"]):
        if with_formulas:
            variables[effect]["formula"] = SYMBOL.sub(lambda s: f"{{{names[s[0]]}}}", formula)
        else:
            link = {"effect": names[effect], "description": rule_in_words(item, effect)}
            links += [link | {"cause": names[cause]} for cause in SYMBOL.findall(formula)]
    graph = {"format": "causal-atlas", "version": 1, "variables": [*variables.values()]}
    query = {
        "graph": graph | {"links": links},
        "do": {names["X"]: {"value": state("X", meta["action"])}},
        "given": {names[s]: {"value": state(s, bit)} for s, bit in meta["given_info"].items()},
        "target": names["Y"],
    }
    truth = meta["polarity"] if item["answer"] == "yes" else not meta["polarity"]
    return Query.from_json(query), state("Y", truth)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("file", type=Path, help="cladder_deterministic.jsonl")
    parser.add_argument("--method", choices=METHODS, default="formulas")
    parser.add_argument("--size", type=int, help="questions to sample; all by default")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--model", default="local")
    args = parser.parse_args()
    items = [json.loads(line) for line in args.file.read_text("utf-8").splitlines()]
    items = random.Random(args.seed).sample(items, args.size or len(items))
    with_formulas = args.method == "formulas"
    model = Model(make_backend("none" if with_formulas else args.model, ModelOptions()), Replies())
    right = 0
    for number, item in enumerate(items, 1):
        query, truth = as_query(item, with_formulas)
        answer = METHODS[args.method](Graph((), ()), query, model)
        if answer.status == "answered" and answer.answer.value == truth:
            right += 1
        else:
            accounts = " ".join(map(str, answer.steps))
            print(f"wrong {number}: {item['id']} {answer.conclusion} {accounts}", flush=True)
    usage = model.usage
    print(f"{args.method}: {right}/{len(items)} right, {time.process_time():.0f} s of CPU")
    if usage.calls:
        print(f"{usage}; {usage.input_tokens / usage.calls:.0f} prompt tokens a call")


if __name__ == "__main__":
    main()
