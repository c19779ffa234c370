"""Queries and worlds from random models. A label comes from the factual world's own noise."""

import os
import random
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice

from causal_cartographer.core.evidence import Observation
from causal_cartographer.core.graph import Graph, World
from causal_cartographer.core.identifiability import possible_answers
from causal_cartographer.core.queries import Query
from causal_cartographer.core.simulation import MODEL_TYPES, CausalModel, ModelType, draw_model
from causal_cartographer.core.values import Scalar
from causal_cartographer.errors import InputError
from causal_cartographer.evaluation.balancing import answer_class, balanced
from causal_cartographer.evaluation.dataset import Dataset, Recipe
from causal_cartographer.evaluation.files import json_line, write_whole
from causal_cartographer.evaluation.items import Kind, LabelledQuery
from causal_cartographer.store.atlas_json import graph_to_json

_WORLD = "simulated"
_SPARE = 3  # queries drawn for each one kept, so that rare answers can fill their share
_HIDING = 0.7


def simulate_dataset(recipe: Recipe, types: Sequence[str], formulas: bool) -> Dataset:
    """Each query has a model of its own, from one link deep to the recipe's depth."""
    rng, model_types = random.Random(recipe.seed), _checked(types)
    pool = []
    for kind in recipe.kinds * ((recipe.size or 1) * _SPARE):
        model = draw_model(rng, rng.choice(model_types), rng.randint(1, recipe.depth))
        pool.append(_query(rng, model, kind, formulas))
    keys = (lambda item: item.kind, lambda item: answer_class(item.expected))
    chosen = enumerate(islice(balanced(pool, keys, rng), recipe.size), 1)
    return Dataset([replace(item, query=replace(item.query, id=f"q{n}")) for n, item in chosen])


def simulate_worlds(
    recipe: Recipe, types: Sequence[str], formulas: bool, out: str | os.PathLike[str] | None = None
) -> Graph:
    """One model, and as many of its worlds as the recipe's size."""
    rng = random.Random(recipe.seed)
    model = draw_model(rng, rng.choice(_checked(types)), recipe.depth)
    states = (model.solve(model.draw_noise(rng)) for _ in range(recipe.size or 1))
    graph = _with_worlds(model, formulas, {f"w{n}": state for n, state in enumerate(states, 1)})
    if out is not None:
        write_whole(out, [json_line(graph_to_json(graph))])
    return graph


def _checked(types: Sequence[str]) -> list[ModelType]:
    for unknown in sorted(set(types).difference(MODEL_TYPES)):
        raise InputError(f'"{unknown}" cannot be simulated. Give {", ".join(MODEL_TYPES)}.')
    return [each for each in MODEL_TYPES if each in types or not types]


def _query(rng: random.Random, model: CausalModel, kind: Kind, formulas: bool) -> LabelledQuery:
    source, target = model.chain[0], model.chain[-1]
    noise = model.draw_noise(rng)
    do: dict[str, Scalar] = {}
    shown, hidden = noise, [target]
    if kind == "counterfactual":
        do[source] = rng.choice([state for state in model.states if state != noise[source]])
        sides = [name for name in model.roots if name != source]
        hidden = [rng.choice(sides)] if sides and rng.random() < _HIDING else []
        shown = {name: value for name, value in model.solve(noise).items() if name not in hidden}
    query = Query(
        target,
        do={name: model.setting(value) for name, value in do.items()},
        world=_WORLD,
        hidden=tuple(hidden),
        graph=graph_to_json(_with_worlds(model, formulas, {_WORLD: shown})),
    )
    answers = possible_answers(model.graph, shown, do, target) or ()
    label = model.setting(model.solve({**noise, **do})[target])
    return LabelledQuery(query, label, None, "exact", "yes" if len(answers) == 1 else "no")


def _with_worlds(
    model: CausalModel, formulas: bool, states: Mapping[str, Mapping[str, Scalar]]
) -> Graph:
    def world(world_id: str) -> World:
        settings = {name: model.setting(value) for name, value in sorted(states[world_id].items())}
        values = {n: Observation(n, world_id, s.trend, s.value) for n, s in settings.items()}
        return World(world_id, values=values)

    graph = model.published(formulas)
    return Graph(graph.variables.values(), graph.links.values(), map(world, states))
