import re
import runpy
import shlex

import pytest
import typer

from causal_cartographer import Atlas
from causal_cartographer.cli import build_app
from support.manual import PAGES, ROOT, blocks, prose

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def test_the_reference_is_current():
    module = runpy.run_path(str(ROOT / "docs/write_reference.py"))
    assert module["PAGE"].read_text("utf-8") == module["reference"]()


@each_page
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", prose(target))
            assert anchor in {re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings}


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"(?m)^\| \[.*?\]\(docs/(.*?)\)", prose(ROOT / "README.md")))
    assert listed == {page.name for page in ROOT.glob("docs/*.md")}


def test_commands_and_options_that_pages_name_exist():
    root = typer.main.get_command(build_app())
    lines = [line for page in PAGES for line in re.findall(r"`ctg ([a-z][^`]*)`", prose(page))]
    for block in (block for page in PAGES for block in blocks(page, "sh")):
        lines += re.findall(r"(?m)^ctg (.*)", block.replace("\\\n", " "))
    assert len(lines) > 100
    for line in lines:
        command, words = root, shlex.split(line, comments=True)
        while words and hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        known = {name for each in command.params for name in (*each.opts, *each.secondary_opts)}
        assert {word for word in words if word.startswith("--")} <= {*known, "--help"}, line


@each_page
def test_methods_and_source_files_that_a_page_names_exist(page):
    with Atlas.open() as atlas:
        assert set(re.findall(r"`[Aa]tlas\.(?!py)(\w+)", prose(page))) <= set(dir(atlas))
    folders = (page.parent, ROOT, ROOT / "src/causal_cartographer", ROOT / "benchmarks")
    for path in re.findall(r"`(?:python )?([\w.]+/[\w/]+\.py)\b", prose(page)):
        assert any((folder / path).exists() for folder in folders), path
