"""Limits on which evidence counts: a period, metadata fields and a least support."""

import datetime
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from causal_cartographer.core.evidence import Document
from causal_cartographer.core.graph import World
from causal_cartographer.errors import InputError

_PERIOD = re.compile(r"([0-9]{4})(?:-([0-9]{2})(?:-([0-9]{2}))?)?")
_LISTED = 12


@dataclass(frozen=True, slots=True)
class Scope:
    """`since` and `until` are a year, month or day, and both ends count. In `where`, values for
    one field are alternatives, and different fields must all match."""

    since: str | None = None
    until: str | None = None
    where: tuple[tuple[str, str], ...] = ()
    min_support: int = 0

    def __post_init__(self) -> None:
        for period in filter(None, (self.since, self.until)):
            check_period(period)
        if self.since and self.until and self.since[: len(self.until)] > self.until:
            raise InputError(f"--since {self.since} is after --until {self.until}. Swap them.")

    @property
    def limits_worlds(self) -> bool:
        return bool(self.since or self.until or self.where)

    def admits(self, document: Document | World) -> bool:
        date = document.date
        if self.since and not (date and date >= self.since[: len(date)]):
            return False
        if self.until and not (date and date[: len(self.until)] <= self.until):
            return False
        matched = {
            name.casefold()
            for name, wanted in self.where
            if wanted.strip().casefold() in map(str.casefold, field_values(document, name))
        }
        return matched == {name.casefold() for name, _ in self.where}

    def nothing_matches(self, documents: Sequence[Document]) -> InputError:
        """An error that shows the dates and values that do exist."""
        facts = []
        if self.since or self.until:
            dates = sorted(document.date for document in documents if document.date)
            facts.append(f"Dates run from {dates[0]} to {dates[-1]}" if dates else "None is dated")
        for name in dict(self.where):
            values = {value for document in documents for value in field_values(document, name)}
            fields = {key for document in documents for key in _fields(document)}
            facts.append(
                f'"{name}" can be {_listed(values)}'
                if values
                else f'None has a field "{name}"; the fields are {_listed(fields)}'
            )
        return InputError(f"No document matches {self}. {'. '.join(facts)}.")

    def __str__(self) -> str:
        parts = [f"--since {self.since}" if self.since else ""]
        parts.append(f"--until {self.until}" if self.until else "")
        parts += [f'--where "{name}={value}"' for name, value in self.where]
        parts.append(f"--min-support {self.min_support}" if self.min_support else "")
        return " ".join(filter(None, parts))


def check_period(period: str) -> None:
    if found := _PERIOD.fullmatch(period):
        with suppress(ValueError):
            datetime.date(*(int(part or 1) for part in found.groups()))
            return
    raise InputError(f'"{period}" is not a date. Write 2020, 2020-04 or 2020-04-15.')


def field_values(document: Document | World, name: str) -> list[str]:
    """A field's value as text, or each of its values if it is a list."""
    value = next((v for k, v in _fields(document).items() if k.casefold() == name.casefold()), None)
    values = value if isinstance(value, list) else [value]
    return [str(each).strip() for each in values if each is not None]


def _fields(document: Document | World) -> Mapping[str, object]:
    own = {"id": document.id, "title": document.title, "source": document.source}
    return {**own, "date": document.date, **document.metadata}


def _listed(values: set[str]) -> str:
    more = f" and {len(values) - _LISTED} more" if len(values) > _LISTED else ""
    return ", ".join(sorted(values)[:_LISTED]) + more
