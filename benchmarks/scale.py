"""CPU time and peak memory of each command as the atlas grows, and of adding one document.

    python benchmarks/scale.py                      atlases of 1,000, 10,000 and 100,000 variables
    python benchmarks/scale.py SMALL.json BIG.json  or graphs of your own, the smallest first

Each command is a process of its own. The column of 50 variables shows what it costs to start, and
the "net" ratio is that of the last two sizes with this taken off. Needs Linux or macOS.

`add` reads the example articles one by one into an open atlas. It does so twice, and is timed the
second time, when the model's replies are all cached.
"""

import argparse
import itertools
import json
import multiprocessing
import os
import random
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from importlib import resources
from pathlib import Path
from typing import Any, NamedTuple

SMALLEST = 50
BYTES_PER_RSS_UNIT = 1 if sys.platform == "darwin" else 1024

KINDS = """bulk retail wholesale premium budget seasonal coastal inland northern southern imported
    domestic organic recycled refined raw frozen fresh packaged industrial household municipal
    military farm airport harbor winter summer weekend overnight certified surplus bonded custom
    standard luxury leased used spare portable heavy compact branded generic subsidized licensed
    online cooperative""".split()
GOODS = """oil gasoline diesel coal uranium copper nickel cobalt steel cement lumber glass paper
    rubber cotton wool leather wheat rice barley sugar coffee cocoa beef poultry salmon milk wine
    fertilizer pesticide vaccine insulin battery turbine tractor bicycle furniture carpet paint
    software laptop camera satellite freight ticket insurance mortgage tuition hotel
    toy""".split()
MEASURES = """price demand supply output inventory export tariff tax subsidy wage hiring margin
    revenue debt investment capacity shortage delay quality safety theft waste emission recall
    advertising patent lawsuit regulation storage shipping rental repair warranty smuggling research
    financing bankruptcy competition automation outsourcing training certification packaging
    testing forecast""".split()


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def write_atlas(size: int, path: Path) -> None:
    """Worlds of four or five variables, in which a few hubs take part again and again. One world
    in ten is told twice, with a cause and its effect the other way, so that matches exist."""
    rng = random.Random(size)
    every_name = [" ".join(words) for words in itertools.product(KINDS, GOODS, MEASURES)]
    names = rng.sample(every_name, size)
    fame = list(itertools.accumulate(1 / rank for rank in range(2, size + 2)))
    links, worlds = {}, []
    for start in range(0, size - 2, 3):
        cause, other_cause, effect = names[start : start + 3]
        before, after = rng.choices(names, cum_weights=fame, k=2)
        for ends in ((before, cause), (cause, effect), (other_cause, effect), (effect, after)):
            if ends[0] != ends[1]:
                links[ends] = {"cause": ends[0], "effect": ends[1], "sign": rng.choice((1, -1))}
        told = dict.fromkeys((before, after, cause, other_cause, effect), "up")
        told |= {name: rng.choice(("up", "down", "flat")) for name in (before, after, other_cause)}
        worlds.append(told)
        if start % 30 == 0:
            worlds.append({cause: "down", other_cause: told[other_cause], effect: "down"})
    atlas = {
        "format": "causal-atlas",
        "version": 1,
        "variables": [{"name": name} for name in names],
        "links": list(links.values()),
        "worlds": [
            {"id": f"w{number}", "values": {name: {"trend": trend} for name, trend in told.items()}}
            for number, told in enumerate(worlds)
        ],
    }
    path.write_text(json.dumps(atlas), "utf-8")


def size_and_hub(graph: Path) -> tuple[int, str]:
    """The hub is the variable with the most effects, which makes the hardest what-if."""
    atlas = json.loads(graph.read_bytes())
    effects = Counter(link["cause"] for link in atlas["links"])
    return len(atlas["variables"]), effects.most_common(1)[0][0]


def add_examples(original: Path, model: str) -> tuple[list[Cost], int]:
    """What each article cost, then the graph, and the calls that were not cached."""
    from causal_cartographer import Atlas, Upload

    copy = shutil.copyfile(original, original.with_suffix(".added"))
    examples = resources.files("causal_cartographer") / "examples" / "articles.jsonl"
    costs = []
    with Atlas.open(copy, model) as atlas:
        for article in examples.read_bytes().splitlines():
            started = time.process_time()
            if not atlas.add(Upload("article.jsonl", article)).ok:
                raise SystemExit("The model could not read an article.")
            costs.append(cost_since(started))
        started = time.process_time()
        _ = atlas.graph
        costs.append(cost_since(started))
        calls = atlas.usage.calls
    copy.unlink()
    return costs, calls


def cost_since(started: float) -> Cost:
    return Cost(time.process_time() - started, megabytes(resource.getrusage(resource.RUSAGE_SELF)))


def apart(work: Callable[..., Any], *arguments: object) -> Any:
    """In a process of its own. This one must stay small, as its children inherit its peak."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def megabytes(usage: resource.struct_rusage) -> float:
    return usage.ru_maxrss * BYTES_PER_RSS_UNIT / 1e6


def ctg(atlas: Path, *arguments: object) -> Cost:
    return process(*map(str, arguments), "--atlas", str(atlas), "--model", "none")


def process(*command: str) -> Cost:
    with subprocess.Popen(
        [sys.executable, "-m", "causal_cartographer", *command], stdout=subprocess.DEVNULL
    ) as child:
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise SystemExit(f"ctg {' '.join(command)} failed.")
    return Cost(usage.ru_utime + usage.ru_stime, megabytes(usage))


def measure(graph: Path, hub: str, folder: Path, options: argparse.Namespace) -> dict[str, Cost]:
    atlas, scratch = folder / f"{graph.stem}.atlas", folder / "scratch"

    def import_anew() -> Cost:
        scratch.unlink(missing_ok=True)
        return ctg(scratch, "import", graph)

    costs = {}
    if not atlas.exists():
        import_anew()
        costs["first search, which embeds"] = ctg(scratch, "search", hub)
        scratch.rename(atlas)
    commands = {
        "import": import_anew,
        "export": lambda: ctg(atlas, "export"),
        "dataset": lambda: ctg(atlas, "dataset", "--out", folder / "dataset.jsonl"),
        "stats": lambda: ctg(atlas, "stats"),
        "search": lambda: ctg(atlas, "search", "What moves the price of oil?"),
        "whatif, all that a hub moves": lambda: ctg(atlas, "whatif", "--do", f"{hub}=higher"),
    }
    for name, run in commands.items():
        costs[name] = min(run() for _ in range(options.repeats))
    if options.model != "none":
        for _ in range(2):
            (first, *later, derived), calls = apart(add_examples, atlas, options.model)
        if calls:
            raise SystemExit(f"{calls} replies were not cached, so the model would be timed too.")
        costs |= {"add, the first": first, "add, the slowest after it": max(later)}
        costs["the graph, derived after that"] = derived
    return costs


def report(results: list[tuple[int, dict[str, Cost]]]) -> None:
    for part, title in enumerate(("CPU seconds", "Peak memory, MB")):
        print(f"\n{title:<30}", *(f"{size:>8,}" for size, _ in results), "  ratios")
        for step in results[-1][1]:
            if all(step in costs for _, costs in results):
                start, *values = (costs[step][part] for _, costs in results)
                ratios = [f"{b / a:5.1f}" for a, b in itertools.pairwise(values)]
                # A difference within the noise of starting would give any ratio at all.
                if ratios and values[-2] > 1.2 * start:
                    ratios.append(f"  net {(values[-1] - start) / (values[-2] - start):.1f}")
                cells = (f"{value:8,.{0 if part else 2}f}" for value in (start, *values))
                print(f"{step:<30}", *cells, *ratios)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("graphs", type=Path, nargs="*", help="atlas JSON files")
    parser.add_argument("--sizes", type=int, nargs="+", default=[1_000, 10_000, 100_000])
    parser.add_argument("--repeats", type=int, default=1, help="the best run counts")
    parser.add_argument("--model", default="local", help="for `add`, which none leaves out")
    parser.add_argument("--keep", type=Path, help="a folder for vectors and replies, for reruns")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = options.keep or Path(temporary)
        folder.mkdir(parents=True, exist_ok=True)
        os.environ.setdefault("CTG_REPLY_CACHE", str(folder / "replies"))
        graphs = []
        for size in [SMALLEST, *([] if options.graphs else options.sizes)]:
            graphs.append(folder / f"generated-{size}.json")
            apart(write_atlas, size, graphs[-1])
        results = []
        for graph in graphs + options.graphs:
            size, hub = apart(size_and_hub, graph)
            print(f"Measuring {size:,} variables...", file=sys.stderr)
            results.append((size, measure(graph, hub, folder, options)))
    report(results)
    seconds = min(process("--help").seconds for _ in range(options.repeats))
    print(f"\nctg --help: {seconds:.2f} CPU seconds")


if __name__ == "__main__":
    main()
