"""`ctg` starts quickly as long as it loads a slow library only when a command needs it."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import causal_cartographer
from support import atlas_json

_RUN = """
import atexit, json, sys
atexit.register(lambda: print(json.dumps(list(sys.modules))))
from causal_cartographer.cli import main
main()
"""
SLOW = set(
    """asyncio dask distributed fastapi filelock httpx2 huggingface_hub matplotlib mcp networkx
    numpy onnxruntime openpyxl pydantic pydantic_ai scipy sklearn ssl tokenizers trafilatura
    xllamacpp yaml""".split()
)


def run(*arguments):
    """What a command prints in a new process, and the packages that it loaded."""
    source = str(Path(causal_cartographer.__file__).parents[1])
    done = subprocess.run(
        [sys.executable, "-c", _RUN, *arguments],
        env={**os.environ, "PYTHONPATH": source},
        capture_output=True,
        check=True,
        encoding="utf-8",
    )
    *printed, modules = done.stdout.splitlines()
    return "\n".join(printed), {name.partition(".")[0] for name in json.loads(modules)}


def test_help_loads_no_slow_library():
    printed, loaded = run("--help")
    assert "whatif" in printed and not loaded & SLOW


@pytest.mark.parametrize("command", [["whatif", "--do", "rain=up"], ["export"]])
def test_reading_an_atlas_with_no_model_loads_no_slow_library(imported, command):
    imported(atlas_json([("rain", "yields", 1)]))
    printed, loaded = run(*command, "--model", "none")
    assert "yields" in printed
    assert loaded & SLOW <= {"pydantic"}  # typer reads options with it
