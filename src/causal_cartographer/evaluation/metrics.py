"""Scores over many queries. A query that failed stays in every denominator."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass
from itertools import combinations
from typing import Any

from causal_cartographer.core.agreement import normalised
from causal_cartographer.evaluation.balancing import answer_class
from causal_cartographer.evaluation.intervals import Paired, Rate
from causal_cartographer.evaluation.items import LabelledQuery
from causal_cartographer.evaluation.methods import METHODS
from causal_cartographer.evaluation.results import Result
from causal_cartographer.evaluation.scoring import OUTLIER_ERROR, label_type, types_of
from causal_cartographer.models.usage import Usage

SLICES: dict[str, Callable[[LabelledQuery], bool]] = {
    "all": lambda item: True,
    "counterfactual": lambda item: item.kind == "counterfactual",
    "contrary to a stated fact": lambda item: item.is_contrary,
    "observation": lambda item: item.kind == "observation",
    "exact labels": lambda item: item.grade == "exact",
    "assumed labels": lambda item: item.grade == "assumed",
    "identifiable": lambda item: item.identifiable == "yes",
    "not identifiable": lambda item: item.identifiable == "no",
    "signed": lambda item: item.is_signed,
    "unsigned": lambda item: not item.is_signed,
    "differs from factual": lambda item: item.differs,
    "same as factual": lambda item: item.factual is not None and not item.differs,
    "boolean": lambda item: label_type(item.expected) == "boolean",
    "trend": lambda item: label_type(item.expected) == "trend",
    "number": lambda item: label_type(item.expected) == "number",
    "text": lambda item: label_type(item.expected) == "text",
}
CLASSES = {"boolean": ("true", "false"), "trend": ("up", "down", "flat")}
NO_CLASS = ("other", "undetermined", "failed")
COSTS: dict[str, Callable[[Result], float]] = {
    "steps": lambda r: len(r.steps),
    "calls": lambda r: r.usage.calls,
    "retries": lambda r: r.usage.retries,
    "input tokens": lambda r: r.usage.input_tokens,
    "output tokens": lambda r: r.usage.output_tokens,
    "total tokens": lambda r: r.usage.input_tokens + r.usage.output_tokens,
    "uncached tokens": lambda r: (
        r.usage.input_tokens - r.usage.prefix_tokens + r.usage.output_tokens
    ),
    "seconds": lambda r: r.seconds,
}


@dataclass(frozen=True, slots=True)
class Errors:
    """Relative errors on the labels that have a number. `missing` counts answers with no number
    in the label's unit. `median` leaves those and the outliers out."""

    kept: Sequence[float]
    outliers: int
    missing: int

    @property
    def total(self) -> int:
        return len(self.kept) + self.outliers + self.missing

    @property
    def median(self) -> float | None:
        return statistics.median(self.kept) if self.kept else None


@dataclass(frozen=True, slots=True)
class Score:
    """One method, on one model."""

    method: str
    model: str | None
    results: Sequence[Result]

    @property
    def name(self) -> str:
        return f"{self.method} ({self.model})" if self.model else self.method

    def within(self, *slices: str) -> "Score":
        """The same on part of the queries. `SLICES` has the names."""
        kept = [r for r in self.results if all(SLICES[name](r.item) for name in slices)]
        return Score(self.method, self.model, kept)

    @property
    def accuracy(self) -> Rate:
        return Rate.of(result.correct for result in self.results)

    @property
    def coverage(self) -> Rate:
        """The share of queries that got an answer."""
        return Rate.of(result.status == "answered" for result in self.results)

    @property
    def accuracy_when_answered(self) -> Rate:
        return Rate.of(result.correct for result in self.results if result.status == "answered")

    @property
    def statuses(self) -> Counter[str]:
        return Counter(result.status for result in self.results)

    @property
    def usage(self) -> Usage:
        return sum((result.usage for result in self.results), Usage())

    @property
    def errors(self) -> Errors:
        found = [r.relative_error for r in self.results if "number" in types_of(r.item.expected)]
        kept = [error for error in found if error is not None and error <= OUTLIER_ERROR]
        missing = found.count(None)
        return Errors(kept, len(found) - len(kept) - missing, missing)

    def similarities(self, measure: str) -> list[float]:
        """`cosine` or `bleu`, for each text label."""
        return [value for r in self.results if (value := getattr(r, measure)) is not None]

    def confusion(self, kind: str) -> dict[str, Counter[str]]:
        """For `boolean` or `trend`, what was answered to each label, on queries that are not known
        to be open."""
        rows: dict[str, Counter[str]] = {label: Counter() for label in CLASSES[kind]}
        for result in self.within(kind).results:
            given = normalised(result.given)
            is_truth = kind == "boolean" and isinstance(given.value, bool)
            said = str(given.value).lower() if is_truth else given.trend
            otherwise = "other" if result.status == "answered" else result.status
            if result.item.identifiable != "no":
                rows[answer_class(result.item.expected)][said if said in rows else otherwise] += 1
        return rows

    def mean_cost(self, name: str) -> float:
        return statistics.fmean(map(COSTS[name], self.results)) if self.results else 0.0

    def to_json(self) -> dict[str, Any]:
        errors, rates = self.errors, {name: self.within(name).accuracy for name in SLICES}
        likeness = {measure: self.similarities(measure) for measure in ("cosine", "bleu")}
        return {
            "method": self.method,
            "model": self.model,
            "queries": len(self.results),
            "status": dict(self.statuses),
            "coverage": self.coverage.to_json(),
            "accuracy": {name: rate.to_json() for name, rate in rates.items() if rate.total},
            "confusion": {kind: self.confusion(kind) for kind in CLASSES},
            "relative_error": {
                "labels": errors.total,
                "median": errors.median,
                "outliers": errors.outliers,
                "missing": errors.missing,
            },
            **{name: statistics.fmean(some) if some else None for name, some in likeness.items()},
            "per_query": {name.replace(" ", "_"): round(self.mean_cost(name), 3) for name in COSTS},
            "usage": self.usage.to_json(),
        }


@dataclass(frozen=True, slots=True)
class Comparison:
    """Two scores, each cut down to the queries that both have."""

    first: Score
    second: Score

    @property
    def paired(self) -> Paired:
        pairs = zip(self.first.results, self.second.results, strict=True)
        return Paired.of([(a.correct, b.correct) for a, b in pairs])

    def cost_change(self, name: str) -> float | None:
        """The first's cost against the second's: -0.7 is 70% less."""
        base = self.second.mean_cost(name) if self.second.model else 0
        return self.first.mean_cost(name) / base - 1 if base else None

    def to_json(self) -> dict[str, Any]:
        paired = self.paired
        return {
            "first": self.first.name,
            "second": self.second.name,
            **asdict(paired),
            "difference": paired.difference,
            "interval": list(paired.interval),
            "p_value": paired.p_value,
            "cost_change": {name.replace(" ", "_"): self.cost_change(name) for name in COSTS},
        }


def score_all(results: Iterable[Result], items: Sequence[LabelledQuery]) -> list[Score]:
    """One score for each method and model, with its results in the order of `items`."""
    groups: defaultdict[tuple[str, str | None], dict[str, Result]] = defaultdict(dict)
    for result in results:
        groups[result.method, result.model][result.item.digest] = result
    order = {name: position for position, name in enumerate(METHODS)}
    keys = sorted(groups, key=lambda key: (key[1] is None, key[1] or "", order.get(key[0], 0)))
    scores = (
        Score(*key, [groups[key][item.digest] for item in items if item.digest in groups[key]])
        for key in keys
    )
    return [score for score in scores if score.results]


def compare_all(scores: Sequence[Score]) -> list[Comparison]:
    """Every pair that has queries in common, but for two baselines when there is a model."""
    has_model = any(score.model for score in scores)
    pairs = (pair for pair in combinations(scores, 2) if pair[0].model or not has_model)
    found = (Comparison(_shared(first, second), _shared(second, first)) for first, second in pairs)
    return [comparison for comparison in found if comparison.first.results]


def _shared(score: Score, other: Score) -> Score:
    digests = {result.item.digest for result in other.results}
    return Score(score.method, score.model, [r for r in score.results if r.item.digest in digests])
