"""Work that outlasts a request. A client starts a job, asks how it stands, and may cancel it."""

import logging
import secrets
import threading
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar

from pydantic import BaseModel

from causal_cartographer.errors import CartographerError, InputError, NotFoundError

_MOST_RUNNING = 8
_FINISHED_KEPT = 50

log = logging.getLogger(__name__)


class Job(BaseModel):
    """A job that is `cancelling` stops when the model's current call is done."""

    id: str = ""
    state: Literal["running", "cancelling", "done", "failed", "cancelled"] = "running"
    error: str | None = None

    @property
    def is_active(self) -> bool:
        return self.state in ("running", "cancelling")


AnyJob = TypeVar("AnyJob", bound=Job)
Report = Callable[..., None]


class _Cancelled(BaseException):
    """Unwinds a job as Ctrl-C would, past any handler that lets a run go on after an error."""


class Jobs(Generic[AnyJob]):
    """Each job has a thread, which does not keep the process alive."""

    def __init__(self, most_running: int = _MOST_RUNNING) -> None:
        self._most_running = most_running
        self._jobs: dict[str, AnyJob] = {}
        self._lock = threading.RLock()

    def start(self, job: AnyJob, work: Callable[[Report], dict[str, Any]]) -> AnyJob:
        """`work` gives the job's last fields. On the way it reports those that have changed, as
        keywords, and that is when a cancelled job stops."""
        with self._lock:
            if len(self.active()) >= self._most_running:
                raise InputError("Earlier work is still running. Wait for it, or cancel it.")
            finished = [key for key, each in self._jobs.items() if not each.is_active]
            for key in finished[:-_FINISHED_KEPT]:
                del self._jobs[key]
            job = job.model_copy(update={"id": secrets.token_hex(8)})
            self._jobs[job.id] = job
        threading.Thread(target=self._run, args=(job.id, work), daemon=True).start()
        return job

    def active(self) -> list[AnyJob]:
        with self._lock:
            return [job for job in self._jobs.values() if job.is_active]

    def get(self, key: str) -> AnyJob:
        if job := self._jobs.get(key):
            return job
        raise NotFoundError("There is no such job. The server may have restarted: start it again.")

    def cancel(self, key: str) -> AnyJob:
        with self._lock:
            job = self.get(key)
            return self._update(key, state="cancelling") if job.is_active else job

    def _update(self, key: str, **fields: Any) -> AnyJob:
        with self._lock:
            self._jobs[key] = self._jobs[key].model_copy(update=fields)
            return self._jobs[key]

    def _run(self, key: str, work: Callable[[Report], dict[str, Any]]) -> None:
        def report(**fields: Any) -> None:
            if self._update(key, **fields).state == "cancelling":
                raise _Cancelled

        try:
            self._update(key, state="done", **work(report))
        except _Cancelled:
            self._update(key, state="cancelled")
        except CartographerError as error:
            self._update(key, state="failed", error=str(error))
        except Exception as error:
            # A front may show the message alone, so it says where.
            log.exception("A job failed: %r, in %s", error, _place_of(error))
            self._update(key, state="failed", error=f"An unexpected error stopped it: {error!r}")


def _place_of(error: Exception) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    return " < ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in reversed(frames))
