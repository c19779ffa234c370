"""Writing a file so that it is never seen, or left, half written."""

import os
import secrets
import shutil
from pathlib import Path

from causal_cartographer.errors import InputError, StorageError


def write_atomically(path: Path, content: bytes) -> None:
    """Put `content` at `path` whole, or leave what was there."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file.")
    try:
        if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
            path.write_bytes(content)
        else:
            _replace(path.resolve(), content)
    except OSError as error:
        raise StorageError(
            f"{path} could not be written: {error.strerror}. "
            "Check the path, its rights and the disk's free space."
        ) from error


def _replace(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".ctg-{secrets.token_hex(6)}.part")
    try:
        with draft.open("xb") as stream:
            if path.exists():
                shutil.copymode(path, draft)
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
