"""Pairs of names that must stay apart, whatever their cosine and whatever a model says.

A wrong merge invents causal paths, so it is worse than a missed one. The names here are
normalised (`name_key`): lower case, singular, with the measure last.
"""

import re
from collections.abc import Hashable
from importlib import resources

from causal_cartographer.core.names import is_generic, name_key


def word_list(file: str) -> list[str]:
    text = (resources.files(__package__) / "words" / file).read_text("utf-8")
    return [line for line in text.splitlines() if line and not line.startswith("#")]


def _senses(file: str) -> dict[str, tuple[int, int]]:
    """Each line of a word list holds rival senses split by `|`, each a list of synonyms."""
    return {
        name_key(word.replace("_", " ")): (group, sense)
        for group, line in enumerate(word_list(file))
        for sense, words in enumerate(line.split("|"))
        for word in words.split()
    }


_RIVALS = _senses("rivals.txt")
_MEASURES = _senses("measures.txt")
_PLACES = _senses("places.txt")
# Words that add nothing to a name: "tourism" and "tourism activity" may be one variable.
_LIGHT = frozenset(
    "activity level volume overall total general aggregate average amount number and of for in "
    "on at by from among to sector industry market condition".split()
)
_SELLERS = frozenset(
    "manufacturing retail wholesale restaurant farm construction service business firm".split()
)


def why_different(first: str, second: str) -> str | None:
    """The reason that two names cannot be one variable, or None if a model should judge.

    >>> why_different("labor shortage", "labor supply")
    'different measures'
    >>> why_different("us inflation", "algerian inflation")
    'different places'
    >>> why_different("oil price", "crude price") is None
    True
    """
    if first == acronym(second) or second == acronym(first):
        return None
    a, b = content_words(first), content_words(second)
    if is_generic(first) or is_generic(second):
        return None if a == b else "one does not say what it is of"
    numbers = [set(re.findall(r"\d+", name)) for name in (first, second)]
    if numbers[0] != numbers[1]:
        return "different numbers"
    if _places(first) != _places(second):
        return "different places"
    ways = [{"to", "from"}.intersection(name.split()) for name in (first, second)]
    if all(ways) and ways[0] != ways[1]:
        return "opposite directions"
    if _differ_in_kind(set(a), set(b)):
        return "different kinds"
    measures = [{_MEASURES[word] for word in words if word in _MEASURES} for words in (a, b)]
    # "Activity" can stand for what a sector makes or sells, so it is left to the model.
    vague = any(
        not said and name.endswith(" activity")
        for said, name in zip(measures, (first, second), strict=True)
    )
    if measures[0] != measures[1] and not vague:
        return "different measures"
    if ("cost" in a) != ("cost" in b) and all(map(_is_a_sellers, (first, second))):
        return "what a seller pays, and what it charges"
    shorter, longer = sorted((a, b), key=len)
    if shorter and len(shorter) < len(longer) and longer[-len(shorter) :] == shorter:
        return "one is a part of the other"
    if shorter and len(longer) > len(shorter) + 1 and longer[: len(shorter)] == shorter:
        return "one only concerns the other"
    if (" and " in first) != (" and " in second) and senses(first) != senses(second):
        return "one is a list"
    return None


def family(key: str) -> Hashable:
    """Names of two families are always different, unless one is the other's acronym. So a new
    name need only be compared with its own."""
    kinds = (_RIVALS[word] for word in content_words(key) if word in _RIVALS)
    return tuple(
        tuple(sorted(set(some))) for some in (re.findall(r"\d+", key), _places(key), kinds)
    )


def content_words(key: str) -> list[str]:
    return [word for word in key.split() if word not in _LIGHT]


def senses(key: str) -> set[object]:
    """A name's words, with known synonyms made equal and endings cut off."""
    return {_MEASURES.get(word) or _RIVALS.get(word) or word[:4] for word in content_words(key)}


def is_measure(word: str) -> bool:
    return name_key(word) in _MEASURES


def is_place(word: str) -> bool:
    return name_key(word) in _PLACES


def places_in(text: str) -> list[str]:
    """The known places that a text names, as it writes them.

    >>> places_in("Kansas City and St. Louis told us about U.S. rents")
    ['Kansas City', 'St. Louis', 'U.S.']
    """
    words = re.findall(r"(?:[A-Z]\.){2,}|St\.|\w+", text)
    found, start = [], 0
    while start < len(words):
        runs = (" ".join(words[start : start + size]) for size in (2, 1))
        place = next((run for run in runs if run[0].isupper() and name_key(run) in _PLACES), None)
        found += [place] if place else []
        start += len(place.split()) if place else 1
    return found


def acronym(key: str) -> str | None:
    """
    >>> acronym("gross domestic product")
    'gdp'
    """
    words = [word for word in key.split() if word not in ("and", "of", "for")]
    return "".join(word[0] for word in words) if len(words) >= 3 else None


def _places(key: str) -> set[tuple[int, int]]:
    words = key.split()
    runs = {" ".join(words[start : start + 2]) for start in range(len(words))}
    return {_PLACES[run] for run in runs.union(words) if run in _PLACES}


def _is_a_sellers(key: str) -> bool:
    """Whether a measure is of a trade or a place. Of a thing bought, cost and price are one."""
    others = [word for word in content_words(key) if word not in _MEASURES]
    return bool(others) and (" ".join(others) in _PLACES or _SELLERS.issuperset(others))


def _differ_in_kind(first: set[str], second: set[str]) -> bool:
    for a, b in ((first - second, second), (second - first, first)):
        if a & {"non", "no", "not"} or any(
            n + word in a for word in b for n in ("non", "un", "dis")
        ):
            return True
    kinds = [{_RIVALS[word] for word in words if word in _RIVALS} for words in (first, second)]
    return kinds[0] != kinds[1]
