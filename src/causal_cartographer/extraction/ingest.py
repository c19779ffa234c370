"""Add documents to an atlas: load them all, read each, store each, then merge the names.

Every reply is cached as it arrives and a document is stored whole or not at all, so a run may end
at any moment, and the same run again pays only for what is missing.
"""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

from causal_cartographer.core.evidence import Document, Evidence, Source
from causal_cartographer.core.text import counted
from causal_cartographer.documents.identity import twin_id
from causal_cartographer.documents.inputs import Problem
from causal_cartographer.errors import (
    BudgetError,
    ModelError,
    ModelUnavailableError,
    StorageError,
)
from causal_cartographer.extraction.held_replies import HeldReplies
from causal_cartographer.extraction.intake import Intake, Task, kept_apart
from causal_cartographer.extraction.merging import merge_names
from causal_cartographer.extraction.readers import Reader
from causal_cartographer.extraction.reports import (
    AddEstimate,
    AddProgress,
    AddReport,
    Outcome,
    Preview,
    Status,
)
from causal_cartographer.models.estimates import estimate
from causal_cartographer.models.model import Model
from causal_cartographer.store.evidence_store import EvidenceStore
from causal_cartographer.store.reply_cache import draft_of
from causal_cartographer.store.vectors import StoredVectors

_MOST_HELD_BACK = 200


@dataclass(frozen=True, slots=True)
class Batch:
    """The input of one run. `overwrite` lets a document take the place of a stored one."""

    loaded: Iterable[Document | Problem]
    limit: int | None = None
    overwrite: bool = False


@dataclass(frozen=True, slots=True)
class _Reading:
    task: Task
    evidence: Evidence | None = None
    error: str | None = None
    seconds: float = 0.0


class Ingestion:
    """One run of `add`. `held` is the model's cache, if that holds replies back."""

    def __init__(
        self,
        store: EvidenceStore,
        model: Model,
        reader: Reader,
        vectors: StoredVectors,
        held: HeldReplies | None = None,
    ) -> None:
        self._held = held
        self._store = store
        self._model = model.scoped()
        self._reader = reader
        self._vectors = vectors
        self._outcomes: list[Outcome] = []
        self._stop: ModelUnavailableError | StorageError | None = None

    def run(self, batch: Batch, tell: Callable[[AddProgress], None]) -> AddReport:
        started = time.perf_counter()
        with Intake.open() as intake:
            intake.take(
                batch.loaded,
                batch.limit,
                lambda problem: tell(AddProgress("loading", 0, intake.total, problem=problem)),
            )
            total = intake.total
            try:
                tell(AddProgress("reading", 0, total))
                for readings in self._once_model_works(self._readings(intake, batch)):
                    for outcome in self._keep_all(readings):
                        self._outcomes.append(outcome)
                        tell(AddProgress("reading", len(self._outcomes), total, outcome))
                tell(AddProgress("merging", total, total))
                judge = None if self._model.is_none else self._model
                pending = merge_names(self._store, judge, self._vectors)
            except (ModelUnavailableError, StorageError, ModelError) as error:
                self._say_how_to_resume(error, total)
                raise
        seconds = time.perf_counter() - started
        problems = tuple(intake.problems)
        return AddReport(tuple(self._outcomes), problems, pending, self._model.usage, seconds)

    def estimate(self, batch: Batch, show: Callable[[Preview | Problem], None]) -> AddEstimate:
        """What `run` would take. It calls no model and writes nothing."""
        unchanged = tokens_in = tokens_out = 0
        with Intake.open() as intake:
            intake.take(batch.loaded, batch.limit, show)
            for task in self._tasks(intake, batch):
                tokens = (
                    self._reader.estimate_tokens(task.document) if task.needs_reading else (0, 0)
                )
                unchanged += not task.needs_reading
                tokens_in, tokens_out = tokens_in + tokens[0], tokens_out + tokens[1]
                show(Preview(task.document, *tokens, task.message))
        work = estimate(self._model.backend, tokens_in, tokens_out)
        problems = tuple(intake.problems)
        return AddEstimate(
            intake.total, unchanged, tokens_in, tokens_out, work.cost, work.seconds, problems
        )

    def _tasks(self, intake: Intake, batch: Batch) -> Iterator[Task]:
        for task in intake.tasks(self._store, batch.overwrite):
            # The agent's prompts hold the graph, so to read the same text again is never free.
            done = Source(task.document, "read", "agent")
            is_done = task.stored and replace(task.stored, dropped={}) == done
            yield replace(task, needs_reading=False) if is_done and self._is_agent else task

    @property
    def _is_agent(self) -> bool:
        return self._reader.name == "agent"

    def _readings(self, intake: Intake, batch: Batch) -> Iterator[list[_Reading]]:
        """Those that are ready come together. After a stop, the documents that were in hand and
        got finished are still given."""
        tasks = takewhile(lambda _: self._stop is None, self._tasks(intake, batch))
        in_turn = ([self._read(task)] for task in tasks)
        for group in in_turn if self._is_agent else self._model.map_in_groups(self._read, tasks):
            if readings := list(filter(None, group)):
                yield readings
        if self._stop:
            raise self._stop

    def _read(self, task: Task) -> _Reading | None:
        if not task.needs_reading:
            return _Reading(task)
        if self._stop:
            return None
        started = time.perf_counter()
        try:
            evidence = self._reader.read(task.document, self._model.scoped(draft_of(task.document)))
        except ModelError as error:
            return _Reading(task, error=str(error), seconds=time.perf_counter() - started)
        except (ModelUnavailableError, StorageError) as error:
            self._stop = self._stop or error
            return None
        return _Reading(task, evidence, seconds=time.perf_counter() - started)

    def _once_model_works(self, groups: Iterator[list[_Reading]]) -> Iterator[list[_Reading]]:
        """Hold back the first documents if they needed no call. They cost nothing to read again,
        and a missing key, found at the first call, must leave the atlas as it was."""
        held: list[_Reading] = []
        try:
            for readings in groups:
                held += readings
                usage = self._model.usage
                has_answered = usage.calls or usage.cached_calls or any(r.error for r in readings)
                if has_answered or len(held) > _MOST_HELD_BACK:
                    break
        except BudgetError:
            yield held
            raise
        yield held
        yield from groups

    def _keep_all(self, readings: list[_Reading]) -> list[Outcome]:
        """In one transaction, so that the disk does not set the pace of a fast run."""
        if not any(reading.task.needs_reading for reading in readings):
            return list(map(self._keep, readings))
        atlas = self._store.database
        with self._held.writing(atlas) if self._held else atlas.writing():
            return list(map(self._keep, readings))

    def _keep(self, reading: _Reading) -> Outcome:
        task = reading.task
        if not task.needs_reading:
            return Outcome(task.document.id, "unchanged", task.document.title, message=task.message)
        reading = self._clear_of_other_writers(reading)
        if reading.evidence is None:
            return self._keep_failure(reading)
        return self._keep_evidence(reading, reading.evidence, draft_of(task.document))

    def _clear_of_other_writers(self, reading: _Reading) -> _Reading:
        """Another program may have given the id to another text while this one was read."""
        document, planned = reading.task.document, reading.task.stored
        stored = self._store.source(document.id)
        expected = (document.digest, planned and planned.document.digest)
        if stored is None or stored.document.digest in expected:
            return replace(reading, task=replace(reading.task, stored=stored))
        moved = replace(document, id=twin_id(document))
        task = Task(moved, self._store.source(moved.id), message=kept_apart(document, True))
        return replace(reading, task=task, evidence=_moved(reading.evidence, moved))

    def _keep_failure(self, reading: _Reading) -> Outcome:
        document, stored = reading.task.document, reading.task.stored
        message = reading.error
        if stored is None or (stored.state, stored.document.digest) == ("failed", document.digest):
            failed = Source(document, "failed", self._reader.name, reading.error)
            self._store.save(Evidence([failed]))
        else:
            message = f"{message} The stored document is kept."
        return Outcome(document.id, "failed", document.title, 0, {}, reading.seconds, message)

    def _keep_evidence(self, reading: _Reading, evidence: Evidence, draft: str) -> Outcome:
        document, stored = reading.task.document, reading.task.stored
        is_new = stored is None or (stored.state, stored.document) == ("failed", document)
        status: Status = "added" if is_new else "replaced"
        self._store.save_reading(evidence, draft, superseded=twin_id(document))
        claims = sum(claim.origin == "stated" for claim in evidence.claims)
        dropped, message = evidence.sources[0].dropped, reading.task.message
        return Outcome(
            document.id, status, document.title, claims, dropped, reading.seconds, message
        )

    def _say_how_to_resume(self, error: Exception, total: int) -> None:
        done = sum(outcome.status != "failed" for outcome in self._outcomes)
        if done or self._model.usage.calls or isinstance(error, BudgetError):
            error.args = (f"{error} {resume_hint(done, total)}",)


def resume_hint(done: int, total: int) -> str:
    return (
        f"The atlas has {done:,} of the {counted(total, 'document')} given. "
        "The same command resumes, and pays for nothing twice."
    )


def _moved(evidence: Evidence | None, document: Document) -> Evidence | None:
    return evidence and Evidence(
        [replace(source, document=document) for source in evidence.sources],
        [replace(each, world=document.id) for each in evidence.definitions],
        [replace(each, world=document.id) for each in evidence.claims],
        [replace(each, world=document.id) for each in evidence.observations],
    )
