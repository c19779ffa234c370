from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest

from causal_cartographer.errors import BudgetError, StorageError
from causal_cartographer.extraction import held_replies
from causal_cartographer.store.database import Database
from causal_cartographer.store.reply_cache import StoredReplies


@pytest.fixture
def cache(monkeypatch):
    clock = SimpleNamespace(now=100.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(held_replies, "time", clock)
    with closing(Database(Path("causal.atlas"))) as database:

        def written():
            with database.reading() as connection:
                return sorted(connection.execute("SELECT key, world FROM replies"))

        yield held_replies.HeldReplies(StoredReplies(database), database), clock, written


def test_replies_are_written_once_a_second_and_found_meanwhile(cache):
    held, clock, written = cache
    held.put("a", "one", "yes")
    held.put("b", "one", "no")
    assert written() == [("a", "one")]
    assert (held.get("a", "one"), held.get("b", "two"), held.get("c", "")) == ("yes", "no", None)
    clock.now += 1
    held.put("c", "", "yes")
    assert written() == [("a", "one"), ("b", "one"), ("b", "two"), ("c", "")]


def test_closing_writes_what_is_held_and_what_comes_late(cache):
    held, _, written = cache
    with held:
        held.put("a", "one", "yes")
        held.put("b", "one", "yes")
    assert len(written()) == 2
    held.put("c", "one", "yes")
    assert len(written()) == 3


def test_a_full_disk_loses_no_reply_if_it_clears_and_hides_no_other_error(cache, monkeypatch):
    held, _, written = cache

    def full(*_):
        raise StorageError("The disk is full.")

    held.put("a", "one", "yes")
    held.put("b", "one", "yes")
    with monkeypatch.context() as patch:
        patch.setattr(StoredReplies, "put", full)
        with pytest.raises(BudgetError), held:
            raise BudgetError("Spent.")
        with pytest.raises(StorageError), held:
            pass
    with held:
        assert len(written()) == 1
    assert len(written()) == 2


def test_with_no_reply_no_atlas_is_made(cache):
    with cache[0]:
        pass
    assert not Path("causal.atlas").exists()
