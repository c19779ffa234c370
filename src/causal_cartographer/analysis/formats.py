"""Plain-text tables, CSV and Markdown. Names and quotes are only ever text in them."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from causal_cartographer.analysis.findings import Citation
from causal_cartographer.core.text import one_line

Row = Sequence[object]

INDENT = "    "
_WIDEST = 44  # one long name must not push every row's columns apart


def table(headings: Row, rows: Iterable[Row], beneath: Sequence[Iterable[str]] = ()) -> list[str]:
    """The lines of a table. `beneath` has lines to indent under each row. Empty columns go."""
    cells = [["" if cell is None else one_line(str(cell)) for cell in row] for row in rows]
    used = [column for column in range(len(headings)) if any(row[column] for row in cells)]
    cells.insert(0, [one_line(str(heading)) for heading in headings])
    widths = {column: min(_WIDEST, max(len(row[column]) for row in cells)) for column in used}
    lines = []
    for number, row in enumerate(cells):
        lines.append("  ".join(row[column].ljust(widths[column]) for column in used).rstrip())
        if number and beneath:
            lines += [INDENT + one_line(line) for line in beneath[number - 1]]
    return lines


def shown_of(shown: int, total: int) -> list[str]:
    return [f"{shown:,} of {total:,} shown. --limit 0 shows all."] if shown < total else []


def percent(share: float) -> str:
    return f"{share:.1%}" if 0 < share < 0.1 else f"{share:.0%}"


def csv_text(headings: Row, rows: Iterable[Row]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_inert, row) for row in [headings, *rows])
    return text.getvalue()


def _inert(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    if not isinstance(cell, str):
        return cell
    text = one_line(cell)
    return "'" + text if text.startswith(("=", "+", "-", "@")) else text


def escaped(text: object) -> str:
    return re.sub(r"([\\`*_\[\]<>|~$&#!])", r"\\\1", one_line(str(text)))


def cited(citation: Citation) -> str:
    """A quote and its source, in Markdown."""
    title = f"{citation.title}, " if citation.title and citation.origin != "assumed" else ""
    reference = escaped(title + citation.reference)
    if citation.source and re.fullmatch(r"https?://[^\s<>]+", citation.source):
        reference = f"[{reference}](<{citation.source}>)"
    return (f'"{escaped(citation.quote)}" ' if citation.quote else "") + f"({reference})"
