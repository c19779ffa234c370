"""File names as people type them."""

import os
from pathlib import Path


def expanded(name: str | os.PathLike[str]) -> Path:
    """The path with a leading `~` or `~user` as that home folder. Any other tilde is part of the
    name, as in a shell; `Path.expanduser` would raise.

    >>> expanded("~$lock.docx").name
    '~$lock.docx'
    """
    return Path(os.path.expanduser(name))  # noqa: PTH111
