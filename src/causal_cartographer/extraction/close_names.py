"""Find the names that are close enough to a new one to be worth judging."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence

from causal_cartographer.extraction.name_guards import acronym, family, why_different
from causal_cartographer.extraction.name_judge import LEAST_SIMILARITY
from causal_cartographer.models.encoder import Floats
from causal_cartographer.store.name_index import Pair
from causal_cartographer.store.vectors import StoredVectors

_CELLS_AT_ONCE = 4_000_000


class Catalogue:
    """Names by `family`. A family's vectors are fetched when it is first searched, and kept."""

    def __init__(self, names: Iterable[str]) -> None:
        self._families: defaultdict[Hashable, set[str]] = defaultdict(set)
        self._spelt_out: defaultdict[str | None, set[str]] = defaultdict(set)
        self._matrices: dict[Hashable, _Matrix] = {}
        self.update(names, ())

    def update(self, new: Iterable[str], gone: Iterable[str]) -> None:
        for name in gone:
            self._families[family(name)].remove(name)
            self._spelt_out[acronym(name)].remove(name)
            if matrix := self._matrices.get(family(name)):
                matrix.remove(name)
        for name in new:
            self._families[family(name)].add(name)
            self._spelt_out[acronym(name)].add(name)

    def close_pairs(self, names: Collection[str], vectors: StoredVectors) -> dict[Pair, float]:
        """Each of `names` with those here that are like it and that no guard keeps apart."""
        by_family = defaultdict(list)
        for name in sorted(names):
            if self._has_another(kind := family(name), name):
                by_family[kind].append(name)
        acronyms = list(self._acronyms(names))
        # In one go, since a hosted embedder would else be called for each family.
        wanted = [name for kind in by_family for name in (*by_family[kind], *self._unfetched(kind))]
        vectors.prepare([*wanted, *(name for pair in acronyms for name in pair)])
        close = {pair: _similarity(*vectors.embed(pair)) for pair in acronyms}
        for kind, some in by_family.items():
            matrix = self._matrices.setdefault(kind, _Matrix())
            matrix.extend(unfetched := self._unfetched(kind), vectors.embed(unfetched))
            close.update(matrix.near(some, vectors.embed(some)))
        return {pair: value for pair, value in close.items() if not why_different(*pair)}

    def _has_another(self, kind: Hashable, name: str) -> bool:
        return any(other != name for other in self._families.get(kind, ()))

    def _unfetched(self, kind: Hashable) -> list[str]:
        matrix = self._matrices.get(kind)
        return sorted(self._families[kind].difference(matrix.rows if matrix else ()))

    def _acronyms(self, names: Iterable[str]) -> Iterator[Pair]:
        """No cosine sees these, and they cross families."""
        for name in names:
            yield from (_pair(name, long) for long in self._spelt_out.get(name, ()))
            if (short := acronym(name)) and short in self._families.get(family(short), ()):
                yield _pair(name, short)


class _Matrix:
    """Vectors by name, with rows to spare, so that one more seldom copies them all."""

    def __init__(self) -> None:
        import numpy as np

        self.rows: dict[str, int] = {}
        self._names: list[str] = []
        self._vectors: Floats = np.zeros((0, 0), np.float32)

    def extend(self, names: Sequence[str], vectors: Floats) -> None:
        import numpy as np

        if not names:
            return
        start, end = len(self._names), len(self._names) + len(names)
        if end > len(self._vectors):
            before = self._vectors
            self._vectors = np.empty((end + end // 4, vectors.shape[1]), np.float32)
            if start:
                self._vectors[:start] = before[:start]
        self._vectors[start:end] = vectors
        self.rows.update(zip(names, range(start, end), strict=True))
        self._names += names

    def remove(self, name: str) -> None:
        """The last row takes its place."""
        if (row := self.rows.pop(name, None)) is not None and (last := self._names.pop()) != name:
            self._names[row], self.rows[last] = last, row
            self._vectors[row] = self._vectors[len(self._names)]

    def near(self, names: Sequence[str], vectors: Floats) -> Iterator[tuple[Pair, float]]:
        import numpy as np

        known = self._vectors[: len(self._names)]
        step = max(_CELLS_AT_ONCE // len(known), 1)
        for start in range(0, len(names), step):
            rough = vectors[start : start + step] @ known.T >= LEAST_SIMILARITY - 0.01
            for place, is_near in enumerate(rough, start):
                rows = np.flatnonzero(is_near)
                # Again in 64 bits, which hold it exactly: the product above rounds by its shape.
                exact = known[rows].astype(float) @ vectors[place].astype(float)
                for row, cosine in zip(rows.tolist(), exact.tolist(), strict=True):
                    similarity = round(cosine, 4)
                    if similarity >= LEAST_SIMILARITY and self._names[row] != names[place]:
                        yield _pair(names[place], self._names[row]), similarity


def _similarity(first: Floats, second: Floats) -> float:
    return round(float(first.astype(float) @ second.astype(float)), 4)


def _pair(first: str, second: str) -> Pair:
    return (first, second) if first < second else (second, first)
