"""Writing results, so that a run which is stopped leaves the earlier file whole."""

import json
import os
from collections.abc import Iterable

from causal_cartographer.core.file_names import expanded
from causal_cartographer.errors import InputError

_SQLITE = b"SQLite format 3"


def json_line(item: object) -> str:
    return json.dumps(item) + "\n"


def write_whole(name: str | os.PathLike[str], parts: Iterable[str]) -> None:
    path = expanded(name)
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give the name of a file.")
    if path.is_file():
        with path.open("rb") as file:
            if file.read(len(_SQLITE)) == _SQLITE:
                raise InputError(f"{path} is an atlas or another database. Give another name.")
    elif path.exists():  # a pipe or a device, which must not be replaced
        with path.open("w", encoding="utf-8") as stream:
            stream.writelines(parts)
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with draft.open("w", encoding="utf-8", newline="\n") as stream:
            stream.writelines(parts)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
