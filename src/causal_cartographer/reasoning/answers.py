"""What a reasoner gives back: the conclusion, each step, and the quotes behind each link."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, TypeAlias

from causal_cartographer.core.plan import Telling
from causal_cartographer.core.queries import Query
from causal_cartographer.core.values import Setting
from causal_cartographer.models.usage import Usage
from causal_cartographer.reasoning import wording

Status: TypeAlias = Literal["answered", "undetermined", "failed"]
Stage: TypeAlias = Literal["abduction", "intervention", "prediction"]
Solver: TypeAlias = Literal["formula", "model", "signs", "given"]


@dataclass(frozen=True, slots=True)
class Quote:
    text: str
    world: str | None = None
    date: str | None = None
    start: int | None = None
    end: int | None = None


@dataclass(frozen=True, slots=True)
class Citation:
    """A link that a step used, with its best quotes: the factual world's own come first."""

    cause: str
    effect: str
    sign: int | None = None
    support: int = 0
    contested: bool = False
    assumed: bool = False
    description: str | None = None
    context: str | None = None
    quotes: tuple[Quote, ...] = ()


@dataclass(frozen=True, slots=True)
class Step:
    """One variable worked out. An abduction step gives its value in the factual world.

    `account` says how its causes moved it. `telling` says whether sources state the effect of the
    intervention directly, along a path in one document, or only when stitched together.
    `probabilities` are the model's over the step's choices, and `confidence` is the chosen one's.
    """

    variable: str
    stage: Stage
    solver: Solver
    value: Setting
    factual: Setting | None = None
    account: str = ""
    links: tuple[Citation, ...] = ()
    telling: Telling | None = None
    probabilities: Mapping[str, float] | None = None
    confidence: float | None = None

    def to_json(self) -> dict[str, Any]:
        factual = self.factual and self.factual.to_json()
        links = [asdict(link) | {"quotes": list(map(asdict, link.quotes))} for link in self.links]
        return asdict(self) | {"value": self.value.to_json(), "factual": factual, "links": links}

    def __str__(self) -> str:
        return wording.step_line(self)


@dataclass(frozen=True, slots=True)
class Answer:
    """The reply to a query. `str` gives it as text, with the conclusion first.

    `answer` is the target's setting; with no target, `effects` has every affected variable's.
    If `undetermined`, `open_values` lists what the evidence allows, and observing the variables
    in `settled_by` would decide; `answer` then has at most a change. `reason` says why it is
    undetermined, failed or unchanged; `reaches_target` is false if no path leads to the target.
    `confidence` is the product of the model steps' own, and `confidence_basis` says what they are.
    """

    query: Query
    status: Status
    answer: Setting | None = None
    factual: Setting | None = None
    effects: Mapping[str, Setting] = field(default_factory=dict)
    steps: tuple[Step, ...] = ()
    assumptions: tuple[str, ...] = ()
    open_values: tuple[Setting, ...] = ()
    settled_by: tuple[str, ...] = ()
    reason: str | None = None
    confidence: float | None = None
    confidence_basis: str | None = None
    suggested_worlds: tuple[str, ...] = ()
    usage: Usage = field(default_factory=Usage)
    reaches_target: bool = True

    @property
    def id(self) -> str | None:
        return self.query.id

    @property
    def conclusion(self) -> str:
        """The answer in one sentence."""
        return wording.conclusion(self)

    def to_json(self) -> dict[str, Any]:
        """`steps` has a sentence for each step, and `trace` the same steps as data."""
        asked = self.query.to_json()
        return {
            "id": self.id,
            "status": self.status,
            "conclusion": self.conclusion,
            "world": self.query.world,
            "do": asked.get("do", {}),
            "target": self.query.target,
            "answer": self.answer and self.answer.to_json(),
            "factual": self.factual and self.factual.to_json(),
            "effects": {name: setting.to_json() for name, setting in self.effects.items()},
            "open_values": [setting.to_json() for setting in self.open_values],
            "settled_by": list(self.settled_by),
            "reason": self.reason,
            "confidence": self.confidence,
            "confidence_basis": self.confidence_basis,
            "steps": [str(step) for step in self.steps],
            "trace": [step.to_json() for step in self.steps],
            "assumptions": list(self.assumptions),
            "suggested_worlds": list(self.suggested_worlds),
            "usage": self.usage.to_json(),
        }

    def __str__(self) -> str:
        return wording.page(self).as_text()

    def _repr_html_(self) -> str:
        return wording.page(self).as_html()
