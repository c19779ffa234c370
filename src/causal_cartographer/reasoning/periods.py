"""The period that a question names. Dates are read by rule, as a model can get them wrong."""

import calendar
import re
from dataclasses import dataclass

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_MONTH = "|".join(
    rf"{short}(?:{name[3:]}|t?\.?)"
    for short, name in zip(_MONTHS, map(str.lower, calendar.month_name[1:]), strict=True)
)
_YEAR = r"(?:19|20)[0-9]{2}"
_DATE = (
    rf"(?:{_YEAR}-[01][0-9](?:-[0-3][0-9])?|(?:(?:{_MONTH}|q[1-4])\s+(?:of\s+)?)?{_YEAR})"
    r"(?![\w%-]|[.,][0-9])"
)
_PERIOD = re.compile(
    rf"""\b(?:(?:between|from|in)\s+(?P<first>{_DATE})\s*(?:and|to|until|through|–)\s*(?P<last>{_DATE})
    |(?P<word>in|during|for|on|since|from|after|before|until|through)\s+(?:the\ year\ )?
    (?P<date>{_DATE}))""",
    re.IGNORECASE | re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class Period:
    """`rest` is the question without the words for the period."""

    rest: str
    since: str | None = None
    until: str | None = None


def find_period(question: str) -> Period:
    """
    >>> find_period("What drove sales in April 2020?")
    Period(rest='What drove sales?', since='2020-04', until='2020-04')
    """
    since: list[str] = []
    until: list[str] = []
    for found in _PERIOD.finditer(question):
        word = (found["word"] or "in").casefold()
        start, end = (
            _ends(found["first"] or found["date"])[0],
            _ends(found["last"] or found["date"])[1],
        )
        if word in ("after", "before"):
            start, end = _next(end, 1), _next(start, -1)
        since += [] if word in ("before", "until", "through") else [start]
        until += [] if word in ("after", "since", "from") else [end]
    rest = re.sub(r"\s+(?=[?.,]|$)|^[\s,]+", "", " ".join(_PERIOD.sub("", question).split()))
    return Period(rest, min(since, default=None), max(until, default=None))


def _ends(date: str) -> tuple[str, str]:
    if date[0].isdigit():
        return date, date
    year, word = date[-4:], date[:3].casefold().strip()
    last = 3 * int(word[1]) if word[0] == "q" else _MONTHS.index(word) + 1
    return f"{year}-{last - 2 * (word[0] == 'q'):02}", f"{year}-{last:02}"


def _next(date: str, step: int) -> str:
    """The next year or month, or the one before. A day stands as it is."""
    parts = [int(part) for part in date.split("-")]
    if len(parts) != 2:
        return str(parts[0] + step) if len(parts) == 1 else date
    year, month = divmod(12 * parts[0] + parts[1] - 1 + step, 12)
    return f"{year}-{month + 1:02}"
