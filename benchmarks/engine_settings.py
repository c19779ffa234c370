"""Try the engine's settings, one change at a time, on the kinds of call that `add` makes.

    python benchmarks/engine_settings.py FILE [--only NAME ...] [--busy 1] [--model FILE.gguf]

The calls are those of reading FILE's first documents. Each fixed prefix is read before the clock
starts. --busy runs that many spinning processes meanwhile.
"""

import argparse
import os
import subprocess
import sys
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from bare_engine import BareBackend
from embedded_add import apart, new_atlas

from causal_cartographer.models.embedded import EmbeddedBackend
from causal_cartographer.models.engine_settings import library, tune

CALLS = {"claim checks": 12, "name checks": 12, "listings": 2}
SPINS = {"long-spin": "300000", "no-spin": "0"}


def no_flash_attention(params):
    params.flash_attn_type = library().llama_flash_attn_type.LLAMA_FLASH_ATTN_TYPE_DISABLED


def four_slots(params):
    params.n_parallel, params.kv_unified, params.cache_idle_slots = 4, True, False


def ngrams(params):
    kinds = library().common_speculative_type
    params.speculative.types = [kinds.COMMON_SPECULATIVE_TYPE_NGRAM_SIMPLE]
    params.speculative.ngram_simple.size_n, params.speculative.ngram_simple.size_m = 2, 3


def no_repacking(params):
    params.no_extra_bufts = True


CHANGES = {
    "no-flash": no_flash_attention,
    "four-slots": four_slots,
    "ngrams": ngrams,
    "no-repacking": no_repacking,
}
NAMES = ("shipped", "chat-turns", *CHANGES, *SPINS)


class Recorder(EmbeddedBackend):
    def __init__(self):
        super().__init__()
        self.calls = defaultdict(list)

    def complete(self, request):
        check = "claim checks" if "Claim:" in request.user else "name checks"
        self.calls[check if request.choices else "listings"].append(request)
        return super().complete(request)


def record(file, limit):
    backend = Recorder()
    with new_atlas(backend) as atlas:
        atlas.add(file, limit=limit)
    return {kind: backend.calls[kind][:most] for kind, most in CALLS.items() if backend.calls[kind]}


def measure(name, path, calls):
    if name in SPINS:
        os.environ["GOMP_SPINCOUNT"] = SPINS[name]
    backend = BareBackend(
        path, lambda params: CHANGES.get(name, id)(tune(params)), name != "chat-turns"
    )
    backend.load()
    width, figures = 4 if name == "four-slots" else 1, []
    with ThreadPoolExecutor(width) as pool:
        for kind, requests in calls.items():
            list(pool.map(backend.complete, [replace(requests[0], user="-", max_tokens=1)] * width))
            started = time.perf_counter()
            list(pool.map(backend.complete, requests))
            figures.append(f"{kind} {(time.perf_counter() - started) / len(requests):.2f} s")
    return ", ".join(figures)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("file", type=Path)
    parser.add_argument("--limit", type=int, default=30, help="documents to take the calls from")
    parser.add_argument("--only", nargs="+", choices=NAMES, default=NAMES)
    parser.add_argument("--kinds", nargs="+", choices=CALLS, default=CALLS)
    parser.add_argument("--busy", type=int, default=0)
    parser.add_argument("--model", type=Path, help="a GGUF file, in place of the default")
    options = parser.parse_args()
    calls = apart(record, options.file, options.limit)
    calls = {kind: requests for kind, requests in calls.items() if kind in options.kinds}
    spin = [sys.executable, "-c", "while True: pass"]
    others = [subprocess.Popen(spin) for _ in range(options.busy)]
    try:
        for name in options.only:
            print(f"{name:16} {apart(measure, name, options.model, calls)}", flush=True)
    finally:
        for other in others:
            other.kill()


if __name__ == "__main__":
    main()
