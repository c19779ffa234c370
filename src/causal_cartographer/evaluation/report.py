"""The report: one HTML file, with its plots inside it and no script."""

import base64
import math
import tempfile
from collections.abc import Iterator, Sequence
from html import escape
from itertools import zip_longest
from pathlib import Path

from causal_cartographer.analysis.plots import figure
from causal_cartographer.core.text import one_line
from causal_cartographer.evaluation.dataset import Dataset
from causal_cartographer.evaluation.files import write_whole
from causal_cartographer.evaluation.plots import Plot
from causal_cartographer.evaluation.tables import Table

_PAGE_INCHES = 11
_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
body { font: 15px/1.45 system-ui, sans-serif; color: #1c1c1c; background: #fff;
       max-width: 70rem; margin: 2rem auto; padding: 0 1rem; }
h2 { font-size: 1.15rem; margin: 2.2rem 0 0.2rem; }
p { color: #555; margin: 0 0 0.7rem; }
div, pre { overflow-x: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 0.3rem 1.3rem 0.3rem 0; text-align: left; border-bottom: 1px solid #ddd; }
td { white-space: nowrap; }
img { max-width: 100%; }
</style>
"""


def write_report(
    path: Path, name: str, dataset: Dataset, tables: Sequence[Table], plots: Sequence[Plot]
) -> None:
    title = _text(f"Evaluation on {name}")
    parts = [
        _HEAD,
        f"<title>{title}</title>\n<h1>{title}</h1>\n<pre>{escape(str(dataset))}</pre>\n",
    ]
    for table in tables:
        parts += _table(table)
    for plot in plots:
        parts += [
            f"<h2>{_text(plot.title)}</h2>\n<p>Compare the paper's figure {plot.figures}.</p>\n",
            f'<img alt="{_text(plot.title)}" src="data:image/png;base64,{_drawn(plot)}">\n',
        ]
    write_whole(path, parts)


def _text(text: str) -> str:
    return escape(one_line(text))


def _table(table: Table) -> Iterator[str]:
    yield f"<h2>{_text(table.title)}</h2>\n<p>{_text(table.note)}</p>\n<div><table>\n"
    for tag, row in (("th", table.headings), *(("td", row) for row in table.rows)):
        yield "<tr>" + "".join(f"<{tag}>{_text(cell)}</{tag}>" for cell in row) + "</tr>\n"
    yield "</table></div>\n"


def _drawn(plot: Plot) -> str:
    rows = math.ceil(len(plot.panels) / plot.columns)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "plot.png"
        with figure(path, _PAGE_INCHES, plot.height * rows) as drawn:
            grid = drawn.subplots(rows, plot.columns, squeeze=False)
            for axes, panel in zip_longest(grid.flat, plot.panels):
                if panel:
                    panel(axes)
                else:
                    axes.set_axis_off()
        return base64.b64encode(path.read_bytes()).decode()
