import json
import os
import sqlite3
import threading
from contextlib import closing
from dataclasses import replace

import pytest

from causal_cartographer import Atlas, BudgetError, Document, ModelUnavailableError
from causal_cartographer.errors import StorageError
from causal_cartographer.extraction import held_replies, readers
from causal_cartographer.store.evidence_store import EvidenceStore
from support import WordEmbedder
from support.cluster import RecordedBackend, documents
from support.exploring import until

DOCUMENTS = documents(12)


def add(backend, cluster=None, given=DOCUMENTS, progress=None, **limits):
    with Atlas.open(f"{backend.folder.name}.atlas", backend, **limits) as atlas:
        return atlas.add(given, cluster=cluster, progress=progress), atlas.export()


def replies(path):
    with closing(sqlite3.connect(path)) as connection:
        return set(connection.execute("SELECT * FROM replies"))


def processes(backend, kind):
    return [pid for pid, _ in backend.events(kind)]


@pytest.fixture
def alone():
    """The report and the export of a single process."""
    return add(RecordedBackend("alone"))


def test_the_export_the_cache_and_the_counts_are_those_of_one_process(address, alone):
    report, export = add(RecordedBackend("spread"), address)
    assert export == alone[1] and report.claims > 12
    assert any(variable["aliases"] for variable in json.loads(export)["variables"])
    assert replies("spread.atlas") == replies("alone.atlas")
    assert replace(report.usage, seconds=0) == replace(alone[0].usage, seconds=0)


def test_workers_do_the_gate_the_calls_the_embedding_and_the_judging(address, monkeypatch):
    monkeypatch.setattr(readers.EnglishGate, "screen", None)
    monkeypatch.setattr(WordEmbedder, "embed", None)
    add(backend := RecordedBackend("spread"), address)
    judging = {pid for pid, words in backend.events("call") if " / " in words}
    assert judging == set(processes(backend, "call")) - {os.getpid()} and len(judging) == 2


def test_each_worker_loads_the_model_once_and_keeps_it_until_another_is_wanted(address):
    backend = RecordedBackend("first")
    add(backend, address, DOCUMENTS[:6])
    add(backend, address, DOCUMENTS[6:])
    loads = processes(backend, "load")
    assert len(loads) == len(set(loads)) == 2 and not backend.events("close")
    add(RecordedBackend("second"), address, DOCUMENTS[:1])
    assert sorted(processes(backend, "close")) == sorted(loads)


@pytest.mark.parametrize("words", ["$7.", "fish oil price / "], ids=["reading", "merging"])
def test_a_worker_killed_part_way_changes_nothing(address, alone, words):
    report, export = add(backend := RecordedBackend("spread", dies_once=words), address)
    assert len(backend.events("death")) == 1
    assert report.ok and export == alone[1] and report.usage.retries >= 1


def test_a_document_that_keeps_killing_workers_fails_alone(address, alone):
    poison = Document("poison", "Higher arsenic levels raised deaths.")
    given = [*DOCUMENTS[:3], poison, *DOCUMENTS[3:]]
    report, export = add(backend := RecordedBackend("spread", dies="arsenic"), address, given)
    (failed,) = (each for each in report.documents if each.status == "failed")
    assert failed.id == "poison" and "3 workers died" in failed.message
    assert len(backend.events("death")) == 3
    assert json.loads(export)["links"] == json.loads(alone[1])["links"]


def test_work_in_flight_is_bounded(address, dask_client):
    backend, seats = RecordedBackend("spread", waits="Text:"), 4
    run = threading.Thread(target=add, args=(backend, address, DOCUMENTS))
    run.start()
    try:
        until(lambda: backend.events("call"), lambda calls: len(calls) >= seats)
        run.join(0.5)  # time for more to be sent, if anything would send it
        assert len(backend.events("call")) == seats
        assert len(dask_client.cluster.scheduler.tasks) == seats
    finally:
        backend.release()
        run.join()
    assert until(lambda: len(dask_client.cluster.scheduler.tasks), lambda left: not left) == 0


def test_one_budget_holds_for_all_workers_and_the_run_resumes(address, alone):
    backend = RecordedBackend("spread")
    with pytest.raises(BudgetError, match="The same command resumes"):
        add(backend, address, max_tokens=800)
    assert 0 < 21 * len(backend.events("call")) <= 800
    assert add(backend, address)[1] == alone[1]
    assert len(backend.events("call")) == alone[0].usage.calls


def test_ctrl_c_does_not_wait_for_workers_and_one_process_resumes(address, alone):
    backend = RecordedBackend("spread", waits="$2.")

    def interrupt(step):
        if step.done == 2:
            until(lambda: str(backend.events("call")), lambda calls: "$2." in calls)
            raise KeyboardInterrupt

    before = set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt):
        add(backend, address, progress=interrupt)
    for thread in set(threading.enumerate()) - before:
        if thread.name.startswith("ThreadPoolExecutor"):
            thread.join(30)
            assert not thread.is_alive()
    backend.release()
    report, export = add(backend)
    assert report.count("unchanged") == 2 and export == alone[1]


def test_a_shared_reply_cache_spares_the_workers(address, monkeypatch):
    monkeypatch.setenv("CTG_REPLY_CACHE", "replies.cache")
    _, export = add(RecordedBackend("alone"))
    assert add(backend := RecordedBackend("spread"), address)[1] == export
    assert not backend.events("load")


def test_a_failed_call_fails_its_document_and_a_crash_stops_the_run(address):
    report, _ = add(RecordedBackend("failing", fails="$1."), address, DOCUMENTS[:3])
    assert [each.message for each in report.documents] == [None, "It broke.", None]
    with pytest.raises(ModelUnavailableError, match=r"worker tcp://127.*ZeroDivisionError"):
        add(RecordedBackend("crashing", crashes="$1."), address, DOCUMENTS[:3])


@pytest.mark.parametrize(
    "fault", [KeyboardInterrupt(), StorageError("The disk is full.")], ids=repr
)
def test_replies_outlive_a_stop_while_their_document_is_stored(address, alone, monkeypatch, fault):
    def save_reading(*_, **__):
        raise fault

    backend = RecordedBackend("spread")
    with monkeypatch.context() as patch, pytest.raises(type(fault)):
        patch.setattr(held_replies, "_SECONDS", 3600)
        patch.setattr(EvidenceStore, "save_reading", save_reading)
        add(backend, address, DOCUMENTS[:1])
    assert len(replies("spread.atlas")) == len(backend.events("call")) > 1
