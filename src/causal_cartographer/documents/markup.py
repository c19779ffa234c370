"""HTML markup to paragraphs and headings."""

import html
import re
from html.parser import HTMLParser

from causal_cartographer.documents.prose import Block, joined

_MARKUP = re.compile(r"</(?:p|div|li|h[1-6]|a|b|i|em|strong|span|td)>|<br ?/?>|<p>|<img\s", re.I)
_ENTITY = re.compile(r"&(?:amp|quot|apos|nbsp|lt|gt|[lr][sd]quo|[mn]dash|#\d+|#x[0-9a-fA-F]+);")
_BREAKS = frozenset(
    """p div li ul ol dl dt dd tr table blockquote pre section article main header figure
    figcaption hr h1 h2 h3 h4 h5 h6""".split()
)
_UNSEEN = frozenset("script style title template noscript svg nav footer aside button".split())


class _BlockParser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.blocks: list[Block] = []
        self._pieces: list[str] = []
        self._level = 0
        self._unseen = 0

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._unseen += tag in _UNSEEN
        if tag in _BREAKS:
            self.end_block()
            self._level = int(tag[1]) if tag[1:].isdigit() else 0
        elif tag == "br":
            self._pieces.append("\n")
        elif tag in ("td", "th") and "".join(self._pieces).strip():
            self._pieces.append(" | ")

    def handle_endtag(self, tag: str) -> None:
        self._unseen = max(0, self._unseen - (tag in _UNSEEN))
        if tag in _BREAKS:
            self.end_block()

    def handle_data(self, data: str) -> None:
        if not self._unseen:
            self._pieces.append(data.replace("\n", " "))

    def end_block(self) -> None:
        lines = (" ".join(line.split()) for line in "".join(self._pieces).split("\n"))
        if text := "\n".join(lines).strip():
            self.blocks.append(Block(text, self._level))
        self._pieces, self._level = [], 0


def blocks_of(markup: str) -> list[Block]:
    closed = {tag.lower() for tag in re.findall(r"</(\w+)", markup)}
    for tag in _UNSEEN - closed:  # a mention of "<script>" must not hide all that follows
        markup = re.sub(rf"<(?={tag}\b)", "&lt;", markup, flags=re.I)
    parser = _BlockParser()
    parser.feed(markup.replace("<![", "<!-["))  # the parser raises on a bad marked section
    parser.close()
    parser.end_block()
    return parser.blocks


def without_markup(text: str) -> str:
    r"""A field's text. One that is not plainly HTML is left as it is.

    >>> without_markup("<p>Oil &amp; gas</p><p>fell.</p>"), without_markup("if a<b and c>d")
    ('Oil & gas\n\nfell.', 'if a<b and c>d')
    """
    if _MARKUP.search(text):
        return joined(blocks_of(text))
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
