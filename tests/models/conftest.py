import pytest

from support import tiny_network


@pytest.fixture(scope="session")
def tiny_gguf(tmp_path_factory):
    return tiny_network.write_gguf(tmp_path_factory.mktemp("tiny"))
