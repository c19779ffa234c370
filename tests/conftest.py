import json
import os
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings

from causal_cartographer import Atlas
from causal_cartographer.cli import main
from causal_cartographer.models import specs
from support import WordEmbedder

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _isolated(request, monkeypatch, tmp_path):
    """Keep the user's settings and keys out, and real models too unless the test is marked."""
    for name in list(os.environ):
        kept = name in ("CTG_THREADS", "CTG_CACHE_DIR")
        if name.startswith(("CTG_", "OPENAI_", "ANTHROPIC_", "OLLAMA_")) and not kept:
            monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)
    if not request.node.get_closest_marker("real_model"):
        monkeypatch.setenv("CTG_CACHE_DIR", str(tmp_path / "model-cache"))
        monkeypatch.setenv("HF_HUB_OFFLINE", "1")
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
        monkeypatch.setattr(specs, "LocalEmbedder", WordEmbedder)


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def ctg(capsys):
    """Run a command in this process, in the test's own folder."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Result(stop.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture
def imported(tmp_path):
    """Import atlas JSON into `causal.atlas`, which `ctg` uses by default, and give it open."""
    opened = []

    def build(data, model="none"):
        (tmp_path / "imported.json").write_text(json.dumps(data), "utf-8")
        opened.append(Atlas.open(tmp_path / "causal.atlas", model))
        opened[-1].import_graph(tmp_path / "imported.json")
        return opened[-1]

    yield build
    for atlas in opened:
        atlas.close()
