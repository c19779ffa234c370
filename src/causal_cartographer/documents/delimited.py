"""CSV and TSV, with whichever separator the file uses."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from causal_cartographer.documents import limits
from causal_cartographer.documents.decoding import lines_of, text_stream
from causal_cartographer.documents.inputs import OpenFile, Record, Unreadable
from causal_cartographer.documents.tables import SAMPLED_ROWS, Row, Table, header_score

_SEPARATORS = ",;\t|"
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t ]*\n?', re.I)  # Excel's first line
_SAMPLED_LINES = 200


def read_delimited(file: OpenFile) -> Iterator[Record | Unreadable]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.DOCUMENT_CHARACTERS))
    with text_stream(file) as stream:
        lines = (line.replace("\0", "") for line in lines_of(stream))
        head = list(islice(lines, _SAMPLED_LINES))
        separators = _SEPARATORS
        if head and (declared := _DECLARED.fullmatch(head[0])):
            head[0], separators = "\n", declared[1]
        separator = _separator(head, separators, file.options.text_field)
        rows = _rows(chain(head, lines), separator, _is_spaced(head, separator))
        yield from Table(rows, file.options, separator).records()


def looks_delimited(start: str) -> bool:
    """Whether a text with no telling name opens with a header that names a text column."""
    first = next(iter(start.splitlines()), "")
    splits = (first.split(separator) for separator in _SEPARATORS if separator in first)
    return bool(_DECLARED.fullmatch(first)) or any(
        header_score(cells) and all(len(cell.split()) <= 2 for cell in cells) and first[-1] != "."
        for cells in splits
    )


def _separator(head: list[str], candidates: str, text_field: str | None) -> str:
    """The one that shows a header, or else the most rows of one width."""

    def fit(separator: str) -> tuple[int, int, int]:
        sample = islice(_rows(head, separator, is_spaced=True), SAMPLED_ROWS)
        rows = [row[1] for row in sample if not isinstance(row, Unreadable) and row[1]]
        headers = ((header_score(row, text_field), len(row)) for row in rows)
        score, width = max(headers, default=(0, 0))
        even = sum(count for size, count in Counter(map(len, rows)).most_common(1) if size > 1)
        return score, width if score else 0, even

    return max(candidates, key=fit)


def _is_spaced(head: list[str], separator: str) -> bool:
    """Whether the writer put a space after each separator, even before a quote."""
    return not any(re.search(rf'{re.escape(separator)}"[^"\n]', line) for line in head)


def _rows(lines: Iterable[str], separator: str, is_spaced: bool) -> Iterator[Row | Unreadable]:
    """Rows with their first lines. A stray quote spoils its own row, and swallows no others."""
    source = enumerate(lines, 1)
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        yield taken[0][1]
        while line := (again.popleft() if again else next(source, None)):
            taken.append(line)
            yield line[1]

    while first := (again.popleft() if again else next(source, None)):
        taken[:] = [first]
        skips = is_spaced and f'{separator} "' in first[1]
        try:
            cells = next(
                csv.reader(feed(), delimiter=separator, skipinitialspace=skips, strict=True)
            )
        except csv.Error:
            again.extendleft(reversed(taken[1:]))
            yield _loosely_quoted(*first, separator)
        else:
            yield first[0], [f" {cell}" for cell in cells] if skips else cells


def _loosely_quoted(number: int, line: str, separator: str) -> Row | Unreadable:
    """Writers that quote nothing, that pad their quotes, or that put a backslash before them."""
    if line.count('"') % 2 and '\\"' not in line:
        return Unreadable('A quote opens and does not close. Close it, or double it ("").', number)
    cells = line.rstrip("\n").split(separator)
    if '\\"' in line or re.search(rf'" +(?:{re.escape(separator)}|$)', line):
        escape = "\\" if '\\"' in line else None
        return number, next(
            csv.reader([line], delimiter=separator, skipinitialspace=True, escapechar=escape)
        )
    if any(cell.count('"') % 2 for cell in cells):
        return Unreadable('Its quotes are not clear. Double those inside a cell ("").', number)
    return number, cells
