import sqlite3
import threading
from contextlib import closing
from pathlib import Path

import pytest

from causal_cartographer.core.evidence import Claim, Document, Evidence, Source
from causal_cartographer.errors import InputError, StorageError
from causal_cartographer.store import database, migrations
from causal_cartographer.store.database import Database
from causal_cartographer.store.evidence_store import EvidenceStore
from causal_cartographer.store.reply_cache import StoredReplies, draft_of

PATH = Path("causal.atlas")


@pytest.fixture
def opened():
    """Each call is another connection to the atlas, as another program would have."""
    stores = []

    def connect():
        stores.append(EvidenceStore(Database(PATH)))
        return stores[-1]

    yield connect
    for store in stores:
        store.database.close()


def reading(world, text="Rain raised yields."):
    return Evidence([Source(Document(world, text), "read")], claims=[Claim("a", "b", world)])


def worlds(store):
    return [source.document.id for source in store.load().sources]


def raw(statement):
    with closing(sqlite3.connect(PATH, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def test_only_a_write_creates_the_file(opened):
    store = opened()
    with pytest.raises(InputError, match="no atlas"):
        store.load()
    StoredReplies(store.database).put("key", "", "a question's reply")
    assert store.source("a") is None and not PATH.exists()
    store.save(reading("a"))
    assert list(Path().iterdir()) == [PATH]


@pytest.mark.parametrize("content", [b"hello", b"hello" * 1000, None])
def test_another_kind_of_file_is_refused_untouched(opened, content):
    if content:
        PATH.write_bytes(content)
    else:
        raw("CREATE TABLE recipes (name)")
    before = PATH.read_bytes()
    with pytest.raises(InputError, match="not an atlas"):
        opened().save(reading("a"))
    assert PATH.read_bytes() == before


def test_a_newer_format_is_refused_untouched_even_once_open(opened):
    store = opened()
    store.save(reading("a"))
    raw("PRAGMA user_version = 99")
    before = PATH.read_bytes()
    for attempt in (opened().load, store.load, lambda: store.save(reading("b"))):
        with pytest.raises(InputError, match=r"format 99.*Upgrade"):
            attempt()
    assert PATH.read_bytes() == before


def test_a_migration_runs_once_and_may_rebuild_a_table(opened, monkeypatch):
    opened().save(reading("a"))
    step = """
        CREATE TABLE kept AS SELECT * FROM worlds; DROP TABLE worlds;
        ALTER TABLE kept RENAME TO worlds; CREATE UNIQUE INDEX worlds_by_id ON worlds (id);
        ALTER TABLE worlds ADD COLUMN remark TEXT DEFAULT 'one; two'"""
    monkeypatch.setattr(migrations, "MIGRATIONS", (*migrations.MIGRATIONS, step))
    assert opened().load() == opened().load() == reading("a")
    assert raw("SELECT remark FROM worlds") == [("one; two",)]
    assert raw("PRAGMA user_version") == [(len(migrations.MIGRATIONS),)]


def test_a_migration_that_fails_changes_nothing(opened, monkeypatch):
    opened().save(reading("a"))
    before = PATH.read_bytes()
    steps = (*migrations.MIGRATIONS, "DELETE FROM claims", "ALTER TABLE nowhere ADD COLUMN x")
    monkeypatch.setattr(migrations, "MIGRATIONS", steps)
    with pytest.raises(StorageError):
        opened().load()
    assert PATH.read_bytes() == before


def test_a_full_disk_is_named_and_loses_nothing(opened):
    store = opened()
    store.save(reading("a"))
    with store.database.reading() as connection:
        connection.execute("PRAGMA max_page_count = 1")  # no larger than it is
    with pytest.raises(StorageError, match="disk is full"):
        store.save(reading("a", "Long. " * 50_000))
    assert store.load() == reading("a")


def test_a_damaged_atlas_is_named(opened):
    opened().save(reading("a"))
    PATH.write_bytes(PATH.read_bytes()[:6000])
    with pytest.raises(StorageError, match="damaged"):
        opened().load()


def test_a_reader_sees_the_last_whole_state_while_a_writer_works(opened):
    writer, reader = opened(), opened()
    writer.save(reading("a"))
    with writer.changing():
        writer.save(reading("b"))
        assert worlds(reader) == ["a"]
    assert worlds(reader) == ["a", "b"]


def test_a_second_writer_says_that_it_waits_and_then_writes(opened, monkeypatch):
    first, second, waiting = opened(), opened(), threading.Event()
    monkeypatch.setattr(database, "_SPELL_SECONDS", 0.02)
    monkeypatch.setattr(database.log, "info", lambda *_: waiting.set())
    other = threading.Thread(target=second.save, args=[reading("b")])
    with first.changing():
        first.save(reading("a"))
        other.start()
        assert waiting.wait(30)
    other.join()
    assert worlds(first) == ["a", "b"]


def test_a_second_writer_that_waits_in_vain_is_told(opened, monkeypatch):
    monkeypatch.setattr(database, "_SPELL_SECONDS", 0.01)
    monkeypatch.setattr(database, "WAIT_SECONDS", 0.03)
    with opened().changing(), pytest.raises(StorageError, match="locked by another program"):
        opened().save(reading("b"))


def test_removal_takes_a_documents_replies_and_drafts_and_no_others(opened):
    store = opened()
    replies = StoredReplies(store.database)
    for world in ("a", "a~1", "ab"):
        store.save(reading(world))
        replies.put(f"{world} stored", world, "reply")
        replies.put(f"{world} draft", draft_of(Document(world, "Next text.")), "reply")
    assert replies.get("a stored", "ab") == "reply"  # which makes it ab's as well
    store.remove(["a"])
    assert worlds(store) == ["ab", "a~1"] and len(store.load().claims) == 2
    assert replies.get("a draft", "") is None
    assert len(raw("SELECT * FROM replies")) == 5
