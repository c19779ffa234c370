"""Looking at the documents, and at one variable or world with its quotes."""

from causal_cartographer.atlas.base import AtlasBase
from causal_cartographer.core.profiles import (
    ProfileKind,
    VariableProfile,
    WorldProfile,
    WorldSummary,
    profile,
    summarise_worlds,
)


class Browsing(AtlasBase):
    def worlds(self) -> list[WorldSummary]:
        """The documents and their state, by date."""
        return summarise_worlds(self.graph)

    def show(self, name: str, *, kind: ProfileKind | None = None) -> VariableProfile | WorldProfile:
        """One variable, by its name or an alias, or one world, by its id.

        `kind` ("variable" or "world") settles a name that could be either.
        """
        return profile(self.graph, name, kind)
