"""`ctg serve` and `ctg mcp`."""

import threading
import webbrowser
from contextlib import suppress
from typing import Annotated

import typer

from causal_cartographer.atlas.fronts import status_of
from causal_cartographer.cli.options import Run, command
from causal_cartographer.cli.terminal import note, say, say_json

app = typer.Typer()


@command(app, model=True, filters=True)
def serve(
    run: Run,
    port: Annotated[
        int | None, typer.Option(help="By default 8765, or any free one.", min=0, max=65535)
    ] = None,
    host: Annotated[
        str, typer.Option(help="The address to listen on. Any but loopback needs a token.")
    ] = "127.0.0.1",
    token: Annotated[
        str | None, typer.Option(help="Made up for you when one is needed.", envvar="CTG_TOKEN")
    ] = None,
    allow_host: Annotated[
        list[str] | None,
        typer.Option(help="A further host name to answer to, such as a proxy's.", metavar="NAME"),
    ] = None,
    browse: Annotated[bool, typer.Option("--open", help="Open the page in a browser.")] = False,
) -> None:
    """Explore the map in a browser: check the evidence, try a what-if, correct it, add to it."""
    from causal_cartographer.web.server import Explorer, access_for

    status_of(run.atlas)  # filters that match nothing are refused here, not on the page
    explorer = Explorer(run.atlas, host, port, access_for(host, token, allow_host or []))
    if not run.atlas.exists:
        note(f"There is no atlas at {run.atlas.path} yet. The first upload will make it.")
    if run.json:
        say_json({"url": explorer.address})
    else:
        say(f"The explorer is at {explorer.address}")
        note("Ctrl-C stops it.")
    if browse:  # a text browser does not return until it is closed
        threading.Thread(target=webbrowser.open, args=(explorer.address,), daemon=True).start()
    with suppress(KeyboardInterrupt):
        explorer.run()


@command(app, model=True, filters=True)
def mcp(run: Run) -> None:
    """Offer the atlas to an assistant, as an MCP server on standard input and output."""
    from causal_cartographer.mcp.server import build_server

    _ = run.atlas.graph  # a missing atlas is refused now, where the client's log will show it
    with suppress(KeyboardInterrupt):
        build_server(run.atlas).run()
