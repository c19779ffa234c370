"""Every example in the manual runs, offline, on the files of `support.manual`."""

import json
import re
import shlex
import shutil
import subprocess
import threading
import webbrowser
from pathlib import Path

import pytest

from causal_cartographer import Atlas
from causal_cartographer.atlas import base
from causal_cartographer.web.guards import Access
from causal_cartographer.web.server import Explorer
from support import reading
from support.exploring import until
from support.manual import PAGES, ROOT, blocks, lay_out_files, prose, stand_in_model

# These need a corpus, other machines or the real model. `test_pages` still checks their options.
NOT_RUN = {"figures.md", "study.md", "cluster.md", "tutorial.md", "reference.md"}
RUN = [page for page in PAGES if page.name not in NOT_RUN]


def command_examples():
    """The commands of one block run in turn. One in a table runs alone, unless it is a pattern."""
    for page in RUN:
        groups = [re.findall(r"(?m)^ctg (.*)", block) for block in blocks(page, "sh")]
        cells = re.findall(r"(?m)\| (`ctg .*`) \|$", prose(page))
        groups += [[line] for cell in cells for line in re.findall(r"`ctg (.*?)`", cell)]
        for lines in groups:
            if lines := [line for line in lines if not re.match(r"demo|.*--cluster", line)]:
                yield pytest.param(lines, id=f"{page.stem}: {lines[0][:40]}")


def examples_in(language):
    return [pytest.param(block, id=page.stem) for page in RUN for block in blocks(page, language)]


@pytest.fixture(autouse=True)
def _offline(monkeypatch):
    make_backend = base.make_backend

    def stand_in(spec, options):
        real = make_backend(spec, options)  # which refuses a wrong name, and contacts nothing
        return real if spec == "none" or not isinstance(spec, str) else stand_in_model()

    monkeypatch.setattr(base, "make_backend", stand_in)
    reading.use_line_reader(monkeypatch)
    lay_out_files()


@pytest.mark.parametrize("lines", list(command_examples()))
def test_commands(lines, ctg, monkeypatch):
    monkeypatch.setattr(Explorer, "run", lambda explorer: explorer._socket.close())
    monkeypatch.setattr(webbrowser, "open", lambda _: True)
    for line in lines:
        result = ctg(*shlex.split(line, comments=True))
        assert result.status == 0, f"ctg {line}\n{result.err}"
        assert result.out or result.err, f"ctg {line} said nothing"


@pytest.mark.parametrize("code", examples_in("python"))
def test_python(code, capsys):
    exec(code, {"__name__": "example"})
    assert capsys.readouterr().out.strip()


@pytest.mark.skipif(not shutil.which("curl"), reason="it needs curl")
def test_requests_to_the_explorer():
    lines = re.findall(r"(?m)^curl (.*)", "".join(blocks(ROOT / "docs/explorer.md", "sh")))
    assert lines
    with Atlas.open() as atlas:
        explorer = Explorer(atlas, "127.0.0.1", 0, Access(None))
        (thread := threading.Thread(target=explorer.run)).start()
        try:
            for line in lines:
                assert "http://127.0.0.1:8765/" in line
                words = shlex.split(line.replace("http://127.0.0.1:8765/", explorer.address))
                command = ["curl", "--silent", "--fail", "--noproxy", "*", *words]
                reply = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
                assert not reply.get("error")
            upload = f"{explorer.address}api/uploads/{reply['id']}"
            asking = ["curl", "--silent", "--noproxy", "*", upload]
            until(lambda: json.loads(subprocess.check_output(asking))["state"], "done".__eq__)
        finally:
            explorer.stop()
            thread.join()
        assert ("frost", "losses") in atlas.graph.links


def test_sample_files(ctg):
    formats, whatif = ROOT / "docs/formats.md", ROOT / "docs/whatif.md"
    for number, sample in enumerate([*blocks(formats, "csv"), *blocks(formats, "json")]):
        Path("sample").write_text(sample, "utf-8")
        imported = ctg("import", "sample", "--atlas", f"{number}.atlas")
        assert (imported.status, imported.err) == (0, "")
        assert "fuel demand" in ctg("export", "--atlas", f"{number}.atlas").out
    Path("queries.jsonl").write_text(*blocks(whatif, "json"), "utf-8")
    (answer,) = ctg("whatif", "--batch", "queries.jsonl", "--json", "--model", "none").json
    assert answer["status"] == "answered"
    Path("words.txt").write_text(*blocks(ROOT / "docs/questions.md", "text"), "utf-8")
    assert ctg("edit", "concept", "--vocabulary", "words.txt").status == 0
    assert "tariffs" in ctg("concepts", "trade barriers").out
