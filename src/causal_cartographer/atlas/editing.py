"""Corrections, and removing documents."""

from causal_cartographer.atlas.base import AtlasBase


class Editing(AtlasBase):
    pass
