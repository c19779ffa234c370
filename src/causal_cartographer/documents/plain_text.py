"""Plain text. It is kept as it is, unless it was plainly copied from printed pages."""

import re

from causal_cartographer.documents.decoding import read_text, tidy
from causal_cartographer.documents.inputs import OpenFile
from causal_cartographer.documents.layout import Line, Page, reflow
from causal_cartographer.documents.page_furniture import cut_at_page_numbers, without_running_lines
from causal_cartographer.documents.prose import Block, Prose, dateline

_BROKEN_WORD = re.compile(r"[^\W\d_]-\n[a-z]")
_RULE = re.compile(r"[-=_*~]{3,}")
_HASHES = re.compile(r"#{1,6} ")
_OPENING = 2000  # characters in which to look for a title and a date


def read_plain_text(file: OpenFile) -> Prose:
    pages = [tidy(page) for page in read_text(file).split("\f")]
    text = "\n".join(pages)
    is_printed = len(pages) > 2 or len(_BROKEN_WORD.findall(text)) > max(4, text.count("\n") / 25)
    date = dateline(text[:_OPENING].splitlines())
    if is_printed:
        return Prose(reflow(_without_furniture([_lines(page) for page in pages])), date=date)
    return Prose(_blocks(text if file.options.split else text[:_OPENING]), date=date, text=text)


def _blocks(text: str) -> list[Block]:
    lines = _lines(text)
    return reflow([lines]) if len(lines) > 1 else []


def _without_furniture(pages: list[Page]) -> list[Page]:
    return without_running_lines(pages) if len(pages) > 1 else cut_at_page_numbers(pages[0])


def _lines(text: str) -> Page:
    lines = []
    after_gap = False
    for number, raw in enumerate(text.splitlines()):
        words = " ".join(raw.split())
        if words and not _RULE.fullmatch(words):
            marked = _HASHES.match(words)
            starts = after_gap or (not number and words[0].isupper())
            lines.append(
                Line(
                    words[marked.end() if marked else 0 :],
                    starts_paragraph=starts,
                    level=int(bool(marked)),
                )
            )
        after_gap = not words or bool(_RULE.fullmatch(words))
    return lines
