"""A seeded sample in which no kind of query, answer or target crowds out the rest."""

import random
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from causal_cartographer.core.agreement import normalised
from causal_cartographer.core.values import Setting

T = TypeVar("T")


def balanced(
    items: Iterable[T], keys: Sequence[Callable[[T], str]], rng: random.Random
) -> Iterator[T]:
    """Take from each group of the first key in turn, and within it likewise by the next.
    So any first part of the result is itself balanced.

    >>> "".join(balanced("aaaab", [str], random.Random(1))).index("b") < 2
    True
    """
    if not keys:
        pool = list(items)
        yield from rng.sample(pool, len(pool))
        return
    groups: defaultdict[str, list[T]] = defaultdict(list)
    for item in items:
        groups[keys[0](item)].append(item)
    order = rng.sample(sorted(groups), len(groups))
    turns = deque(balanced(groups[key], keys[1:], rng) for key in order)
    while turns:
        turn = turns.popleft()
        for item in turn:
            yield item
            turns.append(turn)
            break


def answer_class(setting: Setting) -> str:
    """`up`, `down`, `flat`, `true`, `false`, `number` or `text`."""
    setting = normalised(setting)
    if setting.trend:
        return setting.trend
    if isinstance(setting.value, bool):
        return str(setting.value).lower()
    return "text" if isinstance(setting.value, str) else "number"
