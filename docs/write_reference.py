"""Write docs/reference.md from the commands' help and the library's signatures."""

import dataclasses
import inspect
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer

import causal_cartographer
from causal_cartographer import Atlas
from causal_cartographer.cli import build_app

PAGE = Path(__file__).with_name("reference.md")
SHARED = ("Atlas and output", "Model", "Filters")


def commands(group: Any, prefix: str = "ctg") -> Iterator[tuple[str, Any]]:
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{prefix} {name}")
        else:
            yield f"{prefix} {name}", command


def panel(parameter: Any) -> str | None:
    return getattr(parameter, "rich_help_panel", None)


def choices(parameter: Any) -> str:
    listed = parameter.type_descriptor.choices
    return f" One of {', '.join(f'`{each}`' for each in listed)}." if listed else ""


def table(parameters: list[Any]) -> list[str]:
    rows = []
    for each in (each for each in parameters if not each.hidden):
        is_option = each.param_type_name == "option"
        name = ", ".join(each.opts) if is_option else each.name.upper()
        default = "" if each.default in (None, False, (), []) else f" Default: `{each.default}`."
        variable = f" Also `{each.envvar}`." if each.envvar else ""
        meaning = f"{each.help or ''}{choices(each)}{default}{variable}".replace("|", "\\|").strip()
        rows.append(f"| `{name}` | {meaning} |")
    return ["| Argument or option | Meaning |", "| --- | --- |", *rows, ""] if rows else []


def command_lines() -> Iterator[str]:
    found = dict(commands(typer.main.get_command(build_app())))
    for title in SHARED:
        yield from (f"### Shared: {title.lower()}", "")
        yield from table([each for each in found["ctg whatif"].params if panel(each) == title])
    for name, command in found.items():
        filters = " It takes the filters." if "Filters" in map(panel, command.params) else ""
        yield from (f"### {name}", "", inspect.cleandoc(command.help or "") + filters, "")
        yield from table([each for each in command.params if panel(each) not in SHARED])


def library_lines() -> Iterator[str]:
    for name in (name for name in dir(Atlas) if not name.startswith("_")):
        member, call = getattr(Atlas, name), ""
        if callable(member):
            parameters = list(inspect.signature(member).parameters.values())
            bare = [p.replace(annotation=p.empty) for p in parameters if p.name != "self"]
            call = re.sub(r" at 0x\w+", "", str(inspect.Signature(bare)))
        yield from (
            f"### Atlas.{name}",
            "",
            f"`{name}{call}`",
            "",
            inspect.getdoc(member) or "",
            "",
        )


def type_lines() -> Iterator[str]:
    for name in sorted(set(causal_cartographer.__all__) - {"Atlas"}):
        kind = getattr(causal_cartographer, name)
        about = inspect.cleandoc(kind.__doc__ or "")
        yield from (f"### {name}", "")
        if about and not about.startswith(f"{name}("):  # which is what a dataclass makes up
            yield from (about, "")
        if dataclasses.is_dataclass(kind):
            fields = [field.name for field in dataclasses.fields(kind)]
            others = [
                f"{each}()" if callable(member) else each
                for each, member in vars(kind).items()
                if each not in fields and not each.startswith("_")
            ]
            yield from (f"Members: {', '.join(f'`{each}`' for each in [*fields, *others])}.", "")
        else:
            yield from (f"A kind of `{kind.__base__.__name__}`.", "")


def reference() -> str:
    head = [
        "# Reference",
        "",
        "`python docs/write_reference.py` writes this page from the code.",
        "",
    ]
    parts = {"Commands": command_lines, "Library": library_lines, "Types and errors": type_lines}
    body = (line for title, lines in parts.items() for line in (f"## {title}", "", *lines()))
    return "\n".join([*head, *body])


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8")
