"""The paper's figures 8, 9 and 17 to 25, for any dataset. Empty ones are left out."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import cycle
from textwrap import fill
from typing import TYPE_CHECKING

from causal_cartographer.analysis.plots import COLOURS, GREY, histogram, label, ranking
from causal_cartographer.evaluation.balancing import answer_class
from causal_cartographer.evaluation.items import KINDS, LabelledQuery
from causal_cartographer.evaluation.metrics import CLASSES, NO_CLASS, Score
from causal_cartographer.evaluation.scoring import LABEL_TYPES, types_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Panel = Callable[["Axes"], None]

_MOST_TARGETS = 12
_PLOTTED_COSTS = ("steps", "retries", "input tokens", "output tokens", "uncached tokens", "seconds")
_SPREADS: dict[str, tuple[str, Callable[[Score], Sequence[float]]]] = {
    "Relative error, % of the label": ("8b and 23", lambda s: [100 * e for e in s.errors.kept]),
    "Cosine similarity": ("8c and 22", lambda s: s.similarities("cosine")),
    "BLEU": ("25", lambda s: s.similarities("bleu")),
}


@dataclass(frozen=True, slots=True)
class Plot:
    """`figures` names its like in the paper."""

    title: str
    figures: str
    panels: Sequence[Panel]
    columns: int = 2
    height: float = 3.6


def all_plots(scores: Sequence[Score], items: Sequence[LabelledQuery]) -> Iterator[Plot]:
    kinds = [kind for kind in KINDS if any(item.kind == kind for item in items)]
    yield Plot("Accuracy", "8a, 20 and 21", [partial(_accuracy, scores, kind) for kind in kinds])
    for measure, (figures, values) in _SPREADS.items():
        shown = [kind for kind in kinds if any(values(score.within(kind)) for score in scores)]
        if shown:
            yield Plot(measure, figures, [partial(_spread, scores, k, measure) for k in shown])
    if with_model := [score for score in scores if score.usage.calls]:
        panels = [partial(_cost, with_model, name) for name in _PLOTTED_COSTS]
        yield Plot("Cost of one query", "9", panels, 3, 1.2 + 0.45 * len(with_model))
    for kind in CLASSES:
        if counted := [score for score in scores if any(score.confusion(kind).values())]:
            panels = [partial(_confusion, score, kind) for score in counted]
            yield Plot(f"Confusion on {kind} labels", "24", panels, 3, 2.7)
    yield Plot("Types of answer", "19", [partial(_types, scores, kind) for kind in kinds])
    panels = [partial(_targets, items, kind) for kind in kinds]
    yield Plot(
        "The dataset", "17 and 18", [partial(_labels, items), partial(_sizes, items), *panels]
    )


def _bars(
    axes: "Axes", groups: Sequence[str], series: Sequence[tuple[str, list[float]]]
) -> list[list[float]]:
    """Bars side by side in each group. Gives where each series' bars stand."""
    width, places = 0.8 / len(series), []
    for number, ((name, heights), colour) in enumerate(zip(series, cycle(COLOURS))):
        places.append([group - 0.4 + width * (number + 0.5) for group in range(len(groups))])
        axes.bar(places[-1], heights, width * 0.9, color=colour, label=label(name))
    axes.set_xticks(range(len(groups)), groups)
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.1), ncols=2, fontsize=8)
    return places


def _accuracy(scores: Sequence[Score], kind: str, axes: "Axes") -> None:
    types = [t for t in LABEL_TYPES if any(score.within(kind, t).results for score in scores)]
    rates = [[score.within(kind, each).accuracy for each in types] for score in scores]
    heights = [[100 * rate.share for rate in row] for row in rates]
    places = _bars(axes, types, [(s.name, row) for s, row in zip(scores, heights, strict=True)])
    for row, where in zip(rates, places, strict=True):
        for rate, place in zip(row, where, strict=True):
            if rate.total:
                low, high = rate.interval
                axes.vlines(place, 100 * low, 100 * high, color="#222222", lw=1)
    axes.set(title=f"{kind.capitalize()} queries", ylabel="Right, % (95% interval)", ylim=(0, 102))


def _spread(scores: Sequence[Score], kind: str, measure: str, axes: "Axes") -> None:
    for place, (score, colour) in enumerate(zip(scores, cycle(COLOURS))):
        values = _SPREADS[measure][1](score.within(kind))
        if len(set(values)) > 2:
            axes.violinplot([values], [place], widths=0.8, showextrema=False)
            axes.collections[-1].set(facecolor=colour)
        axes.scatter([place] * len(values), values, 12, colour, alpha=0.6)
    names = [fill(label(score.name), 14) for score in scores]
    axes.set_xticks(range(len(scores)), names, fontsize=8)
    axes.set(title=f"{kind.capitalize()} queries", ylabel=measure, xlim=(-0.6, len(scores) - 0.4))


def _cost(scores: Sequence[Score], name: str, axes: "Axes") -> None:
    means = [score.mean_cost(name) for score in scores]
    bars = axes.barh(range(len(scores)), means, color=COLOURS[: len(scores)])
    axes.bar_label(bars, [f"{mean:,.1f}" for mean in means], padding=3, fontsize=8)
    axes.set_yticks(range(len(scores)), [fill(label(s.name), 22) for s in scores], fontsize=8)
    axes.invert_yaxis()
    axes.set(title=name.capitalize(), xlim=(0, 1.25 * max(means) or 1))


def _confusion(score: Score, kind: str, axes: "Axes") -> None:
    rows, columns = score.confusion(kind), [*CLASSES[kind], *NO_CLASS]
    counts = [[row[column] for column in columns] for row in rows.values()]
    most = max(map(max, counts))
    axes.imshow(counts, cmap="Blues", vmin=0, vmax=most, aspect="auto")
    for y, row in enumerate(counts):
        for x, count in enumerate(row):
            colour = "white" if count > most / 2 else "black" if count else GREY
            axes.text(x, y, str(count), ha="center", va="center", color=colour)
    axes.set_xticks(range(len(columns)), columns, rotation=35, ha="right", fontsize=8)
    axes.set_yticks(range(len(rows)), list(rows))
    axes.set_title(label(score.name), fontsize=10)
    axes.set(xlabel="Answer", ylabel="Label")


def _types(scores: Sequence[Score], kind: str, axes: "Axes") -> None:
    def counts(score: Score) -> list[float]:
        given = [types_of(result.given) for result in score.within(kind).results]
        return [*(sum(each in types for types in given) for each in LABEL_TYPES), given.count([])]

    _bars(axes, [*LABEL_TYPES, "none"], [(score.name, counts(score)) for score in scores])
    asked = max((score.within(kind).results for score in scores), key=len)
    labels = Counter(each for result in asked for each in types_of(result.item.expected))
    for place, each in enumerate(LABEL_TYPES):
        if labels[each]:
            axes.hlines(labels[each], place - 0.45, place + 0.45, color="#222222", linestyle=":")
    axes.locator_params(axis="y", integer=True)
    axes.set(title=f"{kind.capitalize()} queries", ylabel="Answers (dotted: labels)")


def _labels(items: Sequence[LabelledQuery], axes: "Axes") -> None:
    seen = Counter((item.kind, answer_class(item.expected)) for item in items)
    classes = sorted({each for _, each in seen})
    _bars(axes, classes, [(kind, [seen[kind, each] for each in classes]) for kind in KINDS])
    axes.locator_params(axis="y", integer=True)
    axes.set(title="Labels", ylabel="Queries")


def _sizes(items: Sequence[LabelledQuery], axes: "Axes") -> None:
    sizes = Counter(len(item.graph.variables) for item in items)
    histogram(axes, dict(sorted(sizes.items())), "Queries", "Variables in the query's graph")
    axes.set_title("Query graphs")


def _targets(items: Sequence[LabelledQuery], kind: str, axes: "Axes") -> None:
    targets = Counter(item.target for item in items if item.kind == kind)
    ranking(axes, targets.most_common(_MOST_TARGETS), "Queries")
    axes.set_title(f"Commonest {kind} targets")
