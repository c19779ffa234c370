import math

import pytest
from scipy import stats

from causal_cartographer.core.values import Setting
from causal_cartographer.evaluation.intervals import Paired, Rate
from causal_cartographer.evaluation.items import LabelledQuery
from causal_cartographer.evaluation.metrics import Score
from causal_cartographer.evaluation.results import Result
from causal_cartographer.evaluation.scoring import is_right, label_type, relative_error
from causal_cartographer.evaluation.similarity import with_similarity
from support import WordEmbedder
from support.benchmarks import query_line


def result(expected, answer, status="answered", **more):
    item = LabelledQuery.from_json(query_line("q", expected, **more))
    return Result(
        item, "ctg-reason", "m", status, None if answer is None else Setting(value=answer)
    )


@pytest.mark.parametrize(
    ("answer", "label", "right"),
    [
        ("increasing", "decreasing", False),
        ("decreasing", "increasing", False),
        ("Rising.", "increasing", True),
        ("not increasing", "increasing", False),
        ("not true", True, False),
        ("not true", False, True),
        (1, True, False),
        (True, 1, False),
        ("$1,550", 1550, True),
        ("$1,550", 1, False),
        ("$1,550", "1550 euros", False),
        ("$45", "45 dollars a barrel", True),
        ("5%", "5 percent", True),
        ("5%", "5 barrels", False),
        ("5%", "-5%", False),
        ("COVID-19", "covid-19", True),
        ("park", "The park", True),
        ("plan", "plan A", False),
        ("COVID-19", -19, False),
        ("COVID-19", 19, False),
        ("1.2 million barrels", "1,200,000 barrels", True),
        ("1.2 million barrels", "1.2 barrels", False),
        ("1.2 million barrels", "1.2 million barrels a day", True),
        ("unknown", "unknown", False),
    ],
)
def test_answers_are_read_as_values(answer, label, right):
    assert is_right(Setting(value=answer), Setting(value=label)) is right


def test_a_name_with_digits_is_text_and_a_change_is_no_trend():
    assert label_type(Setting(value="COVID-19")) == "text"
    assert not is_right(Setting(change="higher"), Setting("up"))
    assert relative_error(Setting(value=1), Setting(value=0)) == math.inf


def test_undetermined_is_right_only_where_the_answer_is_known_to_be_open():
    marks = {
        m: result("up", None, "undetermined", identifiable=m).correct
        for m in ("yes", "no", "unknown")
    }
    assert marks == {"yes": False, "no": True, "unknown": False}
    assert not result("up", "up", identifiable="no").correct
    assert not result("up", None, "failed", identifiable="no").correct


def test_failures_stay_in_the_denominator_and_the_confusion_matrix():
    results = [result("up", "up"), result("up", "down"), result("up", None, "failed")]
    score = Score("ctg-reason", "m", [*results, result("down", True)])
    assert (score.accuracy, score.coverage) == (Rate(1, 4), Rate(3, 4))
    assert score.confusion("trend") == {
        "up": {"up": 1, "down": 1, "failed": 1},
        "down": {"other": 1},
        "flat": {},
    }
    assert score.within("differs from factual").accuracy == Rate(1, 3)


def test_outliers_and_other_units_are_counted_apart():
    answers = ["$110", "$130", "$5,000", "100 barrels", "up"]
    errors = Score("m", "m", [result("$100", answer) for answer in answers]).errors
    assert (errors.median, errors.outliers, errors.missing) == (pytest.approx(0.2), 1, 2)


def test_text_is_scored_by_meaning_and_wording():
    label = "severe port delays"
    results = [result(label, answer) for answer in (label, "port delays eased", None)]
    same, near, none, trend = with_similarity([*results, result("up", "up")], WordEmbedder().embed)
    assert (same.cosine, same.bleu, none.cosine, none.bleu) == (1, 1, 0, 0)
    assert 0 < near.bleu < near.cosine < 1 and trend.cosine is None


@pytest.mark.parametrize(("hits", "total"), [(0, 5), (5, 5), (8, 10), (31, 60)])
def test_intervals_and_tests_agree_with_scipy(hits, total):
    test = stats.binomtest(hits, total)
    assert Rate(hits, total).interval == pytest.approx(
        test.proportion_ci(method="wilson"), abs=1e-6
    )
    paired = Paired(7, hits, total - hits, 3)
    assert paired.p_value == pytest.approx(test.pvalue)
    assert paired.interval[0] < paired.difference < paired.interval[1]
