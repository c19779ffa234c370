"""Check atlas JSON and turn it into evidence."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from pydantic import ValidationError

from causal_cartographer.core.belief import Reprints
from causal_cartographer.core.derive import derive
from causal_cartographer.core.edit_log import check_edit
from causal_cartographer.core.evidence import (
    Claim,
    Definition,
    Document,
    Evidence,
    Observation,
    Source,
    Verdict,
)
from causal_cartographer.core.formulas import parse_formula
from causal_cartographer.core.graph import Graph
from causal_cartographer.errors import InputError
from causal_cartographer.store import atlas_schema as schema
from causal_cartographer.store.atlas_json import FORMAT, VERSION, graph_digest
from causal_cartographer.store.imported_links import import_links


def graph_from_json(data: object, label: str = "The graph") -> Graph:
    return derive(evidence_from_json(data, label)[0])


def parse_json(content: bytes, label: str) -> object:
    """NaN and Infinity, which Python writes for missing numbers, are read as null."""
    try:
        return json.loads(content, parse_constant=lambda _: None)
    except json.JSONDecodeError as error:
        fix = "To read documents, use `ctg add`" if error.msg == "Extra data" else "Correct it"
        raise InputError(
            f"{label}, line {error.lineno}: this is not valid JSON ({error.msg}). {fix}."
        ) from None
    except UnicodeDecodeError:
        raise InputError(f"{label} is not Unicode text. Save it as UTF-8.") from None
    except (ValueError, RecursionError):
        raise InputError(
            f"{label} nests too deeply, or has too long a number. Correct it."
        ) from None


def evidence_from_json(data: object, label: str) -> tuple[Evidence, list[str]]:
    """The records that `data` holds, and notes for the user. `label` names it in errors."""
    atlas, unchanged = _validated(data, label)
    notes = [f'Ignored the unknown key "{key}".' for key in sorted(set(_unknown_keys(atlas)))]
    _refuse_repeats("variable", (variable.name for variable in atlas.variables), label)
    _refuse_repeats("world", (world.id for world in atlas.worlds), label)
    for position, edit in enumerate(atlas.edits):
        try:
            check_edit(edit)
        except InputError as fault:
            reason = str(fault).rstrip(".")
            raise InputError(f"{label}, at edits[{position}]: {reason}. Correct it.") from None

    sources = [_source(world, atlas.readings) for world in atlas.worlds]
    if atlas.readings and unchanged:
        evidence = _from_readings(atlas.readings, sources, label)
    else:
        evidence = _from_graph(atlas, sources, label, notes)
    if atlas.readings and not unchanged:
        # The graph shows the verdicts and edits already, and they could undo the change.
        notes.append("Its graph was changed after export, so the graph was taken as it stands.")
        evidence.edits += [edit for edit in atlas.edits if edit.kind == "concept"]
    else:
        evidence.edits += atlas.edits
        evidence.verdicts = [
            Verdict(min(v.first, v.second), max(v.first, v.second), v.same, v.score)
            for v in atlas.verdicts
        ]
    _check_worlds(evidence, label)
    return evidence, notes


def _validated(data: object, label: str) -> tuple[schema.AtlasFile, bool]:
    """The checked file, and whether its graph is still the one that its readings gave."""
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
        json.dumps(data, ensure_ascii=False, allow_nan=False).encode()
        atlas = schema.AtlasFile.model_validate(data)
        return atlas, bool(atlas.readings and atlas.readings.graph_digest == graph_digest(data))
    except ValidationError as error:
        fault = error.errors()[0]
        place = "".join(f"[{p}]" if isinstance(p, int) else f".{p}" for p in fault["loc"])
        reason = "It is blank" if fault["type"] == "string_pattern_mismatch" else fault["msg"]
        raise InputError(f"{label}, at {place.lstrip('.')}: {reason}. Correct it.") from None
    except UnicodeEncodeError as error:
        near = error.object[max(error.start - 30, 0) : error.start]
        raise InputError(f"{label} has half a Unicode character after {near}. Remove it.") from None
    except (ValueError, RecursionError):
        raise InputError(
            f"{label} nests too deeply, or has an infinite number. Correct it."
        ) from None


def _refuse_repeats(kind: str, names: Iterable[str], label: str) -> None:
    for name, count in Counter(names).most_common(1):
        if count > 1:
            raise InputError(f'{label} lists the {kind} "{name}" twice. Keep one.')


def _source(world: schema.WorldEntry, readings: schema.Readings | None) -> Source:
    text, metadata = world.text or "", world.metadata or {}
    document = Document(world.id, text, world.title, world.date, world.source, metadata)
    reader = readings.readers.get(world.id) if readings else None
    return Source(document, world.state, reader, world.error, world.dropped or {})


def _definition(entry: schema.VariableEntry, world: str | None = None) -> Definition:
    aliases, formula = tuple(entry.aliases or ()), entry.formula or None
    return Definition(
        entry.name, world, entry.description, entry.type, entry.values, aliases, formula
    )


def _parents(definition: Definition, label: str) -> tuple[str, ...]:
    try:
        return parse_formula(definition.formula).parents if definition.formula else ()
    except InputError as fault:
        raise InputError(f'{label}, at the variable "{definition.name}": {fault}') from None


def _from_readings(readings: schema.Readings, sources: list[Source], label: str) -> Evidence:
    definitions = [_definition(record, record.world) for record in readings.definitions]
    for definition in definitions:
        _parents(definition, label)
    claims = [Claim(**record.known) for record in readings.claims]
    return Evidence(
        sources, definitions, claims, [Observation(**r.known) for r in readings.observations]
    )


def _from_graph(
    atlas: schema.AtlasFile, sources: list[Source], label: str, notes: list[str]
) -> Evidence:
    reprints = Reprints({source.document.id: source.document.text for source in sources})
    claims, edits = import_links(atlas.links, reprints, notes)
    observations = [seen for world in atlas.worlds for seen in _observations(world)]
    definitions = {variable.name: _definition(variable) for variable in atlas.variables}
    linked = dict.fromkeys((claim.cause, claim.effect) for claim in claims)
    for name in [*(end for ends in linked for end in ends), *(seen.name for seen in observations)]:
        if name not in definitions:
            definitions[name] = Definition(name)
    for definition in definitions.values():
        for parent in _parents(definition, label):
            if parent not in definitions:
                raise InputError(
                    f'{label}: the formula of "{definition.name}" names "{parent}", which is not '
                    "one of its variables. Add it, or correct the formula."
                )
            if (parent, definition.name) not in linked:
                claims.append(Claim(parent, definition.name, origin="imported"))
    return Evidence(sources, list(definitions.values()), claims, observations, edits=edits)


def _observations(world: schema.WorldEntry) -> Iterator[Observation]:
    others = ((name, seen) for name, some in (world.other_values or {}).items() for seen in some)
    for name, seen in (*(world.values or {}).items(), *others):
        yield Observation(name, world.id, **seen.known)


def _unknown_keys(atlas: schema.AtlasFile) -> Iterator[str]:
    evidence = (entry for link in atlas.links for entry in link.evidence or ())
    values = (seen for world in atlas.worlds for seen in (world.values or {}).values())
    for entries in ([atlas], atlas.variables, atlas.links, atlas.worlds, evidence, values):
        for entry in entries:
            yield from entry.model_extra or ()


def _check_worlds(evidence: Evidence, label: str) -> None:
    texts = {source.document.id: source.document.text for source in evidence.sources}
    for records in (evidence.definitions, evidence.claims, evidence.observations):
        for world in sorted({record.world for record in records if record.world} - texts.keys()):
            raise InputError(f'{label} cites the world "{world}" but does not list it. Add it.')
    evidence.claims = [_located(claim, texts, label) for claim in evidence.claims]


def _located(claim: Claim, texts: dict[str, str], label: str) -> Claim:
    """Hold a stated claim to its quote, and find its offsets where they are missing or wrong."""
    text, quote = texts.get(claim.world or ""), claim.quote
    if claim.origin != "stated" or not text or not quote:
        return claim
    at_place = claim.start is not None and text.startswith(quote, claim.start)
    start = (claim.start or 0) if at_place else text.find(quote)
    if start < 0:
        raise InputError(
            f'{label}: the quote for "{claim.cause}" -> "{claim.effect}" is not in the text of '
            f'"{claim.world}". Correct it, or give it "origin": "imported".'
        )
    if (claim.start, claim.end) == (start, start + len(quote)):
        return claim
    return replace(claim, start=start, end=start + len(quote))
