"""Names: when two spellings are the same name, and how formulas refer to them."""

import difflib
import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import lru_cache

_ARTICLES = frozenset("the an its their his her our".split())
# "exports to China" is not "China exports", so "to" and "from" are not among these.
_TURNABLE = frozenset("of for in on over about around surrounding regarding".split())
_NOT_PLURAL = frozenset(
    "news series species diabetes gas bias texas kansas arkansas dallas vegas christmas futures "
    "goods aids arms customs sales earnings savings means".split()
)
_SPELLINGS = {
    "labour": "labor", "fertiliser": "fertilizer", "aluminium": "aluminum", "defence": "defense",
    "centre": "center", "programme": "program", "usa": "us", "sale": "sales", "taxes": "tax",
    "viruses": "virus", "buses": "bus", "gases": "gas", "crises": "crisis", "bonuses": "bonus",
    "surpluses": "surplus", "utilisation": "utilization", "behaviour": "behavior",
}  # fmt: skip
_GENERIC = frozenset(
    """activity availability backlog bottleneck business capacity challenge change competition
    concern condition confidence cost decline delay demand disruption expectation expense
    growth impact incentive increase industry inventory issue lack level loss margin market
    operation optimism order outlook output performance pressure price pricing problem
    production profit profitability prospect rate result revenue risk sales scarcity sector
    sentiment shipment shortage slowdown spending supply traffic uncertainty volume weakness
    work""".split()
)
_EMPTY_QUALIFIERS = frozenset("overall general total average net new current future".split())
_REFERENCE = re.compile(r"\{([^{}]+)\}")
_WORD = re.compile(r"(?:\w|[^\x00-\x7f\s‐-‧])+[+#]*|[%$]")


@lru_cache(maxsize=65_536)
def name_key(name: str) -> str:
    """The form in which equal names are equal. It stays readable, as the model judges these.

    >>> name_key("Sales of new homes") == name_key("new-home sales")
    True
    >>> name_key("the U.S. dollar's value")
    'us dollar value'
    """
    text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name.casefold()))
    text = re.sub(r"(?<=\b[a-z])\.|['’]s\b", "", unicodedata.normalize("NFC", text))
    text = re.sub(r"\bunited states\b", "us", re.sub(r"^\s*a\s+(?=\S\S)", "", text))
    text = re.sub(r"\bcovid(?:\W?19)?\b", "coronavirus", text)  # newer than the encoder
    words = [_singular(word) for word in _WORD.findall(text) if word not in _ARTICLES]
    turns = [i for i, word in enumerate(words[1:-1], 1) if word in _TURNABLE]
    if len(turns) == 1:
        words = words[turns[0] + 1 :] + words[: turns[0]]
    return " ".join(words) or name.strip().casefold()


def _singular(word: str) -> str:
    if word in _SPELLINGS or word in _NOT_PLURAL or len(word) < 4 or not word.endswith("s"):
        return _SPELLINGS.get(word, word)
    if word.endswith(("ss", "us", "is", "ics")):
        return word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    stem = word[:-2] if word.endswith(("sses", "shes", "ches", "xes", "oes")) else word[:-1]
    return _SPELLINGS.get(stem, stem)


def is_generic(name: str) -> bool:
    """Whether a name leaves out what it is of: "demand" and "costs", but not "loan demand"."""
    return all(word in _GENERIC or word in _EMPTY_QUALIFIERS for word in name_key(name).split())


def nearest_names(name: str, known: Iterable[str], most: int = 3) -> tuple[str, ...]:
    """The known names that a misspelt or partial one most likely meant."""
    typed = name.casefold()
    by_folded = {candidate.casefold(): candidate for candidate in known}
    close = difflib.get_close_matches(typed, by_folded, most, 0.6)
    containing = sorted((c for c in by_folded if typed in c), key=lambda c: (len(c), c))
    ranked = dict.fromkeys(close[:1] + containing + close[1:])
    found = list(ranked) or difflib.get_close_matches(typed, by_folded, most, 0.3)
    return tuple(by_folded[folded] for folded in found[:most])


def formula_references(formula: str) -> list[str]:
    """The names that a formula has in braces, once each."""
    return list(dict.fromkeys(_REFERENCE.findall(formula)))


def rewrite_formula(formula: str, rename: Callable[[str], str]) -> str:
    return _REFERENCE.sub(lambda found: "{" + rename(found[1]) + "}", formula)
