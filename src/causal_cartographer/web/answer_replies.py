"""An answer as the API gives it: in words, as steps, and as a scene."""

from collections.abc import Sequence
from dataclasses import replace

from pydantic import BaseModel

from causal_cartographer.atlas import Atlas
from causal_cartographer.atlas.fronts import map_of
from causal_cartographer.core.values import Setting
from causal_cartographer.drawing.scene import Scene
from causal_cartographer.reasoning.answers import Answer, Citation, Solver, Stage, Status, Step
from causal_cartographer.reasoning.wording import outcome
from causal_cartographer.web.shared import Reply


class StepReply(Reply):
    """One variable worked out. `words` sets its `value` against its `factual` one."""

    variable: str
    stage: Stage
    solver: Solver
    value: Setting
    factual: Setting | None
    account: str
    telling: str | None
    confidence: float | None
    links: list[Citation]
    words: str = ""

    @classmethod
    def of(cls, step: Step) -> "StepReply":
        words = outcome(step.value, step.factual)
        return cls.model_validate(step).model_copy(update={"words": words})


class Verdict(Reply):
    status: Status
    conclusion: str
    answer: Setting | None
    factual: Setting | None
    effects: dict[str, Setting]
    reason: str | None
    settled_by: list[str]
    confidence: float | None
    confidence_basis: str | None
    assumptions: list[str]
    suggested_worlds: list[str]


class Outcome(BaseModel):
    """While the model is at work there is no `verdict`, and `steps` has those done so far."""

    verdict: Verdict | None
    steps: list[StepReply]
    scene: Scene

    @classmethod
    def of(cls, atlas: Atlas, answer: Answer) -> "Outcome":
        steps = list(map(StepReply.of, answer.steps))
        scene = map_of(atlas).answer(answer)
        return cls(verdict=Verdict.model_validate(answer), steps=steps, scene=scene)

    @classmethod
    def so_far(cls, atlas: Atlas, preview: Answer, done: Sequence[Step]) -> "Outcome":
        """The steps that are done are laid over the preview's, so that the picture stays put."""
        steps = {(step.variable, step.stage): step for step in (*preview.steps, *done)}
        ordered = sorted(steps.values(), key=lambda step: step.stage != "abduction")
        last = steps.get((preview.query.target or "", "prediction"))
        partial = replace(preview, steps=tuple(ordered), answer=last.value if last else None)
        scene = replace(map_of(atlas).answer(partial), title="The model is working through it")
        return cls(verdict=None, steps=list(map(StepReply.of, done)), scene=scene)
