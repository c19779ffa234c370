"""Counterfactual questions."""

from causal_cartographer.atlas.base import AtlasBase


class Asking(AtlasBase):
    pass
