"""`ctg`, the command line. Each module holds one group of commands."""

import io
import logging
import os
import sys
from importlib import import_module
from typing import Annotated

import typer

from causal_cartographer.cli.help import mend_help
from causal_cartographer.cli.terminal import NoteHandler, note, say
from causal_cartographer.errors import CartographerError, InputError

_GROUPS = """demo adding browsing searching editing asking insights structure exchanging
    benchmarking serving"""


def build_app() -> typer.Typer:
    app = typer.Typer(
        name="ctg",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_root)
    for group in _GROUPS.split():
        app.add_typer(import_module(f"{__name__}.{group}").app)
    mend_help(app)
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib import metadata

        say(f"ctg {metadata.version('causal-cartographer')}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    """Turn documents into a causal map, every arrow traced to a quote, and ask what if."""


def main(arguments: list[str] | None = None) -> None:
    """Run one command and exit: 0 done, 1 failed, 2 wrong usage or unusable input."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    log, handler = logging.getLogger("causal_cartographer"), NoteHandler()
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        for argument in sys.argv[1:] if arguments is None else arguments:
            _check_decoded(argument)
        build_app()(arguments, prog_name="ctg")
    except CartographerError as error:
        note(f"Error: {error}")
        sys.exit(2 if isinstance(error, InputError) else 1)
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        note(f"Error: {where}{error.strerror or error}. Check the path, its rights and the disk.")
        sys.exit(1)
    finally:
        log.removeHandler(handler)


def _check_decoded(argument: str) -> None:
    if any("\ud800" <= character <= "\udfff" for character in argument) and not os.path.lexists(
        argument
    ):
        raise InputError(f'"{argument}" is not valid UTF-8. Check the encoding of the terminal.')
