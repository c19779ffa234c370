"""Rows to records: find the header under any title, and name each row's cells by it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, TypeAlias

from causal_cartographer.documents import fields
from causal_cartographer.documents.inputs import FileOptions, Record, Unreadable

Row: TypeAlias = tuple[int, list[Any]]

SAMPLED_ROWS = 40
_TOTALS = ("total", "totals", "grand total", "subtotal", "sum")
_LONGEST_NAME = 60
_MOST_WORDS_IN_A_NAME = 12
_PROSE_WORDS = 4  # on average, for a column to be taken for the text


def header_score(cells: Sequence[object], text_field: str | None = None) -> int:
    """How many of the text, title, date and id a row names. It is 0 if it names no text."""
    names = [cell for cell in cells if isinstance(cell, str) and len(cell) <= _LONGEST_NAME]
    text = (fields.key(text_field),) if text_field else fields.TEXT
    has = [
        bool(fields.present(names, role)) for role in (text, fields.TITLE, fields.DATE, fields.ID)
    ]
    return sum(has) if has[0] or (has[1] and not text_field) else 0


class Table:
    """`separator` is what stood between the cells, where a writer may have left it unquoted.

    `certainty` is 2 if a column is named as the text, 1 if one is guessed to be, and else 0.
    """

    def __init__(self, rows: Iterable[Row | Unreadable], options: FileOptions, separator: str = ""):
        self._separator = separator
        self._rows = (row for row in rows if isinstance(row, Unreadable) or _is_filled(row[1]))
        self._head = list(islice(self._rows, SAMPLED_ROWS))
        sample = [row for row in self._head if not isinstance(row, Unreadable)]
        self._header_line, self._header = _find_header(sample, options.text_field)
        body = [cells for line, cells in sample if line > self._header_line]
        self.columns = _names(
            self._header, 0 if separator and self._header else max(map(len, body), default=0)
        )
        if separator and not self._header and any(map(_is_cut_sentence, body)):
            self.columns = ["text"]
        wanted = (fields.key(options.text_field),) if options.text_field else fields.TEXT
        self.certainty = 2 * bool(fields.present(self.columns, wanted))
        if not (self.certainty or options.text_field):
            self._guess_text(body)
        self._text_is_last = fields.present(self.columns, wanted)[:1] == self.columns[-1:]

    def records(self) -> Iterator[Record | Unreadable]:
        for row in chain(self._head, self._rows):
            line = row.line or 0 if isinstance(row, Unreadable) else row[0]
            if line <= self._header_line:
                continue
            if isinstance(row, Unreadable):
                yield row
            elif row[1] != self._header and not self._is_remark(row[1]):
                yield self._record(*row)

    def _guess_text(self, body: list[list[Any]]) -> None:
        """A column with an unusual name is the text if no other comes near it in length."""
        words = Counter[int]()
        for cells in body:
            for index, cell in enumerate(cells[: len(self.columns)]):
                words[index] += len(str(cell or "").split())
        (longest, most), (_, next_most) = [*words.most_common(2), (0, 0), (0, 0)][:2]
        if most and most >= max(_PROSE_WORDS * len(body), 2 * next_most):
            self.certainty = 1
            if fields.key(self.columns[longest]) not in fields.TITLE:
                self.columns[longest] = "text"

    def _is_remark(self, cells: list[Any]) -> bool:
        """A comment, a code fence, or a row of totals under the table."""
        first, *rest = [str(cell).strip() for cell in cells if _is_filled([cell])]
        if first.casefold().rstrip(":") in _TOTALS:
            return not any(character.isalpha() for cell in rest for character in cell)
        return len(self.columns) > 1 and not rest and first.startswith(("# ", "```"))

    def _record(self, line: int, cells: list[Any]) -> Record | Unreadable:
        width = len(self.columns)
        if self._separator and _is_filled(cells[width:]):
            if not self._text_is_last:
                return Unreadable(
                    f"The row has more cells than the header's {width}. "
                    f'Put quotes around any cell that has "{self._separator}" in it.',
                    line,
                )
            cells = [*cells[: width - 1], self._separator.join(cells[width - 1 :])]
        values = (cell.strip() if isinstance(cell, str) else cell for cell in cells)
        return Record(
            dict.fromkeys(self.columns) | dict(zip(self.columns, values, strict=False)), line
        )


def _is_filled(cells: Sequence[object]) -> bool:
    """A row of dashes is only a rule."""
    return any(cell is not None and str(cell).strip(" \t\n\xa0-=_") for cell in cells)


def _is_cut_sentence(cells: Sequence[str]) -> bool:
    """In a list of sentences with no header or quotes, a comma is not a separator."""
    return any(cell[:1] == " " and cell[1:2].islower() for cell in cells[1:])


def _width(cells: Sequence[object]) -> int:
    return sum(_is_filled([cell]) for cell in cells)


def _find_header(sample: list[Row], text_field: str | None) -> Row:
    """The row that names the most; else the first of full width, unless that is data already."""
    if not sample:
        return 0, []
    usual = Counter(_width(cells) for _, cells in sample[::-1]).most_common(1)[0][0]
    below = [cells for _, cells in sample[1:]] + [[]]
    named = [
        row
        for row, following in zip(sample, below, strict=True)
        if header_score(row[1], text_field) and _are_names(row[1], _MOST_WORDS_IN_A_NAME)
        # A title such as "Summary" is one cell, above the real header.
        if not (_width(row[1]) == 1 < _width(following) and _are_names(following))
    ]
    if named:
        return max(named, key=lambda row: (header_score(row[1], text_field), _width(row[1])))
    line, cells = next(row for row in sample if _width(row[1]) >= usual)
    return (line, cells) if _are_names(cells) else (line - 1, [])


def _are_names(cells: Sequence[object], most_words: int = _PROSE_WORDS) -> bool:
    """Whether a row has no prose. A row of data may well have a cell that says "Summary"."""
    texts = [str(cell).strip() for cell in cells]
    lengths = ((len(text.split()), text.endswith(".")) for text in texts)
    return all(words <= (2 if is_sentence else most_words) for words, is_sentence in lengths)


def _names(header: Sequence[object], width: int) -> list[str]:
    given = [" ".join(fields.as_text(cell).split()) for cell in header]
    names: list[str] = []
    for number, name in enumerate(given + [""] * (width - len(given)), 1):
        names.append(f"{name or 'column'} {number}" if not name or name in names else name)
    return names
