"""Turn documents into a causal map, every arrow traced to a quote, and ask what if."""

from causal_cartographer.atlas import Atlas
from causal_cartographer.core.evidence import Document
from causal_cartographer.core.values import Setting
from causal_cartographer.documents.inputs import FileOptions, Upload
from causal_cartographer.errors import (
    BudgetError,
    CartographerError,
    InputError,
    ModelError,
    ModelUnavailableError,
    NotFoundError,
    StorageError,
)
from causal_cartographer.extraction.reports import AddProgress, AddReport
from causal_cartographer.reasoning.answers import Answer, Step

__all__ = [
    "AddProgress",
    "AddReport",
    "Answer",
    "Atlas",
    "BudgetError",
    "CartographerError",
    "Document",
    "FileOptions",
    "InputError",
    "ModelError",
    "ModelUnavailableError",
    "NotFoundError",
    "Setting",
    "Step",
    "StorageError",
    "Upload",
]
