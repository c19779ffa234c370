"""Look at worlds and variables."""

from causal_cartographer.atlas.base import AtlasBase


class Browsing(AtlasBase):
    pass
