"""The shape of the map: paths, loops and statistics."""

import os
from pathlib import Path

from causal_cartographer.analysis.figures import write_figures
from causal_cartographer.analysis.lookup import Reach
from causal_cartographer.analysis.loops import Loops, find_loops
from causal_cartographer.analysis.partitions import Partition, find_communities, find_topics
from causal_cartographer.analysis.paths import Paths, Search, find_paths
from causal_cartographer.analysis.stats import Stats, describe
from causal_cartographer.atlas.analysing import Analysing, checked_limit
from causal_cartographer.drawing import dot_views
from causal_cartographer.drawing.sheets import Sheet


class Structure(Analysing):
    """Each search has a budget of steps, and says if it was cut short."""

    def paths(
        self,
        start: str,
        end: str,
        *,
        limit: int | None = 10,
        max_length: int | None = None,
        loose: bool = False,
        reach: Reach = "concept",
    ) -> Paths:
        """The causal paths from one name to another, the best attested first.

        `loose` also keeps those stitched at a generic variable or across distant dates.
        """
        finder = self._finder()
        search = Search(checked_limit(limit), checked_limit(max_length), loose)
        return find_paths(
            self._ledger(), finder.cover(start, reach), finder.cover(end, reach), search
        )

    def loops(
        self,
        through: str | None = None,
        *,
        limit: int | None = 10,
        max_length: int | None = None,
        loose: bool = False,
    ) -> Loops:
        """The feedback loops, or those through one name, the best attested first."""
        coverage = None if through is None else self._finder().cover(through)
        search = Search(checked_limit(limit), checked_limit(max_length), loose)
        return find_loops(self._ledger(), coverage, search)

    def communities(self, *, seed: int = 0) -> Partition:
        """Groups of variables that link mostly among themselves. `.labels` has each one's group."""
        return find_communities(self.graph, seed)

    def topics(self, *, seed: int = 0) -> Partition:
        """Groups of variables with names of like meaning. `.labels` has each one's group."""
        return find_topics(self.graph, self._vectors.embed, seed)

    def stats(self, *, seed: int = 0, topics: bool = True) -> Stats:
        """Sizes, components, communities, loops and chains. Only topics need embeddings."""
        return describe(self._ledger(), self.topics(seed=seed) if topics else None, seed)

    def write_figures(self, stats: Stats, folder: str | os.PathLike[str]) -> list[Path]:
        """Draw `stats` as PNG files in a folder, beside the numbers in stats.json."""
        from causal_cartographer.drawing.picture import render

        written = write_figures(stats, Path(folder))
        if stats.variables:
            linked = stats.communities.labels
            scene = dot_views.whole(Sheet.of_variables(self.graph), linked)
            for name, groups in (("communities", stats.communities), ("topics", stats.topics)):
                if groups:
                    written.append(Path(folder) / f"{name}.png")
                    coloured = dot_views.coloured(scene, groups.labels)
                    written[-1].write_bytes(render(coloured, "png"))
        return written
