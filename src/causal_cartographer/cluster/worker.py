"""What runs in a worker's process. Models stay loaded from task to task, and from run to run.

Tasks carry bytes and give errors back as values. So the scheduler never unpacks a document, and
Dask, which logs the arguments of a task that fails, never logs one.
"""

import hashlib
import logging
import pickle
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property

from causal_cartographer.cluster.recipes import release
from causal_cartographer.errors import CartographerError, ModelSetupError, ModelUnavailableError
from causal_cartographer.extraction.gate import EnglishGate, Gate, Screening
from causal_cartographer.extraction.windows import Window, windows
from causal_cartographer.models.backend import Backend, Reply, Request
from causal_cartographer.models.budget import most_used
from causal_cartographer.models.embeddings import Embedder
from causal_cartographer.models.encoder import Floats
from causal_cartographer.models.specs import ModelOptions, make_embedder

log = logging.getLogger(__name__)


class WorkerLostError(Exception):
    """The worker died, left or was restarted. The work may be done again on another."""


class NotBegunError(WorkerLostError):
    """The worker was lost before the work began, so the work is not to blame."""


class Station:
    """The models of one recipe. Its public methods are the jobs that a worker can be given."""

    def __init__(self, recipe: bytes) -> None:
        self._recipe = recipe
        self._backend: Backend | None = None
        self._users = 0
        self._lock = threading.Lock()

    def concurrency(self) -> int:
        with self._using() as backend:
            return backend.concurrency

    def most_used(self, request: Request) -> tuple[int, int]:
        with self._using() as backend:
            return most_used(backend, request)

    def complete(self, request: Request) -> Reply:
        with self._using() as backend:
            return backend.complete(request)

    def screen(self, text: str) -> dict[Window, Screening | None]:
        with self._lock:
            gate = self._gate
        return {window: gate.screen(text, window) for window in windows(text)}

    def embed(self, texts: Sequence[str]) -> Floats:
        with self._lock:
            embedder = self._embedder
        return embedder.embed(texts)

    def unload_if_idle(self) -> None:
        """If its run is still going, the next call loads the model again."""
        with self._lock:
            if self._backend and not self._users:
                self._backend.close()
                self._backend = None
                for name in ("_gate", "_embedder"):
                    vars(self).pop(name, None)

    @cached_property
    def _gate(self) -> Gate:
        return EnglishGate()

    @cached_property
    def _embedder(self) -> Embedder:
        return make_embedder("local", ModelOptions())

    @contextmanager
    def _using(self) -> Iterator[Backend]:
        with self._lock:
            backend = self._backend = self._backend or pickle.loads(self._recipe).make()
            self._users += 1
        try:
            yield backend
        finally:
            with self._lock:
                self._users -= 1


_stations: dict[str, Station] = {}


def key_of(recipe: bytes) -> str:
    return hashlib.sha256(recipe).hexdigest()


def greet(their_release: str, recipe: bytes) -> int | CartographerError:
    """Get ready for a run, and give the number of calls that the model takes at once."""
    if their_release != release():
        return ModelSetupError(
            "It has another version of causal-cartographer. Install the same one, and restart it."
        )
    key = key_of(recipe)
    station = _stations.get(key) or Station(recipe)
    try:
        concurrency = station.concurrency()
    except CartographerError as error:
        return error
    _stations[key] = station
    for other in list(_stations.values()):
        if other is not station:
            other.unload_if_idle()  # a GPU seldom has room for two
    return concurrency


def serve(key: str, task: bytes) -> bytes:
    """Do a job of `Station`'s, and give its result or its error."""
    if key not in _stations:
        return pickle.dumps(NotBegunError())  # a new process, at the address of one that died
    try:
        job, argument = pickle.loads(task)
        return pickle.dumps(job(_stations[key], argument))
    except CartographerError as error:
        return pickle.dumps(error)
    except Exception as error:
        log.exception("A task failed.")
        reason = f"It failed with {type(error).__name__}. Its log has the details."
        return pickle.dumps(ModelUnavailableError(reason))
