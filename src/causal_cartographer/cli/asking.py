"""`ctg whatif`, `ctg why` and `ctg ask`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from causal_cartographer.cli.options import Run, command, read_settings
from causal_cartographer.cli.reports import say_result
from causal_cartographer.cli.terminal import note, say, say_json
from causal_cartographer.core.text import one_line
from causal_cartographer.errors import InputError
from causal_cartographer.reasoning.answers import Answer, Step
from causal_cartographer.reasoning.why import Explanation
from causal_cartographer.reasoning.workbench import MODEL_STEPS

app = typer.Typer()

_PAIR = "NAME=VALUE"

World = Annotated[str | None, typer.Option(help="The document whose facts hold.", metavar="ID")]
Stitch = Annotated[
    bool,
    typer.Option("--stitch", help="Also join documents at generic variables and distant dates."),
]
Samples = Annotated[
    int, typer.Option(min=1, help="Votes for each step, if the model gives no probabilities.")
]
ModelSteps = Annotated[int, typer.Option(min=0, help="Steps for the model; signs do the rest.")]


@command(app, model=True, filters=True)
def whatif(
    run: Run,
    do: Annotated[list[str] | None, typer.Option(help="Set a variable.", metavar=_PAIR)] = None,
    given: Annotated[
        list[str] | None, typer.Option(help="Add an observation to the facts.", metavar=_PAIR)
    ] = None,
    world: World = None,
    target: Annotated[
        str | None, typer.Option(help="Ask about this variable alone.", metavar="NAME")
    ] = None,
    batch: Annotated[
        Path | None, typer.Option(help="Answer a file of JSON queries, or -.", metavar="FILE")
    ] = None,
    stitch: Stitch = False,
    samples: Samples = 1,
    model_steps: ModelSteps = MODEL_STEPS,
) -> None:
    """Work out what would have happened, one checked step at a time.

    A VALUE is up, down or flat; higher or lower than it really was; true or false; a number; or
    text. With --since, --until or --where and no --world, those documents together are the facts.
    """
    if batch is None:
        answer = run.atlas.whatif(
            read_settings(run, do, "--do"),
            given=read_settings(run, given, "--given"),
            world=world,
            target=target,
            stitch=stitch,
            samples=samples,
            model_steps=model_steps,
            on_step=_show_progress,
        )
        say_result(run, answer)
        _exit_if_failed(answer)
        return
    if do or given or world or target:
        raise InputError("--batch takes all of each query from the file. Leave out the rest.")
    answers = run.atlas.whatif_batch(
        _lines(batch), stitch=stitch, samples=samples, model_steps=model_steps
    )
    any_failed = False
    for answer in answers:
        any_failed |= answer.status == "failed"
        if run.json:
            say_json(answer.to_json())
        else:
            say(one_line(f"{answer.id}: {answer.conclusion}"))
    raise typer.Exit(int(any_failed))


@command(app, model=True, filters=True)
def why(
    run: Run,
    name: Annotated[str, typer.Argument(help="The outcome to explain.")],
    world: World = None,
    stitch: Stitch = False,
    samples: Samples = 1,
    model_steps: ModelSteps = MODEL_STEPS,
) -> None:
    """Find the causes without which an outcome would have differed."""
    explanation = run.atlas.why(
        name,
        world=world,
        stitch=stitch,
        samples=samples,
        model_steps=model_steps,
        on_step=_show_progress,
    )
    say_result(run, explanation)
    _exit_if_failed(explanation)


@command(app, model=True, filters=True)
def ask(
    run: Run,
    question: Annotated[str, typer.Argument(help="The question, in quotes.")],
    world: World = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show how it is understood, and stop.")
    ] = False,
    samples: Samples = 1,
    model_steps: ModelSteps = MODEL_STEPS,
) -> None:
    """Ask in plain words: what if, why, what drives or is moved by something, or what changed."""
    reading = run.atlas.interpret(question, world=world)
    if not run.json:
        say(f"Read as: {reading.command}" + "\n" * (not dry_run))
    elif dry_run:
        say_json({"reading": reading.to_json()})
    if not dry_run:
        asked = run.atlas.ask(
            reading, samples=samples, model_steps=model_steps, on_step=_show_progress
        )
        say_result(run, asked if run.json else asked.result)
        _exit_if_failed(asked.result)


def _lines(path: Path) -> list[str]:
    try:
        text = sys.stdin.read() if str(path) == "-" else path.read_text("utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        fault = error.strerror if isinstance(error, OSError) else "it is not UTF-8 text"
        raise InputError(f"Cannot read {path}: {fault}. Give a JSON Lines file.") from None
    if not text.strip():
        raise InputError(f"{path} has no queries. Write one JSON object on each line.")
    return text.split("\n")


def _show_progress(step: Step) -> None:
    if step.solver == "model" and sys.stderr.isatty():
        note(f"Worked out {step.variable}.")


def _exit_if_failed(result: object) -> None:
    answers = (
        [test.answer for test in result.tests] if isinstance(result, Explanation) else [result]
    )
    if any(isinstance(answer, Answer) and answer.status == "failed" for answer in answers):
        raise typer.Exit(1)
