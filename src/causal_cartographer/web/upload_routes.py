"""Adding documents. Only the bytes that a client sends are read, never a path that it names."""

from pathlib import PureWindowsPath
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request, UploadFile

from causal_cartographer.atlas.fronts import interruptible
from causal_cartographer.documents.inputs import FileOptions, Upload
from causal_cartographer.extraction.reports import AddProgress, Outcome
from causal_cartographer.web.jobs import Job, Jobs, Report
from causal_cartographer.web.shared import Served

router = APIRouter(tags=["documents"])

_OUTCOMES_KEPT = 200


class Reading(Job):
    """`done` of `total` documents are read. `outcomes` has the latest of them."""

    stage: str = "loading"
    done: int = 0
    total: int = 0
    outcomes: list[Outcome] = []  # noqa: RUF012 (pydantic copies a default)
    problems: list[str] = []  # noqa: RUF012
    summary: str | None = None


def _readings(request: Request) -> Jobs[Reading]:
    jobs: Jobs[Reading] = request.app.state.readings
    return jobs


Readings = Annotated[Jobs[Reading], Depends(_readings)]


@router.post("/uploads", status_code=202)
def upload(atlas: Served, jobs: Readings, files: list[UploadFile], split: bool = False) -> Reading:
    """Start reading files into the atlas. One upload runs at a time. `split` makes a document of
    each section of a report."""
    uploads = [
        Upload(PureWindowsPath(f.filename or "").name or "upload", f.file.read()) for f in files
    ]

    def read(report: Report) -> dict[str, Any]:
        outcomes: list[Outcome] = []
        problems: list[str] = []

        def tell(step: AddProgress) -> None:
            outcomes.extend([step.outcome] if step.outcome else [])
            problems.extend([str(step.problem)] if step.problem else [])
            lists = {"outcomes": outcomes[-_OUTCOMES_KEPT:], "problems": problems[:_OUTCOMES_KEPT]}
            report(stage=step.stage, done=step.done, total=step.total, **lists)

        options = FileOptions(split=split)
        added = interruptible(atlas, report).add(uploads, options=options, progress=tell)
        return {"summary": str(added)}

    return jobs.start(Reading(), read)


@router.get("/uploads")
def running_uploads(jobs: Readings) -> list[Reading]:
    """The upload that is being read, if any."""
    return jobs.active()


@router.get("/uploads/{job}")
def upload_progress(jobs: Readings, job: str) -> Reading:
    """How an upload stands."""
    return jobs.get(job)


@router.delete("/uploads/{job}")
def cancel_upload(jobs: Readings, job: str) -> Reading:
    """Stop after the model's current call. The documents that were read are kept."""
    return jobs.cancel(job)
