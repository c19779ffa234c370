"""A graph as a CSV list of links, one to a row."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from causal_cartographer.core.edits import parse_sign
from causal_cartographer.core.graph import Graph, Link
from causal_cartographer.core.text import printable
from causal_cartographer.errors import InputError
from causal_cartographer.store.atlas_json import FORMAT, VERSION, Json
from causal_cartographer.store.diagrams import distinct
from causal_cartographer.store.foreign import read_share, read_strength, with_evidence

_COLUMNS = (
    "cause effect sign support belief contested origin description context type strength "
    "worlds quote"
).split()
_END_HEADERS = (
    ("cause", "effect"),
    ("causes", "effects"),
    ("source", "target"),
    ("from", "to"),
    ("parent", "child"),
    ("driver", "outcome"),
)
_OTHER_HEADERS = {"polarity": "sign", "notes": "description", "note": "description"}
_DERIVED = ("contested", "worlds")
_MISSING = ("na", "n/a", "#n/a", "nan", "null", "none")
_DELIMITERS = ",;\t|"
_TITLE_ROWS = 50
_LONGEST_CELL = 2**31 - 1
# A spreadsheet runs a cell that starts so, and shows it as text after an apostrophe.
_FORMULA = re.compile(r"'*\s*[=+\-@]")


def write_csv(graph: Graph) -> str:
    names = distinct(graph.variables, lambda name: printable(name).strip())
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(_COLUMNS)
    for link in graph.links.values():
        cells = flat_link(link) | {"cause": names[link.cause], "effect": names[link.effect]}
        writer.writerow(_guarded(cells.get(column)) for column in _COLUMNS)
    return text.getvalue()


def flat_link(link: Link) -> Json:
    """A link in plain cells, with one quote of those that agree with its sign."""
    quoted = [claim for claim in link.evidence if claim.quote]
    quoted.sort(key=lambda claim: claim.sign != link.sign)
    own = ("sign", "support", "belief", "contested", "description", "context", "type", "strength")
    cells = {name: getattr(link, name) for name in own} | {
        "origin": min(link.origins, key=("stated", "manual", "imported", "assumed").index),
        "worlds": "; ".join(sorted(link.worlds)) or None,
        "quote": quoted[0].quote if quoted else None,
    }
    return {name: cell for name, cell in cells.items() if cell is not None}


def _guarded(cell: object) -> object:
    if not isinstance(cell, str):
        return str(cell).lower() if isinstance(cell, bool) else cell
    return "'" + printable(cell) if _FORMULA.match(cell) else printable(cell)


def read_csv(text: str, label: str) -> tuple[Json, list[str]]:
    """Atlas JSON for a list of links, and notes for the user."""
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    delimiter, start, header, columns = _find_header(text, label)
    links = []
    for line, cells in islice(_rows(text, delimiter, label), start + 1, None):
        try:
            if any(cells[len(header) :]):
                raise InputError(
                    f"It has more cells than the header. Quote any cell that has a {delimiter!r}."
                )
            if any(cells) and cells[: len(header)] != header:
                links.append(_link({n: cells[i] for n, i in columns.items() if i < len(cells)}))
        except InputError as fault:
            raise InputError(f"{label}, line {line}: {fault}") from None
    if not links:
        raise InputError(f"{label} has a header but no links. Add a row for each link.")
    unused = [name for i, name in enumerate(header) if name and i not in columns.values()]
    notes = [f'Ignored the column "{name}".' for name in unused if name not in _DERIVED]
    return {"format": FORMAT, "version": VERSION, "links": links}, notes


def _rows(text: str, delimiter: str, label: str) -> Iterator[tuple[int, list[str]]]:
    """Each row with the line on which it starts."""
    # Only spaces after a closing quote are forgiven: a quote left open would swallow rows.
    padding = re.compile(rf'("(?:[^"]|"")*+") +(?=[{re.escape(delimiter)}\n]|$)|("(?:[^"]|"")*+")')
    stream = io.StringIO(padding.sub(r"\1\2", text))
    reader = csv.reader(stream, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for row in reader:
            yield line, [_unguarded(cell.strip()) for cell in row]
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"{label}, line {line}: A quotation mark is not closed, or text follows it. "
            'Inside a quoted cell, write one as "".'
        ) from None


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _find_header(text: str, label: str) -> tuple[str, int, list[str], dict[str, int]]:
    """The delimiter is the one that gives a row with a cause and an effect column."""
    for delimiter in _DELIMITERS:
        with suppress(InputError):
            for position, (_, cells) in enumerate(
                islice(_rows(text, delimiter, label), _TITLE_ROWS)
            ):
                if columns := _columns(cells):
                    return delimiter, position, cells, columns
    raise InputError(
        f'{label} has no "cause" and "effect" columns. Give it a header with these, or with '
        '"source" and "target", or "from" and "to". To read documents, use `ctg add`.'
    )


def _columns(header: list[str]) -> dict[str, int]:
    names = [cell.casefold() for cell in header]
    ends = next((pair for pair in _END_HEADERS if set(pair) <= set(names)), None)
    if ends is None:
        return {}
    columns = {"cause": names.index(ends[0]), "effect": names.index(ends[1])}
    for position, name in enumerate(names):
        if name in _READERS:
            columns.setdefault(name, position)
    for other, name in _OTHER_HEADERS.items():
        if other in names:
            columns.setdefault(name, names.index(other))
    return columns


def _link(cells: dict[str, str]) -> Json:
    for end in ("cause", "effect"):
        if not cells.get(end):
            raise InputError(f"It has no {end}. Fill it in, or delete the row.")
    link: Json = {}
    for name, cell in cells.items():
        read = _READERS.get(name, str)
        if cell and (read is str or cell.casefold() not in _MISSING):
            link[name] = read(cell)
    quote, origin = link.pop("quote", None), link.pop("origin", None)
    return with_evidence(link, quote, origin)


def _sign(cell: str) -> int | None:
    return parse_sign(re.sub(r"(?<=[01])[.,]0+$", "", re.sub("[–−]", "-", cell)))


def _count(cell: str) -> int:
    whole = re.fullmatch(r"\+?([0-9]{1,9}|[1-9][0-9]{0,2}(?:[,\s][0-9]{3}){1,2})(?:[.,]00?)?", cell)
    if not whole:
        raise InputError(f'The support "{cell}" is not a number of sources. Write one such as 3.')
    return int(re.sub(r"\D", "", whole[1]))


_READERS: dict[str, Callable[[str], Any]] = {
    "sign": _sign,
    "support": _count,
    "belief": read_share,
    "confidence": read_share,
    "strength": read_strength,
    "origin": str.casefold,
    "description": str,
    "context": str,
    "type": str,
    "quote": str,
}
