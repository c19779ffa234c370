import socket
import sys
import threading
from pathlib import Path

import pytest

from causal_cartographer import Atlas, InputError, ModelUnavailableError
from causal_cartographer.cluster import scheduler, worker
from support.cluster import RecordedBackend, documents
from support.exploring import until


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(scheduler, "FIRST_WAIT", 2)


def refusal(ctg, address):
    Path("a.txt").write_text("Higher rents raised prices.")
    done = ctg("add", "a.txt", "--cluster", address)
    assert len(done.err.splitlines()) == 1 and not Path("causal.atlas").exists()
    return done.status, done.err


def add(backend, address, count=6, progress=None):
    with Atlas.open("causal.atlas", backend) as atlas:
        return atlas.add(documents(count), cluster=address, progress=progress)


@pytest.mark.parametrize("given", ["", "localhost", "http://127.0.0.1:1/status", "127.0.0.1:99999"])
def test_what_is_not_a_schedulers_address(ctg, given):
    status, said = refusal(ctg, given)
    assert status == 2 and "such as tcp://" in said


def test_without_dask(ctg, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    status, said = refusal(ctg, "127.0.0.1:1")
    assert status == 2 and "[cluster]" in said


@pytest.mark.parametrize("listens", [False, True], ids=["refused", "silent"])
def test_no_scheduler_answers(ctg, monkeypatch, listens):
    monkeypatch.setattr(scheduler, "FIRST_WAIT", 0.3)
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        if listens:
            port.listen()
        status, said = refusal(ctg, f"127.0.0.1:{port.getsockname()[1]}")
    assert status == 1 and "No Dask scheduler answers" in said


def test_a_scheduler_with_no_workers(ctg, start_cluster, impatient):
    with start_cluster(0) as cluster:
        status, said = refusal(ctg, cluster.scheduler_address)
    assert status == 1 and "has no running workers" in said


def test_a_dry_run_and_the_baselines_need_no_cluster(ctg, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    Path("a.txt").write_text("Higher rents raised prices.")
    done = ctg("add", "a.txt", "--dry-run", "--cluster", "127.0.0.1:1")
    assert done.status == 0 and "does not contact the cluster" in done.err
    ctg("simulate", "--out", "d.jsonl", "--size", "1")
    evaluate = ("evaluate", "d.jsonl", "--out", "out", "--cluster", "127.0.0.1:1")
    assert "needs Dask" in ctg(*evaluate).err
    assert "needs a language model" in ctg(*evaluate, "--method", "cot", "--model", "none").err


def test_workers_of_another_version_are_refused(ctg, address, monkeypatch):
    monkeypatch.setattr(scheduler, "release", lambda: "another")
    status, said = refusal(ctg, address)
    assert status == 2 and "another version" in said


def test_a_worker_without_the_package_is_left_out(address, dask_client, caplog):
    def hide():
        sys.hidden = sys.modules["causal_cartographer.cluster.worker"]
        sys.modules["causal_cartographer.cluster.worker"] = None

    def restore():
        sys.modules["causal_cartographer.cluster.worker"] = sys.hidden

    odd = min(dask_client.nthreads())
    dask_client.run(hide, workers=[odd])
    try:
        assert add(backend := RecordedBackend("model"), address).ok
    finally:
        dask_client.run(restore, workers=[odd])
    assert f"{odd} is left out" in caplog.text and "Install the same" in caplog.text
    assert len(backend.events("load")) == 1


def test_a_worker_restarted_at_the_same_address_is_greeted_again(address, dask_client):
    def forget_runs(step):
        if step.done == 1:
            dask_client.run(lambda: worker._stations.clear())

    assert add(backend := RecordedBackend("model"), address, 24, forget_runs).ok
    assert len(backend.events("load")) > 2


def test_work_that_never_began_is_not_blamed_for_lost_workers(address, monkeypatch):
    run, false_starts = scheduler.Scheduler.run, iter(range(12))

    def stumbling(*arguments):
        if next(false_starts, None) is not None:
            raise worker.NotBegunError
        return run(*arguments)

    monkeypatch.setattr(scheduler.Scheduler, "run", stumbling)
    assert add(RecordedBackend("model"), address, 2).ok


def test_a_back_end_that_cannot_be_sent():
    backend = RecordedBackend("model")
    backend.lock = threading.Lock()
    with pytest.raises(InputError, match="cannot be sent to workers"):
        add(backend, "127.0.0.1:1")


def test_a_worker_may_come_late_and_losing_the_scheduler_stops_the_run(start_cluster, monkeypatch):
    monkeypatch.setattr(scheduler, "FIRST_WAIT", 120)
    backend = RecordedBackend("model", waits="$2.")
    with start_cluster(0) as cluster:

        def lose_scheduler(step):
            if step.done == 2:
                until(lambda: str(backend.events("call")), lambda calls: "$2." in calls)
                for stream in cluster.scheduler.client_comms.values():
                    cluster.loop.add_callback(stream.abort)

        threading.Timer(0.3, cluster.scale, [1]).start()
        try:
            with pytest.raises(ModelUnavailableError, match=r"no longer answers.* has 2 of the 6"):
                add(backend, cluster.scheduler_address, progress=lose_scheduler)
        finally:
            backend.release()
