"""The analyst's questions: drivers, effects and changes."""

from causal_cartographer.atlas.base import AtlasBase


class Insights(AtlasBase):
    pass
