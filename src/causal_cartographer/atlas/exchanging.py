"""Graphs in and out."""

import os
from dataclasses import replace as with_changes
from pathlib import Path
from typing import TYPE_CHECKING

from causal_cartographer.atlas.base import AtlasBase
from causal_cartographer.core.derive import derive
from causal_cartographer.core.excerpts import around_variable, around_world
from causal_cartographer.core.graph import Graph
from causal_cartographer.core.scope import Scope
from causal_cartographer.documents.inputs import Upload
from causal_cartographer.documents.whole_files import read_whole
from causal_cartographer.errors import InputError
from causal_cartographer.store import graph_formats
from causal_cartographer.store.atlas_json import atlas_to_json, json_text
from causal_cartographer.store.files import write_atomically
from causal_cartographer.store.importing import ImportReport, store_import

if TYPE_CHECKING:
    import networkx as nx


class Exchanging(AtlasBase):
    def import_graph(
        self,
        file: str | os.PathLike[str] | Upload,
        *,
        format: str | None = None,
        encoding: str | None = None,
        replace: bool = False,
    ) -> ImportReport:
        """Add a graph from atlas JSON, GML, GraphML or a CSV list of links: all of it, or none.

        With `replace`, it overwrites worlds of the same id, and what earlier imports said.
        """
        whole = read_whole(file, encoding)
        evidence, notes = graph_formats.read_graph(whole.content, whole.label, format, whole.text)
        report = store_import(self._store, evidence, replace)
        return with_changes(report, notes=(*notes, *report.notes))

    def export(
        self,
        format: str = "json",
        *,
        around: str | None = None,
        hops: int = 1,
        world: str | None = None,
    ) -> str:
        """The graph as json, gml, graphml, gexf, dot, dagitty, mermaid or csv.

        `around` limits it to the variables within `hops` links of one, and `world` to what one
        document says. The JSON of a whole atlas is lossless.
        """
        format = graph_formats.checked_format(format, graph_formats.EXPORT_FORMATS)
        if format == "json" and around is None and world is None and self._scope == Scope():
            evidence = self._store.load()
            return json_text(atlas_to_json(derive(evidence), evidence))
        return graph_formats.write_graph(self._part(around, hops, world), format)

    def export_file(
        self,
        path: str | os.PathLike[str],
        *,
        format: str | None = None,
        around: str | None = None,
        hops: int = 1,
        world: str | None = None,
    ) -> None:
        """Write `export` to a file, whole or not at all. Its name gives the default format."""
        target = Path(path).expanduser()
        if target.exists() and self.exists and target.samefile(self.path):
            raise InputError(f"{target} is the atlas itself. Name another file.")
        format = format or graph_formats.format_by_suffix(target.name)
        if format is None:
            raise InputError(f"The name {target} does not tell a format. Give --format.")
        write_atomically(
            target, self.export(format, around=around, hops=hops, world=world).encode()
        )

    def to_networkx(
        self, *, around: str | None = None, hops: int = 1, world: str | None = None
    ) -> "nx.DiGraph[str]":
        """A new `DiGraph` whose nodes and edges have the fields of atlas JSON."""
        from causal_cartographer.store.networks import to_networkx

        return to_networkx(self._part(around, hops, world))

    def _part(self, around: str | None, hops: int, world: str | None) -> Graph:
        graph = self.graph if world is None else around_world(self.graph, world)
        return graph if around is None else around_variable(graph, around, hops)
