"""Figures that a sentence gives for a variable, as in "fell 4% to $51 a barrel"."""

import re
from dataclasses import dataclass

from causal_cartographer.core.values import Setting, parse_quantity

_UNITS = """barrels? bpd tonnes? tons? bushels? units? jobs? points? dollars? euros? pounds? cents?
    yen yuan rupees? megawatts? gigawatts? days? weeks? months? hours? homes? vehicles? people
    cases? degrees?"""
_PER = "barrel bushel gallon litre liter tonne ton ounce pound kilo hour day week month year share"
_NUMBER = r"-?(?:US)?[$€£¥₹]?\s?\d+(?:,\d{3})*(?:\.\d+)?"
_FIGURE = (
    rf"(?:(?:US)?[$€£¥₹]\d+(?:\.\d+)?[mk]\b"  # without a currency, "5m" may be metres
    rf"|{_NUMBER}(?:\s(?:thousand|million|billion|trillion)|\s?bn)?)"
    rf"(?:\s?%|\s(?:percentage\spoints?|per\s?cent|basis\spoints?|{'|'.join(_UNITS.split())})\b)?"
    rf"(?:(?:\s(?:an?|per)\s|/)(?:{'|'.join(_PER.split())})\b)?"
)
_ROUGHLY = r"(?:(?:about|around|nearly|almost|roughly|some|just|only|an\saverage\sof)\s)?"
_LEVEL = re.compile(
    rf"(?:\A\s?of|\b(?:to|at|reached|reaching|hit|was|were|is|are|averaged|totall?ed))\s{_ROUGHLY}"
    rf"(?P<figure>(?>{_FIGURE}))(?![\w-]|[.,]\d|\s(?:to|and)\s[$\d])"
    r"(?!\s(?:higher|lower|above|below|more|less|up|down|times)\b)",
    re.IGNORECASE,
)
_MOVE = re.compile(
    r"\b(?:rose|fell|up|down|grew|climbed|dropped|jumped|slid|slipped|gained|lost|increased"
    rf"|decreased|declined|surged|plunged|risen|fallen|by)\s(?:by\s)?{_ROUGHLY}"
    rf"{_NUMBER}(?:\s?%|\sper\s?cent)?(?:(?:\sto\s|-){_NUMBER})?"
    r"(?:\s?%|\s(?:percentage\spoints?|per\s?cent|basis\spoints?))",
    re.IGNORECASE,
)
_RANGE_START = re.compile(r"(?<!from)\s(?P<money>[$€£])?(?P<low>\d+(?:,\d{3})*(?:\.\d+)?)\s\Z")
_WIDEST_RANGE = 5  # times its low end: "rose $20 to $1,550" is a move and a level
_PLURAL = re.compile(r"\s(?!this\b|as\b|was\b|versus\b)[a-z]+[^\Ws]s\b")
_CLAUSE_END = re.compile(r";|\s(?:while|but|although|because|after|as|when|which|due)\s")


@dataclass(frozen=True, slots=True)
class Figures:
    """`level` is where the variable stands; `move` is how far it went, in the text's words."""

    level: Setting | None = None
    move: str | None = None


def read_figures(following: str) -> Figures:
    """Read the words that follow a variable's phrase, up to the next phrase.

    >>> figures = read_figures(" fell 4% to $51 a barrel as ")
    >>> str(figures.level), figures.move
    ('51 USD per barrel', 'fell 4%')
    """
    clause = _CLAUSE_END.split(re.sub(r"\s+", " ", following))[0]
    move = _MOVE.search(clause)
    for found in _LEVEL.finditer(clause):
        level = parse_quantity(found["figure"])
        in_move = move and move.start() < found.start() < move.end()
        if level and not (in_move or _ends_range(found, level) or _is_of_other(found, level)):
            return Figures(level, move[0] if move else None)
    return Figures(None, move[0] if move else None)


def _ends_range(found: re.Match[str], level: Setting) -> bool:
    start = _RANGE_START.search(found.string, 0, found.start())
    if not (start and start["money"] and isinstance(level.value, int | float)):
        return bool(start)
    is_scaled = found["figure"].endswith(("ion", "thousand", "bn", "m", "k"))  # "$2 to $3 million"
    return is_scaled or level.value <= _WIDEST_RANGE * float(start["low"].replace(",", ""))


def _is_of_other(found: re.Match[str], level: Setting) -> bool:
    """A year, or a count of something else: "fell at 40 stores", "exports to 40 countries"."""
    if level.unit:
        return False
    figure, before = found["figure"].strip(), found.string[: found.start("figure")].split()
    says_where = before[-1:] == ["at"] or before == ["to"]
    is_count = says_where and _PLURAL.match(found.string, found.end())
    return bool(is_count or re.fullmatch(r"(?:19|20)\d\d", figure))
