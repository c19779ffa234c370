"""A graph for networkx, and in the formats that networkx writes: GML, GraphML and GEXF."""

import io
import json
import re
from collections.abc import Callable
from typing import Any

import networkx as nx

from causal_cartographer.core.evidence import Observation
from causal_cartographer.core.graph import Graph, Link, Variable
from causal_cartographer.core.profiles import all_values
from causal_cartographer.core.text import printable
from causal_cartographer.store.atlas_json import Json, link_to_json, variable_to_json, world_to_json
from causal_cartographer.store.diagrams import distinct
from causal_cartographer.store.link_lists import flat_link

WORLD_KEY = re.compile(r"world_[0-9]+")
_AUTHORS_TYPES = {"number": "float", "boolean": "boolean"}
# DoWhy searches a graph's text for these to tell its format, or whether it is a file's name.
_FORMAT_HINTS = re.compile(r"\.(?=txt|dot|gml)|\{")


def to_networkx(graph: Graph) -> "nx.DiGraph[str]":
    """Nodes and edges have the fields of atlas JSON. A node's `worlds` maps ids to its values,
    and the graph's `worlds` maps them to the documents."""
    worlds = {world.id: world_to_json(world) for world in graph.worlds.values()}
    network: nx.DiGraph[str] = nx.DiGraph()
    for name, variable in graph.variables.items():
        network.add_node(name, **variable_to_json(variable), worlds={})
    for world in worlds.values():
        for name, seen in world.pop("values").items():
            network.nodes[name]["worlds"][world["id"]] = seen
    network.add_edges_from((*ends, link_to_json(link)) for ends, link in graph.links.items())
    network.graph["worlds"] = worlds
    return network


def write_gml(graph: Graph) -> str:
    """The layout of the paper's code: a `world_N` block on a node for each value, and "None" for
    what is missing. What that layout lacks, such as signs, goes under further keys."""
    own_keys = all(map(WORLD_KEY.fullmatch, graph.worlds))
    keys = {id_: id_ if own_keys else f"world_{n}" for n, id_ in enumerate(graph.worlds)}
    # networkx reads these two labels as an empty list and an empty tuple.
    labels = distinct(graph.variables, lambda name: name + " " if name in ("[]", "()") else name)
    network: nx.DiGraph[str] = nx.DiGraph()
    for name, variable in graph.variables.items():
        network.add_node(labels[name], **_gml_node(variable))
    for world in graph.worlds.values():
        about = {"key": keys[world.id], "id": world.id, "title": world.title, "date": world.date}
        network.graph.setdefault("world", []).append(_given(about))
        for name, values in all_values(world).items():
            if values[0].modality == "observed":
                network.nodes[labels[name]][keys[world.id]] = _gml_value(values)
    for link in graph.links.values():
        network.add_edge(labels[link.cause], labels[link.effect], **_gml_edge(link))
    text = "\n".join(nx.generate_gml(network)) + "\n"
    return _FORMAT_HINTS.sub(lambda found: f"&#{ord(found[0])};", text)


def _gml_node(variable: Variable) -> Json:
    values = list(variable.values) if isinstance(variable.values, tuple) else variable.values
    layout = {
        "name": variable.name,
        "description": variable.description,
        "type": _AUTHORS_TYPES.get(variable.type, "string"),
        "values": values,
    }
    own = {"kind": variable.type, "aliases": list(variable.aliases) or None}
    return _with_none(layout) | _given(own | {"formula": variable.formula})


def _gml_value(values: list[Observation]) -> Json:
    best = values[0]
    quotes = (seen.quote for seen in values if seen.quote and seen.setting == best.setting)
    layout = {
        "supporting_text_snippets": list(dict.fromkeys(quotes)),
        "current_value": best.trend if best.value is None else best.value,
        "contextual_information": best.context,
    }
    # GML has no truth values and only small whole numbers, so the exact setting goes beside it.
    return _with_none(layout) | {"setting": json.dumps(best.setting.to_json())}


def _gml_edge(link: Link) -> Json:
    cells = flat_link(link)
    layout = {
        "cause": link.cause,
        "effect": link.effect,
        "description": link.description,
        "type": link.type,
        "contextual_information": link.context,
        "strength": link.strength,
        "confidence": link.belief,
        "function": next((claim.function for claim in link.evidence if claim.function), None),
    }
    own = ("sign", "support", "belief", "origin", "quote")
    return _with_none(layout) | {key: cells[key] for key in own if key in cells}


def write_graphml(graph: Graph) -> str:
    return _written(nx.write_graphml_xml, _flat_network(graph))


def write_gexf(graph: Graph) -> str:
    network = _flat_network(graph)
    for *_, attributes in network.edges(data=True):
        if "type" in attributes:  # in GEXF, an edge's type says whether it is directed
            attributes["link_type"] = attributes.pop("type")
    # Equal atlases must give equal bytes, so the day of writing is left out.
    return re.sub(r'<meta lastmodifieddate="[^"]*"', "<meta", _written(nx.write_gexf, network))


def _written(write: Callable[[Any, io.BytesIO], None], network: "nx.DiGraph[str]") -> str:
    content = io.BytesIO()
    write(network, content)
    return content.getvalue().decode().rstrip() + "\n"


def _flat_network(graph: Graph) -> "nx.DiGraph[str]":
    """XML formats take only plain cells, so a list is written as JSON."""
    ids = distinct(graph.variables, _xml_text)
    network: nx.DiGraph[str] = nx.DiGraph()
    for name, variable in graph.variables.items():
        cells = variable_to_json(variable) | {"aliases": list(variable.aliases) or None}
        cells |= {"name": None, "label": ids[name], "worlds": len(graph.worlds_of(name))}
        network.add_node(ids[name], **_xml_cells(cells))
    for link in graph.links.values():
        strength = None if link.strength is None else str(link.strength)
        cells = flat_link(link) | {"strength": strength}
        network.add_edge(ids[link.cause], ids[link.effect], **_xml_cells(cells))
    return network


def _xml_cells(cells: Json) -> Json:
    def plain(cell: object) -> object:
        cell = json.dumps(cell) if isinstance(cell, list) else cell
        return _xml_text(cell) if isinstance(cell, str) else cell

    return {key: plain(cell) for key, cell in _given(cells).items()}


def _xml_text(text: str) -> str:
    """XML cannot hold most control characters, even as references."""
    return printable(text).replace("\ufffe", r"\ufffe").replace("\uffff", r"\uffff")


def _given(cells: Json) -> Json:
    return {key: cell for key, cell in cells.items() if cell is not None}


def _with_none(cells: Json) -> Json:
    return {key: "None" if cell is None else cell for key, cell in cells.items()}
