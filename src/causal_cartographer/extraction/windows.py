"""What the gate looks at: one sentence, after the one before it when it refers back."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from causal_cartographer.extraction.sentences import Span, split_sentences
from causal_cartographer.models.encoder import MOST_TOKENS, SEPARATOR, START, UNKNOWN, token_ids

_WORD = re.compile(r"(?:[A-Za-z]\.){2,}|\d+(?:[.,]\d+)+|\w+|[^\w\s]")
_REFERS_BACK = re.compile(
    r"""^\W*(?:it|that|those|both|they|such|so|doing\ so|the\ same|part\ of|much\ of|most\ of)\b
    | \b(?:as\ a\ (?:direct\ )?(?:result|consequence)(?!\ of)|in\ response(?!\ to)|in\ turn
    | consequently|therefore|thus|hence|accordingly|partly\ because|because\ of\ that|these
    | this(?!\ (?:year|month|week|quarter|spring|summer|fall|autumn|winter|period|report))
    | attribut\w+|ascrib\w+|blam\w+|credited|explanations?|reasons?|culprits?|factors?|contributors?
    | explain(?:s|ed)|responsible|in\ consequence|ensued|reacted|responded
    | behind\ (?:it|the)|(?:it|that)\ down\ to|to\ (?:cope|compensate|adapt)
    | the\ (?:\w+\ )?(?:decline|decrease|drop|fall|dip|slump|slowdown|weakness|softness|increase
      |rise|gain|jump|surge|uptick|pickup|rally|strength|improvement|move|change|shift|decision
      |result|cause|effect|upshot|shortage|shortfall|delay|disruption|closure|loss|cut|trend
      |outage|growth|news|problem)s?\b(?!\ (?:in|of)\b))""",
    re.IGNORECASE | re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class Window:
    sentence: Span
    before: Span | None = None

    @property
    def span(self) -> Span:
        return Span((self.before or self.sentence).start, self.sentence.end)


@dataclass(frozen=True, slots=True)
class Tokens:
    """A window as the encoder reads it. `firsts` gives the first token of each of `words`."""

    words: list[Span]
    ids: list[int]
    segments: list[int]
    firsts: list[int]

    @property
    def fits(self) -> bool:
        return len(self.ids) <= 2 * MOST_TOKENS


def windows(text: str) -> Iterator[Window]:
    before = None
    for sentence in split_sentences(text):
        refers_back = _REFERS_BACK.search(" ".join(sentence.of(text).split()))
        yield Window(sentence, before if refers_back else None)
        before = sentence


def words_in(text: str, span: Span) -> list[Span]:
    """Words and punctuation marks. "U.S." and "1,200.5" are one word each."""
    return [Span(*found.span()) for found in _WORD.finditer(text, span.start, span.end)]


def tokenise(text: str, window: Window) -> Tokens:
    tokens = Tokens([], [START], [0], [])
    for part in filter(None, (window.before, window.sentence)):
        for word in words_in(text, part):
            tokens.words.append(word)
            tokens.firsts.append(len(tokens.ids))
            tokens.ids.extend(token_ids(word.of(text)) or [UNKNOWN])
        tokens.ids.append(SEPARATOR)
        tokens.segments.extend(
            [int(part is window.before)] * (len(tokens.ids) - len(tokens.segments))
        )
    return tokens
