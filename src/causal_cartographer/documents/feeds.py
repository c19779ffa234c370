"""RSS and Atom: a document for each entry. Nothing is fetched."""

import io
import re
from collections.abc import Iterator
from typing import Any

from causal_cartographer.documents import limits
from causal_cartographer.documents.dates import date_or_none
from causal_cartographer.documents.decoding import text_stream
from causal_cartographer.documents.inputs import OpenFile, Record, Unreadable

_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*>")
_ENTRY = re.compile(r"<(?:\w+:)?(?:item|entry)[\s>]")
_END = re.compile(r"</(?:\w+:)?(?:rss|feed|RDF)\s*>")


def read_feed(file: OpenFile) -> Iterator[Record | Unreadable]:
    import feedparser

    limits.check_size(file.size, limits.WHOLE_FILE_BYTES)
    with text_stream(file) as stream:
        text = stream.read()
    # A stream, since feedparser would take a string for a path or an address.
    parsed = feedparser.parse(io.BytesIO(_DECLARATION.sub("", text).strip().encode()))
    if not parsed.get("version"):
        raise Unreadable("It is not RSS or Atom. For a web page give --format html.")
    lines = [n for n, line in enumerate(text.split("\n"), 1) for _ in _ENTRY.finditer(line)]
    is_cut_short = parsed.bozo and not _END.search(text)
    for index, entry in enumerate(parsed.entries[: -1 if is_cut_short else None]):
        line = lines[index] if len(lines) == len(parsed.entries) else None
        yield Record(_fields(dict(entry)) | {"feed": parsed.feed.get("title")}, line)
    if is_cut_short:
        raise Unreadable("The feed is cut short. Download it again.", lines[-1] if lines else None)


def _fields(entry: dict[str, Any]) -> dict[str, Any]:
    contents = (content.value for content in entry.get("content", []))
    return {
        "id": entry.get("id"),
        "title": entry.get("title"),
        "text": max(contents, key=len, default="") or entry.get("summary") or entry.get("title"),
        "date": _date(entry, "published") or _date(entry, "updated"),
        "url": entry.get("link"),
        "author": entry.get("author"),
        "tags": [tag.term for tag in entry.get("tags", [])] or None,
    }


def _date(entry: dict[str, Any], name: str) -> str | None:
    """The day as written. feedparser knows more spellings, but gives the day in Greenwich."""
    parsed = entry.get(f"{name}_parsed")
    return date_or_none(entry.get(name)) or (parsed and "{}-{}-{}".format(*parsed))
