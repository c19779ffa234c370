"""Read documents into the atlas."""

from causal_cartographer.atlas.base import AtlasBase


class Adding(AtlasBase):
    pass
