"""Printed lines back to paragraphs and headings, for PDFs and for text that was copied from one."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from causal_cartographer.documents.hyphens import LineJoiner
from causal_cartographer.documents.prose import Block

_SENTENCE_END = re.compile(r"""[.!?。…]["'”’)\]]*\Z|[a-z]\.\d\d?\Z""")  # or a footnote mark
_BULLET = re.compile(r"[•▪◦‣●■\uf0a7\uf0b7]|[-*–] ")
_FOOTNOTE = re.compile(r"(?:Notes?|Sources?|Data source):|[*†‡]|\d\d?\.? ?[A-Z]")
_CONTENTS_ENTRY = re.compile(r"(?:\. ?){6}\s*(?:\d+|[ivxl]+)\Z")
_NUMBER = re.compile(r"[-–+($€£]*\d[\d.,]*[%)]*|-+|Q\d")
_LINKING_WORDS = frozenset("of on by and for in to the at from with".split())
_QUESTION_WORDS = ("What ", "How ", "Why ", "Who ", "Which ", "When ", "Where ")
_LONGEST_HEADING = 100
_LONGEST_FOOTNOTE = 8  # lines
_NEIGHBOURS = 4
_LARGER = 1.12  # a size that the eye takes for another font


@dataclass(frozen=True, slots=True)
class Line:
    """`size` and `y` are in points, up from the foot of the page. Plain text has neither."""

    text: str
    size: float = 0.0
    bold: bool = False
    y: float = 0.0
    starts_paragraph: bool = False
    level: int = 0
    is_footnote: bool = False


Page = list[Line]


def reflow(pages: Sequence[Page]) -> list[Block]:
    pages = [
        [line for line in page if not _CONTENTS_ENTRY.search(line.text[-40:])] for page in pages
    ]
    lines = _with_headings(_in_reading_order([page for page in pages if page]))
    joiner = LineJoiner([line.text for line in lines])
    blocks = [
        Block(joiner.join([line.text for line in paragraph]), paragraph[0].level)
        for paragraph in _paragraphs(lines)
    ]
    return blocks if any(line.size for line in lines) else _ranked(blocks)


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-8:]))


def count_numbers(text: str) -> int:
    return sum(bool(_NUMBER.fullmatch(word)) for word in text.split())


def _in_reading_order(pages: Sequence[Page]) -> list[Line]:
    """Mark the footnotes that cut a sentence in two at the turn of a page."""
    lines: list[Line] = []
    for page, following in zip(pages, [*pages[1:], None], strict=False):
        if len(page) > 1 and all(
            page[-1].y > line.y and page[-1].size > line.size for line in page[:-1]
        ):
            page = [page[-1], *page[:-1]]  # a banner that was drawn last
        start = _footnote_start(page, following[0]) if following else len(page)
        lines += page[:start] + [replace(line, is_footnote=True) for line in page[start:]]
    return lines


def _footnote_start(page: Page, following: Line) -> int:
    if following.text[0].islower():
        for index in range(max(1, len(page) - _LONGEST_FOOTNOTE), len(page)):
            above, line = page[index - 1], page[index]
            is_marked = _FOOTNOTE.match(line.text) and ends_sentence(page[-1].text)
            is_small = all(is_small_print(each, following.size) for each in page[index:])
            if (is_marked or is_small) and not ends_sentence(above.text):
                return index
    return len(page)


def body_size(lines: Iterable[Line]) -> float:
    """The size of the running text: the largest that has a fair share of the prose."""
    ink: defaultdict[float, float] = defaultdict(float)
    for line in lines:
        words = len(line.text.split())
        is_running = ends_sentence(line.text) or line.text[0].islower()
        is_prose = is_running and words > 3 and count_numbers(line.text) < words / 4
        ink[line.size] += len(line.text) * line.size**2 * (1 if is_prose else 0.001)
    return max((size for size in ink if ink[size] >= max(ink.values()) / 3), default=0.0)


def is_small_print(line: Line, body: float) -> bool:
    return line.size * _LARGER < body


def _with_headings(lines: list[Line]) -> list[Line]:
    """By font where there is one, and else by the look of the words."""
    body = body_size(lines)
    sizes = sorted({line.size for line in lines if line.size > body * _LARGER}, reverse=True)
    marked: list[Line] = []
    for line, following in pairwise([*lines, Line("")]):
        above = marked[-1] if marked else Line("", level=1)
        runs_on = _runs_on(line, following) or (not above.level and _runs_on(above, line))
        if not _could_be_heading(line.text):
            level = 0
        elif not body:
            stands_alone = line.starts_paragraph or above.level or ends_sentence(above.text)
            level = int(bool(stands_alone) and _reads_as_heading(line, following))
        elif line.size in sizes:
            level = 0 if runs_on and len(line.text) > 60 else 1 + sizes.index(line.size)
        else:
            is_set_off = line.bold and not is_small_print(line, body) and not runs_on
            level = 1 + len(sizes) if is_set_off else 0
        marked.append(replace(line, level=line.level or level))
    return marked


def _runs_on(line: Line, following: Line) -> bool:
    return following.text[:1].islower() and not _is_set_apart(line, following)


def _could_be_heading(text: str) -> bool:
    return (
        len(text) <= _LONGEST_HEADING
        and text[-1] not in ".;"
        and not _BULLET.match(text)
        and any(character.isalpha() for character in text)
        and not _is_table_row(text)
    )


def _reads_as_heading(line: Line, following: Line) -> bool:
    words = line.text.split()
    if len(line.text) > 60 or line.text[0].islower() or line.text[-1] in ',-"”':
        return False
    if line.starts_paragraph and following.starts_paragraph:
        return not ends_sentence(line.text) or line.text.endswith("?")
    if line.text.endswith("?") and line.text.startswith(_QUESTION_WORDS):
        return following.text[:1].isupper()
    is_titled = not any(word.islower() and word not in _LINKING_WORDS for word in words)
    return is_titled and following.text[:1].isupper()


def _ranked(blocks: list[Block]) -> list[Block]:
    """With no fonts to go by, a heading that is followed by another is the higher one."""
    return [
        replace(block, level=2) if block.level and not following.level else block
        for block, following in pairwise([*blocks, Block("")])
    ]


def _is_table_row(text: str) -> bool:
    return count_numbers(" ".join(text.split()[-2:])) == 2 and text[-1] not in ".,"


def _paragraphs(lines: list[Line]) -> Iterator[list[Line]]:
    paragraph: list[Line] = []
    footnotes: list[Line] = []
    for index, line in enumerate(lines):
        if line.is_footnote:
            footnotes.append(line)
            continue
        nearby = lines[max(0, index - _NEIGHBOURS) : index + _NEIGHBOURS]
        if paragraph and _is_break(paragraph[-1], line, max(len(each.text) for each in nearby)):
            yield from filter(None, (paragraph, footnotes))
            paragraph, footnotes = [], []
        paragraph.append(line)
    yield from filter(None, (paragraph, footnotes))


def _is_break(above: Line, line: Line, width: int) -> bool:
    drop = above.y - line.y
    if line.starts_paragraph or above.level != line.level or _BULLET.match(line.text):
        return True
    if line.level:
        runs_on = above.text.split()[-1] in _LINKING_WORDS
        return not (runs_on or (0 < drop < 1.4 * line.size and not _is_set_apart(above, line)))
    if _is_table_row(above.text) and not line.text[0].islower():
        return True
    if line.text[0].islower() and not ends_sentence(above.text):
        return len(above.text) < width / 3 and _is_set_apart(above, line)
    # Where the next word would have fitted on the line above, the writer ended that line.
    filled = (len(above.text) + len(line.text.split()[0])) / width
    if ends_sentence(above.text):
        return filled < 0.85 or _is_set_apart(above, line)
    is_widely_spaced = above.size == line.size and filled > 0.9 and width > 40
    return filled < 0.6 or (_is_set_apart(above, line) and not is_widely_spaced)


def _is_set_apart(above: Line, line: Line) -> bool:
    small, large = sorted((above.size, line.size))
    return large > small * _LARGER or above.y - line.y > 1.75 * large > 0
