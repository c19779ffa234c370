"""From paths, folders, uploads and standard input to documents, one at a time."""

import glob
import gzip
import io
import logging
import os
import sys
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from itertools import groupby, islice
from pathlib import Path, PurePosixPath
from typing import IO

from causal_cartographer.core.evidence import Document
from causal_cartographer.core.file_names import expanded
from causal_cartographer.core.text import counted
from causal_cartographer.documents import fields, formats, limits
from causal_cartographer.documents.dates import DateColumn
from causal_cartographer.documents.decoding import storable
from causal_cartographer.documents.identity import with_id
from causal_cartographer.documents.inputs import (
    FileOptions,
    Inputs,
    OpenFile,
    Problem,
    Unreadable,
    Upload,
)

log = logging.getLogger(__name__)

Loaded = Iterator[Document | Problem]
_CHUNK = 1 << 20
_NAMED = 5  # files or lines that one message lists


def load_documents(inputs: Inputs, options: FileOptions | None = None) -> Loaded:
    """Every document in the order given, with a `Problem` in the place of what cannot be read."""
    options = options or FileOptions()
    if isinstance(inputs, Document):
        yield _checked(inputs)
    elif isinstance(inputs, Upload):
        name = storable(PurePosixPath(inputs.name.replace("\\", "/")).name) or "upload"
        yield from _load_file(OpenFile(name, name, io.BytesIO(inputs.data), options))
    elif inputs == "-":
        yield from _load_file(OpenFile("standard input", "stdin", sys.stdin.buffer, options))
    elif isinstance(inputs, str | os.PathLike):
        yield from _load_given(os.fspath(inputs), options)
    elif isinstance(inputs, bytes | dict):
        raise TypeError("Give paths, `Document`s, or `Upload`s for the bytes of a file.")
    else:
        for each in inputs:
            yield from load_documents(each, options)


def _checked(document: Document) -> Document | Problem:
    """A caller's own text is kept as it is, so that offsets into it hold."""
    try:
        if not document.text.strip():
            raise Unreadable("It has no text. Give it some.")
        limits.check_length(len(document.text))
        own_id, text, title, source, metadata = fields.as_json(
            [document.id or "", document.text, document.title, document.source, document.metadata]
        )
        date = DateColumn().read_alone(document.date)
        return with_id(Document(str(own_id), text, title, date, source, metadata))
    except Unreadable as fault:
        return Problem(f'document "{document.id}"', str(fault))


def _load_given(given: str, options: FileOptions) -> Loaded:
    path = expanded(given)
    if given and os.path.lexists(path):
        yield from _load_path(path, options)
    elif given.startswith(("http://", "https://")):
        yield Problem(given, "Addresses are not fetched. Save the page or feed, and add the file.")
    elif matches := sorted(glob.glob(str(path), recursive=True) if given else []):  # noqa: PTH207
        for match in matches:  # Windows shells leave patterns to the program
            yield from _load_path(Path(match), options)
    else:
        yield Problem(given, "There is no such file or folder. Check the path.")


def _load_path(path: Path, options: FileOptions) -> Loaded:
    """A source is a path from the working folder, or else from the name that was given."""
    whole = Path(os.path.abspath(path))  # noqa: PTH100  (links keep their own names)
    source = whole.relative_to(Path.cwd() if whole.is_relative_to(Path.cwd()) else whole.parent)
    if not os.path.isdir(path):  # noqa: PTH112  (pathlib raises where it may not look)
        yield from _load_from_disk(path, source, options)
        return
    skipped: list[str] = []
    found = False
    for entry in _walk(path, set()):
        if isinstance(entry, Problem):
            yield entry
        elif options.format or formats.is_known(entry.name):
            yield from _load_from_disk(entry, source / entry.relative_to(path), options)
        else:
            skipped.append(entry.name)
            continue
        found = True
    if skipped:
        kinds, names = counted(len(skipped), "file"), _some(skipped, len(skipped))
        log.warning("%s: passed over %s of other kinds (%s).", path, kinds, names)
    if not found:
        yield Problem(str(path), "The folder has no documents. Name its files, or give --format.")


def _walk(folder: Path, seen: set[Path], depth: int = 0) -> Iterator[Path | Problem]:
    """Files in order of name, without hidden ones and Office's lock files."""
    if depth > limits.NESTING:
        yield Problem(str(folder), str(limits.too_deep()))
        return
    if folder.resolve() in seen:  # a link back to a folder that has been read
        return
    seen.add(folder.resolve())
    try:
        for path in sorted(folder.iterdir(), key=lambda path: path.name):
            if path.name.startswith((".", "~$", "__MACOSX")):
                continue
            if path.is_dir():
                yield from _walk(path, seen, depth + 1)
            elif path.is_file() or not path.exists():  # a pipe would block; a dead link is told
                yield path
    except OSError as error:
        yield _unopened(str(folder), error)


def _load_from_disk(path: Path, source: Path, options: FileOptions) -> Loaded:
    try:
        stream = path.open("rb")
    except OSError as error:
        yield _unopened(str(path), error)
        return
    with stream:
        yield from _load_file(OpenFile(str(path), storable(source.as_posix()), stream, options))


def _unopened(label: str, error: OSError) -> Problem:
    return Problem(label, f"It cannot be read ({error.strerror}). Check its rights and the disk.")


def _load_file(file: OpenFile) -> Loaded:
    """Neighbouring records with one fault make one problem: a wrong column is told once."""
    for message, group in groupby(_read(file), _fault_message):
        if message is None:
            yield from (with_id(each) for each in group if isinstance(each, Document))
            continue
        lines = (each.line for each in group if isinstance(each, Unreadable))
        first, *others = islice(lines, 1 + _NAMED)
        if more := len(others) + sum(1 for _ in lines):
            where = f" (line {_some(others, more)})" if all(others) and first not in others else ""
            message += f" The same goes for {counted(more, 'more record')}{where}."
        yield Problem(file.label, message, first)


def _fault_message(item: Document | Unreadable) -> str | None:
    return str(item) if isinstance(item, Unreadable) else None


def _some(names: Iterable[object], total: int) -> str:
    return ", ".join(map(str, islice(names, _NAMED))) + (", ..." if total > _NAMED else "")


def _read(file: OpenFile) -> Iterator[Document | Unreadable]:
    found = False
    try:
        with ExitStack() as temporary:
            plain = _unpacked(file, temporary)
            if not plain.size:
                raise Unreadable("It is empty. Add a file that has some text.")
            for item in formats.read_file(plain):
                found = True
                yield item
        if not found:
            raise Unreadable("It has no records. Add a file that has some.")
    except Unreadable as fault:
        yield fault
    except RecursionError:
        yield limits.too_deep()
    except OSError as error:
        yield Unreadable(_unopened(file.label, error).message)


def _unpacked(file: OpenFile, temporary: ExitStack) -> OpenFile:
    """The file as seekable, uncompressed bytes, within the limits on size."""

    def copied(stream: IO[bytes] | gzip.GzipFile, packed: int | None) -> OpenFile:
        copy = temporary.enter_context(tempfile.SpooledTemporaryFile(_CHUNK))  # noqa: SIM115
        while chunk := stream.read(_CHUNK):
            copy.write(chunk)
            if packed is not None:
                limits.check_unpacked(packed, copy.tell(), limits.FILE_BYTES)
            limits.check_size(copy.tell(), limits.FILE_BYTES)
        return replace(file, stream=copy)

    if not file.stream.seekable() or file.stream.tell():
        file = copied(file.stream, None)
    size = file.size
    limits.check_size(size, limits.FILE_BYTES)
    for _ in range(limits.GZIP_LAYERS + 1):
        if file.rewound().read(2) != b"\x1f\x8b":
            return file
        try:
            file = copied(gzip.GzipFile(fileobj=file.rewound(), mode="rb"), size)
        except (gzip.BadGzipFile, EOFError, zlib.error):
            raise Unreadable("Its gzip data is damaged or cut short. Fetch it again.") from None
    raise Unreadable(f"It is packed more than {limits.GZIP_LAYERS} times over. Unpack it first.")
