"""Graphs in and out."""

import json
import os
from pathlib import Path

from causal_cartographer.atlas.base import AtlasBase
from causal_cartographer.store.atlas_json import atlas_to_json
from causal_cartographer.store.atlas_json_import import evidence_from_json
from causal_cartographer.store.importing import ImportReport, store_import


class Exchanging(AtlasBase):
    def import_graph(self, path: str | os.PathLike[str], *, replace: bool = False) -> ImportReport:
        evidence, notes = evidence_from_json(json.loads(Path(path).read_bytes()), str(path))
        store_import(self._store, evidence, replace)
        links = {(claim.cause, claim.effect) for claim in evidence.claims}
        names = {definition.name for definition in evidence.definitions}
        return ImportReport(len(names), len(links), len(evidence.sources), tuple(notes))

    def export(self, format: str = "json") -> str:
        return json.dumps(atlas_to_json(self.graph, self._store.load()), ensure_ascii=False)
