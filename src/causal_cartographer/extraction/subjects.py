"""Give a bare "demand" or "costs" its subject from the passage. Merged as they stand, such names
would become false hubs that join every sector and place to every other.

Rules do this, not the model: asked for a subject, a small model picks any word of the sentence.
"""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import dropwhile, takewhile

from causal_cartographer.core.evidence import Document
from causal_cartographer.core.names import is_generic, name_key
from causal_cartographer.extraction.name_guards import places_in, word_list
from causal_cartographer.extraction.neutral_names import without_direction
from causal_cartographer.extraction.sentences import Span

_NOT_NOUNS = frozenset(
    """a an the of in on at to for from by with and or but as that this these those it its their
    they them he she we his her our some many most several few one other others all both each is
    are was were be been being has have had will would could may might not no than more less also
    however while because due since after before over about into out up down which who where when
    whether how what there said say says firm firms company companies year years month months week
    weeks quarter period much very such so now still even rose fell grew""".split()
)
_SECTORS = {
    word: line.partition(":")[0]
    for line in word_list("sectors.txt")
    for word in line.partition(":")[2].split()
}
_WORD = re.compile(r"[^\W_][\w-]*|[^\w\s]")
_TIME_OR_AMOUNT = re.compile(r"\d.*|time|percent|(?:day|week|month|quarter|year|decade|period)s?")
_NEW_TOPIC = re.compile(
    r"(?:Across|Elsewhere|Meanwhile|Separately|(?:In|By) contrast|On the other hand)\b"
    # "A jewelry store" is somebody new. "A contact" may be in the trade just spoken of.
    r"|(?:An?|One)\s(?:[\w-]+\s){1,3}(?:firm|company|business|store|provider|maker|chain)\b"
)
_LONGEST_TOPIC = 2  # words; a longer title is a headline, not a subject


@dataclass(frozen=True, slots=True)
class Scene:
    """A sentence, the one before it, and the names found in the two."""

    document: Document
    sentence: Span
    before: Span | None
    names: Mapping[Span, str]


def with_subject(span: Span, scene: Scene, others: Collection[str]) -> str:
    """The name at `span` with its subject, if the passage has one. `others` are the names at the
    far end of its claims, and are no subject: "tariffs raised prices" is not of tariff prices."""
    name, text = scene.names[span], scene.document.text
    barred = {name_key(word) for other in (name, *others) for word in _WORD.findall(other)}
    if complement := _complement(text[span.end : scene.sentence.end], barred):
        return f"{name} {complement}"
    sentence, title = scene.sentence.of(text), scene.document.title or ""
    before = scene.before if _goes_on(span, scene, barred) else None
    reach = (before or scene.sentence).start
    names = {each: said for each, said in scene.names.items() if each.start >= reach}
    if fuller := _named_before(span, names, others):
        return fuller
    # "Survey, Leeds: Fishing" is about fishing; what stands before the colon says whose it is.
    topic = title.rpartition(": ")[2]
    subject = (
        _sector(sentence, barred)
        or _sector(topic, set(), most=1)
        or _sector(before.of(text) if before else "", barred, most=1)
        or _place(title, barred)
        or _place(sentence, barred)
        or _short_topic(topic, barred)
    )
    return f"{subject} {name.removeprefix('overall ')}" if subject else name


def _goes_on(span: Span, scene: Scene, barred: set[str]) -> bool:
    """Whether, as far as `span`, a sentence is still about what the one before it was about."""
    if scene.before is None:
        return False
    text = scene.document.text
    before, sentence = scene.before.of(text), text[scene.sentence.start : span.start]
    is_new_paragraph = re.search(r"\n\s*\n", text[scene.before.end : scene.sentence.start])
    brings_a_sector = not _sectors(sentence, barred) <= _sectors(before)
    return not (is_new_paragraph or brings_a_sector or _NEW_TOPIC.match(sentence))


def _complement(following: str, barred: set[str]) -> str | None:
    """The "for steel" of "demand for steel", where the phrase stopped short of it."""
    preposition, *words = _WORD.findall(following) or [""]
    if preposition not in ("for", "of", "about", "over", "around", "regarding", "surrounding"):
        return None
    words = list(
        dropwhile(lambda word: word in ("the", "some", "many", "their", "its", "both"), words)
    )
    nouns = list(takewhile(lambda word: _could_be_noun(word, barred), words))
    if any(_TIME_OR_AMOUNT.fullmatch(word) for word in words[: min(len(nouns), 2) + 1]):
        return None  # "over the last year" and "of 3 percent" are no subject
    return " ".join([preposition, *nouns[:2]]) if nouns else None


def _named_before(span: Span, names: Mapping[Span, str], others: Collection[str]) -> str | None:
    """The "loan demand" that a bare "demand" goes on speaking of."""
    ending = " " + name_key(names[span])
    for earlier in sorted(names, key=lambda each: -each.start):
        fuller = names[earlier]
        is_subject = not (is_generic(fuller) or fuller in others)
        if earlier.start < span.start and is_subject and name_key(fuller).endswith(ending):
            return fuller
    return None


def _sector(text: str, barred: set[str], most: int = 2) -> str | None:
    """The sectors that a text is about. One that names over `most` is about none of them."""
    sectors = _sectors(text, barred)
    return " and ".join(sorted(sectors)) if 0 < len(sectors) <= most else None


def _sectors(text: str, barred: Collection[str] = ()) -> set[str]:
    keys = (name_key(word) for word in _WORD.findall(text))
    return {_SECTORS[key] for key in keys if key in _SECTORS and key not in barred}


def _place(text: str, barred: set[str]) -> str | None:
    places = {place for place in places_in(text) if name_key(place) not in barred}
    return places.pop() if len(places) == 1 else None


def _short_topic(topic: str, barred: set[str]) -> str | None:
    words = topic.split()
    is_topic = all(word.isalpha() and _could_be_noun(word, barred) for word in words)
    return topic.lower() if is_topic and 0 < len(words) <= _LONGEST_TOPIC else None


def _could_be_noun(word: str, barred: set[str]) -> bool:
    lower = word.lower()
    is_direction = without_direction(f"{lower} x", None)[0] == "x"
    is_verb_or_adverb = len(lower) > 4 and lower.endswith(("ed", "ly")) and "family" not in lower
    plain = len(lower) > 1 and lower not in _NOT_NOUNS and name_key(word) not in barred
    return plain and not (is_direction or is_verb_or_adverb or is_generic(lower))
