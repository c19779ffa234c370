"""Showing other people's text safely."""

import re

# Control characters, and the marks that reorder text, can rewrite what a terminal shows.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    r"""Spell out the characters that a terminal would act on. Line ends and tabs are kept.

    >>> print(printable("red\x1b[31m"))
    red\x1b[31m
    """
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """
    >>> counted(1, "link"), counted(1200, "link")
    ('1 link', '1,200 links')
    """
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
