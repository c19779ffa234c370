import pytest

from causal_cartographer import Atlas
from causal_cartographer.evaluation import study
from support.benchmarks import read_lines
from support.cluster import RecordedBackend


@pytest.fixture(autouse=True)
def _no_plots(monkeypatch):
    monkeypatch.setattr(study, "all_plots", lambda scores, items: [])


def evaluate(backend, cluster=None, **options):
    """The results, without their times."""
    with Atlas.open("causal.atlas", backend) as atlas:
        done = atlas.evaluate("d.jsonl", out=backend.folder / "out", cluster=cluster, **options)
    lines = read_lines(done.results)
    return [line | {"seconds": 0, "usage": line["usage"] | {"seconds": 0}} for line in lines]


@pytest.mark.parametrize("triggers", [{}, {"dies_once": ""}], ids=["calm", "a worker killed"])
def test_the_results_are_those_of_one_process(address, triggers):
    Atlas.open("causal.atlas", "none").simulate("d.jsonl", size=8, types="trend")
    alone = evaluate(RecordedBackend("alone"))
    backend = RecordedBackend("spread", **triggers)
    assert evaluate(backend, address) == alone
    assert bool(backend.events("death")) == bool(triggers)
    answered = {each["method"] for each in alone if each["usage"]["calls"] and each["answer"]}
    assert answered == {"ctg-reason", "causal-cot"}
    calls = backend.events("call")
    assert evaluate(backend, address) == alone and backend.events("call") == calls
