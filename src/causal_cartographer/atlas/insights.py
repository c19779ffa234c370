"""The analyst's questions: concepts, drivers, effects, changes and disagreements."""

import os
from collections.abc import Sequence
from pathlib import Path
from weakref import WeakKeyDictionary

from causal_cartographer.analysis.concept_edits import grouping_edit, vocabulary_edit
from causal_cartographer.analysis.concepts import Concept, ConceptIndex
from causal_cartographer.analysis.lookup import Coverage, Finder
from causal_cartographer.atlas.base import AtlasBase
from causal_cartographer.core.evidence import Evidence
from causal_cartographer.core.graph import Graph

# A graph is derived anew after every change, so its concepts can live exactly as long as it does.
_INDEXES: WeakKeyDictionary[Graph, ConceptIndex] = WeakKeyDictionary()


def finder(atlas: AtlasBase) -> Finder:
    """Names and concepts come from the whole atlas, so that no filter changes what they mean."""
    whole, vectors = atlas.within().graph, atlas._vectors
    if whole not in _INDEXES:
        _INDEXES[whole] = ConceptIndex(whole, atlas._store.edits(), vectors.embed)
    return Finder(whole, _INDEXES[whole], vectors.embed, vectors.embed_once)


class Insights(AtlasBase):
    def concepts(self) -> list[Concept]:
        """Every concept with its variables, those in the most documents first."""
        return finder(self).index.concepts(self.graph)

    def cover(self, name: str, *, exact: bool = False, broad: bool = False) -> Coverage:
        """The variables that a name stands for: itself, its synonyms and its narrower kinds."""
        return finder(self).cover(name, exact=exact, broad=broad)

    def group(self, names: Sequence[str], *, under: str | None) -> list[Concept]:
        """Put variables or whole concepts under a heading. With None, each stands alone."""
        found = finder(self)
        names = [names] if isinstance(names, str) else names
        headings = {name: found.heading(name) if under else None for name in names}
        variables = [
            found.graph.variable(member)
            for name, heading in headings.items()
            for member in (found.index.members[heading] if heading else [name])
        ]
        heading = under and (found.heading(under) or under)
        edit = grouping_edit(heading, variables, list(filter(None, headings.values())))
        self._store.save(Evidence(edits=[edit]))
        found = finder(self)
        now = dict.fromkeys(found.index.concept_of[variable.name] for variable in variables)
        return [found.index.concept(each, found.graph) for each in now]

    def load_vocabulary(self, path: str | os.PathLike[str]) -> list[Concept]:
        """Take concepts from the user's file, as one edit. It also governs later documents."""
        edit = vocabulary_edit(Path(path))
        self._store.save(Evidence(edits=[edit]))
        found = finder(self)
        return [found.index.concept(heading, found.graph) for heading in edit.subject]
