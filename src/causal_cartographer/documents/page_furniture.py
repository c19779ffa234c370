"""What a printed page has besides its prose: running headers, page numbers, charts and tables."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise

from causal_cartographer.documents.layout import (
    Line,
    Page,
    body_size,
    count_numbers,
    ends_sentence,
    is_small_print,
)
from causal_cartographer.documents.prose import Block

_PAGE_NUMBER = re.compile(r"(?:page )?[-– ]*(?:\d{1,4}|[ivx]{1,5})[-– ]*(?:(?:of|/) ?\d+)?", re.I)
_NUMBERED = re.compile(r"(\d{1,4}|[ivx]{1,5})(?: (\D{1,60}))?|(\D{1,60}) (\d{1,4}|[ivx]{1,5})")
_DIVISION = re.compile(r"(?:chapter|section|part|table|figure|article|appendix|step|item)\b", re.I)
_EDGE_LINES = 3
_SHORTEST_PAGE = 8  # lines
_FEWEST_PAGES = 3
_FEWEST_FIGURES = 10  # numbers
_LONG_TABLE = 100


def without_running_lines(pages: Sequence[Page]) -> list[Page]:
    """Drop page numbers, and lines that recur in one place at the head or foot of the pages."""
    edges = [_edge_lines(page) for page in pages]
    seen = Counter(mark for lines in edges for mark in {_mark(line) for line in lines})
    often = max(2, min(_FEWEST_PAGES, len(pages) - 1))

    def is_running(line: Line, edge: list[Line]) -> bool:
        if line not in edge or (_DIVISION.match(line.text) and seen[_mark(line)] < len(pages) / 2):
            return False
        is_outermost = len(pages) > 1 and line in (edge[0], edge[-1])
        return seen[_mark(line)] >= often or (
            is_outermost and bool(_PAGE_NUMBER.fullmatch(line.text))
        )

    kept = [
        [line for line in page if not is_running(line, edge)]
        for page, edge in zip(pages, edges, strict=True)
    ]
    return kept if any(kept) else list(pages)


def _edge_lines(page: Page) -> list[Line]:
    downwards = sorted(page, key=lambda line: -line.y)
    edge = _margin(downwards) + _margin(downwards[::-1])[::-1]
    return [line for line in edge if len(page) >= _SHORTEST_PAGE or not ends_sentence(line.text)]


def _margin(inwards: list[Line]) -> list[Line]:
    """The outermost lines. Prose counts only beyond a gap, so pages that start alike lose none."""
    outer = inwards[: _EDGE_LINES + 1]
    gaps = [n for n, (a, b) in enumerate(pairwise(outer), 1) if abs(a.y - b.y) > 2 * b.size]
    beyond = max(gaps, default=0)
    return [
        line for n, line in enumerate(outer[:_EDGE_LINES]) if n < beyond or not _is_prose(line.text)
    ]


def _mark(line: Line) -> tuple[str, int]:
    return re.sub(r"\d+", "#", line.text), round(line.y / 12)


def cut_at_page_numbers(lines: list[Line]) -> list[Page]:
    """Find the pages of a text that marks them only by their numbers, and drop those lines."""
    numbered = {
        index: (found[1] or found[4], found[2] or found[3] or "")
        for index, line in enumerate(lines)
        if (found := _NUMBERED.fullmatch(line.text)) and not _DIVISION.match(line.text)
    }
    labels = Counter(label for _, label in numbered.values())
    usual = {index for index, (_, label) in numbered.items() if not label or labels[label] > 2}
    run = _longest_count(
        {i: int(number) for i, (number, _) in numbered.items() if number.isdigit()}
    )
    if len(run) < _FEWEST_PAGES or len(usual.intersection(run)) < len(run) / 2:
        return [lines]  # numbered headings count up too, but no two are alike
    cuts = sorted({*run, *(index for index in usual if numbered[index][0].isalpha())})
    return [lines[start + 1 : end] for start, end in zip([-1, *cuts], [*cuts, None], strict=True)]


def _longest_count(numbers: dict[int, int]) -> list[int]:
    """The places of the longest series that counts up, a page apart. It may skip blank pages."""
    best: dict[int, list[int]] = {}
    for index, number in numbers.items():
        earlier = (best.get(number - step, []) for step in (1, 2, 3))
        before = max((run for run in earlier if run and index - run[-1] > 3), key=len, default=[])
        if len(before) >= len(best.get(number, [])):
            best[number] = [*before, index]
    return max(best.values(), key=len, default=[])


def without_figure_pages(pages: list[Page]) -> list[Page]:
    """Drop the pages that are full of numbers and have no sentence but small print. Charts and
    tables state no causes, and can be most of a report's tokens."""
    body = body_size(line for page in pages for line in page)

    def is_figures(page: Page) -> bool:
        text = " ".join(line.text for line in page)
        has_prose = any(_is_prose(line.text) and not is_small_print(line, body) for line in page)
        return not has_prose and count_numbers(text) >= max(_FEWEST_FIGURES, len(text.split()) / 10)

    kept = [page for page in pages if not is_figures(page)]
    return kept if any(_is_prose(line.text) for page in kept for line in page) else pages


def without_long_tables(blocks: list[Block]) -> list[Block]:
    """The same for a chart or a long table on a page that also has prose."""
    kept: list[Block] = []
    for is_prose, group in groupby(blocks, lambda block: _is_prose(block.text)):
        run = list(group)
        text = " ".join(block.text for block in run)
        if is_prose or count_numbers(text) < max(_LONG_TABLE, len(text.split()) / 4):
            kept += run
        else:
            kept += [block for block in run if block.level]
    return kept if any(_is_prose(block.text) for block in kept) else blocks


def _is_prose(text: str) -> bool:
    words = len(text.split())
    is_sentence = (ends_sentence(text) and words > 3) or (text[:1].islower() and words > 7)
    return (is_sentence or words > 12) and count_numbers(text) < words / 3
