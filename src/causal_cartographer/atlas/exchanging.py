"""Graphs in and out."""

import os
from dataclasses import replace as with_changes
from pathlib import Path
from typing import TYPE_CHECKING

from causal_cartographer.atlas.drawing import Drawing
from causal_cartographer.core.derive import derive
from causal_cartographer.core.excerpts import around_variable, around_world
from causal_cartographer.core.file_names import expanded
from causal_cartographer.core.garbage import collector_paused
from causal_cartographer.core.graph import Graph
from causal_cartographer.core.scope import Scope
from causal_cartographer.documents.inputs import Upload
from causal_cartographer.documents.whole_files import read_whole
from causal_cartographer.drawing.page import self_contained
from causal_cartographer.drawing.scene import PICTURE_FORMATS, Colouring, Level, Scene
from causal_cartographer.errors import InputError
from causal_cartographer.reasoning.answers import Answer
from causal_cartographer.store import graph_formats
from causal_cartographer.store.atlas_json import atlas_to_json, json_text
from causal_cartographer.store.files import write_atomically
from causal_cartographer.store.importing import ImportReport, store_import

if TYPE_CHECKING:
    import networkx as nx

FORMATS = (*graph_formats.EXPORT_FORMATS, *PICTURE_FORMATS)


class Exchanging(Drawing):
    @collector_paused()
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

    @collector_paused()
    def export(
        self,
        format: str = "json",
        *,
        around: str | None = None,
        hops: int = 1,
        world: str | None = None,
    ) -> str:
        """The graph as json, gml, graphml, gexf, dot, dagitty, mermaid, csv, html or svg.

        `around` limits it to the variables within `hops` links of one, and `world` to what one
        document says. The JSON of a whole atlas is lossless.
        """
        format = graph_formats.checked_format(format, FORMATS)
        if format == "png":
            raise InputError("A PNG file is not text. Use `export_file` or `draw`.")
        if format in PICTURE_FORMATS:
            return self.draw(format=format, around=around, hops=hops, world=world).decode()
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
        """Write any format to a file, whole or not at all. Its name gives the default format."""
        format = format_for(path, format)
        if format in PICTURE_FORMATS:
            self.draw(format=format, around=around, hops=hops, world=world, out=path)
        else:
            self._write(path, self.export(format, around=around, hops=hops, world=world).encode())

    def draw(
        self,
        subject: Answer | Scene | None = None,
        *,
        format: str | None = None,
        around: str | None = None,
        hops: int = 1,
        world: str | None = None,
        whole: bool = False,
        colour: Colouring = "community",
        out: str | os.PathLike[str] | None = None,
    ) -> bytes:
        """A picture as svg (the default) or png, or the explorer as one html file that opens on it.

        It shows an answer, what is `around` a name, what one `world` says, the `whole` map, or
        else the main concepts. With `out` it is also written there, as that name's format.
        """
        wanted = format_for(out, format) if out else format or "svg"
        format = graph_formats.checked_format(wanted, PICTURE_FORMATS)
        is_part = around is not None or world is not None
        if sum([subject is not None, is_part, whole]) > 1:
            raise InputError("Draw one thing: an answer, a part (--around, --world) or --whole.")
        if isinstance(subject, Answer):
            subject = self._map().answer(subject)
        elif is_part:
            subject = self._part_scene(around, hops, world)
        elif whole:
            subject = self._map().whole(colour)
        if format == "html":
            content = self._page(self._part(around, hops, world), subject)
        else:
            from causal_cartographer.drawing.picture import render

            content = render(subject or self._map("concepts").summary(colour), format)
        if out:
            self._write(out, content)
        return content

    def to_networkx(
        self, *, around: str | None = None, hops: int = 1, world: str | None = None
    ) -> "nx.DiGraph[str]":
        """A new `DiGraph` whose nodes and edges have the fields of atlas JSON."""
        from causal_cartographer.store.networks import to_networkx

        return to_networkx(self._part(around, hops, world))

    def _part(self, around: str | None, hops: int, world: str | None) -> Graph:
        graph = self.graph if world is None else around_world(self.graph, world)
        return graph if around is None else around_variable(graph, around, hops)

    def _part_scene(self, around: str | None, hops: int, world: str | None) -> Scene:
        if around is None:
            return self._map().told_by(world or "")
        graph = self._part(None, hops, world)
        level: Level = "variables" if graph.find_variable(around) else "concepts"
        return self._map_of(graph, level).around(around, hops)

    def _page(self, graph: Graph, start: Scene | None) -> bytes:
        maps = self._map_of(graph, "concepts"), self._map_of(graph, "variables")
        return self_contained(*maps, self._status_of(graph), start).encode()

    def _write(self, path: str | os.PathLike[str], content: bytes) -> None:
        target = expanded(path)
        if target.exists() and self.exists and target.samefile(self.path):
            raise InputError(f"{target} is the atlas itself. Name another file.")
        write_atomically(target, content)


def format_for(path: str | os.PathLike[str], format: str | None) -> str:
    """The format asked for, or else the one that the file's name tells."""
    name = Path(path).name
    suffix = Path(name).suffix.lower().lstrip(".")
    format = format or (suffix if suffix in FORMATS else graph_formats.format_by_suffix(name))
    if format is None:
        formats = ", ".join(FORMATS)
        raise InputError(f"The name {path} does not tell a format. Give --format: {formats}.")
    return graph_formats.checked_format(format, FORMATS)
