"""`ctg worlds` and `ctg show`."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from itertools import groupby, zip_longest
from typing import Annotated

import typer

from causal_cartographer.cli.options import Run, command
from causal_cartographer.cli.terminal import note, say, say_json, say_table
from causal_cartographer.core.evidence import Claim, Observation
from causal_cartographer.core.graph import Link, World
from causal_cartographer.core.profiles import VariableProfile, WorldProfile, all_values
from causal_cartographer.core.text import counted, one_line
from causal_cartographer.core.values import format_value
from causal_cartographer.store.atlas_json import profile_to_json

app = typer.Typer()

_SIGNS = {1: "+", -1: "-", None: "?"}
_QUOTES_SHOWN = 3
_ITEMS_SHOWN = 15
_TEXT_SHOWN = 600


@command(app, filters=True)
def worlds(
    run: Run,
    failed: Annotated[bool, typer.Option("--failed", help="Only those that failed.")] = False,
) -> None:
    """List the documents, with how their reading went."""
    listed = [world for world in run.atlas.worlds() if world.state == "failed" or not failed]
    if run.json:
        for world in listed:
            say_json(asdict(world))
        return
    if not listed:
        note("No document failed." if failed else "There are no documents. `ctg add` reads them.")
        return
    say_table(
        ("World", "Date", "State", "Links", "Values", "Dropped", "Title"),
        (
            (w.id, w.date, w.state, w.links, w.values, sum(w.dropped.values()), w.title)
            for w in listed
        ),
    )
    states = Counter(world.state for world in listed)
    tally = ", ".join(f"{count:,} {state}" for state, count in sorted(states.items()))
    say(f"\n{counted(len(listed), 'document')}: {tally}.")
    if states["failed"]:
        say("`ctg show WORLD` says why one failed, and the same `ctg add` tries it again.")


@command(app, filters=True)
def show(
    run: Run,
    name: Annotated[str, typer.Argument(help="A variable, one of its aliases, or a world's id.")],
    world: Annotated[bool, typer.Option("--world", help="NAME is a world's id.")] = False,
    whole: Annotated[bool, typer.Option("--all", help="Leave no link, quote or text out.")] = False,
) -> None:
    """Show one variable or world, with the quotes behind its links and values."""
    found = run.atlas.show(name, kind="world" if world else None)
    if run.json:
        say_json(profile_to_json(found))
    elif isinstance(found, VariableProfile):
        _show_variable(found, whole)
    else:
        _show_world(found, whole)


def link_line(link: Link) -> str:
    """A link with its sign, and how far it can be trusted."""
    if link.assumed:
        facts = ["assumed by a model, stated by no source"]
    else:
        facts = [counted(link.support, "source"), f"belief {link.belief:.2f}"]
    if all(link.votes):
        word = "contested" if link.contested else "sign settled by an edit"
        facts.append(f"{word}: {link.votes[0]} for +, {link.votes[1]} for -")
    elif link.settled:
        facts.append("sign set by an edit")
    if link.strength is not None:
        facts.append(f"strength {link.strength}")
    return one_line(f"{link.cause} -> {link.effect} ({_SIGNS[link.sign]}) [{', '.join(facts)}]")


def _show_variable(found: VariableProfile, whole: bool) -> None:
    variable = found.variable
    options = variable.values
    say(one_line(variable.name), "bold")
    _say_fields(
        {
            "Description": variable.description,
            "Type": variable.type,
            "Can be": ", ".join(map(format_value, options))
            if isinstance(options, tuple)
            else options,
            "Also called": ", ".join(variable.aliases),
            "Formula": variable.formula,
        }
    )
    most_items, most_quotes = (None, None) if whole else (_ITEMS_SHOWN, _QUOTES_SHOWN)
    for heading, links in (("Causes", found.causes), ("Effects", found.effects)):
        _say_heading(heading, len(links))
        for link in links[:most_items]:
            _say_link(link, _each_side_first(link, found.worlds)[:most_quotes], found.worlds)
            _say_left_out(len(link.evidence), most_quotes, "    ")
        _say_left_out(len(links), most_items, "  ")
    _say_heading("Values", len(found.values))
    _say_values((_cite(seen.world, found.worlds), seen) for seen in found.values[:most_items])
    _say_left_out(len(found.values), most_items, "  ")


def _show_world(found: WorldProfile, whole: bool) -> None:
    world = found.world
    say(one_line(world.id), "bold")
    _say_fields(
        {
            "Title": world.title,
            "Date": world.date,
            "Source": world.source,
            "State": f"{world.state}: {world.error}" if world.error else world.state,
            "Dropped": ", ".join(f"{why} ({count})" for why, count in world.dropped.items()),
            "Metadata": ", ".join(f"{field}={value}" for field, value in world.metadata.items()),
        }
    )
    if world.state == "failed":
        say("\nIt has not been read. The same `ctg add` tries it again.")
    else:
        _say_heading("Links", len(found.links))
        for link in found.links:
            _say_link(link, [claim for claim in link.evidence if claim.world == world.id], {})
        _say_heading("Values", len(world.values))
        _say_values((seen.name, seen) for some in all_values(world).values() for seen in some)
    if world.text:
        say("\nText", "bold")
        cut = not whole and len(world.text) > _TEXT_SHOWN
        say(world.text[:_TEXT_SHOWN] + " ... (--all shows the rest)" if cut else world.text)


def _each_side_first(link: Link, worlds: Mapping[str, World]) -> list[Claim]:
    """Take the signs in turn, so that a short list of quotes still shows a contradiction."""
    dates = {claim.world: worlds[claim.world].date for claim in link.evidence if claim.world}
    latest = sorted(
        link.evidence, key=lambda claim: dates.get(claim.world or "") or "", reverse=True
    )
    signs = dict.fromkeys((link.sign or 1, 1, -1, None))
    sides = ([claim for claim in latest if claim.sign == sign] for sign in signs)
    turns = [claim for turn in zip_longest(*sides) for claim in turn if claim]
    return sorted(turns, key=lambda claim: claim.origin == "assumed")


def _say_link(link: Link, claims: Sequence[Claim], worlds: Mapping[str, World]) -> None:
    say(f"  {link_line(link)}")
    for remark in filter(None, (link.description, link.context)):
        say(f"    {one_line(remark)}")
    for claim in claims:
        tags = [
            _cite(claim.world, worlds) if claim.world else "",
            "" if claim.origin == "stated" else claim.origin,
            "expected" if claim.modality == "expected" else "",
        ]
        source = ", ".join(filter(None, tags)) or claim.origin
        said = f'{_SIGNS[claim.sign]} "{claim.quote}"' if claim.quote else _SIGNS[claim.sign]
        say("    " + one_line(f"{'' if said == '?' else said} ({source})"))


def _say_values(labelled: Iterable[tuple[str, Observation]]) -> None:
    """A value that several quotes give is said once, above them."""
    for line, same in groupby(labelled, lambda each: _value_line(*each)):
        say(f"  {line}")
        for quote in dict.fromkeys(seen.quote for _, seen in same if seen.quote):
            say(f'    "{one_line(quote)}"')


def _value_line(label: str, seen: Observation) -> str:
    remarks = ["expected" if seen.modality == "expected" else "", seen.context or ""]
    aside = f" ({'; '.join(filter(None, remarks))})" if any(remarks) else ""
    return one_line(f"{label}: {seen.setting}{aside}")


def _cite(world: str, worlds: Mapping[str, World]) -> str:
    date = worlds[world].date if world in worlds else None
    return f"{world}, {date}" if date else world


def _say_fields(fields: Mapping[str, str | None]) -> None:
    for label, value in fields.items():
        if value:
            say(f"  {label}: {one_line(value)}")


def _say_heading(heading: str, count: int) -> None:
    say(f"\n{heading} ({count or 'none'})", "bold")


def _say_left_out(count: int, most: int | None, indent: str) -> None:
    if most is not None and count > most:
        say(f"{indent}... and {count - most:,} more (--all shows them)")
