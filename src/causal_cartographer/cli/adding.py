"""`ctg add`."""

import sys
from functools import partial
from typing import Annotated, Any

import typer

from causal_cartographer.cli.options import ClusterAddress, Run, command
from causal_cartographer.cli.terminal import note, say, say_json
from causal_cartographer.core.text import counted, one_line
from causal_cartographer.documents.inputs import FileOptions, Format, Problem
from causal_cartographer.extraction.ingest import resume_hint
from causal_cartographer.extraction.readers import ReaderName
from causal_cartographer.extraction.reports import AddProgress, Outcome, Preview

app = typer.Typer()

_INTERRUPTED = 130  # what a shell reports for Ctrl-C
_GLIMPSE = 60


def _file_option(help: str, metavar: str | None = None) -> Any:
    return typer.Option(help=help, metavar=metavar, rich_help_panel="Files")


@command(app, model=True)
def add(
    run: Run,
    paths: Annotated[
        list[str],
        typer.Argument(metavar="PATH...", help="Files, folders, or - for standard input."),
    ],
    reader: Annotated[
        ReaderName | None, typer.Option(help="How to read. By default, what suits the model.")
    ] = None,
    describe: Annotated[
        bool, typer.Option("--describe", help="Have the model describe variables too.")
    ] = False,
    limit: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Only the input's first N documents.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the documents, tokens, cost and time only.")
    ] = False,
    replace: Annotated[
        bool, typer.Option("--replace", help="Read again, over stored documents with these ids.")
    ] = False,
    split: Annotated[
        bool, typer.Option("--split", help="Make a document of each section of a report.")
    ] = False,
    keep_tables: Annotated[
        bool, typer.Option("--keep-tables", help="Keep a PDF's charts and long tables of numbers.")
    ] = False,
    format: Annotated[Format | None, _file_option("By default, from name and content.")] = None,
    encoding: Annotated[str | None, _file_option("Such as cp1251.", "NAME")] = None,
    text_field: Annotated[str | None, _file_option("The column or key to read.", "NAME")] = None,
    title_field: Annotated[str | None, _file_option("Or none.", "NAME")] = None,
    date_field: Annotated[str | None, _file_option("Or none.", "NAME")] = None,
    id_field: Annotated[str | None, _file_option("Or none, for ids by content.", "NAME")] = None,
    date_format: Annotated[
        str | None, _file_option("dmy, mdy, ymd, or a pattern such as %d.%m.%Y.", "FORM")
    ] = None,
    cluster: ClusterAddress = None,
) -> None:
    """Read documents into the atlas.

    Text, Markdown, HTML, PDF, DOCX, CSV, TSV, XLSX, JSON, JSON Lines, RSS and Atom, plain or
    gzipped. A run that was stopped resumes when you give the same command again.
    """
    options = FileOptions(
        format=format,
        encoding=encoding,
        text_field=text_field,
        title_field=title_field,
        date_field=date_field,
        id_field=id_field,
        date_format=date_format,
        split=split,
        keep_tables=keep_tables,
    )
    if "-" in paths and sys.stdin.isatty():
        note("Reading standard input. End it with Ctrl-D (Ctrl-Z on Windows).")
    asked: dict[str, Any] = {"reader": reader, "describe": describe, "replace": replace}
    asked |= {"limit": limit, "options": options}
    if dry_run and cluster is not None:
        note("A dry run does not contact the cluster. Its time is that of one process.")
    if not (_estimate(run, paths, asked) if dry_run else _add(run, paths, asked, cluster)):
        raise typer.Exit(1)


def _estimate(run: Run, paths: list[str], asked: dict[str, Any]) -> bool:
    estimate = run.atlas.estimate_add(paths, each=partial(_show_preview, run.json), **asked)
    (note if run.json else say)(str(estimate))
    return not estimate.problems


def _show_preview(as_json: bool, item: Preview | Problem) -> None:
    if isinstance(item, Problem):
        note(f"Error: {item}")
        return
    document = item.document
    if item.message:
        note(f"{document.id}: {item.message}")
    if as_json:
        say_json(item.to_json())
        return
    tokens = counted(item.input_tokens + item.output_tokens, "token")
    glimpse = document.title or f"{document.text[:_GLIMPSE]}..."
    say("  ".join(map(one_line, (document.id, document.date or "undated", tokens, glimpse))))


def _add(run: Run, paths: list[str], asked: dict[str, Any], cluster: str | None) -> bool:
    display = AddDisplay(run.json)
    try:
        report = run.atlas.add(paths, cluster=cluster, progress=display.show, **asked)
    except KeyboardInterrupt:
        hint = (
            resume_hint(display.stored, display.total) if display.total else "Nothing was stored."
        )
        note(f"Stopped. {hint}")
        raise typer.Exit(_INTERRUPTED) from None
    (note if run.json else say)(str(report))
    if report.count("failed"):
        note("The same command reads the failed documents again.")
    return report.ok


class AddDisplay:
    """A line for each document as it is stored, which suits a terminal and a log alike."""

    def __init__(self, as_json: bool) -> None:
        self.as_json = as_json
        self.stored = self.total = 0
        self._has_read = False

    def show(self, step: AddProgress) -> None:
        if step.problem:
            note(f"Error: {step.problem}")
        elif step.outcome:
            self._show_outcome(step.outcome, f"[{step.done}/{step.total}]")
        elif step.stage == "reading":
            self.total = step.total
        elif self._has_read:
            note("Merging names...")

    def _show_outcome(self, outcome: Outcome, place: str) -> None:
        self.stored += outcome.status != "failed"
        if self.as_json:
            say_json(outcome.to_json())
        line = f"{place} {outcome.id}: {outcome.status}"
        if outcome.status in ("added", "replaced"):
            self._has_read = True
            line += f", {counted(outcome.claims, 'claim')}, {outcome.seconds:.1f} s"
        if outcome.status != "unchanged" or outcome.message:
            note(f"{line}. {outcome.message}" if outcome.message else line)
