"""`ctg demo`."""

import os
import shlex
from importlib import resources

import typer

from causal_cartographer.cli.adding import AddDisplay
from causal_cartographer.cli.options import Run, command
from causal_cartographer.cli.terminal import note, say, say_json
from causal_cartographer.documents.inputs import Upload
from causal_cartographer.errors import ModelError

app = typer.Typer()

_WORLD = "2020-04-13-opec"


@command(app, model=True, default_atlas="demo.atlas")
def demo(run: Run) -> None:
    """Read four made-up articles, answer a what-if over them, and say what to try next."""
    note("Reading four short, made-up articles on oil, prices and growth.")
    name = "articles.jsonl"
    articles = Upload(
        name, (resources.files("causal_cartographer") / "examples" / name).read_bytes()
    )
    report = run.atlas.add(articles, progress=AddDisplay(as_json=False).show)
    note(str(report))
    if not (report.ok and run.atlas.graph.links):
        raise ModelError("The model could not read the articles. Try another with --model.")
    # Another model may name the variables in its own way.
    cause, effect = (
        run.atlas.search(wording, k=1, hops=0).hits[0].variable.name
        for wording in ("OPEC output", "economic growth")
    )
    answer = run.atlas.whatif({cause: "up"}, target=effect, world=_WORLD)
    if run.json:
        say_json(answer.to_json())
    else:
        say(f"\nWhat if {cause} had gone up in April, instead of down?\n", style="bold")
        say(answer)
        say("\nTry next:", style="bold")
        for line in _next_commands(cause, effect):
            atlas = ["--atlas", str(run.atlas.path)]
            say(f"  {os.environ.get('CTG_COMMAND', 'ctg')} {shlex.join([*line, *atlas])}")
    if answer.status == "failed":
        raise typer.Exit(1)


def _next_commands(cause: str, effect: str) -> list[list[str]]:
    return [
        ["serve"],
        ["show", _WORLD],
        ["paths", cause, effect],
        ["whatif", "--do", f"{cause}=up", "--world", _WORLD],
        ["ask", "What drives inflation?"],
    ]
