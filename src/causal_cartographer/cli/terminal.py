"""Writing to the terminal. Results go to standard output, and all else to standard error.

Nothing here reads markup, and control characters are spelt out: names and quotes are only text.
"""

import json
import logging
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from causal_cartographer.core.text import one_line, printable

if TYPE_CHECKING:
    from rich.console import Console

_PIPED_WIDTH = 10_000  # so that a row stays on one line for grep


def console(stderr: bool = False) -> "Console":
    from rich.console import Console

    stream = sys.stderr if stderr else sys.stdout
    width = None if stream.isatty() else _PIPED_WIDTH
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, width=width)


def say(text: object = "", style: str | None = None) -> None:
    if style:
        from rich.text import Text

        console().print(Text(printable(str(text)), style), soft_wrap=True)
    else:
        print(printable(str(text)), flush=True)


def note(text: str) -> None:
    print(one_line(text), file=sys.stderr, flush=True)


def say_json(item: object) -> None:
    print(json.dumps(item), flush=True)


def say_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich import box
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for heading in headings:
        table.add_column(Text(one_line(heading)), overflow="fold")
    for row in rows:
        table.add_row(*(Text("" if cell is None else one_line(str(cell))) for cell in row))
    screen = console()
    with screen.capture() as captured:
        screen.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()), flush=True)


class NoteHandler(logging.Handler):
    """Shows the library's log messages as notes."""

    def emit(self, record: logging.LogRecord) -> None:
        note(record.getMessage())
