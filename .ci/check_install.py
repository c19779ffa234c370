"""Install the package as a user would, away from the checkout, and use it.

    python .ci/check_install.py                  a wheel, built from the source distribution
    python .ci/check_install.py git+file://PATH  or anything else that pip installs

It runs the demo, which fetches the embedded model if this machine does not have it.
"""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PACKAGE = ROOT / "src" / "causal_cartographer"
QUESTION = {"do": {"OPEC output": "up"}, "target": "inflation", "world": "2020-04-13-opec"}


def run(*command: object) -> str:
    print("+", *command, flush=True)
    words = [str(word) for word in command]
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def require(holds: object, complaint: str) -> None:
    if not holds:
        sys.exit(f"The installed package is broken: {complaint}")


def files_in(folder: Path) -> set[str]:
    files = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {path.as_posix() for path in files if "__pycache__" not in path.parts}


def build_wheel() -> Path:
    run(sys.executable, "-m", "build", "--outdir", "dist", ROOT)
    (wheel,) = Path("dist").glob("*.whl")
    return wheel


def install(source: object) -> Path:
    """Gives the folder of the new environment's programs."""
    run(sys.executable, "-m", "venv", "environment")
    programs = Path("environment", "Scripts" if os.name == "nt" else "bin").absolute()
    run(programs / "python", "-m", "pip", "install", "--quiet", "--no-compile", source)
    run(programs / "python", "-m", "pip", "check")
    return programs


def check_files(python: Path) -> None:
    found = run(python, "-c", "import causal_cartographer as c; print(c.__path__[0])")
    installed = Path(found.strip()).resolve()
    require(installed.is_relative_to(Path.cwd().resolve()), f"it is imported from {installed}")
    missing = files_in(PACKAGE) - files_in(installed)
    require(not missing, f"it lacks {sorted(missing)}")


def check_commands(ctg: Path) -> None:
    answer = json.loads(run(ctg, "demo", "--json"))
    require(answer["status"] == "answered" and answer["usage"]["calls"], f"the demo gave {answer}")
    require("fuel demand" in run(ctg, "drivers", "oil prices"), "`drivers` lacks a cause")
    for name in ("map.html", "map.png", "map.graphml"):
        run(ctg, "export", "--out", name)
    run(ctg, "stats", "--out", "figures")
    run(ctg, "simulate", "--out", "queries.jsonl", "--size", 6)
    run(ctg, "evaluate", "queries.jsonl", "--out", "results", "--model", "none")
    require(Path("results/report.html").exists(), "`evaluate` wrote no report")


def check_explorer(ctg: Path) -> None:
    command = [str(ctg), "serve", "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            address = json.loads(server.stdout.readline())["url"]
            for name in sorted(files_in(PACKAGE / "drawing" / "static")):
                served = fetch(address if name == "index.html" else f"{address}static/{name}")
                require(
                    served == (PACKAGE / "drawing/static" / name).read_bytes(), f"{name} differs"
                )
            verdict = json.loads(fetch(f"{address}api/preview", QUESTION))["verdict"]
            require(verdict["answer"]["change"] == "lower", f"the explorer gave {verdict}")
        finally:
            server.terminate()


def fetch(address: str, body: object = None) -> bytes:
    data = None if body is None else json.dumps(body).encode()
    request = urllib.request.Request(address, data, {"Content-Type": "application/json"})
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(request, timeout=120) as reply:
        return reply.read()


def main(source: str | None = None) -> None:
    for name in ("PYTHONPATH", "CTG_MODEL", "CTG_REPLY_CACHE", "CTG_TOKEN"):
        os.environ.pop(name, None)
    os.environ["CTG_ATLAS"] = "demo.atlas"
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        programs = install(source or build_wheel())
        check_files(programs / "python")
        check_commands(programs / "ctg")
        check_explorer(programs / "ctg")
    print("The installed package works.")


if __name__ == "__main__":
    main(*sys.argv[1:])
