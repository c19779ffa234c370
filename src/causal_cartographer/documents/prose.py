"""A file that is one piece of writing, and the documents that it makes: one, or one a section."""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from causal_cartographer.core.evidence import Document
from causal_cartographer.documents import limits
from causal_cartographer.documents.dates import date_or_none
from causal_cartographer.documents.decoding import tidy
from causal_cartographer.documents.identity import slug, with_id
from causal_cartographer.documents.inputs import OpenFile, Unreadable

_DATELINE = re.compile(
    r"(?:(?:date|published|updated|release date|released):? )?"
    r"(\d{4}-\d\d-\d\d"
    r"|(?:[a-z]+day,? )?(?:\d\d? )?[a-z]{3,9}\.?(?: \d\d?(?:st|nd|rd|th)?)?,? \d{4})",
    re.I,
)
_OPENING_LINES = 8
_LONG_REPORT = 20_000  # characters, or about eight pages
_SPLIT_HINT = "If its sections tell of different places or markets, --split keeps them apart."

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Block:
    """A paragraph, or a heading if it has a level. Level 1 is the highest."""

    text: str
    level: int = 0


@dataclass(frozen=True, slots=True)
class Prose:
    """`text` is given where the file's own spacing is kept; else the blocks are joined."""

    blocks: list[Block]
    title: str | None = None
    date: str | None = None
    id: str = ""
    address: str | None = None
    metadata: dict[str, Any] = field(default_factory=dict)
    text: str | None = None


def joined(blocks: list[Block]) -> str:
    return "\n\n".join(filter(None, (tidy(block.text) for block in blocks)))


def dateline(lines: Sequence[str]) -> str | None:
    """The date that stands on a line of its own near the top. A file's own time stamps are not
    used: they tell when it was last saved.

    >>> dateline(["Outlook 2025", "December 10, 2024", "Prices fell."])
    '2024-12-10'
    """
    found = (_DATELINE.fullmatch(line.strip()) for line in lines[:_OPENING_LINES])
    return next(filter(None, (date_or_none(each[1]) for each in found if each)), None)


def documents_of(prose: Prose, file: OpenFile) -> Iterator[Document]:
    text = tidy(prose.text) if prose.text else joined(prose.blocks)
    if not text:
        raise Unreadable("It has no text. Add a file that has some.")
    limits.check_length(len(text))
    first_heading = prose.blocks[0].text if prose.blocks and prose.blocks[0].level else ""
    title = " ".join(tidy(prose.title or first_heading).split()) or None
    whole = Document(
        prose.id, text, title, prose.date, prose.address or file.source, prose.metadata
    )
    sections = list(_sections(prose.blocks)) if file.options.split else []
    if len(sections) < 2:
        if len(text) > _LONG_REPORT and not file.options.split:
            log.info("%s is long, and is one document. %s", file.label, _SPLIT_HINT)
        yield whole
        return
    for headings, body in sections:
        yield _section(whole, [heading for heading in headings if heading != title], body)


def _sections(blocks: list[Block]) -> Iterator[tuple[list[str], str]]:
    """The text under each heading, with the headings above it."""
    above: list[Block] = []
    body: list[Block] = []
    for block in [*blocks, Block("", 1)]:
        if not block.level:
            body.append(block)
            continue
        if (text := joined(body)) and not _DATELINE.fullmatch(text):
            yield [" ".join(tidy(heading.text).split()) for heading in above], text
        above, body = [*(each for each in above if each.level < block.level), block], []


def _section(whole: Document, headings: list[str], text: str) -> Document:
    path = ": ".join(headings)
    place = {
        "report": whole.title,
        "part": "".join(headings[-2:-1]),
        "section": "".join(headings[-1:]),
    }
    section = replace(
        whole,
        id=whole.id and "-".join(filter(None, (whole.id, slug(path, words=12)))),
        text=text,
        title=", ".join(filter(None, (whole.title, path))) or None,
        metadata={name: value for name, value in place.items() if value} | whole.metadata,
    )
    return with_id(section, ": ".join(headings[-2:]))
