"""Join two printed lines. A hyphen at the end of the first may be the typesetter's or the word's.

The document is its own dictionary: "manufac-turing" is whole elsewhere in it, and "part-time"
keeps its hyphen there too. That works in any language.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

_WORD = re.compile(r"[^\W\d_]+")
_COMPOUND = re.compile(r"\b(?=([^\W\d_]+-[^\W\d_]+))")
_BROKEN = re.compile(r"\b[^\W\d_]+-\n[^\W\d_]+")
_BEFORE_HYPHEN = re.compile(r"([^\W\d_]*)-\Z")
_AFTER_OPEN_HYPHEN = frozenset({"and", "or", "to"})  # "lower- and middle-income"
_AFFIXES = frozenset("out over under able less ness ment ing wide line lines".split())
_COMPOUND_ENDINGS = frozenset("run term based related driven adjusted income year".split())
_SHORTEST_WORD = 3


class LineJoiner:
    def __init__(self, lines: Sequence[str]) -> None:
        whole = _BROKEN.sub(" ", "\n".join(lines).casefold())
        self._words = Counter(_WORD.findall(whole))
        self._compounds = Counter(_COMPOUND.findall(whole))

    def join(self, lines: Sequence[str]) -> str:
        """
        >>> LineJoiner(["Any part of the time."]).join(["Manufac-", "turers hired part-", "time."])
        'Manufacturers hired part-time.'
        """
        pieces = [self._ending(line, after) for line, after in pairwise(lines)]
        return "".join([*pieces, *lines[-1:]])

    def _ending(self, line: str, following: str) -> str:
        last = line.rpartition(" ")[2][-80:]
        if len(last) < 2 or last[-1] not in "-–—/" or last.endswith("--"):
            return f"{line} "
        before, after = _BEFORE_HYPHEN.search(last), _WORD.match(following)
        if not (before and before[1] and after and following[0].islower()) or "/" in last:
            return line
        head, tail = before[1].casefold(), after[0].casefold()
        is_link = tail in _AFTER_OPEN_HYPHEN and following[len(tail) : len(tail) + 1] in ("-", " ")
        if is_link and not self._words[head + tail]:
            return line if following[len(tail)] == "-" else f"{line} "
        return line if self._is_compound(head, tail) else line[:-1]

    def _is_compound(self, head: str, tail: str) -> bool:
        hyphenated, closed = self._compounds[f"{head}-{tail}"], self._words[head + tail]
        if hyphenated or closed:
            return hyphenated > closed
        return tail in _COMPOUND_ENDINGS or all(
            len(part) >= _SHORTEST_WORD and self._words[part] and part not in _AFFIXES
            for part in (head, tail)
        )
