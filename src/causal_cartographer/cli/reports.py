"""The options and the printing that the commands for analysis share."""

import shutil
import sys
import textwrap
from typing import Annotated, Any, Literal, Protocol

import typer

from causal_cartographer.analysis.lookup import Reach
from causal_cartographer.cli.options import Run
from causal_cartographer.cli.terminal import say, say_json

FormatOption = Annotated[
    Literal["table", "csv", "markdown"],
    typer.Option("--format", help="markdown is a brief in which every line cites its source."),
]
LimitOption = Annotated[
    int | None,
    typer.Option(min=0, help="The most rows; 0 for all. By default only a table is cut short."),
]
QuotesOption = Annotated[int, typer.Option(min=0, help="Quotes to show for each row.")]
ReachOption = Annotated[
    Reach,
    typer.Option(
        help="What a name covers: one variable; its synonyms and narrower kinds too; or every "
        "name with its words."
    ),
]


class Result(Protocol):
    def to_json(self) -> dict[str, Any]: ...


class Report(Result, Protocol):
    def to_csv(self) -> str: ...

    def to_markdown(self, quotes: int) -> str: ...

    def to_text(self, quotes: int) -> str: ...


def row_limit(run: Run, format: str, limit: int | None, usual: int) -> int:
    """What goes to a file or a program is whole unless the user says otherwise."""
    if limit is None:
        return usual if format == "table" and not run.json else 0
    return limit


def say_report(run: Run, report: Report, format: str, quotes: int) -> None:
    if run.json:
        say_json(report.to_json())
    elif format == "table":
        say_wrapped(report.to_text(quotes))
    else:
        say((report.to_csv() if format == "csv" else report.to_markdown(quotes)).rstrip("\n"))


def say_result(run: Run, result: Result) -> None:
    say_json(result.to_json()) if run.json else say_wrapped(str(result))


def say_wrapped(text: str) -> None:
    """On a terminal, wrap long lines and dim the quotes. In a pipe, each stays on one line."""
    if not sys.stdout.isatty():
        return say(text)
    width = shutil.get_terminal_size().columns
    for line in text.splitlines():
        is_quote = line.startswith(" ")
        indent = " " * (6 if is_quote else 2)
        say(textwrap.fill(line, width, subsequent_indent=indent), "dim" if is_quote else None)
    return None
