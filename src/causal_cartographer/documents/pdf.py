"""PDF: the text layer, as paragraphs."""

import ctypes
import logging
import re
import threading
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from causal_cartographer.core.text import counted
from causal_cartographer.documents import limits
from causal_cartographer.documents.inputs import OpenFile, Unreadable
from causal_cartographer.documents.layout import Line, Page, reflow
from causal_cartographer.documents.page_furniture import (
    without_figure_pages,
    without_long_tables,
    without_running_lines,
)
from causal_cartographer.documents.prose import Block, Prose, dateline

log = logging.getLogger(__name__)

_PDFIUM = threading.Lock()  # it may be used by one thread at a time
# PDFium gives a hyphen at the end of a line as one of these, with no line end after it.
_LINE = re.compile("[^\r\n\x02\ufffe]+[\x02\ufffe]?")
_SPELT_OUT = str.maketrans(
    {"\x02": "-", "\ufffe": "-", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
    | dict.fromkeys("\uf0a7\uf0b7", "•")
)
_NO_TITLE = re.compile(r"untitled|anonymous|^microsoft |\.\w{3,4}$|^\S*$", re.I)
_UNMAPPED = re.compile("[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_OCR = "Run it through OCR (such as ocrmypdf), and add the result."


def read_pdf(file: OpenFile) -> Prose:
    pages, title, scanned = _pages(file)
    text = "".join(line.text for page in pages for line in page)
    if not any(map(str.isalpha, text)):
        raise Unreadable(f"The PDF has no text: it may be a scan. {_OCR}")
    if len(_UNMAPPED.findall(text)) > len(text) / 5:
        raise Unreadable(f"The PDF's fonts do not say which letters they draw. {_OCR}")
    if scanned:
        log.warning(
            "%s: no text on %s with pictures. %s", file.label, counted(scanned, "page"), _OCR
        )
    cover = next(page for page in pages if page)
    return Prose(
        _blocks(without_running_lines(pages), file),
        _largest_print(cover) if _NO_TITLE.search(title) else title,
        dateline([line.text for line in cover]),
    )


def _blocks(pages: list[Page], file: OpenFile) -> list[Block]:
    if file.options.keep_tables:
        return reflow(pages)
    prose_pages = without_figure_pages(pages)
    blocks = reflow(prose_pages)
    kept = without_long_tables(blocks)
    if len(prose_pages) < len(pages) or len(kept) < len(blocks):
        whole = len(pages) - len(prose_pages)
        extent = f" ({counted(whole, 'whole page')})" if whole else ""
        log.info("%s: left out charts and tables%s. --keep-tables keeps them.", file.label, extent)
    return kept


def _largest_print(page: Page) -> str | None:
    largest = max(line.size for line in page)
    lines = [line.text for line in page if line.size == largest]
    return " ".join(lines) if len(lines) < min(4, len(page)) else None


def _pages(file: OpenFile) -> tuple[list[Page], str, int]:
    """The lines of each page, the title, and the number of pages that are only pictures."""
    import pypdfium2 as pdfium

    limits.check_size(file.size, limits.WHOLE_FILE_BYTES)
    pages: list[Page] = []
    scanned = characters = 0
    try:
        with _PDFIUM, closing(pdfium.PdfDocument(file.rewound().read())) as pdf:
            if len(pdf) > limits.PDF_PAGES:
                raise Unreadable(f"It is over the limit of {limits.PDF_PAGES:,} pages. Split it.")
            for page in pdf:
                with closing(page), closing(page.get_textpage()) as layer:
                    characters += layer.count_chars()
                    limits.check_length(characters)
                    pages.append(list(_lines(layer)))
                    pictures = page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])
                    scanned += not pages[-1] and next(pictures, None) is not None
            return pages, pdf.get_metadata_value("Title").strip(), scanned
    except pdfium.PdfiumError as error:
        if "password" in str(error).lower():
            raise Unreadable("The PDF needs a password. Save a copy without one.") from None
        raise Unreadable("The PDF is damaged or cut short. Save or download it again.") from None


def _lines(layer: Any) -> Iterator[Line]:
    """A line's font is judged at three places, so that a bullet or a bold lead-in is outvoted."""
    from pypdfium2 import raw

    for found in _LINE.finditer(layer.get_text_range()):
        inked = [found.start() + at for at, each in enumerate(found[0]) if not each.isspace()]
        if not inked:
            continue
        places = (inked[0], inked[len(inked) // 2], inked[max(0, len(inked) - 2)])
        indices = [raw.FPDFText_GetCharIndexFromTextIndex(layer, place) for place in places]
        size, y = sorted(_size_and_height(layer, index) for index in indices)[1]
        bold = all(_is_bold(layer, index) for index in indices)
        yield Line(" ".join(found[0].translate(_SPELT_OUT).split()), size, bold, y)


def _size_and_height(layer: Any, index: int) -> tuple[float, float]:
    from pypdfium2 import raw

    matrix, x, y = raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetMatrix(layer, index, matrix)
    raw.FPDFText_GetCharOrigin(layer, index, x, y)
    size = abs(raw.FPDFText_GetFontSize(layer, index)) * (matrix.c**2 + matrix.d**2) ** 0.5
    return round(2 * size) / 2, y.value


def _is_bold(layer: Any, index: int) -> bool:
    from pypdfium2 import raw

    name = ctypes.create_string_buffer(128)
    raw.FPDFText_GetFontInfo(layer, index, name, len(name), None)
    return bool(re.search(rb"bold|black|heavy|demi|-medi\b|cmbx", name.value, re.I))
