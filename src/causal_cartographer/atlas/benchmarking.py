"""Build a counterfactual dataset, and score reasoners on it."""

import os
from collections.abc import Callable, Sequence
from typing import TypeAlias

from causal_cartographer.atlas.base import AtlasBase
from causal_cartographer.core.file_names import expanded
from causal_cartographer.core.graph import Graph
from causal_cartographer.evaluation.dataset import Dataset, Recipe, build_dataset
from causal_cartographer.evaluation.runner import QUERY_SECONDS, Progress, Rules
from causal_cartographer.evaluation.simulated import simulate_dataset, simulate_worlds
from causal_cartographer.evaluation.study import Evaluation, Study, evaluate

PathLike: TypeAlias = str | os.PathLike[str]


class Benchmarking(AtlasBase):
    def dataset(
        self,
        out: PathLike | None = None,
        *,
        k: int = 1,
        size: int | None = 400,
        seed: int = 0,
        strict: bool = False,
        depth: int = 3,
        kind: str | None = None,
        show_shared: bool = False,
    ) -> Dataset:
        """Labelled queries from the worlds: observations, and counterfactuals with `k`
        interventions. They are written to `out`, if it is given.

        `size=None` gives them all, unbalanced. `strict` keeps only exact labels. A blanket lies at
        most `depth` links before its target. `show_shared` shows the values that the two worlds
        share, which a reasoner must otherwise abduce.
        """
        recipe = Recipe(k, size, seed, strict, depth, kind, show_shared)
        return build_dataset(self.graph, recipe, self._store.definitions()).written(out)

    def simulate(
        self,
        out: PathLike | None = None,
        *,
        size: int = 400,
        seed: int = 0,
        depth: int = 3,
        kind: str | None = None,
        types: Sequence[str] = (),
        formulas: bool = False,
    ) -> Dataset:
        """Exactly labelled queries on random models, up to `depth` links deep. The atlas is not
        used. `types` are any of boolean, trend and number. Links give their rules in words, and
        with `formulas` as formulas too."""
        recipe = Recipe(size=size, seed=seed, depth=depth, kind=kind)
        return simulate_dataset(recipe, _several(types), formulas).written(out)

    def simulate_worlds(
        self,
        out: PathLike | None = None,
        *,
        size: int = 400,
        seed: int = 0,
        depth: int = 3,
        types: Sequence[str] = (),
        formulas: bool = False,
    ) -> Graph:
        """One random model with `size` of its worlds, written to `out` as atlas JSON."""
        recipe = Recipe(size=size, seed=seed, depth=depth)
        return simulate_worlds(recipe, _several(types), formulas, out)

    def evaluate(
        self,
        dataset: PathLike,
        *,
        out: PathLike,
        methods: Sequence[str] = (),
        limit: int | None = None,
        query_timeout: float = QUERY_SECONDS,
        retry_failed: bool = False,
        cluster: str | None = None,
        on_progress: Callable[[Progress], None] | None = None,
    ) -> Evaluation:
        """Score methods on a dataset file with this atlas's model, and write the report in `out`.

        The default is every method that the model allows. Results already in `out` are kept, so a
        second call resumes, and a call with another model adds it to the same report. `cluster`
        is the address of a Dask scheduler, whose workers then run the model.
        """
        study = Study(expanded(dataset), expanded(out), _several(methods), limit)
        rules = Rules(query_timeout, retry_failed, on_progress)
        if cluster is None or self._model.is_none:
            return evaluate(study, self._model.backend, self._vectors.embed_once, rules)
        from causal_cartographer.cluster.remote import Cluster

        with Cluster.connect(cluster, self._choice, self._model.backend) as backend:
            return evaluate(study, backend, self._vectors.embed_once, rules)


def _several(names: Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else names
