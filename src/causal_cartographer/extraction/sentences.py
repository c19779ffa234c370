"""Split text into sentences and passages, keeping exact offsets into the original."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

LONGEST_SENTENCE = 700  # characters; a table or a list with no full stops is cut at this length

_NEVER_ENDS = frozenset(
    """mr mrs ms dr prof st mt ft gov sen rep gen lt col sgt rev hon pres messrs vs v approx cf
    e.g i.e fig figs vol pp""".split()
)
_ENDS_UNLESS_NUMBER = frozenset(
    "no nos jan feb mar apr jun jul aug sep sept oct nov dec rs".split()
)
_SELDOM_ENDS = frozenset("inc corp co ltd bros jr sr dept univ calif fla etc a.m p.m".split())
_OPENERS = frozenset(
    """the a an this that these those it its they their he she we i in on at as but and however
    meanwhile some many most several one there for with while although because after overall
    when if by our his her other others also still yet""".split()
)
_STOP = re.compile(r"""(?<![.!?…])[.!?…]++["'”’)\]]*(?=\s+(\S+))|[。！？؟।]+["”』」]*""")
_LAST_WORD = re.compile(r"[\w.]*\Z")
_INITIALS = re.compile(r"(?:[^\W\d]\.)*[^\W\d]")
_LINE = re.compile(r"[^\r\n\f\u2028\u2029]*(?:\r\n|[\r\n\f\u2028\u2029]|\Z)")
_ITEM = re.compile(r"\s*(?:[-*+•▪◦]|\d{1,2}[.)]|#{1,6})\s+")
_SHORT_LINE = 45


@dataclass(frozen=True, slots=True)
class Span:
    """A half-open range of characters."""

    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def holds(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


def split_sentences(text: str) -> list[Span]:
    """Find the sentences of `text`. A hard line break inside a sentence does not end it.

    >>> text = "St. Louis banks lent more in the\\nU.S. last year. Rates fell."
    >>> [span.of(text) for span in split_sentences(text)]
    ['St. Louis banks lent more in the\\nU.S. last year.', 'Rates fell.']
    """
    return [
        piece
        for block in _blocks(text)
        for sentence in _sentences_in(text, block)
        for piece in _within_length(text, sentence)
    ]


def split_passages(text: str, most_characters: int) -> list[list[Span]]:
    """Group whole sentences into passages. Each repeats the last sentence of the one before,
    so that "as a result" still has something to refer to."""
    passages: list[list[Span]] = []
    group: list[Span] = []
    for sentence in split_sentences(text):
        if len(group) > 1 and sentence.end - group[0].start > most_characters:
            passages.append(group)
            group = group[-1:]
        group.append(sentence)
    if group:
        passages.append(group)
    return passages


def _blocks(text: str) -> Iterator[Span]:
    """Paragraphs, headings and list items."""
    start, previous = 0, ""
    for line in _LINE.finditer(text):
        content, item = line.group().strip(), _ITEM.match(line.group())
        if not content or item or _is_heading(previous, content):
            yield Span(start, line.start())
            start = line.start() + (item.end() if item else 0)
        previous = content
    yield Span(start, len(text))


def _is_heading(line: str, following: str) -> bool:
    if line.startswith(("#", "|")):
        return True
    words = line.split()
    if not words or len(line) > _SHORT_LINE or not following[0].isupper() or line[-1] in ",.":
        return False
    titled = line[0].isupper() and words[-1][0].isupper()
    return titled and all(word[0].isupper() for word in words if len(word) > 4)


def _sentences_in(text: str, block: Span) -> Iterator[Span]:
    start = block.start
    for stop in _STOP.finditer(text, block.start, block.end):
        if _ends_sentence(text[max(start, stop.start() - 20) : stop.start()], stop):
            yield Span(start, stop.end())
            start = stop.end()
    yield Span(start, block.end)


def _ends_sentence(before: str, stop: re.Match[str]) -> bool:
    if stop.group(1) is None:
        return True
    following = stop.group(1).lstrip("\"'“‘([")
    if following[:1].islower() and following.islower():
        return False
    if stop.group() != ".":
        return True
    last = _LAST_WORD.search(before)
    word = last.group().lower() if last else ""
    if word in _NEVER_ENDS:
        return False
    if word in _ENDS_UNLESS_NUMBER:
        return not following[:1].isdigit()
    if word in _SELDOM_ENDS or _INITIALS.fullmatch(word):
        return following.rstrip(",").lower() in _OPENERS
    return True


def _within_length(text: str, span: Span) -> Iterator[Span]:
    start, end = span.start, span.end
    while True:
        while start < end and text[start].isspace():
            start += 1
        cut = end
        if end - start > LONGEST_SENTENCE:
            limit = start + LONGEST_SENTENCE
            breaks = (text.rfind(mark, start + LONGEST_SENTENCE // 2, limit) for mark in ";\n, ")
            cut = next((found + 1 for found in breaks if found > 0), limit)
        piece = text[start:cut].rstrip()
        if any(character.isalnum() for character in piece):
            yield Span(start, start + len(piece))
        if cut == end:
            return
        start = cut
