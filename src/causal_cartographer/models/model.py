"""The one door to a language model: every reply is checked, retried, cached and counted here."""

import hashlib
import json
import re
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Protocol, TypeVar

from causal_cartographer.errors import CartographerError, ModelError
from causal_cartographer.models.backend import Backend, NoBackend, Reply, Request
from causal_cartographer.models.threads import widening_map
from causal_cartographer.models.usage import Usage, usage_of

if TYPE_CHECKING:
    from pydantic import BaseModel

T = TypeVar("T")
Item = TypeVar("Item")
Structure = TypeVar("Structure", bound="BaseModel")

ATTEMPTS = 3
_LARGEST_GROUP = 100


class ReplyCache(Protocol):
    def get(self, key: str, world: str) -> str | None: ...

    def put(self, key: str, world: str, reply: str) -> None: ...


@dataclass(frozen=True, slots=True)
class Choice:
    """`probabilities` is None where the back end gives none."""

    choice: str
    probabilities: dict[str, float] | None = None


class Model:
    """A back end with its cache and its running usage. It is safe to share between threads."""

    def __init__(self, backend: Backend, cache: ReplyCache | None = None) -> None:
        self.backend = backend
        self.usage = Usage()
        self._cache = cache
        self._world = ""
        self._parent: Model | None = None
        self._check: Callable[[], None] | None = None
        self._lock = threading.Lock()

    @property
    def is_none(self) -> bool:
        return isinstance(self.backend, NoBackend)

    def scoped(self, world: str | None = None) -> "Model":
        """The same model with a usage count of its own, which also adds to this one's.
        With `world`, its cached replies go when that document is removed."""
        child = Model(self.backend, self._cache)
        child._parent, child._world = self, self._world if world is None else world
        child._check = self._check
        return child

    def interruptible(self, check: Callable[[], None]) -> "Model":
        """The same model, which runs `check` before each call. What that raises ends the work."""
        child = self.scoped()
        child._check = check
        return child

    def served_by(self, backend: Backend, cache: ReplyCache) -> "Model":
        """The same model and counts, reached through another back end and cache."""
        child = self.scoped()
        child.backend, child._cache = backend, cache
        return child

    def ask(self, request: Request, parse: Callable[[str], T]) -> T:
        """Call the model until `parse` accepts its reply. The message of a `ValueError` from
        `parse` is shown to the model for its next attempt."""
        return self._valid_reply(request, lambda reply: parse(reply.text))

    def choose(self, request: Request) -> Choice:
        """Have the model pick one of `request.choices`."""
        return self._valid_reply(request, lambda reply: _read_choice(reply, request.choices))

    def fill(self, request: Request, structure: type[Structure]) -> Structure:
        """Have the model fill in a structure. Its validators' complaints lead to a retry."""
        shaped = replace(request, schema=structure.model_json_schema())
        return self.ask(shaped, lambda text: _read_structure(text, structure))

    def map(self, work: Callable[[Item], T], items: Iterable[Item]) -> Iterator[T]:
        """Like `map`, in order, with as many items in hand as the back end can serve at once."""
        if self.backend.concurrency == 1:
            yield from map(work, items)
        else:
            yield from widening_map(work, items, lambda: self.backend.concurrency)

    def map_in_groups(self, work: Callable[[Item], T], items: Iterable[Item]) -> Iterator[list[T]]:
        """Like `map`, with the results that are ready given together, to be stored in one go."""
        finished: set[int] = set()

        def noted(numbered: tuple[int, Item]) -> T:
            result = work(numbered[1])
            finished.add(numbered[0])
            return result

        group: list[T] = []
        for place, result in enumerate(self.map(noted, enumerate(items))):
            finished.remove(place)
            group.append(result)
            if place + 1 not in finished or len(group) == _LARGEST_GROUP:
                yield group
                group = []

    def _valid_reply(self, request: Request, read: Callable[[Reply], T]) -> T:
        key = _cache_key(self.backend.identity, request)
        if self._cache is not None and (stored := self._cache.get(key, self._world)):
            try:
                result = read(Reply(**json.loads(stored)))
            except (ValueError, TypeError):
                pass  # an earlier release accepted it and this one does not: ask again
            else:
                self._count(Usage(cached_calls=1))
                return result
        for attempt in range(ATTEMPTS):
            reply = self._call(request, is_retry=attempt > 0)
            if reply.finish == "refused":
                raise ModelError("The model refused to answer. Try another with --model.")
            if reply.finish == "truncated":
                fault = "it was cut off at the limit on its length"
                request = replace(request, max_tokens=2 * request.max_tokens)
                continue
            try:
                result = read(reply)
            except ValueError as error:
                fault = " ".join(str(error).split())[:400]
                complaint = f"That reply cannot be used: {fault}. Give the corrected reply only."
                follow_ups = (*request.follow_ups, (reply.text or "(nothing)", complaint))
                request = replace(request, follow_ups=follow_ups)
                continue
            if self._cache is not None:
                kept = {"text": reply.text, "probabilities": reply.probabilities}
                self._cache.put(key, self._world, json.dumps(kept))
            return result
        raise ModelError(
            f"The model gave no usable reply in {ATTEMPTS} attempts ({fault}). "
            "Run it again, or try another with --model."
        )

    def _call(self, request: Request, is_retry: bool) -> Reply:
        if self._check:
            self._check()
        started, used = time.perf_counter(), Usage()
        try:
            reply = self.backend.complete(request)
            used = reply.usage
            return reply
        except CartographerError as error:
            used = usage_of(error)
            raise
        finally:
            if used.calls:
                seconds = time.perf_counter() - started
                self._count(used + Usage(retries=int(is_retry), seconds=seconds))

    def _count(self, usage: Usage) -> None:
        with self._lock:
            self.usage += usage
        if self._parent:
            self._parent._count(usage)


def _cache_key(identity: str, request: Request) -> str:
    return hashlib.sha256(json.dumps([identity, asdict(request)]).encode()).hexdigest()


def _read_choice(reply: Reply, choices: tuple[str, ...]) -> Choice:
    def bare(text: str) -> str:
        return text.strip(" \n\t.\"'`*").casefold()

    for choice in choices:
        if bare(reply.text) == bare(choice):
            return Choice(choice, reply.probabilities)
    raise ValueError(f"it must be exactly one of: {', '.join(choices)}")


def _read_structure(text: str, structure: type[Structure]) -> Structure:
    from pydantic import ValidationError

    fenced = re.search(r"(?ms)^```(?:json)?(.*)```", text)
    try:
        return structure.model_validate_json(fenced[1] if fenced else text)
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, e['loc'])) or 'reply'}: {e['msg']}" for e in error.errors())
        raise ValueError("; ".join(faults)) from None
