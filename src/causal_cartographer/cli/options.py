"""The options that commands share, and the open atlas that they make."""

import inspect
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

import typer

from causal_cartographer.atlas import Atlas
from causal_cartographer.cli.terminal import note
from causal_cartographer.core.graph import Graph
from causal_cartographer.errors import InputError

Command = Callable[..., None]
ClusterAddress = Annotated[
    str | None,
    typer.Option(
        metavar="ADDRESS",
        help="Run the models on the workers of this Dask scheduler.",
        rich_help_panel="Model",
    ),
]


@dataclass(frozen=True, slots=True)
class Run:
    """What a command works with. `atlas` is already limited by the filters."""

    atlas: Atlas
    json: bool


@dataclass(frozen=True, slots=True)
class _Shared:
    name: str
    type: Any
    default: object
    help: str
    envvar: str | None = None
    metavar: str | None = None
    min: float | None = None

    def parameter(self, panel: str, hidden: bool = False) -> inspect.Parameter:
        option = typer.Option(
            "--" + self.name.replace("_", "-"),
            help=self.help,
            envvar=self.envvar,
            metavar=self.metavar,
            min=self.min,
            rich_help_panel=panel,
            hidden=hidden,
        )
        return inspect.Parameter(
            self.name,
            inspect.Parameter.KEYWORD_ONLY,
            default=self.default,
            annotation=Annotated[self.type, option],
        )


_ATLAS = _Shared("atlas", Path, None, "The atlas file.", "CTG_ATLAS", "FILE")
_JSON = _Shared("json", bool, False, "Print JSON alone, one line for each item.")
_SPECS = "local, local:FILE.gguf, openai:NAME, anthropic:NAME, ollama:NAME or none."
_MODEL = (
    _Shared("model", str, "local", _SPECS, "CTG_MODEL", "SPEC"),
    _Shared("base_url", str | None, None, "An OpenAI-compatible server.", "CTG_BASE_URL", "URL"),
    _Shared("embeddings", str, "local", "local, openai:NAME or ollama:NAME.", "CTG_EMBEDDINGS"),
    _Shared("max_cost", float | None, None, "Stop before this many US dollars.", min=0),
    _Shared("max_tokens", int | None, None, "Stop before this many tokens, in and out.", min=0),
    _Shared("concurrency", int | None, None, "Hosted calls at once.", min=1),
    _Shared("requests_per_minute", float | None, None, "The provider's rate limit.", min=0.01),
    _Shared("timeout", float | None, None, "Seconds to wait for one hosted call.", min=0.01),
)
_FILTERS = (
    _Shared("since", str | None, None, "Only documents from this year, month or day on."),
    _Shared("until", str | None, None, "Only documents up to the end of this year, month or day."),
    _Shared(
        "where", list[str] | None, None, "Only documents with this field.", None, "FIELD=VALUE"
    ),
    _Shared("min_support", int, 0, "Only links with this many independent sources.", min=0),
)


def command(
    app: typer.Typer,
    name: str | None = None,
    *,
    model: bool = False,
    filters: bool = False,
    default_atlas: str = "causal.atlas",
) -> Callable[[Command], Command]:
    """Register a function whose first argument is a `Run`, adding the shared options to its own.

    Every command accepts the model's options, so that scripts can pass them everywhere; `model`
    says whether its help lists them.
    """

    def register(function: Command) -> Command:
        own = list(inspect.signature(function).parameters.values())[1:]
        general = (replace(_ATLAS, default=Path(default_atlas)), _JSON)
        shared = [each.parameter("Atlas and output") for each in general]
        shared += [each.parameter("Model", hidden=not model) for each in _MODEL]
        shared += [each.parameter("Filters") for each in _FILTERS if filters]

        def run(**given: Any) -> None:
            path, as_json = given.pop("atlas"), given.pop("json")
            limits = {each.name: given.pop(each.name) for each in _FILTERS if filters}
            limits["where"] = _where(limits.get("where") or [])
            with Atlas.open(path, **{each.name: given.pop(each.name) for each in _MODEL}) as atlas:
                try:
                    function(Run(atlas.within(**limits), as_json), **given)
                finally:
                    if atlas.usage.calls or atlas.usage.cached_calls:
                        note(f"Model: {atlas.usage}")

        run.__doc__ = function.__doc__
        run.__signature__ = inspect.Signature([*own, *shared])  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in [*own, *shared]}
        app.command(name or function.__name__)(run)
        return function

    return register


def read_settings(run: Run, texts: list[str] | None, option: str) -> dict[str, str]:
    """The names and values of a repeated NAME=VALUE option."""
    settings = dict(_setting(text, option, run.atlas.graph) for text in texts or ())
    if len(settings) < len(texts or ()):
        raise InputError(f"{option} sets a variable twice. Keep one.")
    return settings


def _setting(text: str, option: str, graph: Graph) -> tuple[str, str]:
    """Both a name ("age>=65") and a text value may hold "=", so the longest known name wins."""
    cuts = [] if text in graph.variables else [i for i, mark in enumerate(text) if mark == "="]
    known = [cut for cut in cuts if graph.find_variable(text[:cut].strip())]
    return _split(text, max(known or cuts, default=-1), option, "NAME=VALUE")


def _split(text: str, cut: int, option: str, shape: str) -> tuple[str, str]:
    name, value = text[:cut].strip(), text[cut + 1 :].strip()
    if cut < 0 or not (name and value):
        raise InputError(f'{option} takes "{shape}", and got "{text}".')
    return name, value


def _where(pairs: list[str]) -> dict[str, list[str]]:
    wanted = defaultdict(list)
    for name, value in (_split(pair, pair.find("="), "--where", "FIELD=VALUE") for pair in pairs):
        wanted[name].append(value)
    return wanted
