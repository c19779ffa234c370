import re
import runpy
import shlex
from pathlib import Path

import pytest
import typer

from causal_cartographer.cli import build_app

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("training/*.md")])


def test_the_reference_is_current():
    module = runpy.run_path(str(ROOT / "docs/write_reference.py"))
    assert module["PAGE"].read_text("utf-8") == module["reference"]()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in {re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings}


def test_example_commands_use_options_that_exist():
    root = typer.main.get_command(build_app())
    blocks = (re.findall(r"(?s)```sh\n(.*?)```", page.read_text("utf-8")) for page in PAGES)
    lines = [
        line for each in blocks for line in re.findall(r"(?m)^ctg (.*[^\\\n])$", "".join(each))
    ]
    assert len(lines) > 20
    for words in (shlex.split(line, comments=True) for line in lines):
        command = root
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        known = {name for each in command.params for name in (*each.opts, *each.secondary_opts)}
        assert {word for word in words if word.startswith("--")} <= known, words
