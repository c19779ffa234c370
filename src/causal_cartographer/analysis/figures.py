"""The paper's figures 5, 6, 11, 12, 14 and 15 for any atlas, with the numbers behind them."""

import json
from pathlib import Path

from causal_cartographer.analysis.loops import KINDS
from causal_cartographer.analysis.plots import figure, histogram, plot_chain, ranking
from causal_cartographer.analysis.stats import Stats


def write_figures(stats: Stats, folder: Path) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    written = [folder / "stats.json"]
    written[0].write_text(json.dumps(stats.to_json(), indent=1) + "\n", "utf-8")
    for name, draw in (("components", _components), ("worlds", _worlds), ("groups", _groups)):
        written.append(folder / f"{name}.png")
        draw(stats, written[-1])
    if stats.loops.loops:
        written += [folder / "loops.png", folder / "loop.png"]
        _loops(stats, written[-2])
        loop = stats.loops.loops[0]
        plot_chain(loop, f"The best attested loop: {KINDS[loop.sign or 0]}", written[-1])
    if stats.longest_chains:
        written.append(folder / "chain.png")
        plot_chain(stats.longest_chains[0], "The longest chain found", written[-1])
    return written


def _components(stats: Stats, path: Path) -> None:
    with figure(path, 13, 3.8) as drawn:
        weak, strong, degrees = drawn.subplots(1, 3)
        histogram(weak, stats.weak_components, "Weak components", "Variables in one")
        histogram(strong, stats.strong_components, "Strong components", "Variables in one")
        histogram(degrees, stats.degrees, "Variables", "Links of one")


def _worlds(stats: Stats, path: Path) -> None:
    with figure(path, 11, 3.8) as drawn:
        leaders, spread = drawn.subplots(1, 2)
        ranking(leaders, list(stats.most_seen.items()), "Worlds")
        histogram(spread, stats.worlds_per_variable, "Variables", "Worlds that name one")


def _groups(stats: Stats, path: Path) -> None:
    panels = {
        f"Variables in the largest {kind}": [(name, len(v)) for name, v in partition.groups.items()]
        for kind, partition in (("topics", stats.topics), ("communities", stats.communities))
        if partition
    }
    panels["Communities that a bridge touches"] = list(stats.bridges.items())
    with figure(path, 5 * len(panels), 6) as drawn:
        for axes, (of, counts) in zip(drawn.subplots(1, len(panels)), panels.items(), strict=True):
            ranking(axes, counts, of)


def _loops(stats: Stats, path: Path) -> None:
    with figure(path, 7, 3.8) as drawn:
        axes = drawn.subplots()
        histogram(axes, stats.loops.lengths, "Loops", "Links in one")
        axes.set_title("Feedback loops" + (" (search cut short)" if stats.loops.cut_short else ""))
