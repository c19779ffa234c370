"""`ctg remove` and `ctg edit`."""

from dataclasses import asdict
from typing import Annotated

import typer

from causal_cartographer.cli.concepts import concept
from causal_cartographer.cli.options import Run, command
from causal_cartographer.cli.terminal import note, say, say_json, say_table
from causal_cartographer.core.edit_log import LoggedEdit
from causal_cartographer.core.text import counted, one_line
from causal_cartographer.errors import InputError

app = typer.Typer()
edit = typer.Typer(no_args_is_help=True)
app.add_typer(edit, name="edit", help="Correct the map. Every edit is logged and can be undone.")

Name = Annotated[str, typer.Argument(help="A variable, by its name or an alias.")]
Clear = Annotated[bool, typer.Option("--clear", help="Take away what it has now.")]


@command(app)
def remove(
    run: Run, worlds: Annotated[list[str], typer.Argument(help="Ids, as `ctg worlds` lists them.")]
) -> None:
    """Take documents out, with all that rested on them alone."""
    gone = run.atlas.remove(*worlds)
    if run.json:
        say_json(asdict(gone))
        return
    say(
        f"Removed {counted(len(gone.worlds), 'document')}, with "
        f"{counted(len(gone.variables), 'variable')} and {counted(len(gone.links), 'link')}."
    )
    if gone.dormant_edits:
        numbers = ", ".join(map(str, gone.dormant_edits))
        note(f"These edits are now dormant: {numbers}. `ctg edit undo NUMBER` deletes one.")


@command(edit)
def merge(
    run: Run,
    name: Annotated[str, typer.Argument(help="The variable whose name is kept.")],
    others: Annotated[list[str], typer.Argument(help="The variables to merge into it.")],
    inverse: Annotated[
        bool, typer.Option("--inverse", help="They rise when it falls, as shortage and supply do.")
    ] = False,
) -> None:
    """Make several variables one."""
    _report(run, run.atlas.edit_merge(name, *others, inverse=inverse))


@command(edit)
def split(
    run: Run,
    name: Name,
    names: Annotated[list[str] | None, typer.Argument(help="The aliases to split off.")] = None,
    world: Annotated[
        list[str] | None, typer.Option(help="Split off what this world says of it.", metavar="ID")
    ] = None,
    new_name: Annotated[
        str | None, typer.Option("--as", help="The name of what is split off.", metavar="NAME")
    ] = None,
) -> None:
    """Make two variables of one, by name or by world."""
    _report(run, run.atlas.edit_split(name, *names or (), worlds=world or (), new_name=new_name))


@command(edit)
def rename(
    run: Run, name: Name, new_name: Annotated[str, typer.Argument(help="What to call it.")]
) -> None:
    """Call a variable something else. Its old name stays as an alias."""
    _report(run, run.atlas.edit_rename(name, new_name))


@command(edit)
def link(
    run: Run,
    cause: Name,
    effect: Name,
    sign: Annotated[str, typer.Option(help="positive (+), negative (-) or unknown.")] = "unknown",
    description: Annotated[str | None, typer.Option(help="How or why it works.")] = None,
    create: Annotated[bool, typer.Option("--create", help="Make an end that is new.")] = False,
) -> None:
    """State a link yourself."""
    made = run.atlas.edit_link(cause, effect, sign=sign, description=description, create=create)
    _report(run, made)


@command(edit)
def reject(run: Run, cause: Name, effect: Name) -> None:
    """Take a link out, and keep it out whatever later documents say."""
    _report(run, run.atlas.edit_reject(cause, effect))


@command(edit)
def sign(
    run: Run,
    cause: Name,
    effect: Name,
    sign: Annotated[str, typer.Argument(help="positive (+), negative (-) or unknown.")],
) -> None:
    """Overrule the sources on the sign of a link."""
    _report(run, run.atlas.edit_sign(cause, effect, sign))


@command(edit)
def value(
    run: Run,
    name: Name,
    world: Annotated[str, typer.Option(help="The world to correct.", metavar="ID")],
    values: Annotated[
        list[str] | None, typer.Argument(help='A trend, a value or both: down "$51 a barrel".')
    ] = None,
    clear: Clear = False,
) -> None:
    """Set or clear a variable's value in one world."""
    if bool(values) == clear:
        raise InputError("Give either a value or --clear.")
    for unknown in (each for each in values or () if each.startswith("--")):
        raise InputError(f"There is no option {unknown}. `ctg edit value --help` lists them.")
    _report(run, run.atlas.edit_value(name, *values or (), world=world))


@command(edit)
def formula(
    run: Run,
    name: Name,
    formula: Annotated[
        str | None, typer.Argument(help='Over parents in braces: "2 * {demand} - {supply}".')
    ] = None,
    clear: Clear = False,
) -> None:
    """Set or clear a variable's formula."""
    if (formula is not None) == clear:
        raise InputError("Give either a formula or --clear.")
    _report(run, run.atlas.edit_formula(name, formula))


command(edit)(concept)

# So that "-1", "-4%" and "-{growth}" are read as what they are, and not as options. Where free
# text can follow the dash, any "h" in it would be taken for -h.
for registered in edit.registered_commands:
    if registered.name in ("sign", "value", "formula"):
        helps = ["-h", "--help"] if registered.name == "sign" else ["--help"]
        registered.context_settings = {"ignore_unknown_options": True, "help_option_names": helps}


@command(edit)
def log(run: Run) -> None:
    """List the edits in force, the oldest first."""
    entries = run.atlas.edit_log()
    if run.json:
        for entry in entries:
            say_json(_to_json(entry))
    elif entries:
        rows = ((e.number, e.summary, "dormant" if e.dormant else "active") for e in entries)
        say_table(("Number", "Edit", "State"), rows)
    else:
        note("There are no edits.")


@command(edit)
def undo(
    run: Run,
    number: Annotated[int | None, typer.Argument(help="Its number in `ctg edit log`.")] = None,
) -> None:
    """Take back the latest edit, or an earlier one."""
    _report(run, run.atlas.edit_undo(number), "Undid edit")


def _report(run: Run, entry: LoggedEdit, lead: str = "Edit") -> None:
    if run.json:
        say_json(_to_json(entry))
    else:
        say(one_line(f"{lead} {entry.number}: {entry.summary}."))


def _to_json(entry: LoggedEdit) -> dict[str, object]:
    own = {"number": entry.number, "summary": entry.summary, "dormant": entry.dormant}
    return own | asdict(entry.edit)
