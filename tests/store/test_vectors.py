import threading

from causal_cartographer.store.database import Database
from causal_cartographer.store.vectors import StoredVectors
from support import WordEmbedder


def test_one_caller_does_not_wait_for_another(tmp_path):
    """A removal embeds within its transaction, which a search may be waiting to follow."""
    begun, overtaken, waits = threading.Event(), threading.Event(), []

    def compute(texts):
        if texts == ["rain"]:
            begun.set()
            waits.append(overtaken.wait(5))
        return WordEmbedder().embed(texts)

    vectors = StoredVectors(Database(tmp_path / "a.atlas"), "words", compute)
    search = threading.Thread(target=vectors.embed, args=(["rain"],))
    search.start()
    begun.wait()
    vectors.embed(["snow"])
    overtaken.set()
    search.join()
    assert waits == [True]
