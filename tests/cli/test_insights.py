import csv
import json
import re

import pytest

from causal_cartographer.errors import ModelUnavailableError
from support import WordEmbedder
from support.statements import document, stated

PNG = b"\x89PNG"


@pytest.fixture(autouse=True)
def _atlas(imported):
    imported(
        stated(
            document("a", "2019-03-01", "tariffs raises steel prices", "rates lowers home sales"),
            document("b", "2019-04-01", "tariffs raises steel prices", "rain raises hay"),
            document("c", "2019-04-01", "steel prices raises tariffs", "rain lowers hay"),
            document("d", "2020-04-01", "COVID-19 lowers new home sales"),
            document("e", "2020-04-01", "the pandemic lowers home sales"),
        )
    )


@pytest.mark.parametrize(
    ("arguments", "answer"),
    [
        (["drivers", "home sales", "--compare", "2019", "2020"], r"rates +home sales +-, 1 source"),
        (["effects", "tariffs"], r"tariffs +steel prices +\+ +2 +2019-03-01 +2019-04-01"),
        (["effects", "rates", "--on", "house sales"], r'"rates lowers home sales." \[a,'),
        (["changes", "--since", "2020-04"], r"New concepts.*\nCOVID-19 +0% \(0\) +100% \(2\)"),
        (["changes", "tariffs", "coronavirus"], '"coronavirus" overtook "tariffs" in 2020-04'),
        (["disagreements"], r"Real disagreements\nrain -> hay"),
        (["concepts"], r"home sales +3 +2"),
        (["concepts", "home sales"], "covers 2 variables: home sales; new home sales"),
        (["paths", "rates", "home sales"], r"rates -\(-\)-> home sales"),
        (["loops"], "1 feedback loop: 1 reinforcing"),
        (["stats", "--no-topics"], "9 variables, 6 links and 5 worlds"),
    ],
)
def test_each_question_takes_one_command_and_has_json(ctg, arguments, answer):
    result = ctg(*arguments)
    assert (result.status, result.err) == (0, "") and re.search(answer, result.out)
    assert all(isinstance(item, dict) for item in ctg(*arguments, "--json").json or [None])


@pytest.mark.parametrize(
    "arguments", [["effects", "tariffs"], ["changes"], ["changes", "rain"], ["disagreements"]]
)
def test_csv_and_markdown(ctg, arguments):
    rows = list(csv.reader(ctg(*arguments, "--format", "csv").out.splitlines()))
    assert len(rows) > 1 and len(set(map(len, rows))) == 1
    assert ctg(*arguments, "--format", "markdown").out.startswith("# ")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["drivers", "tarifs"], 'Did you mean "tariffs"'),
        (["drivers", " "], "The name is empty"),
        (["effects", "tariffs", "--since", "2031"], "Dates run from 2019-03-01 to 2020-04-01"),
        (["changes", "--by", "year"], "--by goes with names"),
        (["stats", "--atlas", "missing.atlas"], "There is no atlas"),
    ],
)
def test_bad_input_gets_one_line(ctg, arguments, message):
    result = ctg(*arguments)
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert message in result.err


def test_without_embeddings_concepts_rest_on_names_and_say_so(ctg, monkeypatch):
    def refuse(self, texts):
        raise ModelUnavailableError("The hub cannot be reached.")

    monkeypatch.setattr(WordEmbedder, "embed", refuse)
    result = ctg("drivers", "home sales")
    assert result.status == 0 and "covers 2 variables" in result.out
    assert "names alone" in result.err


def test_figures_are_written(ctg, tmp_path):
    assert ctg("changes", "--plot", "changes.png").status == 0
    assert ctg("stats", "--out", "figures").status == 0
    drawn = [tmp_path / "changes.png", *(tmp_path / "figures").glob("*.png")]
    assert set("topics communities components worlds loops chain".split()) <= {
        path.stem for path in drawn
    }
    assert all(path.read_bytes().startswith(PNG) for path in drawn)
    assert json.loads((tmp_path / "figures/stats.json").read_text())["links"] == 6
