"""Counterfactual questions."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from causal_cartographer.atlas.base import AtlasBase
from causal_cartographer.core.blankets import find_blankets
from causal_cartographer.core.queries import Query, setting_from_json
from causal_cartographer.core.values import Scalar, Setting
from causal_cartographer.reasoning.answers import Answer, Step
from causal_cartographer.reasoning.batch import answer_lines
from causal_cartographer.reasoning.ctg_reason import ctg_reason
from causal_cartographer.reasoning.workbench import MODEL_STEPS, Options

Settings: TypeAlias = Mapping[str, Setting | Scalar | Mapping[str, Any]]
OnStep: TypeAlias = Callable[[Step], None]


class Asking(AtlasBase):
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
        return ctg_reason(self.graph, query, self._model, options)

    def whatif_batch(
        self,
        queries: Iterable[str | Mapping[str, Any]],
        *,
        stitch: bool = False,
        samples: int = 1,
        model_steps: int = MODEL_STEPS,
    ) -> Iterable[Answer]:
        """Answer queries in order, each a line of JSON or a dict. One that cannot be used gives a
        `failed` answer, and the rest go on. One that has its own `graph` needs no atlas."""
        options = Options(samples, model_steps, self._scope.limits_worlds)
        return answer_lines(queries, lambda: self.graph, self._model, options, stitch)

    def blankets(self, target: str, *, world: str, stochastic: bool = False) -> list[list[str]]:
        """The sets of variables valued in `world` that determine `target`, nearest first.
        With `stochastic`, also those that determine it up to causes that the world leaves out."""
        graph = self.graph
        name, observed = graph.variable(target).name, graph.world(world).facts
        return [sorted(members) for members in find_blankets(graph, name, observed, stochastic)]


def _settings(given: Settings | None) -> dict[str, Setting]:
    return {name: setting_from_json(setting) for name, setting in (given or {}).items()}
