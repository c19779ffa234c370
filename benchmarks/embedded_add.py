"""`add` on the embedded model, beside the same calls on the engine with its default settings.

    python benchmarks/embedded_add.py FILE [--limit 30] [--out FOLDER]

Each run has a process and a new atlas of its own, and its time includes loading the models.
`plain` puts each call as chat turns. `first` is the product with no saved prefixes, and `later` is
the product after that. With --out, each run's export is kept there, to be scored.
"""

import argparse
import os
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context
from pathlib import Path

from bare_engine import BareBackend

from causal_cartographer import Atlas
from causal_cartographer.models import weights
from causal_cartographer.models.embedded import EmbeddedBackend


class Timed:
    def __init__(self, backend):
        self._backend = backend
        self.seconds = 0.0

    def __getattr__(self, name):
        return getattr(self._backend, name)

    def complete(self, request):
        started = time.perf_counter()
        reply = self._backend.complete(request)
        self.seconds += time.perf_counter() - started
        return reply


@contextmanager
def new_atlas(backend):
    os.environ.pop("CTG_REPLY_CACHE", None)
    with tempfile.TemporaryDirectory() as scratch, Atlas.open(f"{scratch}/a", model=backend) as new:
        yield new


def run(name, file, limit, folder):
    if name == "plain":
        os.environ["GOMP_SPINCOUNT"] = "300000"  # OpenMP's default
    backend = Timed(BareBackend() if name == "plain" else EmbeddedBackend())
    started = time.perf_counter()
    with new_atlas(backend) as atlas:
        atlas.add(file, limit=limit)
        seconds, usage = time.perf_counter() - started, atlas.usage
        atlas.export_file(folder / f"{name}.json")
        links = set(atlas.within().graph.links)
    return seconds, backend.seconds, usage, links


def best_batch_rate():
    backend = BareBackend()
    return max(backend.batch_rate(tokens) for tokens in (64, 128, 256, 512))


def apart(work, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("file", type=Path)
    parser.add_argument("--limit", type=int, default=30)
    parser.add_argument("--out", type=Path)
    options = parser.parse_args()
    weights.default_model_file()
    with tempfile.TemporaryDirectory() as scratch:
        for kept in weights.cache_folder().iterdir():
            if kept.name != "prefixes":
                Path(scratch, kept.name).symlink_to(kept.absolute())
        os.environ["CTG_CACHE_DIR"] = scratch
        folder = options.out or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        best = apart(best_batch_rate)
        print(f"The engine's best batch rate: {best:.1f} tokens a second", flush=True)
        plain = None
        for name in ("plain", "first", "later"):
            seconds, in_model, usage, links = apart(run, name, options.file, options.limit, folder)
            plain = plain or (seconds, links)
            tokens = usage.input_tokens - usage.prefix_tokens + usage.output_tokens
            print(
                f"{name:5} {seconds:6.1f} s, {plain[0] / seconds:.2f} times plain's speed, "
                f"{1 - in_model / seconds:.1%} outside the model; {usage.calls} calls, "
                f"{tokens} new tokens at {tokens / in_model:.1f} a second "
                f"({tokens / in_model / best:.0%} of the best); "
                f"{len(links)} links, {len(links ^ plain[1])} not shared with plain",
                flush=True,
            )


if __name__ == "__main__":
    main()
