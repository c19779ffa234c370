"""Runs that are killed, interrupted, short of disk or raced, each in a real process."""

import os
import random
import signal
import sqlite3
import time
import traceback
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

from causal_cartographer import Atlas, Document
from causal_cartographer.errors import StorageError
from causal_cartographer.store.evidence_store import EvidenceStore
from support import ScriptedBackend
from support.reading import answer, use_line_reader

pytestmark = [
    pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork"),
    pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning"),
]

CLAIMS_EACH = 3


@pytest.fixture(autouse=True)
def _line_reader(monkeypatch):
    use_line_reader(monkeypatch)


def corpus(size=4, edition="old", start=0):
    def text(number):
        claims = (f"Cause{n} raised {edition}{number}." for n in range(CLAIMS_EACH))
        return " ".join(claims) + " Nothing else moved." * 200

    return [Document(f"d{number}", text(number)) for number in range(start, start + size)]


def add(path, documents, **options):
    """Each call that reaches the model is written to a bill, which outlives a kill."""

    def billed(request):
        with Path(f"{path}.bill").open("a") as bill:
            bill.write(f"{request.user}\n")
        return answer(request)

    with Atlas.open(path, ScriptedBackend(billed)) as atlas:
        return atlas.add(documents, **options)


def forked(work):
    if child := os.fork():
        return child
    status = 1
    try:
        work()
        status = 0
    except KeyboardInterrupt:
        status = 130
    except Exception:  # noqa: BLE001  (the parent sees the status)
        traceback.print_exc()
    finally:
        os._exit(status)


def status_of(child):
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def whole_worlds(path):
    """The atlas's texts by id, after checking that each came with all of its claims."""
    with Atlas.open(path, "none") as atlas:
        if not atlas.exists:
            return {}
        evidence = EvidenceStore(atlas._store.database).load()
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    texts = {source.document.id: source.document.text for source in evidence.sources}
    assert Counter(claim.world for claim in evidence.claims) == dict.fromkeys(texts, CLAIMS_EACH)
    assert all(texts[c.world][c.start : c.end] == c.quote for c in evidence.claims)
    return texts


def exported(path):
    with Atlas.open(path, "none") as atlas:
        return atlas.export()


def bill(path):
    return Path(f"{path}.bill").read_text().splitlines()


def run_counting_statements(work, on_statement):
    """Call `on_statement` with a running count before each SQL statement, in any connection."""
    connect, count = sqlite3.connect, Counter()

    def step(_):
        count["statements"] += 1
        on_statement(count["statements"])

    def traced(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.set_trace_callback(step)
        return connection

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sqlite3, "connect", traced)
        work()
    return count["statements"]


def stop_at(statement, delay, how, work):
    """Run `work` in a child, and signal it `delay` after it reaches a statement. So the signal
    can land anywhere, even inside a commit, and still covers the whole run on any machine."""
    heard, tell = os.pipe()

    def announce(count):
        if count == statement:
            os.write(tell, b".")

    def child_work():
        signal.signal(signal.SIGINT, signal.default_int_handler)
        run_counting_statements(work, announce)
        time.sleep(60)

    child = forked(child_work)
    os.close(tell)
    os.read(heard, 1)
    os.close(heard)
    time.sleep(delay)
    os.kill(child, how)
    return status_of(child)


@pytest.mark.parametrize("replace", [False, True])
def test_a_kill_at_any_moment_leaves_a_whole_atlas_that_resumes(replace):
    chance, documents = random.Random(7), corpus(edition="new")

    def prepared(path):
        if replace:
            add(path, corpus())
        return lambda: add(path, documents, replace=replace)

    statements = run_counting_statements(prepared("clean"), lambda _: None)
    progress = set()
    for trial in range(15):
        work = prepared(path := f"killed{trial}")
        moment = (chance.randint(1, statements), chance.random() / 500)
        assert stop_at(*moment, signal.SIGKILL, work) == -signal.SIGKILL
        texts = whole_worlds(path)
        assert not replace or len(texts) == len(documents)
        progress.add(sum("new" in text for text in texts.values()))
        assert work().ok and exported(path) == exported("clean")
        assert len(bill(path)) <= len(bill("clean")) + 1  # the one call that was under way
    assert len(progress) > 1


def test_ctrl_c_leaves_a_whole_atlas_that_resumes():
    def interrupt(request):
        if request.user == "Cause1 raised old2.":
            os.kill(os.getpid(), signal.SIGINT)
        return answer(request)

    def work():
        signal.signal(signal.SIGINT, signal.default_int_handler)
        Atlas.open("a", ScriptedBackend(interrupt)).add(corpus())

    assert status_of(forked(work)) == 130
    assert list(whole_worlds("a")) == ["d0", "d1"]
    assert add("a", corpus()).usage.calls == 2 * CLAIMS_EACH - 1


@pytest.mark.parametrize("room", [0, 20_000, 130_000])
def test_a_disk_that_fills_stops_the_run_whole(room):
    import resource

    documents = corpus(12)

    def work():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
        with pytest.raises(StorageError, match="disk"):
            Atlas.open("a", ScriptedBackend(answer)).add(documents)

    assert status_of(forked(work)) == 0
    stored = len(whole_worlds("a"))
    assert (stored > 0) == (room > 100_000) and stored < len(documents)
    assert add("a", documents).usage.calls <= CLAIMS_EACH * (len(documents) - stored)
    assert len(whole_worlds("a")) == len(documents)


def test_writers_race_to_create_and_fill_an_atlas_while_it_is_read():
    writers = [forked(lambda n=n: add("a", corpus(6, start=4 * n))) for n in range(3)]
    sizes = [len(whole_worlds("a")) for _ in range(15) if not time.sleep(0.01)]
    assert [status_of(writer) for writer in writers] == [0, 0, 0]
    assert sizes == sorted(sizes)
    add("alone", corpus(14))
    assert exported("a") == exported("alone")
