"""What goes from the graph when documents are taken out."""

from collections.abc import Sequence
from dataclasses import dataclass

from causal_cartographer.core.derive import derive
from causal_cartographer.core.edit_log import edit_log
from causal_cartographer.core.evidence import Evidence
from causal_cartographer.core.graph import not_found
from causal_cartographer.core.names import nearest_names
from causal_cartographer.core.naming import Naming
from causal_cartographer.errors import InputError


@dataclass(frozen=True, slots=True)
class Removal:
    """The worlds removed, the variables and links that rested on them alone, and the numbers of
    the edits that have become dormant."""

    worlds: tuple[str, ...]
    variables: tuple[str, ...]
    links: tuple[tuple[str, str], ...]
    dormant_edits: tuple[int, ...]


def check_removable(evidence: Evidence, worlds: Sequence[str]) -> None:
    known = _ids(evidence)
    if not worlds:
        raise InputError("Name the worlds to remove. `ctg worlds` lists them.")
    for world in worlds:
        if world not in known:
            raise not_found("world", world, nearest_names(world, known), "`ctg worlds` lists them")


def removal(before: Evidence, after: Evidence) -> Removal:
    old, new, naming = derive(before), derive(after), Naming(after)
    # A variable that lost the document which named it lives on under another of its names.
    heirs = {name: naming.variables_of([name, *v.aliases]) for name, v in old.variables.items()}
    lost_links = (
        (cause, effect)
        for cause, effect in old.links
        if not any((c, e) in new.links for c in heirs[cause] for e in heirs[effect])
    )
    logs = zip(edit_log(before), edit_log(after), strict=True)
    return Removal(
        tuple(sorted(_ids(before) - _ids(after))),
        tuple(name for name, heir in heirs.items() if not heir),
        tuple(lost_links),
        tuple(now.number for then, now in logs if now.dormant and not then.dormant),
    )


def _ids(evidence: Evidence) -> set[str]:
    return {source.document.id for source in evidence.sources}
