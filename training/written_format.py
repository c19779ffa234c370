"""Read the bracketed passages of `written/`. Run it on a file to check that file."""

import re
import sys
from pathlib import Path
from typing import Any

_PHRASE = re.compile(r"\[([a-z])([-+=!0?])(~?) ([^\[\]]+)\]")
_CLAIM = re.compile(r"([a-z])>([a-z])(\??)")


def parse_line(line: str) -> dict[str, Any]:
    """Give the plain text, its phrases (start, end, mark) and its claims (cause, effect, firm)."""
    marked, separator, links = line.partition("||")
    text, position, phrases, letters = "", 0, [], []
    for found in _PHRASE.finditer(marked):
        text += marked[position : found.start()]
        phrases.append((len(text), len(text) + len(found[4]), found[2] + found[3]))
        letters.append(found[1])
        text, position = text + found[4], found.end()
    text = (text + marked[position:]).rstrip()
    if not separator or "[" in text or "]" in text or len(set(letters)) < len(letters):
        raise ValueError("it needs '||', well-formed brackets, and a new letter for each phrase")
    claims = []
    for link in links.split():
        claim = _CLAIM.fullmatch(link)
        if not claim or claim[1] == claim[2] or not {claim[1], claim[2]} <= set(letters):
            raise ValueError(f"{link} does not join two of its phrases")
        claims.append((letters.index(claim[1]), letters.index(claim[2]), not claim[3]))
    return {"text": text, "phrases": phrases, "claims": claims}


def read_written(path: Path) -> list[dict[str, Any]]:
    passages = []
    for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
        try:
            passages += [parse_line(line)] if line.strip() else []
        except ValueError as error:
            raise SystemExit(f"{path}, line {number}: {error}") from error
    return passages


if __name__ == "__main__":
    read = read_written(Path(sys.argv[1]))
    print(len(read), "passages,", sum(len(passage["claims"]) for passage in read), "claims")
