import dask
import pytest
from distributed import Client, LocalCluster

from causal_cartographer.cluster import scheduler
from causal_cartographer.extraction import readers
from support.gate import PatternGate


@pytest.fixture(scope="package")
def start_cluster(tmp_path_factory):
    def start(workers):
        return LocalCluster(
            host="127.0.0.1",
            n_workers=workers,
            threads_per_worker=3,
            processes=True,
            memory_limit=0,
            dashboard_address="127.0.0.1:0",  # for Dask's health route; the dashboard is off
            scheduler_kwargs={"dashboard": False},
            local_directory=str(tmp_path_factory.mktemp("dask")),
            preload=["support.cluster"],
        )

    # By default a cluster gives up on a killed worker that is not back in 15 s.
    with dask.config.set({"distributed.deploy.lost-worker-timeout": "1h"}):
        yield start


@pytest.fixture(scope="package")
def dask_client(start_cluster):
    with start_cluster(2) as cluster, Client(cluster, set_as_default=False) as client:
        yield client


@pytest.fixture
def address(dask_client):
    """Of a cluster of two worker processes. One that a test killed is back by now."""
    dask_client.wait_for_workers(2, timeout=120)
    return dask_client.scheduler.address


@pytest.fixture(autouse=True)
def _quick(monkeypatch):
    monkeypatch.setattr(scheduler, "LOOK_EVERY", 0.1)
    monkeypatch.setattr(readers, "EnglishGate", PatternGate)
