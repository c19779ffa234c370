"""`ctg search`."""

from typing import Annotated

import typer

from causal_cartographer.cli.options import Run, command
from causal_cartographer.cli.terminal import note, say, say_json, say_table

app = typer.Typer()

_SIGNS = {1: "+", -1: "-", None: "?"}


@command(app, filters=True)
def search(
    run: Run,
    text: Annotated[str, typer.Argument(help="A name, a question or a passage.")],
    k: Annotated[int, typer.Option("--k", min=1, help="How many nearest variables.")] = 3,
    hops: Annotated[int, typer.Option(min=0, help="How many links to follow from them.")] = 2,
    budget: Annotated[int, typer.Option(min=1, help="The most tokens to return.")] = 1000,
) -> None:
    """Find the variables nearest to a text, and the links around them."""
    found = run.atlas.search(text, k=k, hops=hops, budget=budget)
    if run.json:
        say_json(found.to_json())
        return
    if not found.hits:
        say("There are no variables to search yet. Read some documents with `ctg add`.")
        return
    hits = ((hit, f"{hit.similarity:.2f}", hit.hops) for hit in found.hits)
    say_table(["Variable", "Similarity", "Hops"], hits)
    if found.links:
        say()
        links = ((k.cause, _SIGNS[k.sign], k.effect, k.support) for k in found.links)
        say_table(["Cause", "Sign", "Effect", "Sources"], links)
    if found.cut_short:
        note(f"Cut short at {budget} tokens. Raise --budget, or lower --hops.")
