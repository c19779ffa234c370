"""Build a counterfactual dataset, and score reasoners on it."""

from causal_cartographer.atlas.base import AtlasBase


class Benchmarking(AtlasBase):
    pass
