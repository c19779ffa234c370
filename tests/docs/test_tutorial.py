import re
import runpy
from difflib import SequenceMatcher

import pytest

from support.manual import ROOT

TUTORIAL = runpy.run_path(str(ROOT / "docs/write_tutorial.py"))
MODEL_ANSWERS = ("ctg demo", 'ctg whatif --do "OPEC', "ctg why", "ctg ask")


def timeless(text):
    """Without what differs between machines: times, and figures that come from probabilities."""
    return re.sub(r"[\d.]+ s\b|belief [\d.]+", "", text)


def conclusions(text):
    return re.findall(r"(?m)^(?:Read as: .*|.*If .* would have been \w+)", text)


@pytest.mark.real_model
def test_the_tutorial_prints_what_it_shows(tmp_path):
    examples = list(TUTORIAL["examples"](TUTORIAL["PAGE"].read_text("utf-8")))
    assert len(examples) > 10
    for command, shown in examples:
        printed = TUTORIAL["run"](command, shown, tmp_path)
        complaint = f"`{command}` now prints:\n{printed}"
        if command.startswith(MODEL_ANSWERS):
            assert conclusions(printed) == conclusions(shown), complaint
            likeness = SequenceMatcher(None, shown.split(), printed.split(), autojunk=False)
            assert likeness.ratio() > 0.6, complaint
        else:
            assert timeless(printed) == timeless(shown), complaint
