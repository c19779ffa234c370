"""Dates as people spell them, to ISO form. "01/02/2024" is settled by the rest of its column."""

import datetime
import re

from causal_cartographer.documents.inputs import Unreadable

_NO_DATE = frozenset({"", *"n/a #n/a na nan nat null none nil unknown undated tbd - -- ?".split()})
_TIME = r"(?:[T\s,_]+(?:at\s+)?\d{1,2}[:.h]?\d\d.*)?"
_YEAR_FIRST = re.compile(rf"(\d{{4}})[-/. 年]+(\d\d?)[-/. 月]+(\d\d?)[日.]?Z?{_TIME}")
_YEAR_LAST = re.compile(rf"(\d\d?)[-/. ]+(\d\d?)[-/. ]+(\d{{4}}|\d\d){_TIME}")
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:T?\d{4,6}.*)?")
_MONTH = re.compile(r"(?P<year>\d{4})(?:[-/](?P<month>\d\d?))?|(?P<m>\d\d?)[-/.](?P<y>\d{4})")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_SPREADSHEET_DAY_ZERO = datetime.datetime(1899, 12, 30)
_SPREADSHEET_DAYS = range(10_000, 80_000)  # 1927 to 2119


class DateColumn:
    """The dates of one file. `observe` them all before reading any that `is_open`."""

    def __init__(self, date_format: str | None = None) -> None:
        self._format = date_format
        self._proof: dict[str, str] = {}  # an order, and a date that fits no other
        self._open: tuple[str, int | None] | None = None

    def is_open(self, value: object) -> bool:
        """Whether the value's meaning may rest on the others."""
        return not self._format and bool(_YEAR_LAST.fullmatch(_spelling(value)))

    def observe(self, value: object, line: int | None = None) -> None:
        text = _spelling(value)
        if self._format or not (found := _YEAR_LAST.fullmatch(text)):
            return
        readings = _readings(found)
        if len(readings) == 1:
            self._proof.setdefault(next(iter(readings)), text)
        elif len(set(readings.values())) > 1:
            self._open = self._open or (text, line)

    def check_settled(self) -> None:
        if self._open and len(self._proof) != 1:
            text, line = self._open
            both = " and ".join(f'"{each}"' for each in self._proof.values())
            raise Unreadable(
                f'The date "{text}" could have the day or the month first'
                f"{f', and the file has both {both}' if both else ''}. "
                "Say which with --date-format dmy or --date-format mdy.",
                line,
            )

    def read(self, value: object) -> str | None:
        """A day, month or year in ISO form. A time is dropped, and the day stays as written.

        >>> [DateColumn().read(d) for d in ("March 4th, 2020", "13.4.20", "Oct 2025", 43894)]
        ['2020-03-04', '2020-04-13', '2025-10', '2020-03-04']
        """
        text = _spelling(value)
        if text.casefold() in _NO_DATE:
            return None
        try:
            return self._parse(text)
        except (ValueError, OverflowError, re.error):
            raise Unreadable(
                f'"{text[:60]}" is not a date{f" in the form {self._format}" * bool(self._format)}.'
                " Correct it, or give --date-format or --date-field (none for no date)."
            ) from None

    def read_alone(self, value: object) -> str | None:
        """Read a date that has no others to settle it."""
        self.observe(value)
        self.check_settled()
        return self.read(value)

    def _parse(self, text: str) -> str:
        if self._format and "%" in self._format:
            try:
                return datetime.datetime.strptime(text, self._format).date().isoformat()
            except ValueError:
                if not _YEAR_FIRST.fullmatch(text):
                    raise
        if found := _YEAR_FIRST.fullmatch(text) or _COMPACT.fullmatch(text):
            return _day(*found.groups())
        if found := _YEAR_LAST.fullmatch(text):
            return self._in_order(found)
        if found := _MONTH.fullmatch(text):
            month = found["month"] or found["m"]
            return _day(found["year"] or found["y"], month or "1", "1")[: 7 if month else 4]
        if _NUMBER.fullmatch(text):
            return _counted_from_epoch(float(text.replace(",", ".")))
        return _in_words(text)

    def _in_order(self, found: re.Match[str]) -> str:
        if self._format == "ymd":
            return _day(*found.groups())
        readings = _readings(found)
        for order in [self._format] if self._format else [*self._proof, *readings]:
            if order in readings:
                return readings[order]
        raise ValueError("no such day")


def date_or_none(value: object) -> str | None:
    """For a date that a file only hints at, where a doubtful one is best left out."""
    try:
        return DateColumn().read_alone(value)
    except Unreadable:
        return None


def _spelling(value: object) -> str:
    return "" if value is None else " ".join(str(value).split()).lstrip("'")


def _day(year: str, month: str, day: str) -> str:
    century = 0 if len(year) > 2 else 1900 if int(year) >= 69 else 2000  # as POSIX has it
    return datetime.date(century + int(year), int(month), int(day)).isoformat()


def _readings(found: re.Match[str]) -> dict[str, str]:
    first, second, year = found.groups()
    readings = {}
    for order, month, day in (("dmy", second, first), ("mdy", first, second)):
        try:
            readings[order] = _day(year, month, day)
        except ValueError:
            continue
    return readings


def _counted_from_epoch(number: float) -> str:
    """A spreadsheet's days, or Unix time in seconds or thousandths of them, or finer."""
    if int(number) in _SPREADSHEET_DAYS:
        return (_SPREADSHEET_DAY_ZERO + datetime.timedelta(number)).date().isoformat()
    for per_second in (1, 1e3, 1e6, 1e9):
        if 1e8 <= number / per_second < 5e9:
            return datetime.datetime.fromtimestamp(number / per_second, datetime.UTC).strftime("%F")
    raise ValueError("not a count of days or seconds")


def _in_words(text: str) -> str:
    """Parse with two different defaults: what then differs was not in the text."""
    from dateutil import parser

    if len(text) > 80:
        raise ValueError("too long")
    one, other = (
        parser.parse(text, default=default, ignoretz=True)
        for default in (datetime.datetime(2000, 1, 1), datetime.datetime(2004, 3, 15))
    )
    if one.year != other.year:
        raise ValueError("no year")
    return one.date().isoformat()[
        : 4 if one.month != other.month else 10 - 3 * (one.day != other.day)
    ]
