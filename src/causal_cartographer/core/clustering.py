"""Group the documents' own names into variables.

The result depends only on the set of names, the verdicts and the edits, never on the order in
which documents came. From the strongest rule to the weakest:

1. The user's merges and splits, the latest first.
2. Imported names stay apart from one another.
3. Names that are equal once normalised are one.
4. "Same" verdicts, the surest first, unless that would chain across a "different" one.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import product

from causal_cartographer.core.evidence import Definition, Edit, Verdict
from causal_cartographer.core.names import name_key

_EXACT = "="  # starts the unit of a name that is kept as it is spelt; no normalised name does


class Clusters:
    """Answers which group a name is in, and whether it runs against that group."""

    def __init__(
        self, imported: Sequence[Definition], verdicts: Sequence[Verdict], edits: Sequence[Edit]
    ) -> None:
        self._imported = imported
        self._exact = {definition.name for definition in imported}
        self._exact.update(name for edit in edits for name in _respelt(edit))
        self._leader: dict[str, tuple[str, int]] = {}
        self._apart: defaultdict[str, set[str]] = defaultdict(set)
        self._has_import = {_EXACT + definition.name for definition in imported}
        for edit in reversed(edits):
            self._apply(edit)
        pairs = [(self._key_unit(v.first), self._key_unit(v.second), v) for v in verdicts]
        for first, second, verdict in pairs:
            if verdict.same is False:
                self._separate(first, second)
        for first, second, verdict in sorted(pairs, key=lambda p: (-p[2].score, p[0], p[1])):
            if (
                verdict.same
                and not {self._find(first)[0], self._find(second)[0]} <= self._has_import
            ):
                self._join(first, second)

    def group(self, name: str) -> tuple[str, int]:
        """An id for the name's group, and -1 if the name was merged in as an inverse, else 1."""
        return self._find(self._unit(name))

    def _apply(self, edit: Edit) -> None:
        subject, other = ([self._unit(n) for n in names] for names in (edit.subject, edit.other))
        if edit.kind == "merge":
            flipped = {self._unit(name) for name in edit.detail.get("inverse", ())}
            for unit in subject + other:
                self._join(subject[0], unit, -1 if unit in flipped else 1)
        elif edit.kind == "rename":
            self._join(subject[0], self._unit(edit.detail["name"]))
        elif edit.kind == "split":
            moved = [self._unit(edit.detail["name"])] if edit.detail.get("name") else []
            moved += [] if edit.detail.get("worlds") else other
            for unit in moved:
                self._join(moved[0], unit)
            for first, second in product(subject, moved):
                self._separate(first, second)

    def _unit(self, name: str) -> str:
        return _EXACT + name if name in self._exact else self._key_unit(name_key(name))

    def _key_unit(self, key: str) -> str:
        return self._imported_by_key.get(key, key)

    @cached_property
    def _imported_by_key(self) -> Mapping[str, str]:
        ordered = sorted(self._imported, key=lambda definition: definition.name, reverse=True)
        by_alias = {name_key(alias): _EXACT + d.name for d in ordered for alias in d.aliases}
        return by_alias | {name_key(d.name): _EXACT + d.name for d in ordered}

    def _find(self, unit: str) -> tuple[str, int]:
        polarity = 1
        while unit in self._leader:
            unit, step = self._leader[unit]
            polarity *= step
        return unit, polarity

    def _separate(self, first: str, second: str) -> None:
        a, b = self._find(first)[0], self._find(second)[0]
        if a != b:
            self._apart[a].add(b)
            self._apart[b].add(a)

    def _join(self, first: str, second: str, polarity: int = 1) -> None:
        (a, a_polarity), (b, b_polarity) = self._find(first), self._find(second)
        if a == b or b in self._apart[a]:
            return
        self._leader[b] = (a, polarity * a_polarity * b_polarity)
        for rival in self._apart.pop(b, ()):
            self._separate(a, rival)
        if b in self._has_import:
            self._has_import.add(a)


def _respelt(edit: Edit) -> list[str]:
    """Names split from others that differ from them in spelling alone."""
    if edit.kind != "split" or edit.detail.get("worlds"):
        return []
    staying = {name_key(name) for name in edit.subject}
    return [name for name in edit.other if name_key(name) in staying]
