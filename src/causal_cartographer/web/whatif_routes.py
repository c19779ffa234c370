"""What-ifs: a preview by formulas and signs at once, and the model's answer as a job."""

from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request
from pydantic import BaseModel, Field

from causal_cartographer.atlas.fronts import interruptible, scope_of
from causal_cartographer.core.values import Scalar, Setting
from causal_cartographer.drawing.scene import Level
from causal_cartographer.reasoning.answers import Step
from causal_cartographer.reasoning.readings import Kind
from causal_cartographer.reasoning.wording import level
from causal_cartographer.web.answer_replies import Outcome
from causal_cartographer.web.jobs import Job, Jobs, Report
from causal_cartographer.web.shared import Body, Filtered

router = APIRouter(tags=["what if"])


class WhatIf(Body):
    """A value is up, down, flat, higher, lower, true, false, a number or text."""

    do: dict[str, Scalar] = Field(default={}, examples=[{"OPEC output": "up"}])
    given: dict[str, Scalar] = Field(default={})
    world: str | None = None
    target: str | None = None
    stitch: bool = False


class Why(Body):
    name: str
    world: str | None = None


class Question(Body):
    """`world` is for a what-if or a why that names no document or period of its own."""

    text: str = Field(examples=["What if OPEC had raised its output?"])
    world: str | None = None


class Understanding(BaseModel):
    """A question as the `command` that says the same. `subject` is where to find it on the map."""

    kind: Kind
    command: str
    do: dict[str, str]
    target: str | None
    on: str | None
    world: str | None
    since: str | None
    until: str | None
    subject: tuple[str, Level] | None = None


class Answering(Job):
    """A what-if fills in `outcome` step by step. A why ends with `explanation`."""

    outcome: Outcome | None = None
    explanation: str | None = None


def _answerings(request: Request) -> Jobs[Answering]:
    jobs: Jobs[Answering] = request.app.state.answerings
    return jobs


Answerings = Annotated[Jobs[Answering], Depends(_answerings)]


@router.post("/preview")
def preview(atlas: Filtered, question: WhatIf) -> Outcome:
    """Answer a what-if by formulas and signs alone. No model is called."""
    return Outcome.of(atlas, atlas.whatif(**question.model_dump(), model_steps=0))


@router.post("/whatif", status_code=202)
def whatif(atlas: Filtered, jobs: Answerings, question: WhatIf) -> Answering:
    """Start the model on a what-if. Follow it at /api/answers/{job}."""
    by_signs = atlas.whatif(**question.model_dump(), model_steps=0)

    def answer(report: Report) -> dict[str, Any]:
        done: list[Step] = []

        def tell(step: Step) -> None:
            done.append(step)
            report(outcome=Outcome.so_far(atlas, by_signs, done))

        found = interruptible(atlas, report).whatif(**question.model_dump(), on_step=tell)
        return {"outcome": Outcome.of(atlas, found)}

    return jobs.start(Answering(outcome=Outcome.so_far(atlas, by_signs, [])), answer)


@router.post("/why", status_code=202)
def why(atlas: Filtered, jobs: Answerings, question: Why) -> Answering:
    """Start testing which causes made the difference. Follow it at /api/answers/{job}."""

    def explain(report: Report) -> dict[str, Any]:
        found = interruptible(atlas, report).why(question.name, world=question.world)
        return {"explanation": str(found)}

    return jobs.start(Answering(), explain)


@router.get("/answers/{job}")
def answer_so_far(jobs: Answerings, job: str) -> Answering:
    """How a what-if or a why stands."""
    return jobs.get(job)


@router.delete("/answers/{job}")
def cancel_answer(jobs: Answerings, job: str) -> Answering:
    """Stop after the model's current call."""
    return jobs.cancel(job)


@router.post("/interpret")
def interpret(atlas: Filtered, question: Question) -> Understanding:
    """How a question in plain words is understood. It is not answered."""
    reading = atlas.interpret(question.text)
    filters = scope_of(atlas)  # a reading carries these too, and they are not the question's own
    has_period = (reading.since, reading.until) != (filters.since, filters.until)
    if reading.kind in ("whatif", "why") and not (reading.world or has_period):
        reading = replace(reading, world=question.world)
    typed = {name: _as_typed(setting) for name, setting in reading.do.items()}
    understood = Understanding.model_validate(reading.to_json() | {"do": typed})
    if reading.kind in ("drivers", "effects") and reading.target:
        covered = atlas.cover(reading.target).variables
        first, *others = sorted(covered, key=lambda name: name not in atlas.graph.variables)
        understood.subject = first, "concepts" if others else "variables"
    return understood


def _as_typed(setting: Setting) -> str:
    """The most exact part of a setting, as a person would type it."""
    value = level(Setting(value=setting.value, unit=setting.unit))
    return value or setting.trend or setting.change or ""
