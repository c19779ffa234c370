"""`ctg edit concept`."""

from pathlib import Path
from typing import Annotated

import typer

from causal_cartographer.cli.options import Run
from causal_cartographer.cli.terminal import say, say_json
from causal_cartographer.errors import InputError


def concept(
    run: Run,
    names: Annotated[
        list[str] | None, typer.Argument(help="Variables or concepts.", metavar="NAME...")
    ] = None,
    under: Annotated[
        str | None, typer.Option(help="The heading to put them under.", metavar="HEADING")
    ] = None,
    alone: Annotated[bool, typer.Option("--alone", help="Take them out of their concept.")] = False,
    vocabulary: Annotated[
        Path | None,
        typer.Option(help='Your own concepts: lines of "heading: term, term", CSV or JSON.'),
    ] = None,
) -> None:
    """Put variables under a heading, take them out of one, or load a vocabulary."""
    if vocabulary and not (names or under is not None or alone):
        concepts = run.atlas.edit_vocabulary(vocabulary)
    elif names and not vocabulary and (under is not None) != alone:
        concepts = run.atlas.edit_concept(names, under=under)
    else:
        raise InputError("Give NAME... --under HEADING, NAME... --alone, or --vocabulary FILE.")
    for each in concepts:
        say_json(each.to_json()) if run.json else say(each)
