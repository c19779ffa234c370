"""The scores as tables of text, for the report and for the terminal."""

import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from causal_cartographer.evaluation.intervals import Rate
from causal_cartographer.evaluation.metrics import COSTS, SLICES, Comparison, Score
from causal_cartographer.evaluation.scoring import NUMBER_TOLERANCE, OUTLIER_ERROR

_COMPARED_COSTS = ("total tokens", "uncached tokens", "seconds")


@dataclass(frozen=True, slots=True)
class Table:
    title: str
    note: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]


def all_tables(scores: Sequence[Score], comparisons: Sequence[Comparison]) -> list[Table]:
    tables = [overview(scores), _slices(scores), _paired(comparisons), _numbers(scores)]
    tables += [_texts(scores), _costs(scores), _savings(comparisons)]
    return [table for table in tables if table.rows]


def overview(scores: Sequence[Score]) -> Table:
    def row(score: Score) -> list[str]:
        counts = (str(score.statuses[status]) for status in ("undetermined", "failed"))
        coverage, when_answered = score.coverage.share, score.accuracy_when_answered
        return [score.name, str(score.accuracy), f"{coverage:.0%}", str(when_answered), *counts]

    return Table(
        "Accuracy",
        "With 95% Wilson intervals. A failure or a time-out is wrong. On a query known not to be "
        "identifiable only “undetermined” is right, and on any other it is wrong. Coverage is the "
        "share that got an answer.",
        ["Method", "Right", "Coverage", "Right when answered", "Undetermined", "Failed"],
        list(map(row, scores)),
    )


def _slices(scores: Sequence[Score]) -> Table:
    rates = {name: [score.within(name).accuracy for score in scores] for name in SLICES}
    return Table(
        "Accuracy by kind of query",
        "An assumed label takes some causes to be the same in both worlds. An unsigned query has a "
        "link with no sign on the way to its target. "
        f"A number is right within {NUMBER_TOLERANCE:.0%}.",
        ["Queries", *(score.name for score in scores)],
        [[name, *map(str, row)] for name, row in rates.items() if any(r.total for r in row)],
    )


def _paired(comparisons: Sequence[Comparison]) -> Table:
    def row(each: Comparison) -> list[str]:
        paired = each.paired
        low, high = (100 * end for end in paired.interval)
        counts = map(str, (paired.total, paired.first_only, paired.second_only))
        difference = f"{100 * paired.difference:+.0f} ({low:+.0f} to {high:+.0f})"
        return [each.first.name, each.second.name, *counts, difference, f"{paired.p_value:.2g}"]

    return Table(
        "Paired comparison",
        "On the queries that both were asked. The difference is in points, with a 95% interval; "
        "p is from McNemar's exact test, and is not corrected for the number of pairs.",
        ["First", "Second", "Queries", "Only first right", "Only second right", "Difference", "p"],
        list(map(row, comparisons)),
    )


def _numbers(scores: Sequence[Score]) -> Table:
    def rows() -> Iterator[list[str]]:
        for score in scores:
            if (errors := score.errors).total:
                median = "–" if errors.median is None else f"{errors.median:.1%}"
                shares = (str(Rate(n, errors.total)) for n in (errors.outliers, errors.missing))
                yield [score.name, str(len(errors.kept)), median, *shares]

    return Table(
        "Relative error",
        f"On labels with a number. An outlier is off by over {OUTLIER_ERROR:,.0%} of the label. "
        "Outliers, and answers with no number in the label's unit, are counted and not averaged.",
        ["Method", "Compared", "Median error", "Outliers", "No comparable number"],
        list(rows()),
    )


def _texts(scores: Sequence[Score]) -> Table:
    def row(score: Score) -> list[str]:
        measured = [score.similarities(measure) for measure in ("cosine", "bleu")]
        return [
            score.name,
            str(len(measured[0])),
            *(f"{statistics.fmean(m):.2f}" for m in measured),
        ]

    return Table(
        "Text answers",
        "Means over the labels that are text, from 0 to 1. No answer scores 0.",
        ["Method", "Labels", "Cosine similarity", "BLEU"],
        [row(score) for score in scores if score.similarities("cosine")],
    )


def _costs(scores: Sequence[Score]) -> Table:
    def row(score: Score) -> list[str]:
        dollars = "–" if score.usage.cost is None else f"${score.usage.cost:.4f}"
        return [score.name, *(f"{score.mean_cost(name):,.1f}" for name in COSTS), dollars]

    return Table(
        "Cost",
        "Means for one query. Uncached tokens are those written, and those read that were not in "
        "a cached prefix. No reply came from a cache.",
        ["Method", *(name.capitalize() for name in COSTS), "Price of all"],
        [row(score) for score in scores if score.model],
    )


def _savings(comparisons: Sequence[Comparison]) -> Table:
    def row(each: Comparison) -> list[str]:
        changes = map(each.cost_change, _COMPARED_COSTS)
        return [
            each.first.name,
            each.second.name,
            *("–" if c is None else f"{c:+.0%}" for c in changes),
        ]

    return Table(
        "Cost of one method against another",
        "On the queries that both were asked.",
        ["Method", "Against", *(name.capitalize() for name in _COMPARED_COSTS)],
        [row(each) for each in comparisons if each.second.model],
    )
