"""Take a name apart, to tell what it is a kind of.

An English noun phrase ends in its head, and the words before it narrow it: "existing home sales"
is a kind of "home sales". Some words do more than narrow. "Labor shortage" is no kind of "labor",
nor "cold weather" of "warm weather". Such a word is a *pole*, and only names with equal poles are
ever rolled up together.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

from causal_cartographer.core.names import is_generic, name_key


def _by_word(groups: str) -> dict[str, str]:
    """Map each word on a line to the line's first."""
    return {word: line.split()[0] for line in groups.strip().splitlines() for word in line.split()}


# Everyday synonyms that a small embedding model puts no closer than "oil supply" and "oil demand".
_SYNONYMS = _by_word("""
    pandemic covid covid19 coronavirus
    home house housing
    wage salary pay compensation
    labor worker employee staff workforce
    vehicle auto automobile car
    oil crude
    cost expense
    price pricing
    concern worry fear
    rain rainfall
    closure closing shutdown
    manufacturing manufacturer factory
    economy economic
    spending expenditure
    supply availability
""")
_POLES = _by_word("""
    shortage lack scarcity scarce limited insufficient dearth constraint
    surplus excess glut oversupply
    difficulty difficult inability unable trouble challenge struggle hard harder
    low lower weak weaker weakness soft softer softness slow slower slowing slowdown poor decline
    low declining decrease drop fall falling reduced reduction cut loss downturn contraction
    low downward
    tight tighter tightness tightening
    loose slack easing
    delay delayed
    disruption disrupted
    cold colder cool cooler
    warm warmer hot hotter mild milder
    wet wetter
    dry drier
    bad worse adverse severe harsh unfavorable inclement
    good better favorable
    no not without
    minimum
    maximum
""")
_PREPOSITIONS = frozenset(
    "of for in on over about around surrounding regarding from to at with among by across".split()
)
_FILLERS = frozenset(
    """a an the its their his her our some many overall general total average current recent
    ongoing continued related due high higher strong stronger rising increased increasing
    upward modest moderate slight sharp rapid large further""".split()
)
# As a head these add nothing: what moves "wage growth" or "drilling activity" moves the rest.
_HOLLOW_HEADS = frozenset(
    """activity growth gain increase hike rise level volume impact effect outbreak crisis situation
    shock trend change condition measure sector industry""".split()
)
_UNDER_PRESSURE = frozenset("price cost wage inflation".split())  # but not "blood pressure"
_IDIOMS = {
    r"\bnon[- ]": "non",
    r"\bshut[- ]down": "shutdown",
    r"^(the )?(spread|onset|imposition|implementation|fallout) (of|from) ": "",
    r"\b(stay.at.home|shelter.in.place)( (order|directive|guideline|mandate)s?)?": "lockdown",
}
_MEASURES = frozenset(
    """income value yield quality time plan policy count share size fee flow balance earnings
    investment interest service product goods firm""".split()
)
_TOKEN = re.compile(r"[^\s,;:()/]+")


@dataclass(frozen=True, slots=True)
class Phrase:
    """`words` are normalised and end in the head. `spelt` has them as they were written.
    `is_padded` says that a hollow head was dropped."""

    words: tuple[str, ...]
    poles: frozenset[str]
    spelt: tuple[str, ...]
    is_padded: bool = False

    @property
    def heads(self) -> frozenset[str]:
        """The head, or both where two are joined: "wages and benefits"."""
        joined = len(self.words) > 2 and self.words[-2] in ("and", "or")
        return frozenset({self.words[-1], self.words[-3 if joined else -1]})

    def says_the_same(self, other: "Phrase") -> bool:
        return (self.words, self.poles) == (other.words, other.poles)

    @property
    def labels(self) -> frozenset[str]:
        """Numbers and letters, which tell "region 1" from "region 2" though embeddings do not."""
        return frozenset(word for word in self.words if len(word) == 1 or not word.isalpha())

    def is_kind_of(self, broader: "Phrase") -> bool:
        """
        >>> read_phrase("sales of new homes").is_kind_of(read_phrase("home sales"))
        True
        >>> read_phrase("home sales prices").is_kind_of(read_phrase("home sales"))
        False
        """
        same_head = broader.words[-1] in self.heads
        return same_head and self.poles == broader.poles and self.mentions(broader)

    def mentions(self, other: "Phrase") -> bool:
        return other.poles <= self.poles and all(word in self.words for word in other.words)


@lru_cache(maxsize=65_536)
def read_phrase(name: str) -> Phrase:
    """
    >>> read_phrase("growth in sales of existing houses").words
    ('existing', 'home', 'sales')
    >>> phrase = read_phrase("a lack of workers")
    >>> phrase.words, set(phrase.poles)
    (('labor',), {'shortage'})
    """
    text = name
    for idiom, plainly in _IDIOMS.items():
        text = re.sub(idiom, plainly, text, flags=re.IGNORECASE)
    tokens = _head_last(_TOKEN.findall(text))
    poles = frozenset(_POLES[key] for key in map(name_key, tokens) if key in _POLES)
    pairs: list[tuple[str, str]] = []
    for token in tokens:
        if name_key(token) not in _POLES:
            for piece in filter(None, re.split(r"[-‐–](?!\d)", token)):
                _append(pairs, piece)
    size = len(pairs)
    while len(pairs) > 1 and _is_hollow(pairs[-1][0], pairs[-2][0]):
        pairs.pop()
    if not pairs:
        return Phrase((name_key(name),), frozenset(), (name,))
    words, spelt = zip(*pairs, strict=True)
    return Phrase(words, poles, spelt, is_padded=len(pairs) < size)


def is_measure(word: str) -> bool:
    """Whether a word says how a thing is measured, and not what the thing is."""
    return word in _MEASURES or word in ("and", "or") or is_generic(word)


def _is_hollow(head: str, before: str) -> bool:
    return head in _HOLLOW_HEADS or (head == "pressure" and before in _UNDER_PRESSURE)


def _head_last(tokens: list[str]) -> list[str]:
    """Turn "median price of homes" into "median homes price"."""
    for place, token in enumerate(tokens[1:-1], 1):
        if token.casefold() in _PREPOSITIONS:
            head = place - 2 if _has_own_subject(tokens[:place], token) else place - 1
            return [*tokens[:head], *_head_last(tokens[place + 1 :]), *tokens[head:place]]
    return tokens


def _has_own_subject(tokens: list[str], preposition: str) -> bool:
    """Tell "price increases for steel", which are prices, from "strong growth in wages"."""
    if len(tokens) < 2 or preposition.casefold() in ("of", "on", "from"):
        return False
    before, head = (_SYNONYMS.get(key, key) for key in map(name_key, tokens[-2:]))
    return _is_hollow(head, before) and before not in _FILLERS and before not in _POLES


def _append(pairs: list[tuple[str, str]], spelt: str) -> None:
    word = name_key(spelt).replace(" ", "")
    if word.isdigit() and pairs:  # a number belongs to the word before it: "region 2"
        before, before_spelt = pairs.pop()
        word, spelt = (before if before == "pandemic" else before + word), f"{before_spelt} {spelt}"
    word = _SYNONYMS.get(word, word)
    # A lone capital is a label, as in "vitamin A", and not the article.
    if (word not in _FILLERS or (spelt == "A" and pairs)) and not (pairs and pairs[-1][0] == word):
        pairs.append((word, spelt))
