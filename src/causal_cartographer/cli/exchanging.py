"""`ctg import` and `ctg export`."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from causal_cartographer.cli.options import Run, command
from causal_cartographer.cli.terminal import note, say, say_json
from causal_cartographer.core.text import counted
from causal_cartographer.errors import InputError
from causal_cartographer.store.graph_formats import EXPORT_FORMATS, IMPORT_FORMATS

app = typer.Typer()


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


@command(app, filters=True)
def export(
    run: Run,
    format: Annotated[
        str | None,
        typer.Option(help=f"{', '.join(EXPORT_FORMATS)}. By default, as --out ends, or json."),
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
) -> None:
    """Write the graph out, whole or around one variable or world."""
    if out and str(out) != "-":
        run.atlas.export_file(out, format=format, around=around, hops=hops, world=world)
        say_json({"out": str(out)}) if run.json else note(f"Wrote {out}.")
        return
    if run.json and (format or "json").lower() != "json":
        raise InputError(f"--json prints JSON alone. Leave it out, or write the {format} to --out.")
    text = run.atlas.export(format or "json", around=around, hops=hops, world=world)
    # Bytes, so that the file is UTF-8 with line feeds whatever the terminal's settings.
    sys.stdout.buffer.write((text.replace("\n", "") + "\n" if run.json else text).encode())
    sys.stdout.buffer.flush()
