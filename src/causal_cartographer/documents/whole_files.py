"""One whole file, for readers other than those of documents, under the same limits."""

import io
import os
import sys
from dataclasses import dataclass, field
from typing import IO

from causal_cartographer.core.file_names import expanded
from causal_cartographer.documents import limits
from causal_cartographer.documents.decoding import storable, text_stream
from causal_cartographer.documents.inputs import FileOptions, OpenFile, Unreadable, Upload
from causal_cartographer.errors import InputError


@dataclass(frozen=True, slots=True)
class WholeFile:
    label: str
    content: bytes = field(repr=False)
    encoding: str | None = None

    def text(self) -> str:
        """The content as text, with line feeds for line ends."""
        options = FileOptions(encoding=self.encoding)
        try:
            with text_stream(OpenFile(self.label, "", io.BytesIO(self.content), options)) as stream:
                return stream.read().replace("\ufeff", "").rstrip("\x1a\0")
        except Unreadable as fault:
            raise InputError(f"{self.label}: {fault}") from None


def read_whole(source: str | os.PathLike[str] | Upload, encoding: str | None = None) -> WholeFile:
    """Read a path, an upload, or standard input for "-"."""
    label = source.name if isinstance(source, Upload) else os.fspath(source)
    label = "standard input" if source == "-" else storable(label)
    try:
        if isinstance(source, Upload):
            content = source.data
        elif source == "-":
            content = _up_to_limit(sys.stdin.buffer)
        else:
            path = expanded(source)
            with path.open("rb") as stream:
                limits.check_size(os.fstat(stream.fileno()).st_size, limits.FILE_BYTES)
                content = _up_to_limit(stream)
        limits.check_size(len(content), limits.FILE_BYTES)
    except OSError as error:
        raise InputError(f"{label} cannot be read: {error.strerror}. Check the path.") from None
    except Unreadable as fault:
        raise InputError(f"{label}: {fault}") from None
    return WholeFile(label, content, encoding)


def _up_to_limit(stream: IO[bytes]) -> bytes:
    """In pieces, as a pipe does not tell its size and one read would reserve the whole limit."""
    content = bytearray()
    while len(content) <= limits.FILE_BYTES and (piece := stream.read(limits.MEGABYTE)):
        content += piece
    return bytes(content)
