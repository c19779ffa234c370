"""What goes into loading, and what comes out when a file or a record cannot be used."""

import codecs
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import IO, Any, Literal, TypeAlias, get_args

from causal_cartographer.core.evidence import Document
from causal_cartographer.errors import InputError

Format: TypeAlias = Literal[
    "text", "markdown", "html", "pdf", "docx", "csv", "tsv", "xlsx", "json", "jsonl", "feed"
]


@dataclass(frozen=True, slots=True)
class Upload:
    """A file that is not on disk. Its name gives the format, as a path's would."""

    name: str
    data: bytes = field(repr=False)


Input: TypeAlias = str | os.PathLike[str] | Upload | Document
Inputs: TypeAlias = Input | Iterable["Inputs"]


@dataclass(frozen=True, slots=True, kw_only=True)
class FileOptions:
    """Settles what a file leaves open. None means "work it out".

    A `*_field` names a column or a key, and "none" says that there is no such field.
    `date_format` is "dmy", "mdy", "ymd" or a `strptime` pattern. `split` makes a document of
    each section of a report. `keep_tables` keeps a PDF's charts and long tables of numbers.
    """

    format: Format | None = None
    encoding: str | None = None
    text_field: str | None = None
    title_field: str | None = None
    date_field: str | None = None
    id_field: str | None = None
    date_format: str | None = None
    split: bool = False
    keep_tables: bool = False

    def __post_init__(self) -> None:
        if self.format not in (None, *get_args(Format)):
            formats = ", ".join(get_args(Format))
            raise InputError(f'"{self.format}" is not a format. Give one of {formats}.')
        if self.date_format not in (None, "dmy", "mdy", "ymd") and "%" not in str(self.date_format):
            raise InputError(
                f'"{self.date_format}" is not a date format. '
                "Give dmy, mdy, ymd or a pattern such as %d.%m.%Y."
            )
        try:
            "".encode(codecs.lookup(self.encoding or "utf-8").name)
        except LookupError:
            raise InputError(
                f'"{self.encoding}" is not an encoding. Give one such as utf-8 or cp1251.'
            ) from None


@dataclass(frozen=True, slots=True)
class Problem:
    """A file, or a record in it, that was left out. In a spreadsheet, `line` is the row."""

    file: str
    message: str
    line: int | None = None

    def __str__(self) -> str:
        return f"{self.file}{f', line {self.line}' if self.line else ''}: {self.message}"


class Unreadable(InputError):
    """Raised inside a format's reader. Loading turns it into a `Problem`, and goes on."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


@dataclass(frozen=True, slots=True)
class OpenFile:
    """Seekable bytes. Messages call the file `label`; the atlas knows it as `source`."""

    label: str
    source: str
    stream: IO[bytes]
    options: FileOptions

    @property
    def size(self) -> int:
        return self.stream.seek(0, os.SEEK_END)

    def rewound(self) -> IO[bytes]:
        self.stream.seek(0)
        return self.stream


@dataclass(frozen=True, slots=True)
class Record:
    """A row, an object or a feed's entry, under the file's own field names."""

    fields: dict[str, Any]
    line: int | None = None
