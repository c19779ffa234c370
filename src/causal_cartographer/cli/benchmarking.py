"""`ctg dataset`, `ctg simulate` and `ctg evaluate`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from causal_cartographer.cli.options import ClusterAddress, Run, command
from causal_cartographer.cli.terminal import note, say, say_json, say_table
from causal_cartographer.core.text import counted
from causal_cartographer.errors import InputError
from causal_cartographer.evaluation.dataset import Dataset
from causal_cartographer.evaluation.methods import METHODS
from causal_cartographer.evaluation.runner import QUERY_SECONDS, Progress
from causal_cartographer.evaluation.tables import overview

app = typer.Typer()

Out = Annotated[Path, Option(metavar="FILE", help="Where to write.")]
Size = Annotated[int, Option(min=1, help="How many queries.")]
Seed = Annotated[int, Option(help="The same seed gives the same file.")]
Depth = Annotated[int, Option(min=1, help="The most links from a cause to the target.")]
Kind = Annotated[str | None, Option(help="Only counterfactual, or only observation, queries.")]


@command(app, filters=True)
def dataset(
    run: Run,
    out: Out,
    k: Annotated[int, Option(min=1, help="Interventions in each counterfactual.")] = 1,
    size: Size = 400,
    seed: Seed = 0,
    strict: Annotated[bool, Option("--strict", help="Only labels graded exact.")] = False,
    every: Annotated[bool, Option("--all", help="Every query: no sampling or balancing.")] = False,
    depth: Depth = 3,
    kind: Kind = None,
    show_shared: Annotated[
        bool, Option("--show-shared", help="Show the values that both worlds share.")
    ] = False,
) -> None:
    """Build a benchmark of labelled what-if queries by matching the atlas's worlds."""
    built = run.atlas.dataset(
        out,
        k=k,
        size=None if every else size,
        seed=seed,
        strict=strict,
        depth=depth,
        kind=kind,
        show_shared=show_shared,
    )
    _summarise(run, built, out)
    if not built.queries or (not every and len(built.queries) < size):
        note("The atlas holds no more sound queries. Add documents, or try `ctg simulate`.")


@command(app)
def simulate(
    run: Run,
    out: Out,
    size: Size = 400,
    seed: Seed = 0,
    depth: Depth = 3,
    kind: Kind = None,
    types: Annotated[
        list[str] | None, Option("--type", help="boolean, trend or number; by default all.")
    ] = None,
    formulas: Annotated[
        bool, Option("--formulas", help="Give the rules as formulas, as well as in words.")
    ] = False,
    worlds: Annotated[
        int | None, Option(min=1, help="Write this many worlds of one model, as atlas JSON.")
    ] = None,
) -> None:
    """Build a benchmark with exact labels from random causal models."""
    if worlds is None:
        built = run.atlas.simulate(
            out, size=size, seed=seed, depth=depth, kind=kind, types=types or (), formulas=formulas
        )
        _summarise(run, built, out)
        return
    if kind:
        raise InputError("--kind chooses queries, and --worlds writes none. Leave one out.")
    graph = run.atlas.simulate_worlds(
        out, size=worlds, seed=seed, depth=depth, types=types or (), formulas=formulas
    )
    if run.json:
        say_json({"out": str(out), "worlds": worlds, "variables": len(graph.variables)})
    else:
        say(f"Wrote {counted(worlds, 'world')} of {len(graph.variables)} variables to {out}.")


@command(app, model=True)
def evaluate(
    run: Run,
    file: Annotated[Path, Argument(help="A file from `ctg dataset` or `ctg simulate`.")],
    out: Annotated[Path, Option(metavar="DIR", help="Results already here are kept.")],
    further: Annotated[list[str] | None, Argument(metavar="[METHOD]...", hidden=True)] = None,
    method: Annotated[
        list[str] | None, Option(help=f"Any of {', '.join(METHODS)}; by default all.")
    ] = None,
    limit: Annotated[int | None, Option(min=1, help="Only the first so many queries.")] = None,
    query_timeout: Annotated[float, Option(help="Seconds before a query fails.")] = QUERY_SECONDS,
    retry_failed: Annotated[
        bool, Option("--retry-failed", help="Ask again the queries that failed before.")
    ] = False,
    cluster: ClusterAddress = None,
) -> None:
    """Score reasoners on a benchmark, and write a report."""
    evaluation = run.atlas.evaluate(
        file,
        out=out,
        methods=[*(method or ()), *(further or ())],
        limit=limit,
        query_timeout=query_timeout,
        retry_failed=retry_failed,
        cluster=cluster,
        on_progress=_show_progress,
    )
    if run.json:
        for score in evaluation.scores:
            say_json(score.to_json())
    else:
        table = overview(evaluation.scores)
        say_table(table.headings, table.rows)
        say(f"\nReport: {evaluation.report}\nResults: {evaluation.results}")
    for score in evaluation.scores:
        if score.usage.calls:
            note(f"{score.name}: {score.usage}")
        if failed := [result for result in score.results if result.status == "failed"]:
            note(f"{score.name} failed on {len(failed)}, first with: {failed[0].reason}")
    if any(score.statuses.keys() == {"failed"} for score in evaluation.scores):
        raise typer.Exit(1)


def _summarise(run: Run, built: Dataset, out: Path) -> None:
    if run.json:
        say_json({"out": str(out), **built.to_json()})
    else:
        say(f"{built}\nWrote {out}.")


def _show_progress(progress: Progress) -> None:
    result = progress.result
    if result.usage.calls:
        outcome = "failed" if result.status == "failed" else "right" if result.correct else "wrong"
        place = f"{result.method} {progress.done}/{progress.total}"
        note(f"{place}: {result.item.query.id} {outcome}, {result.seconds:.1f} s")
