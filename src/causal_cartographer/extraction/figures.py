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
    rf"{_NUMBER}(?:\s(?:thousand|million|billion|trillion)|\s?bn)?"
    rf"(?:\s?%|\s(?:percentage\spoints?|per\s?cent|basis\spoints?|{'|'.join(_UNITS.split())})\b)?"
    rf"(?:(?:\s(?:an?|per)\s|/)(?:{'|'.join(_PER.split())})\b)?"
)
_ROUGHLY = r"(?:(?:about|around|nearly|almost|roughly|some|just|only|an\saverage\sof)\s)?"
_LEVEL = re.compile(
    rf"(?:\A\s?of|\b(?:to|at|reached|reaching|hit|was|were|is|are|averaged|totall?ed))\s{_ROUGHLY}"
    rf"(?P<figure>(?>{_FIGURE}))(?![\w-]|[.,]\d|\s(?:to|and)\s[$\d])"
    r"(?!\s(?:higher|lower|above|below|more|less|up|down)\b)",
    re.IGNORECASE,
)
_MOVE = re.compile(
    r"\b(?:rose|fell|up|down|grew|climbed|dropped|jumped|slid|slipped|gained|lost|increased"
    rf"|decreased|declined|surged|plunged|risen|fallen|by)\s(?:by\s)?{_ROUGHLY}"
    rf"{_NUMBER}(?:\s?%|\sper\s?cent)?(?:(?:\sto\s|-){_NUMBER})?"
    r"(?:\s?%|\s(?:percentage\spoints?|per\s?cent|basis\spoints?))",
    re.IGNORECASE,
)
_RANGE_START = re.compile(r"(?<!from)\s[$€£]?\d+(?:\.\d+)?\s\Z")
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
        in_range = _RANGE_START.search(clause, 0, found.start())
        if in_range or (move and move.start() < found.start() < move.end()):
            continue
        level = parse_quantity(found["figure"])
        if level and (level.unit or not re.fullmatch(r"(19|20)\d\d", found["figure"].strip())):
            return Figures(level, move[0] if move else None)
    return Figures(None, move[0] if move else None)
