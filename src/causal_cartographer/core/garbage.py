"""Keep Python's cycle collector out of work that makes millions of objects and no cycles.

It would go through all of them again and again, at a cost that grows faster than the atlas.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """Also a decorator. Only the caller that paused it resumes it, so calls may nest or overlap."""
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
