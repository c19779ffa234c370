"""Counterfactual questions."""

import copy
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeAlias

from causal_cartographer.analysis.changes import Changes
from causal_cartographer.analysis.influences import Influences
from causal_cartographer.analysis.lookup import Coverage
from causal_cartographer.atlas.insights import Insights
from causal_cartographer.core.blankets import find_blankets
from causal_cartographer.core.graph import Graph
from causal_cartographer.core.queries import Query, setting_from_json
from causal_cartographer.core.values import Scalar, Setting
from causal_cartographer.errors import InputError, NotFoundError
from causal_cartographer.reasoning.answers import Answer, Step
from causal_cartographer.reasoning.batch import answer_lines
from causal_cartographer.reasoning.concepts import Meanings
from causal_cartographer.reasoning.ctg_reason import ctg_reason
from causal_cartographer.reasoning.questions import Vocabulary, read_question
from causal_cartographer.reasoning.readings import Reading, in_context
from causal_cartographer.reasoning.why import Explanation, explain
from causal_cartographer.reasoning.workbench import MODEL_STEPS, Options

Settings: TypeAlias = Mapping[str, Setting | Scalar | Mapping[str, Any]]
OnStep: TypeAlias = Callable[[Step], None]

_LEAST_SIMILARITY = 0.25


@dataclass(frozen=True, slots=True)
class Asked:
    """How a question was understood, and what the equivalent command gave."""

    reading: Reading
    result: Answer | Explanation | Influences | Changes

    def to_json(self) -> dict[str, Any]:
        """The command's own JSON, with the reading under `reading`."""
        return {**self.result.to_json(), "reading": self.reading.to_json()}

    def __str__(self) -> str:
        return f"Read as: {self.reading.command}\n\n{self.result}"


class Asking(Insights):
    def whatif(
        self,
        do: Settings | None = None,
        *,
        target: str | None = None,
        world: str | None = None,
        given: Settings | None = None,
        hidden: Sequence[str] = (),
        stitch: bool = False,
        samples: int = 1,
        model_steps: int = MODEL_STEPS,
        on_step: OnStep | None = None,
    ) -> Answer:
        """What `target` would have been in `world`, had the variables in `do` been set so.

        With no target it gives every affected variable, and with no `do` it infers the target.
        With no world it is a plain intervention, unless `within` has picked out some documents:
        then they together are the world. `model_steps=0` uses formulas and signs alone.
        `on_step` gets each step as it is done, and whatever it raises cancels the question.
        """
        hidden = (hidden,) if isinstance(hidden, str) else tuple(hidden)
        query = Query(target, _settings(do), world, _settings(given), hidden, stitch=stitch)
        options = Options(samples, model_steps, self._scope.limits_worlds, on_step)
        return self._answer(self.graph, query, options)

    def whatif_batch(
        self,
        queries: Iterable[str | Mapping[str, Any]],
        *,
        stitch: bool = False,
        samples: int = 1,
        model_steps: int = MODEL_STEPS,
    ) -> Iterator[Answer]:
        """Answer queries in order, each a line of JSON or a dict. One that cannot be used gives a
        `failed` answer, and the rest go on. One that has its own `graph` needs no atlas."""
        options = Options(samples, model_steps, self._scope.limits_worlds)
        return answer_lines(
            queries, lambda: self.graph, partial(self._answer, options=options), stitch
        )

    def why(
        self,
        name: str,
        *,
        world: str | None = None,
        stitch: bool = False,
        samples: int = 1,
        model_steps: int = MODEL_STEPS,
        on_step: OnStep | None = None,
    ) -> Explanation:
        """The causes without which `name` would have differed in `world`. Each is tested by one
        what-if, which the other arguments apply to."""
        options = Options(samples, model_steps, self._scope.limits_worlds, on_step)
        graph = self.graph
        meanings = self._meanings(graph)
        target = meanings.one(name, None if world is None else graph.world(world).facts)
        found = explain(graph, Query(target, world=world, stitch=stitch), self._model, options)
        return replace(found, notes=tuple(meanings.notes))

    def blankets(self, target: str, *, world: str, stochastic: bool = False) -> list[list[str]]:
        """The sets of variables valued in `world` that determine `target`, nearest first.
        With `stochastic`, also those that determine it up to causes that the world leaves out."""
        graph = self.graph
        observed = graph.world(world).facts
        name = graph.variable(self._meanings(graph).one(target, observed)).name
        return [sorted(members) for members in find_blankets(graph, name, observed, stochastic)]

    def interpret(self, question: str, *, world: str | None = None) -> Reading:
        """How `ask` understands a question, without answering it. A name or a world that is
        ambiguous raises `NotFoundError`, with the candidates in its `nearest`."""
        named = None if world is None else self.graph.world(world).id
        vocabulary = Vocabulary(self.graph, self._covered, self._nearest)
        reading = read_question(question, vocabulary, self._model)
        return in_context(reading, self.graph, named, self._scope)

    def ask(
        self,
        question: str | Reading,
        *,
        world: str | None = None,
        samples: int = 1,
        model_steps: int = MODEL_STEPS,
        on_step: OnStep | None = None,
    ) -> Asked:
        """Answer a question in plain words, or a reading that `interpret` gave."""
        reading = self.interpret(question, world=world) if isinstance(question, str) else question
        view, name = copy.copy(self), reading.target or ""
        view._scope = reading.scope
        options: dict[str, Any] = {"world": reading.world, "samples": samples}
        options |= {"model_steps": model_steps, "on_step": on_step}
        results: dict[str, Callable[[], Any]] = {
            "whatif": lambda: view.whatif(reading.do, target=reading.target, **options),
            "why": lambda: view.why(name, **options),
            "drivers": lambda: view.drivers(name),
            "effects": lambda: view.effects(name, on=reading.on),
            "changes": view.changes,
        }
        return Asked(reading, results[reading.kind]())

    def _answer(self, graph: Graph, query: Query, options: Options) -> Answer:
        notes: list[str] = []
        if query.graph is None:
            meanings = self._meanings(graph)
            query, notes = meanings.query(query), meanings.notes
        answer = ctg_reason(graph, query, self._model, options)
        return replace(answer, assumptions=(*notes, *answer.assumptions))

    def _meanings(self, graph: Graph) -> Meanings:
        return Meanings(graph, lambda: self.within().graph, self._in_scope)

    def _in_scope(self, name: str) -> Coverage | None:
        """A name that only the filters hide is no misspelling, so it gets no nearest names."""
        is_variable = self.within().graph.find_variable(name)
        try:
            coverage = self.cover(name, reach="exact" if is_variable else "concept")
        except NotFoundError:
            return None
        present = tuple(each for each in coverage.variables if each in self.graph.variables)
        if not present:
            raise InputError(f'Nothing under {self._scope} mentions "{name}". Widen it.')
        return replace(coverage, variables=present)

    def _covered(self, name: str) -> list[str]:
        try:
            coverage = self.cover(name)
        except NotFoundError:
            return []
        present = self.graph.variables if coverage.match != "meaning" else {}
        return [each for each in coverage.variables if each in present]

    def _nearest(self, phrase: str) -> list[str]:
        if not (names := list(self.graph.variables)):
            return []
        scores = self._vectors.embed(names) @ self._vectors.embed_once([phrase])[0]
        return [names[i] for i in (-scores).argsort() if scores[i] >= _LEAST_SIMILARITY]


def _settings(given: Settings | None) -> dict[str, Setting]:
    return {name: setting_from_json(setting) for name, setting in (given or {}).items()}
