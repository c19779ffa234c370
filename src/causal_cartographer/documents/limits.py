"""Limits far above real use, so that a broken or hostile file is refused before it does harm."""

import zipfile

from causal_cartographer.documents.inputs import OpenFile, Unreadable

MEGABYTE = 1_000_000
FILE_BYTES = 2000 * MEGABYTE  # also what a gzip, DOCX or XLSX file may unpack to
WHOLE_FILE_BYTES = 200 * MEGABYTE  # for the formats that are parsed in one piece
PACKING_RATIO = 250  # prose packs about 3 to 1, and the emptiest spreadsheets about 50 to 1
ALWAYS_UNPACKED_BYTES = 20 * MEGABYTE
DOCUMENT_CHARACTERS = 20_000_000
PDF_PAGES = 10_000
NESTING = 64  # of folders, and of a record's fields
GZIP_LAYERS = 3


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise Unreadable(f"It is over the limit of {limit // MEGABYTE:,} MB. Split it into parts.")


def check_length(characters: int, line: int | None = None) -> None:
    if characters > DOCUMENT_CHARACTERS:
        raise Unreadable(
            f"It is over the limit of {DOCUMENT_CHARACTERS:,} characters for one document. "
            "Split it into parts.",
            line,
        )


def check_unpacked(packed: int, unpacked: int, limit: int) -> None:
    most = min(limit, max(ALWAYS_UNPACKED_BYTES, PACKING_RATIO * packed))
    if unpacked > most:
        raise Unreadable(
            f"It unpacks to more than {most // MEGABYTE:,} MB, the limit for a file of its size. "
            "If you trust it, unpack it or save it in smaller parts."
        )


def check_archive(file: OpenFile, limit: int) -> None:
    """`zipfile` never gives more than a member's stated size, so those sizes can be believed."""
    with zipfile.ZipFile(file.rewound()) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
    check_unpacked(file.size, unpacked, limit)


def too_deep(line: int | None = None) -> Unreadable:
    return Unreadable(f"It is nested deeper than the limit of {NESTING} levels. Flatten it.", line)
