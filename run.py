#!/usr/bin/env python3
"""Run Causal Cartographer from a clone, with nothing installed but Python 3.11+.

    python3 run.py test [PYTEST OPTIONS]   run the tests; no model is downloaded
    python3 run.py demo                    or any other ctg command

The first run makes an environment in .venv beside this file.
"""

from __future__ import annotations  # so that an old Python gets as far as saying that it is

import hashlib
import os
import shlex
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def prepare(extras: str) -> None:
    """Install the project, unless this version of pyproject.toml is installed already."""
    digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamp = ENVIRONMENT / f"installed{extras}"
    stamps = (stamp, ENVIRONMENT / "installed[test]")  # the tests' install serves every command
    if PYTHON.exists() and any(each.exists() and each.read_text() == digest for each in stamps):
        return
    print(f"Installing into {ENVIRONMENT}. This happens once.", file=sys.stderr)
    if PYTHON.is_symlink() and not PYTHON.exists():
        sys.exit(f"The Python that made {ENVIRONMENT} is gone. Delete that folder and try again.")
    probe = [str(PYTHON), "-c", "import pip"]
    has_pip = PYTHON.exists() and not subprocess.run(probe, capture_output=True).returncode
    if not has_pip and subprocess.run([sys.executable, "-m", "venv", ENVIRONMENT]).returncode:
        sys.exit("Could not make an environment. On Debian or Ubuntu, install python3-venv.")
    install = [str(PYTHON), "-m", "pip", "install", "--quiet", "--editable", f".{extras}"]
    if subprocess.run(install, cwd=ROOT, stdout=sys.stderr).returncode:
        sys.exit("The install failed; pip's reason is above. Check the connection and try again.")
    stamp.write_text(digest)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (this file is run by whichever Python is at hand)
        sys.exit(f"This needs Python 3.11 or later, and {sys.executable} is older.")
    if arguments[:1] == ["test"]:
        prepare("[test]")
        return subprocess.run([PYTHON, "-m", "pytest", *arguments[1:]], cwd=ROOT).returncode
    prepare("")
    # The demo ends with commands to try, which must work as they are printed.
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    os.environ["CTG_COMMAND"] = join([Path(sys.executable).name, sys.argv[0]])
    command = [str(PYTHON), "-m", "causal_cartographer", *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)  # so that Ctrl-C and a kill reach the command itself
    return subprocess.run(command).returncode


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
