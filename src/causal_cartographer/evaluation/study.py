"""A whole evaluation: run the methods, score all that the folder holds, and write the report."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from causal_cartographer.errors import InputError
from causal_cartographer.evaluation.dataset import Dataset
from causal_cartographer.evaluation.files import write_whole
from causal_cartographer.evaluation.items import LabelledQuery, read_dataset
from causal_cartographer.evaluation.methods import BASELINES, METHODS, choose_methods
from causal_cartographer.evaluation.metrics import Comparison, Score, compare_all, score_all
from causal_cartographer.evaluation.plots import all_plots
from causal_cartographer.evaluation.report import write_report
from causal_cartographer.evaluation.results import RESULTS_FILE, open_journal
from causal_cartographer.evaluation.runner import Rules, run_method
from causal_cartographer.evaluation.similarity import Embed, with_similarity
from causal_cartographer.evaluation.tables import all_tables
from causal_cartographer.models.backend import Backend, NoBackend


@dataclass(frozen=True, slots=True)
class Evaluation:
    """The scores of every method and model that has results in `folder`."""

    folder: Path
    scores: Sequence[Score]
    comparisons: Sequence[Comparison]

    @property
    def report(self) -> Path:
        return self.folder / "report.html"

    @property
    def results(self) -> Path:
        return self.folder / RESULTS_FILE

    def to_json(self) -> dict[str, Any]:
        return {
            "scores": [score.to_json() for score in self.scores],
            "comparisons": [each.to_json() for each in self.comparisons],
        }


@dataclass(frozen=True, slots=True)
class Study:
    """With `limit`, only the first so many queries of the dataset are asked and scored."""

    dataset: Path
    folder: Path
    methods: Sequence[str] = ()
    limit: int | None = None

    def __post_init__(self) -> None:
        if self.limit is not None and self.limit < 1:
            raise InputError(f"--limit cannot be {self.limit}. Give 1 or more.")


def evaluate(study: Study, backend: Backend, embed: Embed, rules: Rules) -> Evaluation:
    items = read_dataset(study.dataset)[: study.limit]
    has_model = not isinstance(backend, NoBackend)
    methods = choose_methods(study.methods or (METHODS if has_model else BASELINES), items)
    if not has_model and any(method.name == "causal-cot" for method in methods):
        raise InputError("causal-cot needs a language model. Leave out `--model none`.")
    with open_journal(study.folder, items) as journal:
        for method in methods:
            run_method(method, items, backend, journal, rules)
        results = with_similarity(journal.results, embed)
        journal.rewrite(results)
        scores = score_all(results, items)
        evaluation = Evaluation(study.folder, scores, compare_all(scores))
        _write(evaluation, study.dataset.name, items)
    return evaluation


def _write(evaluation: Evaluation, name: str, items: Sequence[LabelledQuery]) -> None:
    summary = json.dumps(evaluation.to_json(), indent=1)
    write_whole(evaluation.folder / "scores.json", [summary, "\n"])
    tables = all_tables(evaluation.scores, evaluation.comparisons)
    plots = list(all_plots(evaluation.scores, items))
    write_report(evaluation.report, name, Dataset(items), tables, plots)
