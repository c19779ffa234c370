"""Run the commands of docs/tutorial.md on the embedded model, and write their output into it."""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

PAGE = Path(__file__).with_name("tutorial.md")
BLOCK = re.compile(r"(?ms)^```console\n(.*?)^```")
COMMAND = re.compile(r"(?m)^\$ (.*)\n((?:(?!\$ |```).*\n)*)")
CUT = "...\n"  # where the page leaves out the rest of an output


def examples(page: str) -> Iterator[tuple[str, str]]:
    """Each command, with the output that the page shows for it."""
    for block in BLOCK.findall(page):
        yield from COMMAND.findall(block)


def run(command: str, shown: str, folder: Path) -> str:
    """Standard output, cut where the page cuts it."""
    programs = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    settings = os.environ | {"PATH": programs, "CTG_ATLAS": "demo.atlas"}
    done = subprocess.run(
        command, shell=True, cwd=folder, env=settings, capture_output=True, encoding="utf-8"
    )
    if done.returncode:
        raise RuntimeError(f"`{command}` exited with {done.returncode}:\n{done.stderr}")
    lines = done.stdout.lstrip("\n").splitlines(keepends=True)
    if shown.endswith(CUT) and len(lines) >= shown.count("\n"):
        lines = [*lines[: shown.count("\n") - 1], CUT]
    return "".join(lines)


def rewritten(page: str, folder: Path) -> str:
    def example(found: re.Match[str]) -> str:
        return f"$ {found[1]}\n{run(found[1], found[2], folder)}"

    return BLOCK.sub(lambda block: COMMAND.sub(example, block[0]), page)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        PAGE.write_text(rewritten(PAGE.read_text("utf-8"), Path(scratch)), "utf-8")
