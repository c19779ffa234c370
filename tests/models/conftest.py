import pytest

from causal_cartographer.models.model import Model
from causal_cartographer.models.specs import ModelOptions, make_backend
from support import tiny_network
from support.model_server import ModelServer


@pytest.fixture(scope="session")
def tiny_gguf(tmp_path_factory):
    return tiny_network.write_gguf(tmp_path_factory.mktemp("tiny"))


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr("causal_cartographer.models.hosted.connection.FIRST_WAIT", 0.001)
    with ModelServer() as server:
        yield server


@pytest.fixture
def hosted(server):
    """Make a model that talks to the test's server."""
    made = []

    def make(spec="openai:gpt-4.1", cache=None, **options):
        made.append(make_backend(spec, ModelOptions(**{"base_url": server.url} | options)))
        return Model(made[-1], cache)

    yield make
    for backend in made:
        backend.close()
