"""`ctg drivers`, `effects`, `changes`, `disagreements` and `concepts`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from causal_cartographer.analysis.changes import Changes
from causal_cartographer.analysis.formats import shown_of
from causal_cartographer.analysis.lookup import listed
from causal_cartographer.analysis.timeline import Timeline
from causal_cartographer.cli.options import Run, command
from causal_cartographer.cli.reports import (
    FormatOption,
    LimitOption,
    QuotesOption,
    ReachOption,
    row_limit,
    say_report,
    say_wrapped,
)
from causal_cartographer.cli.terminal import note, say_json, say_table
from causal_cartographer.errors import InputError

app = typer.Typer()

_Name = Annotated[str, typer.Argument(help="A variable or concept, in your own words.")]
_Compare = Annotated[
    tuple[str, str] | None,
    typer.Option(
        help="Two periods (2019, 2020-03..2020-05) or groups (FIELD=VALUE) to set side by side.",
        metavar="A B",
    ),
]


@command(app, filters=True)
def drivers(
    run: Run,
    name: _Name,
    compare: _Compare = None,
    reach: ReachOption = "concept",
    quotes: QuotesOption = 1,
    limit: LimitOption = None,
    format: FormatOption = "table",
) -> None:
    """What the sources say moves a variable or concept."""
    most = row_limit(run, format, limit, 15)
    found = run.atlas.drivers(name, compare=compare or (), reach=reach, limit=most)
    say_report(run, found, format, quotes)


@command(app, filters=True)
def effects(
    run: Run,
    name: _Name,
    on: Annotated[str | None, typer.Option(help="Only its effect on this.", metavar="NAME")] = None,
    compare: _Compare = None,
    reach: ReachOption = "concept",
    quotes: QuotesOption = 1,
    limit: LimitOption = None,
    format: FormatOption = "table",
) -> None:
    """What the sources say a variable or concept moves."""
    most = row_limit(run, format, limit, 15)
    found = run.atlas.effects(name, on=on, compare=compare or (), reach=reach, limit=most)
    say_report(run, found, format, quotes)


@command(app, filters=True)
def changes(
    run: Run,
    names: Annotated[
        list[str] | None, typer.Argument(help="Follow these over time.", metavar="[NAME]...")
    ] = None,
    baseline: Annotated[
        str | None, typer.Option(help="Where the earlier period starts.", metavar="DATE")
    ] = None,
    by: Annotated[
        Literal["day", "month", "quarter", "year"] | None,
        typer.Option(help="With names, the length of a period."),
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(help="Draw it in a .png, .svg or .pdf.", metavar="FILE")
    ] = None,
    reach: ReachOption = "concept",
    quotes: Annotated[bool, typer.Option("--quotes", help="Show a quote for each row.")] = False,
    limit: LimitOption = None,
    format: FormatOption = "table",
) -> None:
    """What is new, rising or fading from --since on. With names, how they fared over time."""
    if (names and baseline) or (by and not names):
        raise InputError("--by goes with names, and --baseline without. Leave one out.")
    found: Changes | Timeline = (
        run.atlas.timeline(names, by=by, reach=reach)
        if names
        else run.atlas.changes(baseline=baseline, limit=row_limit(run, format, limit, 8))
    )
    if plot:
        note(f"Wrote {run.atlas.plot(found, plot)}")
    say_report(run, found, format, int(quotes))


@command(app, filters=True)
def disagreements(
    run: Run,
    name: Annotated[str | None, typer.Argument(help="Only links that touch this.")] = None,
    by: Annotated[
        str | None,
        typer.Option(help="The field that tells places or groups apart.", metavar="FIELD"),
    ] = None,
    quotes: QuotesOption = 1,
    limit: LimitOption = None,
    format: FormatOption = "table",
) -> None:
    """Where sources give a link opposite signs, and whether time or place explains it."""
    found = run.atlas.disagreements(name, by=by, limit=row_limit(run, format, limit, 8))
    say_report(run, found, format, quotes)


@command(app, filters=True)
def concepts(
    run: Run,
    name: Annotated[str | None, typer.Argument(help="List all that this name covers.")] = None,
    reach: ReachOption = "concept",
    limit: LimitOption = None,
) -> None:
    """The broader headings over the variables, or what one name covers."""
    if name is not None:
        coverage = run.atlas.cover(name, reach=reach)
        return say_json(coverage.to_json()) if run.json else say_wrapped(coverage.to_text(None))
    found = run.atlas.concepts()
    shown = found[: row_limit(run, "table", limit, 30) or None]
    if run.json:
        for concept in shown:
            say_json(concept.to_json())
    else:
        rows = [(c.name, c.documents, len(c.variables), listed(c.variables, 4)) for c in shown]
        say_table(("Concept", "Documents", "Variables", "Such as"), rows)
    for line in shown_of(len(shown), len(found)):
        note(line)
    return None
