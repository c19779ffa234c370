"""The connection to a Dask scheduler. It follows the workers as they come and go, and runs jobs."""

import asyncio
import logging
import pickle
import re
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import CancelledError
from contextlib import suppress
from textwrap import shorten
from typing import Any, TypeVar

from causal_cartographer.cluster import worker as on_worker
from causal_cartographer.cluster.recipes import Recipe, release
from causal_cartographer.cluster.seats import Seats, Worker
from causal_cartographer.cluster.worker import Station, WorkerLostError
from causal_cartographer.core.text import counted
from causal_cartographer.errors import CartographerError, ModelSetupError, ModelUnavailableError

T = TypeVar("T")
Argument = TypeVar("Argument")

log = logging.getLogger(__name__)

FIRST_WAIT = 30.0  # for the scheduler, and then for its first worker
LATER_WAIT = 300.0  # for a worker to come back, when all are gone
LOOK_EVERY = 1.0
_CLOSING_WAIT = 5.0
_ADDRESS = re.compile(r"(?:(?:tcp|tls)://)?(?:[\w.-]+|\[[\da-fA-F:]+\]):(\d{1,5})")
_SAME_INSTALL = "Install the same causal-cartographer[cluster] there, and restart it."


class Scheduler:
    """Callers are threads. Dask is spoken to on one event loop, where waits can be cancelled.

    A worker has a seat for each call that its model takes at once and `spare_seats` more, as far
    as its threads go.
    """

    def __init__(self, address: str, recipe: Recipe, spare_seats: int) -> None:
        self.address = _checked(address)
        self.seats = Seats(LATER_WAIT)
        self._dask = _import_dask()
        self._recipe = _pickled(recipe)
        self._key = on_worker.key_of(self._recipe)
        self._spare_seats = spare_seats
        self._client: Any = None
        self._has_begun = self._is_closed = False
        self._workers: dict[str, Worker] = {}
        self._unfit: dict[str, str] = {}
        self._greetings: dict[str, asyncio.Task[None]] = {}
        self._jobs: dict[Worker, set[asyncio.Task[bytes]]] = {}
        self._background: set[asyncio.Task[Any]] = set()
        self._closing = threading.Lock()
        self._loop = asyncio.new_event_loop()
        # Dask leaves failed attempts to connect behind, which asyncio would print.
        self._loop.set_exception_handler(lambda _, context: log.debug("%s", context))
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    def connect(self) -> None:
        """Returns once there is a worker to use."""
        self._wait_for(self._connect())

    def run(self, worker: Worker, job: Callable[[Station, Argument], T], argument: Argument) -> T:
        """Do a job on a worker whose seat the caller holds."""
        task = pickle.dumps((job, argument))
        result: T | Exception = pickle.loads(self._wait_for(self._run(worker, task)))
        if isinstance(result, WorkerLostError):
            self._wait_for(self._forget(worker))
        elif isinstance(result, ModelUnavailableError):
            result.args = (f"On the worker {worker.address}: {result}",)
        if isinstance(result, Exception):
            raise result
        return result

    def close(self) -> None:
        """Every wait ends at once. Workers finish the call in hand, and keep their models."""
        self.seats.stop("The connection to the cluster was closed.")
        with self._closing:
            self._is_closed = True
        # Dask logs a traceback when its attempt to reach a lost scheduler is cut short.
        dask_log = logging.getLogger("distributed.client")
        dask_log.addFilter(is_anothers := lambda record: record.thread != self._thread.ident)
        try:
            asyncio.run_coroutine_threadsafe(self._disconnect(), self._loop).result()
        finally:
            dask_log.removeFilter(is_anothers)
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _wait_for(self, work: Coroutine[Any, Any, T]) -> T:
        with self._closing:
            if self._is_closed:
                work.close()
                self.seats.raise_if_stopped()
            future = asyncio.run_coroutine_threadsafe(work, self._loop)
        try:
            return future.result()
        except CancelledError:
            self.seats.raise_if_stopped()
            raise WorkerLostError from None

    async def _connect(self) -> None:
        try:
            self._client = self._dask.Client(
                self.address, timeout=FIRST_WAIT, asynchronous=True, set_as_default=False
            )
            async with asyncio.timeout(2 * FIRST_WAIT):
                await self._client
        except (OSError, RuntimeError, TypeError, ValueError) as error:
            raise _unreachable(self.address, error) from error
        await self._first_workers()
        self._has_begun = True
        for address in self._unfit:
            self._say_left_out(address)
        log.info("Using %s of the cluster.", counted(len(self._workers), "worker"))
        self._background.add(asyncio.create_task(self._follow_workers()))

    async def _first_workers(self) -> None:
        deadline = self._loop.time() + FIRST_WAIT
        while True:
            await self._look()
            await asyncio.gather(*self._greetings.values())
            self.seats.raise_if_stopped()
            if self._workers:
                return
            for address, reason in self._unfit.items():
                raise ModelSetupError(f"No worker can be used. On {address}: {reason}")
            if self._loop.time() > deadline:
                raise ModelUnavailableError(
                    f"The cluster at {self.address} has no running workers. "
                    f"Start one with `dask worker {self.address} --memory-limit 0`."
                )
            await asyncio.sleep(LOOK_EVERY)

    async def _follow_workers(self) -> None:
        try:
            while True:
                await asyncio.sleep(LOOK_EVERY)
                await self._look()
        except Exception as error:  # noqa: BLE001 (unwatched, a lost worker would hang the run)
            self.seats.stop(f"The workers cannot be listed ({_brief(error)}). {_SAME_INSTALL}")
            for worker in list(self._jobs):
                await self._forget(worker)

    async def _look(self) -> None:
        listed = {}
        try:
            listed = (await self._client.scheduler.identity(n_workers=-1))["workers"]
        except (OSError, RuntimeError, AttributeError):  # the last two are a closed client's
            self._lose_scheduler()
        # One that Dask has paused for its memory may never start the job that it holds.
        running = {a: each["nthreads"] for a, each in listed.items() if each["status"] == "running"}
        for address in self._workers.keys() - running:
            await self._forget(self._workers[address])
        for address in self._unfit.keys() - running:
            del self._unfit[address]
        for address in running.keys() - {*self._workers, *self._unfit, *self._greetings}:
            self._greetings[address] = asyncio.create_task(self._greet(address, running[address]))

    async def _greet(self, address: str, threads: int) -> None:
        """Not as a task, since a task that a worker cannot unpickle brings it down."""
        try:
            greeting = (on_worker.greet, release(), self._recipe)
            answer = (await self._client.run(*greeting, workers=[address]))[address]
        except (OSError, KeyError):
            return  # it has just gone; if not, it is greeted again
        except Exception as error:  # noqa: BLE001 (whatever another install raises)
            answer = ModelSetupError(f"{_brief(error)}. {_SAME_INSTALL}")
        finally:
            del self._greetings[address]
        if isinstance(answer, CartographerError):
            self._unfit[address] = str(answer)
            if self._has_begun:
                self._say_left_out(address)
            return
        worker = self._workers[address] = Worker(address, min(threads, answer + self._spare_seats))
        self._jobs[worker] = set()
        self.seats.add(worker)
        if self._has_begun:
            log.info("The worker %s has joined.", address)

    def _say_left_out(self, address: str) -> None:
        log.warning("The worker %s is left out. %s", address, self._unfit[address])

    async def _forget(self, worker: Worker) -> None:
        if worker in self._jobs:
            del self._workers[worker.address]
            self.seats.remove(worker)
            for job in self._jobs.pop(worker):
                job.cancel()
            if self._client.status == "running":
                log.warning("The worker %s is gone. Its work goes to another.", worker.address)

    async def _run(self, worker: Worker, task: bytes) -> bytes:
        if worker not in self._jobs:
            return pickle.dumps(on_worker.NotBegunError())
        jobs, job = self._jobs[worker], asyncio.create_task(self._submit(worker, task))
        jobs.add(job)
        try:
            return await job
        finally:
            jobs.discard(job)

    async def _submit(self, worker: Worker, task: bytes) -> bytes:
        future = None
        try:
            future = self._client.submit(
                on_worker.serve, self._key, task, workers=[worker.address], pure=False
            )
            result: bytes = await future
            return result
        except self._dask.KilledWorker:
            return pickle.dumps(WorkerLostError())
        except Exception as error:  # noqa: BLE001 (a job's own errors come back as values)
            if isinstance(error, CancelledError) or self._client.status != "running":
                self._lose_scheduler()
                raise asyncio.CancelledError from None
            raise ModelSetupError(
                f"The scheduler could not run a task ({_brief(error)}). {_SAME_INSTALL}"
            ) from None
        finally:
            if future is not None:
                future.release()

    def _lose_scheduler(self) -> None:
        self.seats.stop(f"The scheduler at {self.address} no longer answers. Start it again.")

    async def _disconnect(self) -> None:
        if self._client is not None:
            ours = [*self._background, *self._greetings.values()]
            for task in (*ours, *(job for jobs in self._jobs.values() for job in jobs)):
                task.cancel()
            with suppress(OSError):
                await asyncio.wait_for(self._client.close(), _CLOSING_WAIT)
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)


def _checked(address: str) -> str:
    """Given no address, Dask would start a cluster of its own."""
    found = _ADDRESS.fullmatch(address.strip()) if isinstance(address, str) else None
    if not found or not 0 < int(found[1]) < 2**16:
        raise ModelSetupError(
            "--cluster takes the address that `dask scheduler` prints, such as tcp://10.0.0.5:8786."
        )
    return found[0]


def _import_dask() -> Any:
    try:
        import distributed
    except ImportError:
        raise ModelSetupError(
            "--cluster needs Dask. Install this package with its extra: `pip install '.[cluster]'`."
        ) from None
    return distributed


def _pickled(recipe: Recipe) -> bytes:
    import cloudpickle  # unlike pickle, it takes a class that a script defines

    try:
        return bytes(cloudpickle.dumps(recipe))
    except (pickle.PicklingError, TypeError) as error:
        raise ModelSetupError(
            f"The back end cannot be sent to workers ({error}). "
            "Have it make its locks and connections at its first call."
        ) from error


def _unreachable(address: str, error: Exception) -> ModelUnavailableError:
    if isinstance(error, OSError) and not isinstance(error, FileNotFoundError):
        return ModelUnavailableError(
            f"No Dask scheduler answers at {address}. Start one with `dask scheduler`, "
            "or check the address, the firewall and the TLS settings."
        )
    return ModelSetupError(
        f"Dask could not connect to {address} ({_brief(error)}). Check its TLS settings."
    )


def _brief(error: Exception) -> str:
    return f"{type(error).__name__}: {shorten(str(error), 150).rstrip('.')}"
