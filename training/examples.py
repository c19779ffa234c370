"""The labelled windows that the gate learns from."""

import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from written_format import read_written

from causal_cartographer.extraction.sentences import Span
from causal_cartographer.extraction.windows import Tokens, tokenise, windows

HERE = Path(__file__).parent


@dataclass
class Example:
    """Phrases are (first word, one past the last, mark); claims are (cause, effect, firm)."""

    corpus: str
    held_out: bool
    tokens: Tokens
    phrases: list[tuple[int, int, str]]
    claims: list[tuple[int, int, bool]]
    causal: float  # of the window's own sentence: 1 firm, 0.5 borderline, 0 none


def read_examples(sections: Path, news: Path) -> list[Example]:
    """The labels hold offsets only, so the texts come from the two public files."""
    texts = {row["id"]: row["text"] for path in (sections, news) for row in _rows(path)}
    passages = [
        (path.stem, row | {"text": texts[row["id"]]})
        for path in sorted(HERE.glob("labels/*.jsonl"))
        for row in _rows(path)
    ]
    passages += [
        (path.stem, row)
        for path in sorted(HERE.glob("written/*.txt"))
        for row in read_written(path)
    ]
    plain_news = [row["text"] for row in _rows(news) if not row["causal"]][:200]
    passages += [("causal_news", {"text": t, "phrases": [], "claims": []}) for t in plain_news]
    return [example for corpus, passage in passages for example in _examples(corpus, passage)]


def _rows(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def _examples(corpus: str, passage: dict[str, Any]) -> Iterator[Example]:
    text = passage["text"]
    held_out = zlib.crc32(text.encode()) % (6 if corpus == "beige_book" else 16) == 0
    spans = [Span(start, end) for start, end, _ in passage["phrases"]]
    for window in windows(text):
        tokens = tokenise(text, window)
        phrases, place = [], {}
        for number, span in enumerate(spans):
            if inside := [i for i, word in enumerate(tokens.words) if word.overlaps(span)]:
                place[number] = len(phrases)
                phrases.append((inside[0], inside[-1] + 1, passage["phrases"][number][2]))
        visible = [claim for claim in passage["claims"] if {*claim[:2]} <= place.keys()]
        own = [
            1 if firm else 0.5
            for *ends, firm in visible
            if any(window.sentence.overlaps(spans[end]) for end in ends)
        ]
        claims = [(place[cause], place[effect], firm) for cause, effect, firm in visible]
        yield Example(corpus, held_out, tokens, phrases, claims, max(own, default=0))
