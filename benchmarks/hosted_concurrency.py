"""Hosted calls, 16 at a time against one, on a loopback server that answers after a fixed delay.

python benchmarks/hosted_concurrency.py [--calls 96] [--delay 0.5] [--concurrency 16]
"""

import argparse
import sys
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from causal_cartographer.models.backend import Request
from causal_cartographer.models.model import Model
from causal_cartographer.models.specs import ModelOptions, make_backend

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.model_server import ModelServer, completion

REQUEST = Request("Say whether the sentence names a cause. " * 40, "", choices=("yes", "no"))


def measure(url: str, calls: int, concurrency: int) -> float:
    with closing(
        make_backend("openai:gpt-4.1", ModelOptions(url, concurrency=concurrency))
    ) as backend:
        model = Model(backend)
        model.choose(replace(REQUEST, user="The first call imports the client."))
        requests = [replace(REQUEST, user=f"Sentence {number}.") for number in range(calls)]
        started, cpu = time.perf_counter(), time.process_time()
        list(model.map(model.choose, requests))
        seconds, cpu = time.perf_counter() - started, time.process_time() - cpu
    print(f"{concurrency:3} at a time: {seconds:6.2f} s, {1000 * cpu / calls:.1f} ms of CPU a call")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--calls", type=int, default=96)
    parser.add_argument("--delay", type=float, default=0.5, help="seconds before each answer")
    parser.add_argument("--concurrency", type=int, default=16)
    options = parser.parse_args()
    with ModelServer([replace(completion("yes"), delay=options.delay)]) as server:
        one, many = (measure(server.url, options.calls, n) for n in (1, options.concurrency))
    print(f"{one / many:.1f} times as fast, with at most {server.most_in_flight} calls in flight")


if __name__ == "__main__":
    main()
