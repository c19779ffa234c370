"""What the stages of one query share: the solvers, the budget of model steps, and the notes."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace

from causal_cartographer.core.equations import Equations
from causal_cartographer.core.graph import Link
from causal_cartographer.core.values import Setting
from causal_cartographer.errors import InputError
from causal_cartographer.models.model import Model
from causal_cartographer.reasoning.answers import Step
from causal_cartographer.reasoning.cases import MOST_NEIGHBOURS, Caseworker
from causal_cartographer.reasoning.judge import Judge, Verdict
from causal_cartographer.reasoning.situation import Situation
from causal_cartographer.reasoning.wording import listed

MODEL_STEPS = 20

HUB_NOTE = f"The model saw only the {MOST_NEIGHBOURS} leading causes of {{}}."
ESTIMATE_NOTE = "The number for {} is the model's estimate; a formula would make it exact."
ONLY_CAUSES_NOTE = "Values read from signs assume that no cause outside the atlas moves {}."


@dataclass(frozen=True, slots=True)
class Options:
    """`on_step` is called with each step, and whatever it raises ends the query. Beyond
    `model_steps`, signs do the rest. With `pooled`, a query that names no world takes all the
    graph's documents together as its factual world."""

    samples: int = 1
    model_steps: int = MODEL_STEPS
    pooled: bool = False
    on_step: Callable[[Step], None] | None = None

    def __post_init__(self) -> None:
        if self.samples < 1 or self.model_steps < 0:
            raise InputError("--samples must be 1 or more, and --model-steps 0 or more.")


class Workbench:
    def __init__(self, situation: Situation, model: Model | None, options: Options) -> None:
        self.situation = situation
        self.graph = situation.graph
        self.equations = Equations(self.graph)
        self.cases = Caseworker(self.graph, situation.cite)
        self.model = model if model and not model.is_none and options.model_steps else None
        self.bases: set[str] = set()
        self._judge = Judge(self.model, options.samples) if self.model else None
        self._budget = options.model_steps
        self._judged: set[tuple[str, str]] = set()
        self._notes: dict[str, dict[str, None]] = {}

    def judge_for(self, name: str, stage: str) -> Judge | None:
        """The model, while the budget lasts. The last step is kept for the target, and abduction
        may take half."""
        allowed = self._budget // 2 if stage == "abduction" else self._budget
        target = self.situation.query.target
        has_room = len(self._judged) + (target is not None) < allowed
        if self._judge and not (has_room or name == target or (name, stage) in self._judged):
            self.note("The budget of model steps (--model-steps) left {} to signs.", name)
            return None
        self._judged.add((name, stage))
        return self._judge

    def note(self, sentence: str, subject: str = "") -> None:
        """Record an assumption. Subjects of one sentence are listed together, at its `{}`."""
        self._notes.setdefault(sentence, {})[subject] = None

    @property
    def notes(self) -> list[str]:
        return [text.replace("{}", listed(sorted(names))) for text, names in self._notes.items()]

    def judged(self, step: Step, *verdicts: Verdict) -> Step:
        """A step as the model's, with its probabilities and the confidence of all its verdicts."""
        confidence = None
        for verdict in verdicts:
            if verdict.confidence is not None and verdict.basis:
                confidence = verdict.confidence * (1 if confidence is None else confidence)
                self.bases.add(verdict.basis)
        shares = verdicts[0].probabilities
        return replace(step, solver="model", probabilities=shares, confidence=confidence)

    def overruled(self, by_signs: Step, said: str) -> Step:
        """The signs' step in place of the model's, with a word of the dispute."""
        disputed = f"{by_signs.variable} (it said {said})"
        self.note("The model went against unanimous signs on {}; they stand.", disputed)
        account = f"{by_signs.account} The model disagreed, and was overruled."
        return replace(by_signs, account=account)


def strongest_first(links: Iterable[Link], facts: Mapping[str, Setting]) -> list[Link]:
    """Links whose cause has a value come first, and then the best supported."""
    return sorted(links, key=lambda link: (link.cause not in facts, -link.support, link.cause))
