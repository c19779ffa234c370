"""The formats of graph files, and which reader or writer handles each."""

import re
from collections.abc import Callable, Iterable
from pathlib import PurePath

from causal_cartographer.core.evidence import Evidence
from causal_cartographer.core.graph import Graph
from causal_cartographer.errors import InputError
from causal_cartographer.store import diagrams, link_lists
from causal_cartographer.store.atlas_json import graph_to_json, json_text

IMPORT_FORMATS = ("json", "gml", "graphml", "csv")
EXPORT_FORMATS = ("json", "gml", "graphml", "gexf", "dot", "dagitty", "mermaid", "csv")

_SUFFIXES = {"gv": "dot", "mmd": "mermaid", "dag": "dagitty"}
_OPENINGS = {
    "json": re.compile(r'\s*\{\s*["}]'),
    "graphml": re.compile(r"\s*<.*?\bgraphml\b|\s*<graphml", re.DOTALL),
    "gml": re.compile(r"(?:\s*(?:#|Creator\b|Version\b).*+)*+\s*graph\s*\["),
}
_OPENING_BYTES = 8192


def checked_format(format: str, known: Iterable[str]) -> str:
    if format.lower() not in known:
        raise InputError(f'"{format}" is not one of the formats here. Give {_either(known)}.')
    return format.lower()


def format_by_suffix(name: str) -> str | None:
    suffix = PurePath(name).suffix.lower().lstrip(".")
    return suffix if suffix in EXPORT_FORMATS else _SUFFIXES.get(suffix)


def write_graph(graph: Graph, format: str) -> str:
    if format in ("gml", "graphml", "gexf"):
        from causal_cartographer.store import networks

        writers = {
            "gml": networks.write_gml,
            "graphml": networks.write_graphml,
            "gexf": networks.write_gexf,
        }
        return writers[format](graph)
    if format == "json":
        return json_text(graph_to_json(graph))
    writers = {
        "dot": diagrams.write_dot,
        "dagitty": diagrams.write_dagitty,
        "mermaid": diagrams.write_mermaid,
        "csv": link_lists.write_csv,
    }
    return writers[format](graph)


def read_graph(
    content: bytes, label: str, format: str | None, decoded: Callable[[], str]
) -> tuple[Evidence, list[str]]:
    """The records in a file, and notes for the user. `decoded` gives its content as text, for
    the formats that do not say how they are encoded."""
    from causal_cartographer.store.atlas_json_import import evidence_from_json, parse_json

    format = checked_format(format, IMPORT_FORMATS) if format else _detect(content, label)
    notes: list[str] = []
    data: object
    if format == "json":
        data = parse_json(content, label)
    elif format == "csv":
        data, notes = link_lists.read_csv(decoded(), label)
    else:
        from causal_cartographer.store.networks_import import read_gml, read_graphml

        data, notes = (
            read_gml(decoded(), label) if format == "gml" else read_graphml(content, label)
        )
    evidence, more = evidence_from_json(data, label)
    return evidence, notes + more


def _detect(content: bytes, label: str) -> str:
    # Without marks and zero bytes, the syntax reads the same in UTF-8, 16 and 32.
    opening = content[:_OPENING_BYTES].replace(b"\0", b"").decode("ascii", "ignore")
    if not content.strip():
        raise InputError(f"{label} is empty. Name a file that holds a graph.")
    if opening.startswith("SQLite format"):
        raise InputError(f"{label} is a database. If it is an atlas, `ctg export` it first.")
    found = next((name for name, start in _OPENINGS.items() if start.match(opening)), None)
    format = found or format_by_suffix(label) or "csv"
    if format not in IMPORT_FORMATS:
        raise InputError(
            f"{label} is {format}, which is only written. Give {_either(IMPORT_FORMATS)}."
        )
    return format


def _either(formats: Iterable[str]) -> str:
    *others, last = formats
    return f"{', '.join(others)} or {last}"
