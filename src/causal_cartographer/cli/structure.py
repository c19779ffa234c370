"""`ctg paths`, `loops` and `stats`."""

from pathlib import Path
from typing import Annotated

import typer

from causal_cartographer.cli.options import Run, command
from causal_cartographer.cli.reports import ReachOption, say_result
from causal_cartographer.cli.terminal import note

app = typer.Typer()

_Limit = Annotated[int, typer.Option(min=0, help="The most to show; 0 for all.")]
_MaxLength = Annotated[int | None, typer.Option(min=1, help="The most links in one.")]
_Loose = Annotated[
    bool,
    typer.Option("--loose", help="Also stitch at generic variables and across distant dates."),
]


@command(app, filters=True)
def paths(
    run: Run,
    start: Annotated[str, typer.Argument(help="A variable or concept.", metavar="FROM")],
    end: Annotated[str, typer.Argument(help="Another.", metavar="TO")],
    limit: _Limit = 10,
    max_length: _MaxLength = None,
    loose: _Loose = False,
    reach: ReachOption = "concept",
) -> None:
    """The causal chains from one variable or concept to another, with net sign and quotes."""
    say_result(
        run,
        run.atlas.paths(start, end, limit=limit, max_length=max_length, loose=loose, reach=reach),
    )


@command(app, filters=True)
def loops(
    run: Run,
    name: Annotated[str | None, typer.Argument(help="Only loops through this.")] = None,
    limit: _Limit = 10,
    max_length: _MaxLength = None,
    loose: _Loose = False,
) -> None:
    """Feedback loops, reinforcing or balancing."""
    say_result(run, run.atlas.loops(name, limit=limit, max_length=max_length, loose=loose))


@command(app, filters=True)
def stats(
    run: Run,
    out: Annotated[
        Path | None, typer.Option(help="Write the figures and stats.json here.", metavar="DIR")
    ] = None,
    topics: Annotated[bool, typer.Option(help="Find topics, which needs embeddings.")] = True,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1, help="For the clustering.")] = 0,
) -> None:
    """The shape of the map: components, communities, topics, loops and the longest chains."""
    found = run.atlas.stats(seed=seed, topics=topics)
    say_result(run, found)
    if out:
        written = run.atlas.write_figures(found, out)
        note(f"Wrote {', '.join(path.name for path in written)} in {out}")
