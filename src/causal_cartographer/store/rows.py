"""Records to table rows and back. A table's columns are named after its record's fields."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields
from functools import lru_cache
from operator import attrgetter
from typing import Any, Generic, TypeVar

from causal_cartographer.core.evidence import (
    Claim,
    Definition,
    Document,
    Edit,
    Observation,
    Source,
    Verdict,
)

Record = TypeVar("Record", Definition, Claim, Observation, Verdict, Edit)


def to_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, sort_keys=True)


@lru_cache(maxsize=4096)
def _frozen(text: str) -> Any:
    value = json.loads(text)
    return tuple(value) if isinstance(value, list) else value


class Table(Generic[Record]):
    """`decoders` names the columns that hold JSON, each with the function that reads it."""

    def __init__(self, name: str, record: type[Record], **decoders: Callable[[str], Any]) -> None:
        names = [field.name for field in fields(record)]
        self.name = name
        self._record: type[Record] = record
        self._values = attrgetter(*names)
        self._decoders = {names.index(column): decode for column, decode in decoders.items()}
        self._columns = ", ".join(f'"{column}"' for column in names)
        self._slots = ", ".join("?" * len(names))

    def insert(self, connection: sqlite3.Connection, records: Iterable[Record]) -> None:
        statement = f"INSERT OR REPLACE INTO {self.name} ({self._columns}) VALUES ({self._slots})"
        connection.executemany(statement, map(self._row, records))

    def select(
        self, connection: sqlite3.Connection, clause: str = "", *arguments: str
    ) -> Iterator[Record]:
        query = f"SELECT {self._columns} FROM {self.name} {clause}"
        for row in map(list, connection.execute(query, arguments)):
            for index, decode in self._decoders.items():
                if row[index] is not None:
                    row[index] = decode(row[index])
            yield self._record(*row)

    def _row(self, record: Record) -> list[Any]:
        row = list(self._values(record))
        for index, decode in self._decoders.items():
            if row[index] is not None and decode is not bool:
                row[index] = to_json(row[index])
        return row


DEFINITIONS = Table("definitions", Definition, values=_frozen, aliases=_frozen)
CLAIMS = Table("claims", Claim, strength=_frozen)
OBSERVATIONS = Table("observations", Observation, value=_frozen)
VERDICTS = Table("verdicts", Verdict, same=bool)
EDITS = Table("edits", Edit, subject=_frozen, other=_frozen, detail=json.loads)

_SOURCE_COLUMNS = "id, text, title, date, source, metadata, state, reader, error, dropped"


def insert_sources(connection: sqlite3.Connection, sources: Iterable[Source]) -> None:
    statement = f"INSERT INTO worlds ({_SOURCE_COLUMNS}, digest) VALUES ({', '.join('?' * 11)})"
    connection.executemany(statement, map(_source_row, sources))


def select_sources(
    connection: sqlite3.Connection, clause: str = "", *arguments: str
) -> Iterator[Source]:
    for row in connection.execute(f"SELECT {_SOURCE_COLUMNS} FROM worlds {clause}", arguments):
        world, text, title, date, path, metadata, state, reader, error, dropped = row
        document = Document(world, text, title, date, path, json.loads(metadata))
        yield Source(document, state, reader, error, json.loads(dropped))


def _source_row(source: Source) -> tuple[str | None, ...]:
    document = source.document
    return (
        *(document.id, document.text, document.title, document.date, document.source),
        to_json(document.metadata),
        *(source.state, source.reader, source.error, to_json(source.dropped), document.digest),
    )
