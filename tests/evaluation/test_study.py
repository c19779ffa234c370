import re
import threading

import pytest

from causal_cartographer import Atlas
from causal_cartographer.errors import BudgetError, ModelError
from causal_cartographer.evaluation import study
from causal_cartographer.evaluation.plots import all_plots
from support import ScriptedBackend
from support.benchmarks import query_line, read_lines, write_lines

LINES = [
    query_line("q1", "up", grade="exact"),
    query_line("q2", "up", sign=None),
    query_line("q3", "down", sign=-1),
]


@pytest.fixture(autouse=True)
def _no_plots(monkeypatch):
    """Drawing is slow, so one test does it."""
    monkeypatch.setattr(study, "all_plots", lambda scores, items: [])


@pytest.fixture
def evaluate(tmp_path):
    def run(backend, lines=LINES, methods="causal-cot", **options):
        file = write_lines(tmp_path / "d.jsonl", lines)
        with Atlas.open("causal.atlas", backend) as atlas:
            return atlas.evaluate(file, out="out", methods=methods, **options)

    return run


def saying(answer):
    return ScriptedBackend(lambda request: f"Answer: {answer}")


def test_the_baselines_need_no_model_and_no_atlas(ctg, tmp_path):
    write_lines(tmp_path / "d.jsonl", LINES)
    done = ctg("evaluate", "d.jsonl", "--out", "out", "--model", "none", "--json")
    right = {line["method"]: line["accuracy"]["all"]["hits"] for line in done.json}
    assert right == {"no-change": 1, "majority": 2, "signs": 2}
    signs = done.json[2]["accuracy"]
    assert (signs["unsigned"]["hits"], signs["exact labels"]["total"]) == (0, 1)
    assert len(read_lines(tmp_path / "out/results.jsonl")) == 9
    assert not (tmp_path / "causal.atlas").exists()


def test_methods_may_follow_one_option(ctg, tmp_path):
    write_lines(tmp_path / "d.jsonl", LINES)
    methods = ["--method", "CTG_Reason", "no-change,signs"]
    done = ctg("evaluate", "d.jsonl", *methods, "--out", "out", "--model", "none", "--json")
    assert [line["method"] for line in done.json] == ["ctg-reason", "no-change", "signs"]


def test_a_stopped_run_resumes_without_paying_again(evaluate, tmp_path):
    with pytest.raises(BudgetError):
        evaluate(ScriptedBackend(["Answer: up", BudgetError("The budget is spent.")]))
    with (tmp_path / "out/results.jsonl").open("a") as file:
        file.write('{"id": "q2", "meth')
    backend = saying("down")
    (score,) = evaluate(backend).scores
    assert [result.answer.trend for result in score.results] == ["up", "down", "down"]
    assert len(backend.requests) == 2 and score.usage.calls == 3


def test_a_stop_keeps_the_results_that_waited_for_an_earlier_query(evaluate):
    all_asked = threading.Barrier(3, timeout=60)

    def script(request):
        all_asked.wait()
        is_first = "demand raises price" in request.user
        return BudgetError("The budget is spent.") if is_first else "Answer: down"

    backend = ScriptedBackend(script)
    backend.concurrency = 3
    with pytest.raises(BudgetError):
        evaluate(backend)
    (score,) = evaluate(backend := saying("up")).scores
    assert [result.answer.trend for result in score.results] == ["up", "down", "down"]
    assert len(backend.requests) == 1


def test_a_changed_query_is_asked_again_and_a_changed_label_is_only_rescored(evaluate):
    evaluate(saying("up"))
    backend, lines = saying("up"), [query_line("q1", "down"), query_line("q2", "up", sign=-1)]
    (score,) = evaluate(backend, lines).scores
    assert [result.correct for result in score.results] == [False, True]
    assert len(backend.requests) == 1
    evaluate(backend)
    assert len(backend.requests) == 1


def test_a_second_model_joins_the_report_and_is_compared_in_pairs(evaluate):
    evaluate(saying("up"))
    other = saying("down")
    other.identity = "second"
    (comparison,) = evaluate(other).comparisons
    assert (comparison.paired.first_only, comparison.paired.second_only) == (2, 1)


def test_a_failure_counts_as_wrong_until_it_is_retried(evaluate):
    flaky = ScriptedBackend(["Answer: up", ModelError("It broke."), "Answer: down"])
    assert str(evaluate(flaky).scores[0].accuracy).endswith("2/3")
    assert evaluate(saying("up")).scores[0].statuses["failed"] == 1
    assert evaluate(saying("up"), retry_failed=True).scores[0].accuracy.hits == 3


def test_a_call_that_hangs_times_out_and_is_not_retried(evaluate):
    release = threading.Event()
    backend = ScriptedBackend(lambda request: release.wait() and "no usable reply")
    backend.concurrency = 3
    try:
        (score,) = evaluate(backend, query_timeout=0.05).scores
    finally:
        release.set()
    assert {result.reason for result in score.results} == {"It timed out after 0.05 s."}
    assert score.accuracy.total == 3 and not any(each.follow_ups for each in backend.requests)


def test_the_report_is_one_file_with_every_plot_and_names_as_text(evaluate, monkeypatch):
    monkeypatch.setattr(study, "all_plots", all_plots)
    backend = saying("12")
    backend.identity = "<script>$x^$"
    lines = [*LINES[:1], query_line("n", 10, 8), query_line("b", True), query_line("t", "glut")]
    page = evaluate(backend, lines).report.read_text("utf-8")
    assert "<script" not in page and "&lt;script&gt;" in page
    sources = re.findall(r'src="(.{22})', page)
    assert sources == ["data:image/png;base64,"] * 9


@pytest.mark.parametrize(
    ("text", "arguments", "fault"),
    [
        ("", [], "holds no queries"),
        ("\nnot json", [], "line 2, is not JSON"),
        ('{"target": "price"}', [], 'line 1: The query has no "expected"'),
        ([LINES[0], LINES[0]], [], "used twice"),
        ([LINES[0] | {"target": "cost"}], [], 'no variable "cost"'),
        ([LINES[0] | {"expected": "higher"}], [], "needs a known"),
        ([LINES[0] | {"grade": "good"}], [], "exact, assumed"),
        (LINES, ["--method", "magic"], "not a method"),
        (LINES, ["--method", "causal-cot"], "needs a language model"),
        (LINES, ["--query-timeout", "0"], "Give some seconds"),
    ],
)
def test_bad_input_gets_one_line(ctg, tmp_path, text, arguments, fault):
    path = tmp_path / "d.jsonl"
    path.write_text(text) if isinstance(text, str) else write_lines(path, text)
    done = ctg("evaluate", path, "--out", "out", "--model", "none", *arguments)
    assert (done.status, len(done.err.splitlines())) == (2, 1) and fault in done.err
    assert not (tmp_path / "out").exists()


def test_a_method_that_fails_on_every_query_fails_the_run(ctg, tmp_path):
    write_lines(tmp_path / "d.jsonl", [LINES[0] | {"world": "absent"}])
    done = ctg("evaluate", "d.jsonl", "--out", "out", "--model", "none")
    assert done.status == 1 and 'There is no world "absent"' in done.err and "0/1" in done.out


def test_someone_elses_results_file_is_left_alone(ctg, tmp_path):
    write_lines(tmp_path / "d.jsonl", LINES)
    theirs = write_lines(tmp_path / "results.jsonl", [{"id": "mine"}])
    done = ctg("evaluate", "d.jsonl", "--out", ".", "--model", "none")
    assert done.status == 2 and read_lines(theirs) == [{"id": "mine"}]
