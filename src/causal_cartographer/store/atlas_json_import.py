"""Check atlas JSON and turn it into evidence."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from causal_cartographer.core.derive import derive
from causal_cartographer.core.evidence import (
    Claim,
    Definition,
    Document,
    Evidence,
    Observation,
    Source,
)
from causal_cartographer.core.graph import Graph
from causal_cartographer.core.names import formula_references
from causal_cartographer.errors import InputError
from causal_cartographer.store import atlas_schema as schema
from causal_cartographer.store.atlas_json import FORMAT, VERSION, graph_digest

_SHARED_WITH_EVIDENCE = ("sign", "description", "context", "type", "strength", "function")


def graph_from_json(data: object, label: str = "The graph") -> Graph:
    return derive(evidence_from_json(data, label)[0])


def evidence_from_json(data: object, label: str) -> tuple[Evidence, list[str]]:
    """The records that `data` holds, and notes for the user. `label` names it in errors."""
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise InputError(
            f'{label} is not atlas JSON: it lacks "format": "{FORMAT}". '
            "To read documents, use `ctg add`."
        )
    if data.get("version") != VERSION:
        raise InputError(
            f'{label} has "version": {data.get("version")!r}, and this release reads {VERSION}. '
            "Correct it, or upgrade causal-cartographer."
        )
    try:
        atlas = schema.AtlasFile.model_validate(data)
    except ValidationError as error:
        fault = error.errors()[0]
        place = "".join(f"[{p}]" if isinstance(p, int) else f".{p}" for p in fault["loc"])
        raise InputError(f"{label}, at {place.lstrip('.')}: {fault['msg']}. Correct it.") from None
    notes = [f'Ignored the unknown key "{key}".' for key in sorted(set(_unknown_keys(atlas)))]
    sources = [_source(world, atlas.readings) for world in atlas.worlds]
    if atlas.readings and atlas.readings.graph_digest == graph_digest(data):
        records = atlas.readings
        evidence = Evidence(
            sources, records.definitions, records.claims, records.observations, atlas.verdicts
        )
        evidence.edits = atlas.edits
    else:
        if atlas.readings:
            notes.append("Its graph was changed after export, so the graph was taken as it stands.")
        evidence = _from_graph(atlas, sources, label)
    _check(evidence, label)
    return evidence, notes


def _source(world: schema.WorldEntry, readings: schema.Readings | None) -> Source:
    text, metadata = world.text or "", world.metadata or {}
    document = Document(world.id, text, world.title, world.date, world.source, metadata)
    reader = readings.readers.get(world.id) if readings else None
    return Source(document, world.state, reader, world.error, world.dropped or {})


def _from_graph(atlas: schema.AtlasFile, sources: list[Source], label: str) -> Evidence:
    definitions: dict[str, Definition] = {}
    for v in atlas.variables:
        if v.name in definitions:
            raise InputError(f'{label} lists the variable "{v.name}" twice. Keep one.')
        aliases = tuple(v.aliases or ())
        definitions[v.name] = Definition(
            v.name, None, v.description, v.type, v.values, aliases, v.formula
        )
    claims = [claim for link in atlas.links for claim in _claims(link)]
    observations = [seen for world in atlas.worlds for seen in _observations(world)]
    linked = {(claim.cause, claim.effect) for claim in claims}
    for name in [*(end for ends in linked for end in ends), *(seen.name for seen in observations)]:
        if name not in definitions:
            definitions[name] = Definition(name)
    for definition in definitions.values():
        for parent in formula_references(definition.formula or ""):
            if parent not in definitions:
                raise InputError(
                    f'{label}: the formula of "{definition.name}" names "{parent}", which is not '
                    "one of its variables. Add it, or correct the formula."
                )
            if (parent, definition.name) not in linked:
                claims.append(Claim(parent, definition.name, origin="imported"))
    return Evidence(sources, list(definitions.values()), claims, observations)


def _claims(link: schema.LinkEntry) -> Iterator[Claim]:
    """One claim for each piece of evidence, filled in from the link where it is silent."""
    entries = link.evidence or [schema.EvidenceEntry(sources=max(link.support or 1, 1))]
    own_words = any(entry.model_fields_set >= {"sign"} for entry in entries)
    shared = {} if own_words else {name: getattr(link, name) for name in _SHARED_WITH_EVIDENCE}
    if not own_words and (link.belief is not None or link.confidence is not None):
        count = max(len({entry.world for entry in entries}), entries[0].sources)
        combined = link.confidence if link.belief is None else link.belief
        shared["confidence"] = 1 - math.pow(1 - (combined or 0), 1 / count)
    overruled = link.sign is not None and all(entry.sign != link.sign for entry in entries)
    for entry in entries:
        given = {name: value for name, value in entry if name in schema.EvidenceEntry.model_fields}
        given["origin"] = entry.origin or ("stated" if entry.quote and entry.world else "imported")
        parts: dict[str, Any] = shared | {k: v for k, v in given.items() if v is not None}
        claim = Claim(link.cause, link.effect, **parts)
        yield replace(claim, sign=link.sign) if overruled else claim


def _observations(world: schema.WorldEntry) -> Iterator[Observation]:
    others = ((name, seen) for name, some in (world.other_values or {}).items() for seen in some)
    for name, seen in (*(world.values or {}).items(), *others):
        given = {field: getattr(seen, field) for field in schema.ValueEntry.model_fields}
        yield Observation(name, world.id, **given)


def _unknown_keys(atlas: schema.AtlasFile) -> Iterator[str]:
    evidence = (entry for link in atlas.links for entry in link.evidence or ())
    values = (seen for world in atlas.worlds for seen in (world.values or {}).values())
    for entries in ([atlas], atlas.variables, atlas.links, atlas.worlds, evidence, values):
        for entry in entries:
            yield from entry.model_extra or ()


def _check(evidence: Evidence, label: str) -> None:
    texts: dict[str, str] = {}
    for source in evidence.sources:
        if source.document.id in texts:
            raise InputError(f'{label} lists the world "{source.document.id}" twice. Keep one.')
        texts[source.document.id] = source.document.text
    for records in (evidence.definitions, evidence.claims, evidence.observations):
        for world in {record.world for record in records if record.world} - texts.keys():
            raise InputError(f'{label} cites the world "{world}" but does not list it. Add it.')
    evidence.claims = [_located(claim, texts, label) for claim in evidence.claims]


def _located(claim: Claim, texts: dict[str, str], label: str) -> Claim:
    """Hold a stated claim to its quote, and find the offsets where they are left out."""
    text = texts.get(claim.world or "")
    if claim.origin != "stated" or not text or not claim.quote:
        return claim
    if claim.start is None and (start := text.find(claim.quote)) >= 0:
        return replace(claim, start=start, end=start + len(claim.quote))
    if text[claim.start : claim.end] != claim.quote:
        raise InputError(
            f'{label}: the quote for "{claim.cause}" -> "{claim.effect}" is not at its place in '
            f'the text of "{claim.world}". Correct it, or give it "origin": "imported".'
        )
    return claim
