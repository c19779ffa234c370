"""The atlas's tables, as numbered steps. A file at version N has had the first N applied.

A released step is never changed: a new format is a new step at the end.
"""

import sqlite3
from collections.abc import Iterator, Sequence
from pathlib import Path

from causal_cartographer.errors import InputError

APPLICATION_ID = 0x43544741  # "CTGA", in the SQLite header

_FIRST_FORMAT = """
CREATE TABLE revision (number INTEGER NOT NULL);
INSERT INTO revision VALUES (0);

CREATE TABLE worlds (
    id TEXT PRIMARY KEY, text TEXT NOT NULL, title TEXT, date TEXT, source TEXT,
    metadata TEXT NOT NULL, digest TEXT NOT NULL,
    state TEXT NOT NULL, reader TEXT, error TEXT, dropped TEXT NOT NULL
);
CREATE INDEX worlds_by_digest ON worlds (digest);

CREATE TABLE definitions (
    name TEXT NOT NULL, world TEXT REFERENCES worlds ON DELETE CASCADE,
    description TEXT, type TEXT, "values" TEXT, aliases TEXT NOT NULL, formula TEXT
);
CREATE INDEX definitions_by_world ON definitions (world, name);

CREATE TABLE claims (
    cause TEXT NOT NULL, effect TEXT NOT NULL, world TEXT REFERENCES worlds ON DELETE CASCADE,
    origin TEXT NOT NULL, sign INTEGER, quote TEXT, start INTEGER, "end" INTEGER,
    cause_text TEXT, effect_text TEXT, cause_direction TEXT, effect_direction TEXT,
    modality TEXT NOT NULL, description TEXT, context TEXT, type TEXT, strength TEXT,
    confidence REAL, function TEXT, sources INTEGER NOT NULL
);
CREATE INDEX claims_by_world ON claims (world, cause, effect);

CREATE TABLE observations (
    name TEXT NOT NULL, world TEXT NOT NULL REFERENCES worlds ON DELETE CASCADE,
    trend TEXT, value TEXT, unit TEXT, modality TEXT NOT NULL, context TEXT,
    quote TEXT, start INTEGER, "end" INTEGER
);
CREATE INDEX observations_by_world ON observations (world);

CREATE TABLE verdicts (
    first TEXT NOT NULL, second TEXT NOT NULL, same INTEGER, score REAL NOT NULL,
    active INTEGER NOT NULL DEFAULT 1, PRIMARY KEY (first, second)
) WITHOUT ROWID;

CREATE TABLE edits (
    number INTEGER PRIMARY KEY, kind TEXT NOT NULL,
    subject TEXT NOT NULL, other TEXT NOT NULL, detail TEXT NOT NULL
);

CREATE TABLE merged_names (name TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE neighbours (
    name TEXT NOT NULL REFERENCES merged_names ON DELETE CASCADE,
    other TEXT NOT NULL REFERENCES merged_names ON DELETE CASCADE,
    similarity REAL NOT NULL, PRIMARY KEY (name, other)
) WITHOUT ROWID;
CREATE INDEX neighbours_by_other ON neighbours (other);

CREATE TABLE vectors (
    model TEXT NOT NULL, text TEXT NOT NULL, vector BLOB NOT NULL, PRIMARY KEY (model, text)
);

CREATE TABLE replies (
    key TEXT NOT NULL, world TEXT NOT NULL, reply TEXT NOT NULL, PRIMARY KEY (key, world)
);
CREATE INDEX replies_by_world ON replies (world)
"""

MIGRATIONS: Sequence[str] = (_FIRST_FORMAT,)


def format_version(connection: sqlite3.Connection, path: Path) -> int:
    """The file's format, 0 if it is blank. Refuses other files and newer formats, untouched."""
    application, version, tables = connection.execute(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)"
        " FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if application != APPLICATION_ID and (application or version or tables):
        raise not_an_atlas(path)
    if version > len(MIGRATIONS):
        raise InputError(
            f"{path} has atlas format {version}, and this release reads up to {len(MIGRATIONS)}. "
            "Upgrade causal-cartographer to open it."
        )
    return int(version)


def migrate(connection: sqlite3.Connection, path: Path) -> None:
    """Apply the missing steps. The caller holds a write transaction, so it is all or nothing."""
    for step in MIGRATIONS[format_version(connection, path) :]:
        for statement in _statements(step):
            connection.execute(statement)
    connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def _statements(step: str) -> Iterator[str]:
    """`executescript` would commit first. A semicolon in a string or a trigger ends nothing."""
    statement = ""
    for piece in step.split(";"):
        statement += f"{piece};"
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
    yield statement


def not_an_atlas(path: Path) -> InputError:
    return InputError(
        f"{path} is not an atlas. Name another file with --atlas; "
        "`ctg add` reads documents and `ctg import` reads graphs."
    )
