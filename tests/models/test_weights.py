"""Fetching weights, from a loopback stand-in for the hub."""

import errno
import hashlib
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import gguf
import pytest
from huggingface_hub import constants

from causal_cartographer.errors import ModelSetupError, ModelUnavailableError
from causal_cartographer.models import weights
from support import tiny_network

READY_MADE = "SmolLM3-Q4_K_M.gguf"
SECOND_SHARD = "model-00002-of-00002.safetensors"


class Hub(BaseHTTPRequestHandler):
    """Serves `server.files` by name, and refuses the rest. A number is a status to answer with."""

    def do_HEAD(self):
        self.name = self.path.rpartition("/")[2]
        file = self.server.files.get(self.name, 403)
        self.content = b"" if isinstance(file, int) else file
        self.send_response(file if isinstance(file, int) else 200)
        self.send_header("X-Repo-Commit", "0" * 40)
        self.send_header("ETag", hashlib.sha1(self.content).hexdigest())
        self.send_header("Content-Length", str(len(self.content)))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        if self.content:
            self.server.fetched.append(self.name)
        self.wfile.write(b"" if self.name in self.server.dropped else self.content)

    def log_message(self, *_):
        pass


@pytest.fixture
def disk(monkeypatch):
    usage = SimpleNamespace(free=10**11)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)
    return usage


@pytest.fixture
def hub(monkeypatch, disk):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files, server.fetched, server.dropped = {}, [], set()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
        monkeypatch.setattr("time.sleep", lambda seconds: None)  # the client's pauses to retry
        yield server
        server.shutdown()


def kept():
    return [path.name for path in weights.cache_folder().iterdir() if path.suffix != ".lock"]


def test_the_ready_made_file_is_fetched_once_and_then_needs_no_hub(hub):
    hub.files[READY_MADE] = b"GGUF weights"
    file = weights.default_model_file()
    hub.files.clear()
    assert weights.default_model_file() == file
    assert (file.read_bytes(), kept(), hub.fetched) == (b"GGUF weights", [READY_MADE], [READY_MADE])


def test_where_it_is_refused_the_original_is_converted_and_not_kept(hub):
    hub.files = tiny_network.published_files()
    assert len(gguf.GGUFReader(weights.default_model_file()).tensors) == len(tiny_network.tensors())
    assert kept() == ["SmolLM3-Q4_0.gguf"]


def test_a_failing_hub_does_not_lead_to_the_larger_download(hub):
    hub.files = tiny_network.published_files() | {READY_MADE: 500}
    with pytest.raises(ModelUnavailableError, match=f"Could not download {READY_MADE}"):
        weights.default_model_file()
    assert hub.fetched == []


def test_a_broken_download_leaves_no_model_and_finished_files_are_not_fetched_again(hub):
    hub.files, hub.dropped = tiny_network.published_files(), {SECOND_SHARD}
    with pytest.raises(ModelUnavailableError, match=f"Could not download {SECOND_SHARD}"):
        weights.default_model_file()
    assert weights.default_model_on_disk() is None
    hub.dropped, hub.fetched = set(), []
    assert weights.default_model_file().is_file()
    assert hub.fetched == [SECOND_SHARD]


def test_damaged_originals_are_deleted(hub):
    hub.files = tiny_network.published_files()
    hub.files[SECOND_SHARD] = hub.files[SECOND_SHARD][:-500]
    with pytest.raises(ModelUnavailableError, match="could not be converted"):
        weights.default_model_file()
    assert kept() == []


def test_a_disk_that_fills_up_in_conversion_leaves_no_model(hub, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    hub.files = tiny_network.published_files()
    monkeypatch.setattr(gguf.GGUFWriter, "write_tensor_data", fail)
    with pytest.raises(ModelUnavailableError, match=r"No space left.*CTG_CACHE_DIR"):
        weights.default_model_file()
    assert weights.default_model_on_disk() is None


@pytest.mark.parametrize(("free", "needed"), [(10**9, "2.1 GB"), (5 * 10**9, "8.2 GB")])
def test_free_space_is_checked_before_anything_is_fetched(hub, disk, free, needed):
    hub.files, disk.free = tiny_network.published_files(), free
    with pytest.raises(ModelUnavailableError, match=f"needs {needed}"):
        weights.default_model_file()
    assert hub.fetched == []


def test_a_small_models_file(hub):
    with pytest.raises(ModelUnavailableError, match="the hub refused it"):
        weights.hub_file("some/encoder", "onnx/model.onnx", 10)
    hub.files["model.onnx"] = b"network"
    for _ in range(2):
        assert weights.hub_file("some/encoder", "onnx/model.onnx", 10).read_bytes() == b"network"
    assert hub.fetched == ["model.onnx"]


def test_offline_with_no_model(disk):
    with pytest.raises(ModelUnavailableError, match="Check the connection"):
        weights.default_model_file()


def test_a_bad_thread_limit(monkeypatch):
    monkeypatch.setenv("CTG_THREADS", "0")
    with pytest.raises(ModelSetupError, match="CTG_THREADS"):
        weights.thread_limit()
