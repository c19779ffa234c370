"""Turn documents into a causal map, every arrow traced to a quote, and ask what if."""

from causal_cartographer.atlas import Atlas
from causal_cartographer.core.evidence import Document
from causal_cartographer.core.values import Setting
from causal_cartographer.errors import CartographerError, InputError, NotFoundError

__all__ = ["Atlas", "CartographerError", "Document", "InputError", "NotFoundError", "Setting"]
