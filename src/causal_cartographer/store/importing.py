"""Add an imported graph's records to an atlas, so that importing it twice changes nothing."""

from collections import defaultdict
from dataclasses import dataclass, fields, replace

from causal_cartographer.core.derive import derive
from causal_cartographer.core.evidence import Claim, Definition, Evidence
from causal_cartographer.core.text import counted
from causal_cartographer.errors import InputError
from causal_cartographer.store.evidence_store import EvidenceStore


@dataclass(frozen=True, slots=True)
class ImportReport:
    """What the file held, and anything that the user should know about it."""

    variables: int
    links: int
    worlds: int
    notes: tuple[str, ...] = ()


def store_import(store: EvidenceStore, incoming: Evidence, overwrite: bool) -> ImportReport:
    """A world whose id is taken by a different one is refused, unless `overwrite` is set. That
    also replaces what earlier imports said of the same links and variables."""
    graph = derive(incoming)
    with store.changing() as connection:
        stored = store.load()
        if clashes := _clashing_worlds(stored, incoming):
            if not overwrite:
                more = f" (and {len(clashes) - 1} more)" if len(clashes) > 1 else ""
                raise InputError(
                    f'The atlas already has a different world "{clashes[0]}"{more}. '
                    "Use --replace to overwrite it, or import into another atlas."
                )
            store.remove(clashes)  # so that the cached replies to the old text go too
        earlier = [claim for claim in stored.claims if claim.world is None]
        if overwrite:
            ends = {(claim.cause, claim.effect) for claim in incoming.claims if not claim.world}
            connection.executemany(
                "DELETE FROM claims WHERE world IS NULL AND cause = ? AND effect = ?", ends
            )
            earlier = []
        definitions = _updated(stored.definitions, incoming.definitions, overwrite)
        connection.executemany(
            "DELETE FROM definitions WHERE world IS NULL AND name = ?",
            [(each.name,) for each in definitions if not each.world],
        )
        claims, notes = _new_claims(earlier, incoming.claims)
        edits = [edit for edit in incoming.edits if edit not in stored.edits]
        store.save(replace(incoming, definitions=definitions, claims=claims, edits=edits))
    return ImportReport(len(graph.variables), len(graph.links), len(graph.worlds), notes)


def _updated(stored: list[Definition], new: list[Definition], overwrite: bool) -> list[Definition]:
    """Where the file is silent on a variable, what an earlier import said of it stays."""
    earlier = {each.name: each for each in stored if each.world is None}

    def update(definition: Definition) -> Definition:
        old = earlier.get(definition.name)
        if definition.world or not old or (overwrite and definition != Definition(old.name)):
            return definition
        parts = {field.name: getattr(definition, field.name) for field in fields(definition)}
        parts["aliases"] = tuple(dict.fromkeys(old.aliases + definition.aliases))
        return replace(old, **{name: part for name, part in parts.items() if part is not None})

    return [update(definition) for definition in new]


def _new_claims(earlier: list[Claim], new: list[Claim]) -> tuple[list[Claim], tuple[str, ...]]:
    """The claims that add something to those of earlier imports, and a note on disagreements."""
    known: defaultdict[tuple[str, str], list[Claim]] = defaultdict(list)
    for claim in earlier:
        known[claim.cause, claim.effect].append(claim)
    added, opposed = [], set()
    for claim in new:
        ends = claim.cause, claim.effect
        old = [] if claim.world else known.get(ends, [])
        if not old or claim not in (*old, Claim(*ends, origin="imported")):
            added.append(claim)
            if claim.sign and any(each.sign == -claim.sign for each in old):
                opposed.add(ends)
    if not opposed:
        return added, ()
    cause, effect = min(opposed)
    return added, (
        f"An earlier import gave the opposite sign to {counted(len(opposed), 'link')}, such as "
        f'"{cause}" -> "{effect}". Both are kept; use --replace to keep this file\'s alone.',
    )


def _clashing_worlds(stored: Evidence, incoming: Evidence) -> list[str]:
    old = {source.document.id: source.document for source in stored.sources}
    new = {s.document.id: s.document for s in incoming.sources if s.document.id in old}
    before, after = _records(stored, set(new)), _records(incoming, set(new))
    return sorted(w for w in new if old[w] != new[w] or before[w] != after[w])


def _records(evidence: Evidence, worlds: set[str]) -> dict[str, set[object]]:
    found: dict[str, set[object]] = {world: set() for world in worlds}
    for records in (evidence.definitions, evidence.claims, evidence.observations):
        for record in records:
            if record.world in found:
                found[record.world].add(record)
    return found
