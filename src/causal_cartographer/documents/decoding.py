"""Bytes to text, whatever the encoding and line ends."""

import codecs
import io
import logging
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from causal_cartographer.documents import limits
from causal_cartographer.documents.inputs import OpenFile, Unreadable

log = logging.getLogger(__name__)

_SAMPLE = 1 << 16
_MARKS = (  # UTF-32's little-endian mark starts with UTF-16's, so it comes first
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_BINARY = re.compile(rb"[\x00-\x06\x0e-\x19]")
_DECLARATION = re.compile(rb"""(?:charset|encoding)=["']?([\w-]+)""", re.I)
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
# What other alphabets look like when read as Windows-1252.
_NOT_WESTERN = re.compile(r"[À-ÿ]{4}|[^\W\d_][¡-¬¯-³¶¸¹¼-¿ƒ†‡ˆ‰˜\ufffd][^\W\d_]")
_INVISIBLE = re.compile("[\x00\ufeff\u200b\xad]")
_SURROGATE = re.compile("[\ud800-\udfff]")


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    """Files that were joined or edited by hand mix UTF-8 with stray Windows characters."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("ctg-windows-1252", _as_windows_1252)


@contextmanager
def text_stream(file: OpenFile) -> Iterator[IO[str]]:
    """The file as text, with every kind of line end turned into a line feed."""
    encoding = file.options.encoding or _detect(file)
    errors = "ctg-windows-1252" if encoding.startswith("utf-8") else "replace"
    stream = io.TextIOWrapper(
        file.rewound(), encoding, "strict" if file.options.encoding else errors
    )
    try:
        yield stream
    except UnicodeError:
        raise Unreadable(f"It is not {encoding} text. Change or leave out --encoding.") from None
    finally:
        if not stream.closed:
            stream.detach()


def read_text(file: OpenFile) -> str:
    with text_stream(file) as stream:
        text = stream.read(limits.DOCUMENT_CHARACTERS + 1)
    limits.check_length(len(text))
    return text.lstrip("\ufeff").rstrip("\x1a")


def lines_of(stream: IO[str]) -> Iterator[str]:
    """Lines with their ends. One that is too long is refused before it fills the memory."""
    number = 0
    while line := stream.readline(limits.DOCUMENT_CHARACTERS + 1):
        number += 1
        limits.check_length(len(line), number)
        yield line.lstrip("\ufeff").rstrip("\x1a")


def tidy(text: str) -> str:
    r"""One spelling for texts that differ only in how they were saved.

    >>> tidy(" Cafe\u0301 prices \r\nrose.\n")
    'Café prices\nrose.'
    """
    lines = cleaned(text).replace("\xa0", " ").split("\n")
    return "\n".join(line.rstrip() for line in lines)


def cleaned(text: str) -> str:
    """The same, but with its spacing kept, so that a quote is found in the user's record too."""
    visible = re.sub(r"\r\n?", "\n", _INVISIBLE.sub("", storable(text)))
    return unicodedata.normalize("NFC", visible).strip()


def storable(text: str) -> str:
    """Half of a surrogate pair, which JSON and file names can hold, is not valid in SQLite."""
    return _SURROGATE.sub("\ufffd", text)


def bare_utf16(head: bytes) -> str | None:
    """Without a mark, UTF-16 shows in the zero halves of its Latin characters."""
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 8 and min(even, odd) < max(even, odd) / 8:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def marked_encoding(head: bytes) -> str | None:
    return next((name for mark, name in _MARKS if head.startswith(mark)), None) or bare_utf16(head)


def _detect(file: OpenFile) -> str:
    head = file.rewound().read(_SAMPLE)
    if marked := marked_encoding(head):
        return marked
    if len(_BINARY.findall(head.rstrip(b"\0") or head)) > max(2, len(head) / 100):
        raise Unreadable("It is not text. Save it as text, PDF, DOCX, CSV or JSON.")
    sample = _lines_beyond_ascii(file.rewound())
    as_utf8 = sample.decode("utf-8", "replace")
    if 2 * as_utf8.count("\ufffd") <= len(_NOT_ASCII.findall(as_utf8)):
        return "utf-8"
    if declared := _declared(head):
        return declared
    western = sample.decode("cp1252", "replace")
    if 20 * len(_NOT_WESTERN.findall(western)) <= len(_NOT_ASCII.findall(western)):
        return "cp1252"
    return _guess(sample, file.label)


def _declared(head: bytes) -> str | None:
    """What a page or feed says of itself. It is wrong if it names Unicode, which was ruled out."""
    found = _DECLARATION.search(head) if head.lstrip().startswith(b"<") else None
    try:
        name = codecs.lookup(found[1].decode() if found else "").name
        b"a".decode(name)
    except (LookupError, UnicodeError):
        return None
    return None if name.startswith(("utf", "ascii")) or name == "iso8859-1" else name


def _lines_beyond_ascii(stream: IO[bytes]) -> bytes:
    sample = bytearray()
    while len(sample) < _SAMPLE and (line := stream.readline(_SAMPLE)):
        if not line.isascii():
            sample += line
    return bytes(sample)


def _guess(sample: bytes, label: str) -> str:
    from charset_normalizer import from_bytes

    best = from_bytes(sample).best()
    if best is None:
        raise Unreadable("Its encoding is not clear. Name it with --encoding, or save it as UTF-8.")
    log.warning("%s: read as %s. If that is wrong, give --encoding.", label, best.encoding)
    return best.encoding
