"""A graph as atlas JSON: sorted, with no clock times, so that equal atlases give equal bytes."""

import hashlib
import json
import re
from collections import defaultdict
from dataclasses import fields
from typing import Any

from causal_cartographer.core.evidence import (
    Claim,
    Definition,
    Edit,
    Evidence,
    Observation,
    Verdict,
)
from causal_cartographer.core.graph import Graph, Link, Variable, World
from causal_cartographer.core.profiles import VariableProfile, WorldProfile

FORMAT = "causal-atlas"
VERSION = 1

Json = dict[str, Any]

_DEFAULTS = {
    record: [(field.name, field.default) for field in fields(record)]
    for record in (Claim, Definition, Edit, Observation, Verdict)
}
_encode = json.JSONEncoder(ensure_ascii=False).encode
# What JSON lets through, yet a terminal or a line reader acts on.
_UNSAFE = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def graph_to_json(graph: Graph) -> Json:
    return {
        "format": FORMAT,
        "version": VERSION,
        "variables": [variable_to_json(variable) for variable in graph.variables.values()],
        "links": [link_to_json(link) for link in graph.links.values()],
        "worlds": [world_to_json(world) for world in graph.worlds.values()],
    }


def atlas_to_json(graph: Graph, evidence: Evidence) -> Json:
    """The graph of `evidence`, and the records behind it if the graph alone would lose some.

    The records are whole, so this is never for a graph that was filtered or cut down.
    """
    data = graph_to_json(graph)
    if not _graph_says_all(evidence):
        data["readings"] = {
            "graph_digest": graph_digest(data),
            "readers": {s.document.id: s.reader for s in evidence.sources if s.reader},
            "definitions": _sorted_records(evidence.definitions),
            "claims": _sorted_records(evidence.claims),
            "observations": [_given_fields(each) for each in evidence.observations],
        }
        data["verdicts"] = [_given_fields(each) for each in evidence.verdicts]
        data["edits"] = [_given_fields(each) for each in evidence.edits]
    return data


def _graph_says_all(evidence: Evidence) -> bool:
    """Whether every name was imported as it stands, with no reading, verdict or edit."""
    imported = {each.name for each in evidence.definitions if each.world is None}
    return (
        not (evidence.edits or evidence.verdicts or any(s.reader for s in evidence.sources))
        and len(imported) == len(evidence.definitions)
        and all(claim.cause in imported and claim.effect in imported for claim in evidence.claims)
        and all(seen.name in imported for seen in evidence.observations)
    )


def _sorted_records(records: list[Claim] | list[Definition]) -> list[Json]:
    given = (_given_fields(record) for record in records)
    return sorted(given, key=lambda record: (record.get("world", ""), repr(record)))


def json_text(data: Json) -> str:
    """One variable, link, world or record to a line, so that two exports can be compared."""
    return _UNSAFE.sub(lambda found: json.dumps(found[0])[1:-1], _laid_out(data, "")) + "\n"


def _laid_out(value: object, indent: str) -> str:
    inner = indent + " "
    if isinstance(value, dict) and value:
        lines = (f"{_encode(key)}: {_laid_out(each, inner)}" for key, each in value.items())
        return "{\n" + ",\n".join(inner + line for line in lines) + f"\n{indent}}}"
    if isinstance(value, list) and value:
        return "[\n" + ",\n".join(inner + _encode(each) for each in value) + f"\n{indent}]"
    return _encode(value)


def graph_digest(data: Json) -> str:
    """Shows on import whether someone changed the graph after it was exported."""
    digest = hashlib.sha256()
    for part in ("variables", "links", "worlds"):
        for item in data.get(part) or ():
            digest.update(json.dumps(_whole_numbers(item), sort_keys=True).encode())
    return digest.hexdigest()


def _whole_numbers(value: Any) -> Any:
    """Write 1.0 as 1, as most other JSON tools do when they save a file."""
    if isinstance(value, dict):
        return {key: _whole_numbers(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_whole_numbers(each) for each in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def variable_to_json(variable: Variable) -> Json:
    return {field.name: _plain(getattr(variable, field.name)) for field in fields(variable)}


def link_to_json(link: Link) -> Json:
    details = {name: getattr(link, name) for name in ("description", "context", "type", "strength")}
    evidence = [
        {"origin": claim.origin, **_given_fields(claim, "cause", "effect"), "sign": claim.sign}
        for claim in link.evidence
    ]
    return {
        "cause": link.cause,
        "effect": link.effect,
        "sign": link.sign,
        "contested": link.contested,
        "support": link.support,
        "belief": link.belief,
        **{name: detail for name, detail in details.items() if detail is not None},
        "evidence": evidence,
    }


def world_to_json(world: World) -> Json:
    values = {name: _given_fields(seen, "name", "world") for name, seen in world.values.items()}
    others: defaultdict[str, list[Json]] = defaultdict(list)
    for seen in world.other_values:
        others[seen.name].append(_given_fields(seen, "name", "world"))
    extras = {"other_values": dict(others), "error": world.error, "dropped": dict(world.dropped)}
    return {
        "id": world.id,
        "title": world.title,
        "date": world.date,
        "source": world.source,
        "metadata": dict(world.metadata),
        "state": world.state,
        "text": world.text,
        "values": values,
        **{name: extra for name, extra in extras.items() if extra},
    }


def profile_to_json(profile: VariableProfile | WorldProfile) -> Json:
    """A variable or world as in atlas JSON, with its `kind` and its links."""
    if isinstance(profile, WorldProfile):
        links = [link_to_json(link) for link in profile.links]
        return {"kind": "world", **world_to_json(profile.world), "links": links}
    return {
        "kind": "variable",
        **variable_to_json(profile.variable),
        "causes": [link_to_json(link) for link in profile.causes],
        "effects": [link_to_json(link) for link in profile.effects],
        "observations": [
            {**_given_fields(seen, "name"), "date": profile.worlds[seen.world].date}
            for seen in profile.values
        ],
    }


def _given_fields(record: Claim | Observation | Definition | Verdict | Edit, *omit: str) -> Json:
    """A record's fields, less those that have their default."""
    return {
        name: _plain(value)
        for name, default in _DEFAULTS[type(record)]
        if (value := getattr(record, name)) != default and name not in omit
    }


def _plain(value: object) -> object:
    return list(value) if isinstance(value, tuple) else value
