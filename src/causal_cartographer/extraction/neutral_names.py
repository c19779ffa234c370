"""From a phrase to a neutral name: "much higher mortgage rates" is "mortgage rates", going up."""

import re

from causal_cartographer.core.evidence import Direction
from causal_cartographer.core.names import is_generic
from causal_cartographer.extraction.findings import Phrase
from causal_cartographer.extraction.judgements import checked_direction
from causal_cartographer.extraction.name_guards import is_place
from causal_cartographer.extraction.sentences import Span

_UP_BEFORE = """higher high rising increased increasing growing strong stronger elevated greater
    more robust heightened improved improving soaring surging record dearer larger rise rises
    increase increases jump surge spike uptick pickup gains? strength raised? raising boost(?:ed)?
    expanded"""
_DOWN_BEFORE = """lower low falling declining decreased decreasing reduced weak weaker weakening
    weakened slow slower slowing soft softer softening sluggish less fewer cheaper depressed
    shrinking diminished smaller declines? decreases? drop fall slump slowdown reductions? weakness
    softness cuts? reduce reducing lowered waning dwindling subdued muted tepid"""
_FILLER = """the an? its their his her our some many much very somewhat slightly sharply
    relatively historically recent continued ongoing further worsening
    deteriorating additional overall persistent"""
# Here the first word is part of the term, not a direction.
_TERMS = re.compile(
    r"(?:high(?:er)?|low(?:er)?)\s(?:school|education|tech|yield|end|income|skill|wage\s\w|court)"
    r"|soft\s(?:drink|good|landing)|record\skeeping|high\sblood|surge\spric"
    r"|fall\s(?!(?:in|of)\s)",
    re.IGNORECASE,
)


def _leading(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{'|'.join(words.split())})\s(?:(?:in|of|to)\s)?(?=\w)", re.IGNORECASE)


_LEADING: list[tuple[re.Pattern[str], Direction | None]] = [
    (_leading(_FILLER), None),
    (_leading(_UP_BEFORE), "up"),
    (_leading(_DOWN_BEFORE), "down"),
]
_UP_AFTER = re.compile(r"\s(?:increase|hike|rise|gain|spike|surge|strength)s?\Z", re.IGNORECASE)
_DOWN_AFTER = re.compile(
    r"\s(?:(?:decline|decrease|cut|cutback|reduction|drop|slump|slowdown)s?|weakness|softness)\Z",
    re.IGNORECASE,
)
_VERBS = frozenset(
    """hire find recruit attract retain fill invest expand seek switch delay close keep buy sell
    offer look postpone cancel automate borrow lend build spend leave move work""".split()
)
_CUT_TERMS = re.compile(r"(?:power|water|storm|tidal|capital|weight|tensile)\s\w+\Z", re.IGNORECASE)
_LESSENED = re.compile(r"\b(?:fewer|smaller|slower|slowing|easing)\s+", re.IGNORECASE)
_EASED = re.compile(r"\s+(?:ha(?:ve|d)\s+)?(?:eased|slowed|fell|declined|moderated|abated)\b")
# The noun of "smaller wage increases helped", and not the verb of "slower trade increases risk".
_MOVES = re.compile(
    r"\s+(?:increases|hikes|rises|gains)(?=\s+(?:\w+ed|have|had|are|were|will|in)\b|\s*[.,;])"
)
_LINE_END_HYPHEN = re.compile(r"(\w+)-[ \t]*[\r\n]\s*(?!(?:and|or|to)\s)(\w+)")
_NO_THING = frozenset(
    """january february march april may june july august september october november december monday
    tuesday wednesday thursday friday saturday sunday year month week quarter period early late mid
    last next first second third fourth and or in of to percent new heavy
    this that it they""".split()
)
_MODIFIER = re.compile(r"([\w-]+)-(?:related|induced|driven|linked|fuell?ed)\Z")
_DEGREE = re.compile(
    r"\b(?:is|are|was|were|been|remain(?:s|ed)?|became|less|more|most|too|very)\s+\Z"
)
_ADJECTIVE = re.compile(r"[a-z]{3,}(?:able|ible|ive|ant|ous|ful)")
_NEARBY = 20  # characters


def neutral_name(phrase: Phrase, text: str) -> tuple[str, Direction | None]:
    """The name, and its direction once any direction word has moved out of it."""
    name, direction = _without_nearby_direction(phrase, text)
    direction = checked_direction(name, direction, phrase.span, text)
    if modifier := _MODIFIER.match(name):  # the cause in "tariff-induced price rises"
        name = modifier[1]
    start = phrase.span.start
    first = name.split()[0]
    if first.partition("-")[0].istitle() and not _is_proper(name, text):
        name = name[0].lower() + name[1:]
    if first in _VERBS and re.search(r"\bto\s\Z", text[max(start - 4, 0) : start]):
        name = first.removesuffix("e") + "ing" + name.removeprefix(first)  # "to hire" is "hiring"
    return name, direction


def names_nothing(phrase: str) -> bool:
    """Whether a phrase is only a date, a figure or a direction, and so no variable.

    >>> names_nothing("January and early February"), names_nothing("March sales")
    (True, False)
    """
    words = re.findall(r"[^\W\d_]+", phrase.lower())
    return all(w in _NO_THING or _without_leading(f"{w} x", None)[0] == "x" for w in words)


def is_adjective(span: Span, text: str) -> bool:
    """Whether a phrase only describes something, as in "buyers were reluctant"."""
    follows_degree = _DEGREE.search(text, max(span.start - _NEARBY, 0), span.start)
    word = span.of(text)
    return bool(follows_degree and _ADJECTIVE.fullmatch(word)) and not is_generic(word)


def without_direction(name: str, direction: Direction | None) -> tuple[str, Direction | None]:
    """
    >>> without_direction("the sharply lower oil prices", None)
    ('oil prices', 'down')
    >>> without_direction("output cuts", "true"), without_direction("wage increases", "down")
    (('output', 'down'), ('wage growth', 'down'))
    """
    name, direction = _without_leading(name, direction)
    if _CUT_TERMS.match(name):
        return name, direction
    if found := _UP_AFTER.search(name):
        if direction == "down":  # the increases shrank; the thing itself did not
            return name[: found.start()] + " growth", direction
        return name[: found.start()], _combined(direction, "up")
    if found := _DOWN_AFTER.search(name):
        return name[: found.start()], _combined(direction, "down")
    return name, direction


def _without_nearby_direction(phrase: Phrase, text: str) -> tuple[str, Direction | None]:
    """Where cuts or increases shrink, the thing itself does not: "fewer job cuts"."""
    start, end = phrase.span.start, phrase.span.end
    words = _on_one_line(phrase.span.of(text), text)
    cues = _LESSENED.finditer(text, max(start - _NEARBY, 0), end)
    lessened = any(start in cue.span() for cue in cues)
    if lessened and (moves := _MOVES.match(text, end)):
        return without_direction(f"{words} {moves[0].strip()}", "down")
    if _DOWN_AFTER.search(words) and (lessened or _EASED.match(text, end)):
        return _without_leading(words, None)[0], "down"
    return without_direction(words, phrase.direction)


def _without_leading(name: str, direction: Direction | None) -> tuple[str, Direction | None]:
    for _ in name.split():
        for pattern, implied in _LEADING:
            if (found := pattern.match(name)) and not _TERMS.match(name):
                # What improves may rise or fall, so the reader's own direction stands.
                is_judgement = found[0].lower().startswith("improv") and direction == "down"
                direction = direction if is_judgement else _combined(direction, implied)
                name = name[found.end() :]
    return name, direction


def _on_one_line(words: str, text: str) -> str:
    """A word that a line's end breaks is closed up if the text has it whole elsewhere."""

    def joined(found: re.Match[str]) -> str:
        whole = found[1] + found[2]
        return whole if re.search(rf"(?i)\b{whole}\b", text) else f"{found[1]}-{found[2]}"

    return " ".join(_LINE_END_HYPHEN.sub(joined, words).split())


def _combined(read: Direction | None, implied: Direction | None) -> Direction | None:
    if implied is None:
        return read
    return "flat" if read == "false" else implied


def _is_proper(name: str, text: str) -> bool:
    """Whether the capital is the word's own, and not just the start of a sentence."""
    first, *rest = re.findall(r"\w+", name) or [name]
    if is_place(first) or len(first) == 1 or (rest and rest[0].istitle()):
        return True
    return bool(re.search(rf"[a-z,]\s{re.escape(first)}\b", text)) and not re.search(
        rf"\b{re.escape(first.lower())}\b", text
    )
