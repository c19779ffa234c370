"""Placing work and trying it again, with no Dask."""

import threading
from contextlib import ExitStack
from pathlib import Path

import pytest

from causal_cartographer import BudgetError, ModelError, ModelUnavailableError
from causal_cartographer.cluster.remote import Cluster
from causal_cartographer.cluster.seats import Seats, Worker
from causal_cartographer.cluster.worker import Station, WorkerLostError
from causal_cartographer.evaluation.items import read_dataset
from causal_cartographer.evaluation.methods import choose_methods
from causal_cartographer.evaluation.results import Journal
from causal_cartographer.evaluation.runner import Rules, run_method
from causal_cartographer.models.backend import Reply, Request
from causal_cartographer.models.options import ModelChoice, ModelOptions
from support import ScriptedBackend
from support.benchmarks import query_line, write_lines
from support.exploring import until


def seats_of(*sizes, patience=60):
    seats = Seats(patience)
    for number, size in enumerate(sizes):
        seats.add(Worker(str(number), size))
    return seats


def sit(seats, seated, name, alone=False):
    def run():
        with seats.take(alone):
            seated.append(name)

    thread = threading.Thread(target=run)
    thread.start()
    return thread


class DeadlyScheduler:
    calls = 0

    def __init__(self):
        self.seats = seats_of(1)

    def run(self, worker, job, argument):
        if job is Station.most_used:
            return 100, 10
        self.calls += 1
        raise WorkerLostError


def cluster_of(scheduler, **limits):
    return Cluster(scheduler, ModelChoice("", ModelOptions(**limits)), ScriptedBackend([]))


def ask(scheduler, count, rules):
    lines = [query_line(f"q{number}", "up") for number in range(count)]
    items = read_dataset(write_lines(Path("d.jsonl"), lines))
    (method,), journal = choose_methods(["cot"], items), Journal(Path("r.jsonl"), items)
    run_method(method, items, cluster_of(scheduler), journal, rules)
    return journal.results


def test_work_goes_to_the_least_busy_worker():
    seats = seats_of(2, 4)
    with ExitStack() as held:
        assert [held.enter_context(seats.take()).address for _ in range(6)] == list("011011")


def test_seats_go_in_the_order_of_asking():
    seats, seated, threads = seats_of(1), [], []
    with seats.take():
        for name in range(4):
            threads.append(sit(seats, seated, name))
            until(lambda: len(seats._queue), lambda waiting: waiting == len(threads))
    for thread in threads:
        thread.join()
    assert seated == [0, 1, 2, 3]


def test_work_that_must_be_alone_waits_for_the_others_and_keeps_more_out():
    seats, seated = seats_of(3), []
    with seats.take() as worker:
        threads = [sit(seats, seated, "alone", alone=True)]
        until(lambda: worker.taken, lambda taken: taken > 1)
        threads.append(sit(seats, seated, "later"))
        until(lambda: len(seats._queue), bool)
        assert not seated
    for thread in threads:
        thread.join()
    assert seated == ["alone", "later"]


def test_with_no_worker_left_the_wait_ends():
    seats = seats_of(patience=0.01)
    with pytest.raises(ModelUnavailableError, match="no usable worker"), seats.take():
        pass


def test_a_model_that_kills_every_worker_stops_the_run():
    cluster = cluster_of(DeadlyScheduler())
    for _ in range(3):
        with pytest.raises(ModelError):
            cluster.complete(Request("", ""))
    with pytest.raises(ModelUnavailableError, match="worker after worker"):
        cluster.complete(Request("", ""))


def test_a_call_lost_with_its_worker_is_charged_to_the_budget():
    cluster = cluster_of(scheduler := DeadlyScheduler(), max_tokens=300)
    with pytest.raises(BudgetError, match="220 tokens used"):
        cluster.complete(Request("", ""))
    assert scheduler.calls == 2


def test_a_query_that_keeps_killing_workers_is_a_failed_result():
    (result,) = ask(DeadlyScheduler(), 1, Rules())
    assert result.status == "failed" and "3 workers died" in result.reason


def test_a_query_that_hangs_does_not_use_up_the_time_of_one_that_waits():
    class HangsOnce(DeadlyScheduler):
        def run(self, worker, job, argument):
            self.calls += 1
            threading.Event().wait(2.5 if self.calls == 1 else 0)
            return Reply("Answer: up")

    results = ask(HangsOnce(), 2, Rules(query_timeout=1))
    assert {(each.status, each.reason) for each in results} == {
        ("failed", "It timed out after 1 s."),
        ("answered", None),
    }
