"""GML, in the layout of the paper's code or any other, and GraphML, as atlas JSON.

Nothing in a file is evaluated: the Python source in a link's `function` is kept as text.
"""

import io
import json
import math
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any
from xml.etree.ElementTree import ParseError

import networkx as nx
from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from causal_cartographer.core.edits import parse_sign
from causal_cartographer.core.text import counted
from causal_cartographer.core.values import parse_setting
from causal_cartographer.errors import InputError
from causal_cartographer.store.atlas_json import FORMAT, VERSION, Json
from causal_cartographer.store.foreign import TYPES, read_share, read_strength, with_evidence
from causal_cartographer.store.networks import WORLD_KEY

Cells = Mapping[str, Any]

# networkx reports a malformed file by whatever error its parser happens to meet.
_PARSER_FAULTS = (
    nx.NetworkXError,
    ParseError,
    ValueError,
    TypeError,
    LookupError,
    AttributeError,
    RecursionError,
)
_LINK_READERS: dict[str, Callable[[Any], Any]] = {
    "sign": parse_sign,
    "support": lambda count: int(str(count).removesuffix(".0")),
    "belief": read_share,
    "confidence": read_share,
    "strength": read_strength,
    **dict.fromkeys(("description", "context", "type", "function"), str),
}


def read_gml(text: str, label: str) -> tuple[Json, list[str]]:
    try:
        network = nx.parse_gml(text.split("\n"), label="id")
    except _PARSER_FAULTS as error:
        raise _unreadable(label, "GML", error) from None
    return _to_atlas(network, label, '"directed 1"')


def read_graphml(content: bytes, label: str) -> tuple[Json, list[str]]:
    try:
        fromstring(content)  # refuses entities, which networkx's parser would expand
        with warnings.catch_warnings(action="ignore"):
            network = nx.read_graphml(io.BytesIO(content))
    except DefusedXmlException:
        raise InputError(f"{label} declares XML entities. Remove its DOCTYPE.") from None
    except _PARSER_FAULTS as error:
        raise _unreadable(label, "GraphML", error) from None
    for cells in (cells for _, cells in network.nodes(data=True)):
        cells.update(network.graph.get("node_default", {}) | cells)
        cells.update({key: _decoded(cells[key]) for key in ("values", "aliases") if key in cells})
    for *_, cells in network.edges(data=True):
        cells.update(network.graph.get("edge_default", {}) | cells)
    return _to_atlas(network, label, 'edgedefault="directed"')


def _unreadable(label: str, kind: str, error: Exception) -> InputError:
    reason = str(error).split("\n")[0][:160].rstrip(".")
    return InputError(f"{label} cannot be read as {kind}: {reason}. Correct it, or give --format.")


def _to_atlas(network: "nx.Graph[Any]", label: str, directed: str) -> tuple[Json, list[str]]:
    if not network.is_directed():
        raise InputError(
            f"{label} is an undirected graph, so it has no causes. If each edge runs from its "
            f"source to its target, mark the graph {directed}."
        )
    nodes = {node: _present(cells) for node, cells in network.nodes(data=True)}
    names = {node: _name(node, cells) for node, cells in nodes.items()}
    variables = [_variable(names[node], cells) for node, cells in nodes.items()]
    worlds = _worlds(network.graph, list(zip(variables, nodes.values(), strict=True)))
    unread: list[str] = []
    links = [
        {"cause": names[source], "effect": names[target], **_link(_present(cells), unread)}
        for source, target, cells in network.edges(data=True)
    ]
    notes = [
        f"Left out {counted(len(unread), 'attribute')} of links as unreadable, such as {first}."
        for first in unread[:1]
    ]
    parts = {"variables": variables, "links": links, "worlds": worlds}
    return {"format": FORMAT, "version": VERSION, **parts}, notes


def _present(cells: Cells) -> Json:
    """The paper's code writes "None" for what is missing. A label is never missing so."""
    return {
        key: cell
        for key, cell in cells.items()
        if (cell not in ("None", "", [], ()) or (key, cell) == ("label", "None"))
        and not (isinstance(cell, float) and not math.isfinite(cell))
    }


def _name(node: object, cells: Cells) -> str:
    return str(cells.get("label", cells.get("name", node)))


def _variable(name: str, cells: Cells) -> Json:
    kind = TYPES.get(str(cells.get("kind", cells.get("type"))).casefold())
    values = cells.get("values")
    if values is not None and not isinstance(values, str):
        values = [each for each in _listed(values) if isinstance(each, str | int | float)]
        if kind == "boolean":
            values = [_truth(each) for each in values]
        elif kind is None and values and all(isinstance(each, str) for each in values):
            kind = "trend" if all(_setting(each).get("trend") for each in values) else "category"
    texts = {key: str(cells[key]) for key in ("description", "formula") if key in cells}
    aliases = [str(alias) for alias in _listed(cells.get("aliases"))]
    return {"name": name, "type": kind, "values": values, "aliases": aliases, **texts}


def _worlds(about: Cells, nodes: list[tuple[Json, Json]]) -> list[Json]:
    worlds: dict[str, Json] = {}
    for listed in _listed(about.get("world")):
        if isinstance(listed, dict) and {"key", "id"} <= listed.keys():
            fields = (field for field in ("id", "title", "date") if field in listed)
            worlds[str(listed["key"])] = {field: str(listed[field]) for field in fields}
    for variable, cells in nodes:
        for key, block in cells.items():
            if not (WORLD_KEY.fullmatch(key) and isinstance(block, dict)):
                continue
            world, name = worlds.setdefault(key, {"id": key}), variable["name"]
            if values := list(_values(variable, _present(block))):
                world.setdefault("values", {})[name] = values[0]
                world.setdefault("other_values", {})[name] = values[1:]
    return list(worlds.values())


def _values(variable: Json, block: Cells) -> Iterator[Json]:
    """One value for each of the block's quotes, so that none is lost."""
    given, exact = block.get("current_value"), _decoded(block.get("setting"))
    if isinstance(exact, dict):
        value = exact
    elif variable["type"] == "category" and isinstance(given, str):
        value = {"value": given}
    else:
        value = _setting(_truth(given) if variable["type"] == "boolean" else given)
    if "contextual_information" in block:
        value = value | {"context": str(block["contextual_information"])}
    quotes = [str(quote) for quote in _listed(block.get("supporting_text_snippets"))]
    yield from (value | {"quote": quote} for quote in quotes)
    if value and not quotes:
        yield value


def _setting(given: object) -> Json:
    if given is None or not str(given).strip():
        return {}
    if not isinstance(given, str | int | float):
        return {"value": ", ".join(map(str, _listed(given)))}
    setting = parse_setting(given)
    # In a document, "higher" is against the time before, which is a trend.
    trend = {"higher": "up", "lower": "down", "same": "flat"}.get(setting.change or "")
    return {"trend": trend} if trend else setting.to_json()


def _link(cells: Json, unread: list[str]) -> Json:
    aliases = {"context": "contextual_information", "sign": "polarity"}
    link: Json = {}
    for key, read in _LINK_READERS.items():
        if (cell := cells.get(key, cells.get(aliases.get(key, key)))) is not None:
            try:
                link[key] = read(cell)
            except (InputError, ValueError):
                unread.append(f'the {key} "{cell}"')
    if "belief" in link:  # our own GML repeats it as the confidence
        link.pop("confidence", None)
    quote = str(cells["quote"]) if "quote" in cells else None
    return with_evidence(link, quote, cells.get("origin"))


def _truth(value: object) -> object:
    return bool(value) if value in (0, 1) else value


def _listed(cell: object) -> list[Any]:
    return [] if cell is None else list(cell) if isinstance(cell, list | tuple) else [cell]


def _decoded(cell: object) -> object:
    """A list or an object that was written as JSON, or else the cell as it is."""
    with suppress(ValueError, RecursionError):
        if isinstance(cell, str) and cell.startswith(("[", "{")):
            return json.loads(cell, parse_constant=str)
    return cell
