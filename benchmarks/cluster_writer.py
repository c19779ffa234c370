"""What a document costs the writer and the scheduler, which more workers do not speed up.

The gate and the embeddings are real. The language model answers at once, so that it is no part of
the figures: it accepts every claim, and keeps names apart.

python benchmarks/cluster_writer.py DOCUMENTS.jsonl [--limit 200]
"""

import argparse
import multiprocessing
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from pathlib import Path

from distributed import Client, LocalCluster

from causal_cartographer import Atlas
from causal_cartographer.models.backend import Reply, Request
from causal_cartographer.store.database import Database
from causal_cartographer.store.reply_cache import StoredReplies

WARM_UP = 5


class InstantModel:
    identity = "local:instant"  # so that it is asked what the embedded model would be
    is_small = True
    concurrency = 4

    def complete(self, request: Request) -> Reply:
        if not request.choices:
            return Reply("none")
        yes = 0.99 if request.user.startswith("Text:") else 0.01
        return Reply("yes" if yes > 0.5 else "no", probabilities={"yes": yes, "no": 1 - yes})

    def close(self) -> None:
        pass


def write(path: Path, file: Path, limit: int, address: str) -> tuple[int, int, float]:
    """The documents added, the model calls and this process's CPU time."""
    with Atlas.open(path, InstantModel()) as atlas:
        started = time.process_time()
        report = atlas.add(file, limit=limit, cluster=address)
        return report.count("added"), report.usage.calls, time.process_time() - started


def commits(path: Path) -> int:
    with path.open("rb") as file:
        return int.from_bytes(file.read(28)[24:])  # SQLite's change counter


def disk_wait(path: Path, count: int = 200) -> float:
    """The median time that a commit spends off the CPU."""
    waits = []
    with closing(Database(path)) as database:
        for number in range(count):
            started = time.perf_counter() - time.process_time()
            StoredReplies(database).put(str(number), "probe", "yes")
            waits.append(time.perf_counter() - time.process_time() - started)
    return sorted(waits)[count // 2]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("file", type=Path)
    parser.add_argument("--limit", type=int, default=200)
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory(dir=".") as folder,  # the usual place may be in memory
        LocalCluster(
            host="127.0.0.1",
            n_workers=1,
            threads_per_worker=4,
            memory_limit=0,
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
        ) as cluster,
        Client(cluster) as client,
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as writer,
    ):
        path, address = Path(folder, "causal.atlas"), cluster.scheduler_address

        def totals() -> list[float]:
            on_worker = sum(client.run(time.process_time).values())
            return [time.process_time(), on_worker, commits(path), path.stat().st_size]

        writer.submit(write, path, options.file, WARM_UP, address).result()
        before = totals()
        added, calls, cpu = writer.submit(
            write, path, options.file, WARM_UP + options.limit, address
        ).result()
        scheduler, worker, committed, size = (
            (now - then) / added for now, then in zip(totals(), before, strict=True)
        )
        wait = committed * disk_wait(path)
    print(f"For each of {added} documents, with {calls / added:.1f} model calls:")
    print(f"writer     {1000 * cpu / added:6.1f} ms of CPU")
    print(f"its disk   {1000 * wait:6.1f} ms for {committed:.1f} commits, {size / 1000:.1f} kB")
    print(f"scheduler  {1000 * scheduler:6.1f} ms of CPU")
    print(f"worker     {1000 * worker:6.1f} ms of CPU, the language model apart")
    print(f"The writer keeps up with {1 / (cpu / added + wait):.0f} documents a second.")


if __name__ == "__main__":
    main()
