"""What one method made of one query, and the file that keeps it so that a run can resume."""

import json
import logging
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from causal_cartographer.core.values import Setting
from causal_cartographer.errors import InputError
from causal_cartographer.evaluation.files import json_line, write_whole
from causal_cartographer.evaluation.items import LabelledQuery
from causal_cartographer.evaluation.scoring import is_right, relative_error
from causal_cartographer.models.usage import Usage
from causal_cartographer.reasoning.answers import Status

RESULTS_FILE = "results.jsonl"

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Result:
    """`model` is None for a baseline. `cosine` and `bleu` are there only for a text label."""

    item: LabelledQuery
    method: str
    model: str | None
    status: Status
    answer: Setting | None = None
    reason: str | None = None
    steps: tuple[str, ...] = ()
    usage: Usage = field(default_factory=Usage)
    seconds: float = 0.0
    cosine: float | None = None
    bleu: float | None = None

    @property
    def given(self) -> Setting:
        """The answer that it stands by, which is empty unless it answered."""
        return self.answer if self.answer and self.status == "answered" else Setting()

    @cached_property
    def correct(self) -> bool:
        """Where the evidence leaves the answer open, a guess is wrong even if it is lucky."""
        if self.item.identifiable == "no":
            return self.status == "undetermined"
        return is_right(self.given, self.item.expected)

    @cached_property
    def relative_error(self) -> float | None:
        return relative_error(self.given, self.item.expected)

    def to_json(self) -> dict[str, Any]:
        item, error = self.item, self.relative_error
        return {
            "id": item.query.id,
            "method": self.method,
            "model": self.model,
            "status": self.status,
            "answer": self.answer and self.answer.to_json(),
            "expected": item.expected.to_json(),
            "correct": self.correct,
            "relative_error": "infinite" if error == math.inf else error,
            "cosine": self.cosine,
            "bleu": self.bleu,
            "kind": item.kind,
            "target": item.target,
            "grade": item.grade,
            "identifiable": item.identifiable,
            "signed": item.is_signed,
            "differs": item.differs,
            "reason": self.reason,
            "steps": list(self.steps),
            "usage": self.usage.to_json(),
            "seconds": round(self.seconds, 3),
            "query_digest": item.digest,
        }

    @classmethod
    def from_json(cls, data: dict[str, Any], item: LabelledQuery) -> "Result":
        answer = None if data["answer"] is None else Setting(**data["answer"])
        kept = {key: data[key] for key in ("method", "model", "status", "reason", "seconds")}
        steps, usage = tuple(data["steps"]), Usage(**data["usage"])
        return cls(item, answer=answer, steps=steps, usage=usage, **kept)


class Journal:
    """Each result is appended as it comes. Lines for other queries are kept, and not scored."""

    def __init__(self, path: Path, items: Sequence[LabelledQuery]) -> None:
        self._path = path
        self._items = {item.digest: item for item in items}
        self._results: dict[tuple[str, str | None, str], Result] = {}
        self._foreign: list[str] = []
        lines = path.read_text("utf-8", "replace").split("\n") if path.exists() else []
        for number, line in enumerate(lines, 1):
            try:
                self._take(line)
            except (ValueError, TypeError, KeyError):
                if number < len(lines) or not '{"id": '.startswith(line[:7]):
                    raise InputError(
                        f"{path}, line {number}, is not a result. Delete it, or give another --out."
                    ) from None
                _log.info("The last line of %s was cut short, so that query is asked again.", path)
        self.rewrite(self.results)

    @property
    def results(self) -> list[Result]:
        return list(self._results.values())

    def find(self, method: str, model: str | None, item: LabelledQuery) -> Result | None:
        return self._results.get((method, model, item.digest))

    def add(self, result: Result) -> None:
        self._keep(result)
        with self._path.open("a", encoding="utf-8", newline="\n") as file:
            file.write(json_line(result.to_json()))

    def rewrite(self, results: Sequence[Result]) -> None:
        """Leave one line for each result, scored against the labels as they now stand."""
        write_whole(self._path, [*self._foreign, *(json_line(r.to_json()) for r in results)])

    def _take(self, line: str) -> None:
        if not line.strip():
            return
        data = json.loads(line)
        if item := self._items.get(data["query_digest"]):
            self._keep(Result.from_json(data, item))
        else:
            self._foreign.append(line + "\n")

    def _keep(self, result: Result) -> None:
        self._results[result.method, result.model, result.item.digest] = result


@contextmanager
def open_journal(folder: Path, items: Sequence[LabelledQuery]) -> Iterator[Journal]:
    from filelock import FileLock, Timeout

    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Give --out a folder.")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / ".lock").acquire(blocking=False)
    except Timeout:
        raise InputError(f"Another run is writing to {folder}. Wait, or use another.") from None
    with lock:
        yield Journal(folder / RESULTS_FILE, items)
