"""JSON schemas, as engines and providers need them."""

import copy
from collections.abc import Iterator
from typing import Any

# Builds of the engine that use llguidance would otherwise let a model write spaces for ever.
_COMPACT = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}


def schema_grammar(schema: dict[str, Any]) -> str:
    """The embedded engine's grammar for a schema, with no room for fields that nobody asked for."""
    import xllamacpp

    closed = copy.deepcopy(schema)
    for part in _objects(closed):
        if part.get("properties"):
            part.setdefault("additionalProperties", False)
    return str(xllamacpp.json_schema_to_grammar(closed | {"x-guidance": _COMPACT}))


def has_free_keys(schema: dict[str, Any]) -> bool:
    """Whether it holds a mapping, which a provider's strict mode would force to be empty.

    >>> has_free_keys({"type": "object", "additionalProperties": {"type": "number"}})
    True
    """
    return any(not part.get("properties") for part in _objects(schema))


def _objects(node: object) -> Iterator[dict[str, Any]]:
    if isinstance(node, dict):
        if node.get("type") == "object":
            yield node
        node = list(node.values())
    if isinstance(node, list):
        for child in node:
            yield from _objects(child)
