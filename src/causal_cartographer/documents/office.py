"""Word documents and Excel workbooks."""

import logging
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from causal_cartographer.documents import limits
from causal_cartographer.documents.inputs import OpenFile, Record, Unreadable
from causal_cartographer.documents.prose import Block, Prose, dateline
from causal_cartographer.documents.tables import Table

log = logging.getLogger(__name__)

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_CHARACTERS = {f"{_W}tab": " ", f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}noBreakHyphen": "-"}
_NOT_SHOWN = ("}del", "}moveFrom", "}Fallback", "}pPr")
_LONGEST_CELL = 80  # a table with longer cells is holding prose


@contextmanager
def _opened(file: OpenFile, kind: str, limit: int) -> Iterator[None]:
    """The libraries have no error of their own for a broken file, and raise any of these."""
    faults = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, SyntaxError, ValueError)
    try:
        limits.check_archive(file, limit)
        yield
    except (*faults, TypeError, AttributeError, NotImplementedError, OSError) as error:
        raise Unreadable(f"It is not a whole {kind} file. Open it and save it again.") from error


def read_docx(file: OpenFile) -> Prose:
    """The body with tracked changes accepted, and without headers, footers and contents."""
    import docx

    with _opened(file, "DOCX", limits.WHOLE_FILE_BYTES):
        document = docx.Document(file.rewound())
        styles = {style.style_id: (style.name or "").lower() for style in document.styles}
        blocks = [block for block in _blocks(document.element.body, styles) if block.text]
        title = None if blocks and blocks[0].level else document.core_properties.title
    return Prose(blocks, title, dateline([block.text for block in blocks]))


def _blocks(element: Any, styles: dict[str, str]) -> Iterator[Block]:
    for child in _shown(element):
        if child.tag == f"{_W}tr":
            cells = list(_blocks(child, styles))
            if all(len(cell.text) <= _LONGEST_CELL for cell in cells):
                cells = [Block(" | ".join(cell.text for cell in cells if cell.text))]
            yield from cells
            continue
        if child.tag == f"{_W}p":
            style = styles.get(_setting(child, "pStyle"), "")
            if not style.startswith("toc"):
                yield Block("".join(_characters(child)).strip(), _level(child, style))
        yield from _blocks(child, styles)  # a paragraph may hold a text box


def _shown(element: Any) -> Iterator[Any]:
    return (child for child in element if not str(child.tag).endswith(_NOT_SHOWN))


def _characters(element: Any) -> Iterator[str]:
    for child in _shown(element):
        if child.tag == f"{_W}t":
            yield child.text or ""
        elif child.tag != f"{_W}p":
            yield _CHARACTERS.get(child.tag, "")
            yield from _characters(child)


def _setting(paragraph: Any, name: str) -> str:
    found = paragraph.find(f"{_W}pPr/{_W}{name}")
    return "" if found is None else str(found.get(f"{_W}val"))


def _level(paragraph: Any, style: str) -> int:
    if heading := re.fullmatch(r"heading (\d)", style):
        return 1 + int(heading[1])
    outline = _setting(paragraph, "outlineLvl")
    return 2 + int(outline) if re.fullmatch("[0-8]", outline) else int(style == "title")


def read_xlsx(file: OpenFile) -> Iterator[Record | Unreadable]:
    """The rows of every visible sheet that has a text column. A formula gives its saved value."""
    import openpyxl

    with _opened(file, "XLSX", limits.FILE_BYTES):
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            workbook = openpyxl.load_workbook(file.rewound(), read_only=True, data_only=True)
        with closing(workbook):
            sheets = (sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible")
            tables = {sheet.title: Table(_rows(sheet), file.options) for sheet in sheets}
            yield from _records({name: t for name, t in tables.items() if t.columns}, file.label)


def _rows(sheet: Any) -> Iterator[tuple[int, list[Any]]]:
    sheet.reset_dimensions()  # some programs state a wrong size, which would cut the sheet short
    for number, row in enumerate(sheet.iter_rows(), 1):
        yield number, [None if cell.data_type == "e" else _value(cell.value) for cell in row]


def _value(value: object) -> object:
    from openpyxl.utils.escape import unescape

    return unescape(value) if isinstance(value, str) else value


def _records(tables: dict[str, Table], label: str) -> Iterator[Record | Unreadable]:
    """A sheet of notes is not taken for documents where another sheet names its text column."""
    best = max((table.certainty for table in tables.values()), default=0)
    chosen = [name for name, table in tables.items() if table.certainty == best][
        : None if best else 1
    ]
    for name, table in tables.items():
        if name not in chosen:
            log.info('%s: passed over the sheet "%s", which names no text column.', label, name)
            continue
        for record in table.records():
            if isinstance(record, Record) and len(chosen) > 1:
                record.fields.setdefault("sheet", name)
            yield record
