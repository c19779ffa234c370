"""Decide which names mean one variable: retrieval proposes pairs, guards and the model judge."""

from causal_cartographer.models.model import Model
from causal_cartographer.store.evidence_store import EvidenceStore
from causal_cartographer.store.vectors import StoredVectors


def merge_names(store: EvidenceStore, model: Model | None, vectors: StoredVectors) -> int:
    """Bring the verdicts up to date with the atlas's names. Gives the number left pending."""
    return 0
