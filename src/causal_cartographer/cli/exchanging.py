"""`ctg import` and `ctg export`."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from causal_cartographer.atlas.exchanging import FORMATS, format_for
from causal_cartographer.cli.options import Run, command, read_settings
from causal_cartographer.cli.terminal import note, say, say_json
from causal_cartographer.core.text import counted
from causal_cartographer.drawing.scene import PICTURE_FORMATS, Colouring
from causal_cartographer.errors import CartographerError, InputError
from causal_cartographer.reasoning.answers import Answer
from causal_cartographer.store.graph_formats import IMPORT_FORMATS, checked_format

app = typer.Typer()

_PICTURES = "Pictures (html, svg, png)"


@command(app, "import")
def import_graph(
    run: Run,
    file: Annotated[str, typer.Argument(help="A graph's file, or - for standard input.")],
    format: Annotated[
        str | None, typer.Option(help=f"{', '.join(IMPORT_FORMATS)}. By default, as it looks.")
    ] = None,
    encoding: Annotated[str | None, typer.Option(help="Of CSV or GML, such as cp1251.")] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Overwrite the same worlds and imported links.")
    ] = False,
) -> None:
    """Read a graph into the atlas: atlas JSON, GML, GraphML or a CSV list of links."""
    report = run.atlas.import_graph(file, format=format, encoding=encoding, replace=replace)
    for remark in report.notes:
        note(remark)
    if run.json:
        say_json(asdict(report))
    else:
        say(
            f"Imported {counted(report.variables, 'variable')}, {counted(report.links, 'link')} "
            f"and {counted(report.worlds, 'world')}."
        )


@command(app, model=True, filters=True)
def export(
    run: Run,
    format: Annotated[
        str | None,
        typer.Option(help=f"{', '.join(FORMATS)}. By default, as --out ends, or json."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="Write here, not to standard output.", metavar="FILE")
    ] = None,
    around: Annotated[
        str | None, typer.Option(help="Only what is near this variable.", metavar="NAME")
    ] = None,
    hops: Annotated[int, typer.Option(help="How many links --around reaches.", min=0)] = 1,
    world: Annotated[
        str | None, typer.Option(help="Only what this document says.", metavar="ID")
    ] = None,
    do: Annotated[
        list[str] | None,
        typer.Option(
            help="Draw the answer to this what-if, in --world.",
            metavar="NAME=VALUE",
            rich_help_panel=_PICTURES,
        ),
    ] = None,
    target: Annotated[
        str | None,
        typer.Option(help="What --do asks about.", metavar="NAME", rich_help_panel=_PICTURES),
    ] = None,
    whole: Annotated[
        bool, typer.Option("--whole", help="Draw every variable.", rich_help_panel=_PICTURES)
    ] = False,
    colour: Annotated[
        Colouring, typer.Option(help="What the dots' colours show.", rich_help_panel=_PICTURES)
    ] = "community",
) -> None:
    """Write the graph out, whole or in part: as data, a picture, or the explorer in one file."""
    out = None if str(out) == "-" else out
    format = format_for(out, format) if out else checked_format(format or "json", FORMATS)
    if not out:
        _check_printable(format, run.json)
    part: dict[str, Any] = {"around": around, "hops": hops, "world": world}
    if format in PICTURE_FORMATS:
        answer = _answer(run, do, target, world)
        part |= {"world": None} if answer else {}
        content = run.atlas.draw(answer, format=format, whole=whole, colour=colour, out=out, **part)
    elif do or target or whole:
        raise InputError("--do, --target and --whole are for pictures. Give --format svg.")
    elif out:
        run.atlas.export_file(out, format=format, **part)
    else:
        text = run.atlas.export(format, **part)
        content = (text.replace("\n", "") + "\n" if run.json else text).encode()
    if out:
        say_json({"out": str(out)}) if run.json else note(f"Wrote {out}.")
        return
    # Bytes, so that the file is UTF-8 with line feeds whatever the terminal's settings.
    sys.stdout.buffer.write(content)
    sys.stdout.buffer.flush()


def _check_printable(format: str, as_json: bool) -> None:
    if as_json and format != "json":
        raise InputError(f"--json prints JSON alone. Leave it out, or write the {format} to --out.")
    if format == "png" and sys.stdout.isatty():
        raise InputError("A terminal cannot show a PNG file. Give --out FILE.")


def _answer(run: Run, do: list[str] | None, target: str | None, world: str | None) -> Answer | None:
    if not (do or target):
        return None
    answer = run.atlas.whatif(read_settings(run, do, "--do"), target=target, world=world)
    if answer.status == "failed":
        raise CartographerError(answer.conclusion)
    return answer
