"""`run.py`, with every program that it would start replaced."""

import importlib.util
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(os.name == "nt", reason="it needs links and exec")


@pytest.fixture
def run(monkeypatch, tmp_path):
    spec = importlib.util.spec_from_file_location("run", Path(__file__).parents[1] / "run.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.ENVIRONMENT, module.PYTHON, module.started = tmp_path, tmp_path / "python", []
    module.PYTHON.touch()

    def start(command, **_):
        module.started.append(command)
        return subprocess.CompletedProcess(command, 0)

    monkeypatch.setattr(subprocess, "run", start)
    monkeypatch.setattr(os, "execv", lambda _, command: sys.exit(command))
    monkeypatch.setenv("CTG_COMMAND", "")
    return module


def test_the_command_takes_the_launchers_place_after_one_install(run, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["my clone/run.py"])
    assert run.main(["test"]) == 0
    with pytest.raises(SystemExit) as replaced:
        run.main(["demo"])
    assert replaced.value.code[1:] == ["-m", "causal_cartographer", "demo"]
    assert sum("install" in command for command in run.started) == 1
    assert shlex.split(os.environ["CTG_COMMAND"])[1] == "my clone/run.py"


def test_an_environment_whose_python_is_gone_is_explained(run):
    run.prepare("")
    run.PYTHON.unlink()
    run.PYTHON.symlink_to("upgraded-away")
    with pytest.raises(SystemExit, match="Delete that folder"):
        run.main(["demo"])
