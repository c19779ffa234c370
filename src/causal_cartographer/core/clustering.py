"""Group the documents' own names into variables.

The result depends only on the set of names, the verdicts and the edits, never on the order in
which documents came. From the strongest rule to the weakest:

1. The user's merges, renames and splits, the latest first.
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

_EXACT = " "  # starts the unit of a name that is kept as it is spelt; no normalised name does


class Clusters:
    """Answers which group a name is in, and whether it runs against that group."""

    def __init__(
        self, imported: Sequence[Definition], verdicts: Sequence[Verdict], edits: Sequence[Edit]
    ) -> None:
        self._imported = imported
        self._exact = {definition.name for definition in imported}
        for edit in edits:
            if edit.kind == "split" and not edit.detail.get("worlds"):
                self._tell_apart(edit.subject, edit.other)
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
            groups = {self._find(first)[0], self._find(second)[0]}
            if verdict.same and not groups <= self._has_import:
                self._join(first, second)

    def group(self, name: str) -> tuple[str, int]:
        """An id for the name's group, and -1 if the name was merged in as an inverse, else 1."""
        return self._find(self.unit(name))

    def unit(self, name: str) -> str:
        """An id shared by the spellings that are one name before any verdict or merge."""
        return _EXACT + name if name in self._exact else self._key_unit(name_key(name))

    def _tell_apart(self, staying: Sequence[str], leaving: Sequence[str]) -> None:
        """Keep a spelling exactly if it was split from another spelling of the same name."""
        for names, rivals in ((leaving, staying), (staying, leaving)):
            taken = {self.unit(name) for name in rivals}
            self._exact.update([name for name in names if self.unit(name) in taken])

    def _apply(self, edit: Edit) -> None:
        if edit.kind not in ("merge", "rename", "split"):
            return
        inverse = edit.detail.get("inverse", ())
        new = [edit.detail["name"]] if edit.detail.get("name") else []
        if edit.kind != "split":
            self._join_all([*edit.subject, *edit.other, *new], inverse)
            return
        leaving = new
        if not edit.detail.get("worlds"):
            leaving = [*edit.other, *new]
            self._join_all(edit.subject, inverse)
            self._join_all(leaving, [*inverse, *new] if edit.other[0] in inverse else inverse)
        for first, second in product(edit.subject, leaving):
            self._separate(self.unit(first), self.unit(second))

    def _join_all(self, names: Sequence[str], inverse: Sequence[str]) -> None:
        for name in names[1:]:
            polarity = 1 if (name in inverse) == (names[0] in inverse) else -1
            self._join(self.unit(names[0]), self.unit(name), polarity)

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
