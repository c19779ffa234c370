"""`ctg import` and `ctg export`."""

from pathlib import Path

import typer

from causal_cartographer.cli.options import Run, command
from causal_cartographer.cli.terminal import say

app = typer.Typer()


@command(app, "import")
def import_graph(run: Run, file: Path) -> None:
    """Read a graph into the atlas."""
    say(run.atlas.import_graph(file))


@command(app, filters=True)
def export(run: Run, format: str = "json") -> None:
    """Write the graph out."""
    print(run.atlas.export(format))
