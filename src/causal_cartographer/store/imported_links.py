"""From a file's links to claims.

An atlas stores claims and derives links, while a file gives both. So the claims are filled in
until they derive the sign, support, belief and description that the file gave its link.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from causal_cartographer.core.belief import Reprints, weigh
from causal_cartographer.core.evidence import Claim, Edit, sign_of
from causal_cartographer.core.graph import Link
from causal_cartographer.core.text import counted
from causal_cartographer.store.atlas_schema import EvidenceEntry, LinkEntry

_DETAILS = ("description", "context", "type", "strength")
_BELIEF_TOLERANCE = 1e-6


def import_links(
    entries: Sequence[LinkEntry], reprints: Reprints, notes: list[str]
) -> tuple[list[Claim], list[Edit]]:
    """The claims, and a sign edit for each link whose own sign is not that of its evidence."""
    by_ends: defaultdict[tuple[str, str], list[LinkEntry]] = defaultdict(list)
    for entry in entries:
        if entry not in by_ends[entry.cause, entry.effect]:
            by_ends[entry.cause, entry.effect].append(entry)
    claims: list[Claim] = []
    edits: list[Edit] = []
    faults: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
    for ends, same in by_ends.items():
        own = [claim for entry in same for claim in _claims(entry, reprints)]
        claims += own
        if len(same) > 1:
            if {1, -1} <= {entry.sign for entry in same}:
                faults["The file lists both signs for"].append(ends)
            continue
        entry, link = same[0], weigh(*ends, own, reprints)
        if _overrules(entry, link):
            edits.append(Edit("sign", (entry.cause,), (entry.effect,), {"sign": entry.sign}))
            faults["A sign edit overrules the evidence of"].append(ends)
        if not _has_belief(link, entry) or entry.support not in (None, link.support):
            faults["Support and belief were recounted from the evidence of"].append(ends)
    notes += [
        f'{fault} {counted(len(some), "link")}, such as "{some[0][0]}" -> "{some[0][1]}".'
        for fault, some in faults.items()
    ]
    return claims, edits


def _claims(entry: LinkEntry, reprints: Reprints) -> list[Claim]:
    ends = entry.cause, entry.effect
    if entry.evidence:
        claims = _completed([_claim(entry, each) for each in entry.evidence], entry, reprints)
    else:
        own = {name: getattr(entry, name) for name in (*_DETAILS, "sign", "confidence", "function")}
        sources = 1 if entry.support is None else entry.support
        claims = [Claim(*ends, origin="imported", sources=sources, **own)]
    if entry.belief is None:
        return claims
    link = weigh(*ends, claims, reprints)
    if _has_belief(link, entry) or not link.support or any(c.confidence for c in claims):
        return claims
    agreement = max(link.votes) / sum(link.votes) if all(link.votes) else 1
    confidence = 1 - math.pow(max(1 - entry.belief / agreement, 0), 1 / link.support)
    return [replace(claim, confidence=round(confidence, 15)) for claim in claims]


def _claim(link: LinkEntry, entry: EvidenceEntry) -> Claim:
    parts = entry.known
    parts["origin"] = entry.origin or ("stated" if entry.quote and entry.world else "imported")
    if "sign" not in entry.model_fields_set:
        parts["sign"] = link.sign or sign_of(entry.cause_direction, entry.effect_direction)
    for name in ("confidence", "function"):
        parts[name] = getattr(link, name) if parts[name] is None else parts[name]
    return Claim(link.cause, link.effect, **parts)


def _completed(claims: list[Claim], entry: LinkEntry, reprints: Reprints) -> list[Claim]:
    """Give the link's details to evidence that is silent on them. What is left, be it another
    description or more support than the evidence shows, becomes a claim of the file's own."""
    ends = entry.cause, entry.effect
    link = weigh(*ends, claims, reprints)
    given = {name: part for name in _DETAILS if (part := getattr(entry, name)) is not None}
    if silent := {name: part for name, part in given.items() if getattr(link, name) is None}:
        claims = [replace(claim, **silent) for claim in claims]
    other = {name: part for name, part in given.items() if getattr(link, name) not in (None, part)}
    unquoted = max((entry.support or 0) - link.support, 0)
    if not (other or unquoted):
        return claims
    # Imported claims with no world count as one source, whose weight is that of the heaviest.
    shared = max((c.sources for c in claims if not c.world and c.origin == "imported"), default=0)
    own = Claim(*ends, origin="imported", sign=entry.sign, sources=shared + unquoted, **other)
    return [*claims, replace(own, origin="assumed") if link.assumed and not unquoted else own]


def _overrules(entry: LinkEntry, link: Link) -> bool:
    if "sign" not in entry.model_fields_set:
        return False
    return entry.sign != link.sign or (link.contested and entry.contested is False)


def _has_belief(link: Link, entry: LinkEntry) -> bool:
    return entry.belief is None or abs(link.belief - entry.belief) < _BELIEF_TOLERANCE
