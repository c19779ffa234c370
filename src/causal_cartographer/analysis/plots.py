"""Charts of changes and structure. matplotlib is imported on first use, and needs no display."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from textwrap import fill, shorten
from typing import TYPE_CHECKING, Any

from causal_cartographer.analysis.chains import Chain
from causal_cartographer.analysis.changes import Changes
from causal_cartographer.analysis.findings import SIGNS
from causal_cartographer.analysis.timeline import Timeline
from causal_cartographer.core.text import one_line
from causal_cartographer.errors import InputError

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
GREY = "#777777"

_WITHOUT_CLOCK: dict[str, dict[str, None]] = {
    ".png": {},
    ".svg": {"Date": None},
    ".pdf": {"CreationDate": None},
}
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # "$45 to $50" is text
    "svg.hashsalt": "atlas",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "legend.frameon": False,
}
_MOST_BARS = 24
_MOST_STEPS = 25


@contextmanager
def figure(path: Path, width: float, height: float) -> Iterator["Figure"]:
    """A figure of so many inches, which is written to `path` when the block ends."""
    if path.suffix.lower() not in _WITHOUT_CLOCK:
        raise InputError(f"{path} names no format for a plot. End it in .png, .svg or .pdf.")
    import matplotlib
    from matplotlib.figure import Figure

    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        drawn = Figure((width, height), layout="constrained")
        yield drawn
        path.parent.mkdir(parents=True, exist_ok=True)
        drawn.savefig(path, dpi=130, metadata=_WITHOUT_CLOCK[path.suffix.lower()])


def label(text: str, most: int = 45) -> str:
    line = one_line(text)
    return line if len(line) <= most else line[: most - 1] + "…"


def plot_timeline(timeline: Timeline, path: Path) -> None:
    with figure(path, 9, 4.8) as drawn:
        axes = drawn.subplots()
        places = timeline.positions
        lines = [
            axes.plot(places, series.shares, color=colour, marker=marker, clip_on=False)[0]
            for series, colour, marker in zip(timeline.series, cycle(COLOURS), cycle("os^Dv"))
        ]
        for period in {crossing.period for crossing in timeline.crossings}:
            axes.axvline(places[timeline.periods.index(period)], color=GREY, linestyle=":")
        if len(timeline.crossings) == 1:
            only = timeline.crossings[0]
            title = f"{label(only.leader)} overtook {label(only.overtaken)} in {only.period}"
            axes.set_title(title)
        axes.set_xticks(places, timeline.periods, rotation=60, ha="right", rotation_mode="anchor")
        axes.set_ylim(bottom=0)
        axes.set_ylabel("Share of documents")
        axes.yaxis.set_major_formatter(lambda share, _: f"{share * 100:g}%")
        axes.legend(lines, [label(series.name) for series in timeline.series])


def plot_changes(changes: Changes, path: Path) -> None:
    """The concepts that moved most, each from its earlier share to its recent one."""
    concepts = [shift for shift in changes.shifts if shift.kind == "concept"]
    largest = sorted(concepts, key=lambda s: -abs(s.recent_share - s.before_share))[:_MOST_BARS]
    shifts = sorted(largest, key=lambda shift: shift.recent_share - shift.before_share)
    before, recent = [s.before_share for s in shifts], [s.recent_share for s in shifts]
    with figure(path, 9, 1.6 + 0.27 * len(shifts)) as drawn:
        axes, rows = drawn.subplots(), range(len(shifts))
        axes.hlines(rows, before, recent, color="#BBBBBB", zorder=1)
        axes.scatter(before, rows, color="white", edgecolors=GREY, label=changes.before.label)
        axes.scatter(recent, rows, color=COLOURS[0], label=changes.recent.label)
        axes.set_yticks(rows, [label(shift.name) for shift in shifts])
        axes.xaxis.set_major_formatter(lambda share, _: f"{share * 100:g}%")
        axes.set_xlabel("Share of documents")
        axes.set_title("What changed" if shifts else "No concept stands out")
        axes.legend(loc="lower right")


def plot_chain(chain: Chain, title: str, path: Path) -> None:
    """Variables from top to bottom, with each link's sign and best quote beside its arrow."""
    steps = chain.steps[:_MOST_STEPS]
    with figure(path, 10, 1.1 + 0.95 * len(steps)) as drawn:
        axes = drawn.subplots()
        axes.set(xlim=(0, 1), ylim=(len(steps) + 0.3, -0.3))
        axes.set_axis_off()
        cut = f", the first {len(steps)} links" if len(steps) < len(chain.steps) else ""
        axes.set_title(f"{title} ({chain.trust}{cut})")
        box = {"boxstyle": "round,pad=0.35", "facecolor": "#DCECF7", "edgecolor": COLOURS[0]}
        for row, name in enumerate(chain.variables[: len(steps) + 1]):
            axes.text(0.17, row, label(name, 38), ha="center", va="center", bbox=box)
        for row, step in enumerate(steps):
            arrow = {"arrowstyle": "-|>", "color": GREY}
            axes.annotate("", (0.17, row + 0.82), (0.17, row + 0.18), arrowprops=arrow)
            axes.text(0.18, row + 0.5, SIGNS[step.sign], va="center", size=13)
            best = step.citations[0]
            quote = f'"{shorten(one_line(best.quote), 190)}" ' if best.quote else ""
            said = fill(f"{quote}[{label(best.reference)}]", 95)
            axes.text(0.35, row + 0.5, said, va="center", size=8.5, color="#333333")


def histogram(axes: "Axes", counts: Mapping[int, int], of: str, per: str) -> None:
    """One bar for each size that occurs. Most are tiny and a few huge, so the scale is log."""
    sizes = list(counts)
    axes.bar(range(len(sizes)), list(counts.values()), color=COLOURS[0])
    last, every = len(sizes) - 1, len(sizes) // 12 + 1
    ticks = [place for place in range(len(sizes)) if (last - place) % every == 0]
    axes.set_xticks(ticks, [str(sizes[place]) for place in ticks])
    axes.set(xlabel=per, ylabel=of, xlim=(-0.7, max(len(sizes), 5) - 0.3))
    if max(counts.values(), default=0) > 30:
        axes.set_yscale("log")
        axes.set_ylim(bottom=0.7)
        axes.yaxis.set_major_formatter("{x:,.0f}")
        axes.yaxis.set_minor_formatter("")
    else:
        axes.locator_params(axis="y", integer=True)


def ranking(axes: "Axes", counts: Sequence[tuple[str, int]], of: str) -> None:
    shown = counts[:_MOST_BARS]
    axes.barh(range(len(shown)), [count for _, count in shown], color=COLOURS[0])
    axes.set_yticks(range(len(shown)), [label(name, 34) for name, _ in shown])
    axes.invert_yaxis()
    axes.locator_params(axis="x", integer=True)
    axes.set_xlabel(of)
