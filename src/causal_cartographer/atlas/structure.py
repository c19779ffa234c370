"""The shape of the map: paths, loops and statistics."""

from causal_cartographer.atlas.base import AtlasBase


class Structure(AtlasBase):
    pass
