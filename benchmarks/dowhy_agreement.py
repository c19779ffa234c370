"""Compare numeric counterfactuals with DoWhy's `gcm.counterfactual_samples`, and time both.

    python benchmarks/dowhy_agreement.py --dowhy-python PATH/TO/python [--models 20] [--seed 1]

DoWhy is no dependency of this package, so its half runs in the environment that has it. Each
random model has additive noise and nonlinear mechanisms, which both sides are given. Times are
CPU time for the queries alone. DoWhy is also timed with all of a model's worlds in one call.
"""

import argparse
import json
import random
import subprocess
import sys
import time

VARIABLES, ROOTS, WORLDS = 10, 3, 10


def draw_model(rng):
    """Each effect is a weighted sum of its parents, plus the first one's size, plus noise."""
    names = [f"v{i}" for i in range(VARIABLES)]
    weights = {
        name: {p: round(rng.uniform(-1, 1), 3) for p in sorted(rng.sample(names[:i], 3))}
        for i, name in enumerate(names[ROOTS:], ROOTS)
    }
    worlds = []
    for _ in range(WORLDS):
        world = {name: rng.gauss(0, 1) for name in names}
        for name, own in weights.items():
            world[name] += mechanism(list(own.values()), [world[parent] for parent in own])
        worlds.append(world)
    do = {name: rng.uniform(-3, 3) for name in rng.sample(names[:-1], rng.choice([1, 2]))}
    return {"names": names, "weights": weights, "worlds": worlds, "do": do}


def mechanism(weights, parents):
    return sum(w * parent for w, parent in zip(weights, parents, strict=True)) + abs(parents[0])


def as_formula(weights):
    terms = [f"{weight} * {{{parent}}}" for parent, weight in weights.items()]
    return " + ".join([*terms, f"abs({{{next(iter(weights))}}})"])


def ours(models):
    from causal_cartographer.core.queries import Query
    from causal_cartographer.core.values import Setting
    from causal_cartographer.reasoning.ctg_reason import ctg_reason
    from causal_cartographer.store.atlas_json_import import graph_from_json

    rows, seconds = [], 0.0
    for model in models:
        formulas = {name: as_formula(own) for name, own in model["weights"].items()}
        variables = [
            {"name": n, "type": "number", "formula": formulas.get(n)} for n in model["names"]
        ]
        worlds = [
            {"id": str(i), "values": {name: {"value": value} for name, value in world.items()}}
            for i, world in enumerate(model["worlds"])
        ]
        data = {"format": "causal-atlas", "version": 1, "variables": variables, "worlds": worlds}
        graph = graph_from_json(data)
        do = {name: Setting(value=value) for name, value in model["do"].items()}
        for i, world in enumerate(model["worlds"]):
            began = time.process_time()
            answer = ctg_reason(graph, Query(do=do, world=str(i)))
            seconds += time.process_time() - began
            rows.append(world | {step.variable: step.value.value for step in answer.steps})
    return rows, seconds


def theirs(models):
    import networkx as nx
    import pandas as pd
    from dowhy import gcm

    class Known(gcm.ml.PredictionModel):
        def __init__(self, weights):
            self.weights = weights

        def fit(self, X, Y):
            """The mechanism is given, so there is nothing to learn."""

        def predict(self, X):
            return mechanism(self.weights, list(X.T)).reshape(-1, 1)

        def clone(self):
            return Known(self.weights)

    gcm.config.disable_progress_bars()
    rows, one_by_one, together = [], 0.0, 0.0
    for model in models:
        graph = nx.DiGraph((p, name) for name, own in model["weights"].items() for p in own)
        graph.add_nodes_from(model["names"])
        scm = gcm.InvertibleStructuralCausalModel(graph)
        for name in model["names"]:
            own = model["weights"].get(name)
            known = own and gcm.AdditiveNoiseModel(Known(list(own.values())))
            scm.set_causal_mechanism(name, known or gcm.EmpiricalDistribution())
        data = pd.DataFrame(model["worlds"])
        gcm.fit(scm, data)
        do = {name: lambda _, value=value: value for name, value in model["do"].items()}
        began = time.process_time()
        found = [gcm.counterfactual_samples(scm, do, data.iloc[[i]]) for i in range(len(data))]
        between = time.process_time()
        gcm.counterfactual_samples(scm, do, data)
        one_by_one, together = (
            one_by_one + between - began,
            together + time.process_time() - between,
        )
        rows += [frame.iloc[0].to_dict() for frame in found]
    return rows, one_by_one, together


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--dowhy-python", default=sys.executable)
    parser.add_argument("--models", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--as-dowhy", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.as_dowhy:
        print(json.dumps(theirs(json.load(sys.stdin))))
        return
    rng = random.Random(args.seed)
    models = [draw_model(rng) for _ in range(args.models)]
    command = [args.dowhy_python, __file__, "--as-dowhy"]
    output = subprocess.check_output(command, input=json.dumps(models), text=True)
    expected, one_by_one, together = json.loads(output)
    rows, seconds = ours(models)
    gaps = [abs(a[name] - b[name]) for a, b in zip(rows, expected, strict=True) for name in b]
    agreeing = sum(gap < 1e-9 for gap in gaps)
    print(
        f"{agreeing}/{len(gaps)} values agree over {len(rows)} queries; most apart {max(gaps):.1e}"
    )
    times = {"CTG-Reason": seconds, "DoWhy": one_by_one, f"DoWhy, {WORLDS} worlds a call": together}
    for label, total in times.items():
        print(f"{label}: {1000 * total / len(rows):.2f} ms a query")
    sys.exit(agreeing < len(gaps))


if __name__ == "__main__":
    main()
