"""Set items aside on disk, to go over them twice without holding them in memory."""

import pickle
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")


@contextmanager
def spooled(items: Iterable[T]) -> Iterator[Iterator[T]]:
    """Take all of `items` at once, and give them back in order."""
    with tempfile.TemporaryFile() as file:
        count = 0
        for item in items:
            pickle.dump(item, file)
            count += 1
        file.seek(0)
        yield (pickle.load(file) for _ in range(count))
