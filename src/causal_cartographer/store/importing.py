"""Add an imported graph's records to an atlas, so that importing it twice changes nothing."""

from dataclasses import dataclass

from causal_cartographer.core.evidence import Evidence
from causal_cartographer.errors import InputError
from causal_cartographer.store.evidence_store import EvidenceStore


@dataclass(frozen=True, slots=True)
class ImportReport:
    """What the file held, and anything that the user should know about it."""

    variables: int
    links: int
    worlds: int
    notes: tuple[str, ...] = ()


def store_import(store: EvidenceStore, incoming: Evidence, replace: bool) -> None:
    """A world whose id is taken by a different one is refused, unless `replace` is set."""
    with store.changing() as connection:
        stored = store.load()
        if not replace:
            _refuse_clashes(stored, incoming)
        old_claims = {claim for claim in stored.claims if claim.world is None}
        old_names = {each.name for each in stored.definitions if each.world is None}
        # A name that the file only mentions must not wipe what an earlier import said of it.
        definitions = [
            each
            for each in incoming.definitions
            if each.world or each.name not in old_names or each != type(each)(each.name)
        ]
        connection.executemany(
            "DELETE FROM definitions WHERE world IS NULL AND name = ?",
            [(each.name,) for each in definitions if not each.world and each.name in old_names],
        )
        store.save(
            Evidence(
                incoming.sources,
                definitions,
                [claim for claim in incoming.claims if claim not in old_claims],
                incoming.observations,
                incoming.verdicts,
                [edit for edit in incoming.edits if edit not in stored.edits],
            )
        )


def _refuse_clashes(stored: Evidence, incoming: Evidence) -> None:
    shared = {s.document.id for s in stored.sources} & {s.document.id for s in incoming.sources}
    before, after = _contents(stored, shared), _contents(incoming, shared)
    if clashes := sorted(world for world in shared if before[world] != after[world]):
        more = f" (and {len(clashes) - 1} more)" if len(clashes) > 1 else ""
        raise InputError(
            f'The atlas already has a different world "{clashes[0]}"{more}. '
            "Use --replace to overwrite it, or import into another atlas."
        )


def _contents(evidence: Evidence, worlds: set[str]) -> dict[str, set[object]]:
    contents: dict[str, set[object]] = {
        source.document.id: {source.document.text}
        for source in evidence.sources
        if source.document.id in worlds
    }
    for records in (evidence.claims, evidence.observations):
        for record in records:
            if record.world in contents:
                contents[record.world].add(record)
    return contents
