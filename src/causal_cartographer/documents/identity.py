"""Ids for documents, which rest on their content and never on where or when they were read."""

import re
from dataclasses import replace

from causal_cartographer.core.evidence import Document

_HASH_LENGTH = 8


def slug(text: str, words: int = 4, length: int = 48) -> str:
    """
    >>> slug("Crude prices fell, as demand slumped.")
    'crude-prices-fell-as'
    """
    return "-".join(re.findall(r"[^\W_]+", text[:300].casefold())[:words])[:length].rstrip("-")


def with_id(document: Document, headings: str = "") -> Document:
    """One that has no id of its own is named by its date, first words and digest. A section is
    named by its headings, so that a citation says which part of the report it is from."""
    if document.id:
        return document
    words = slug(headings, words=12, length=64) or slug(document.text)
    parts = (document.date, words, document.digest[:_HASH_LENGTH])
    return replace(document, id="-".join(filter(None, parts)))


def twin_id(document: Document) -> str:
    """The id that a document takes when its own belongs to another text."""
    return f"{document.id}~{document.digest[:_HASH_LENGTH]}"
