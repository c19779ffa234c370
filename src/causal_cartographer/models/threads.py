"""Work on several items at once, with the results in order."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from itertools import chain, islice
from typing import TypeVar

T = TypeVar("T")
Item = TypeVar("Item")

_AHEAD = 4  # items in hand for each thread, so that one slow item does not idle the others


def ordered_map(work: Callable[[Item], T], items: Iterable[Item], width: int) -> Iterator[T]:
    """Once an item fails no later one starts, and those already running are left to finish."""
    first_failed = math.inf

    def guarded(place: int, item: Item) -> T:
        nonlocal first_failed
        if place > first_failed:
            raise CancelledError
        try:
            return work(item)
        except BaseException:
            first_failed = min(first_failed, place)
            raise

    pool = ThreadPoolExecutor(width)
    pending: deque[Future[T]] = deque()
    try:
        for place, item in enumerate(items):
            pending.append(pool.submit(guarded, place, item))
            while pending and (len(pending) >= _AHEAD * width or pending[0].done()):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except Exception:
        pool.shutdown(cancel_futures=True)  # their replies are paid for, so let them be cached
        raise
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def widening_map(
    work: Callable[[Item], T], items: Iterable[Item], width: Callable[[], int]
) -> Iterator[T]:
    """`ordered_map`, started afresh whenever the width has grown, as when workers join."""
    remaining = iter(items)

    def until_wider(than: int) -> Iterator[Item]:
        while width() <= than and (taken := list(islice(remaining, 1))):
            yield from taken

    for first in remaining:
        now = width()
        yield from ordered_map(work, chain([first], until_wider(now)), now)
