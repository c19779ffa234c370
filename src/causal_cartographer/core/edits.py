"""Check a user's correction against the graph, and write it as an `Edit`.

An edit lists a variable's name first and then the documents' own names for it, so it still finds
the variable after later merges and removals. `edit_log` gives the shape of each kind.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from causal_cartographer.core.derive import derive
from causal_cartographer.core.evidence import Edit, Evidence
from causal_cartographer.core.formulas import parse_formula
from causal_cartographer.core.graph import Link, not_found
from causal_cartographer.core.names import name_key, nearest_names, rewrite_formula
from causal_cartographer.core.naming import Naming
from causal_cartographer.core.values import Scalar, Setting, parse_setting
from causal_cartographer.errors import InputError, NotFoundError

_SIGN_WORDS: dict[int | None, str] = {
    1: "+ 1 +1 1.0 positive pos plus",
    -1: "- − -1 -1.0 negative neg minus",
    None: "? 0 0.0 none null unknown",
}
_SIGNS = {word: sign for sign, words in _SIGN_WORDS.items() for word in words.split()}


def parse_sign(given: object) -> int | None:
    """
    >>> parse_sign("+"), parse_sign("Negative"), parse_sign(-1), parse_sign("unknown")
    (1, -1, -1, None)
    """
    word = str(given).strip().casefold()
    if word not in _SIGNS:
        raise InputError(f'"{given}" is not a sign. Give positive (+), negative (-) or unknown.')
    return _SIGNS[word]


class Editor:
    """Builds the edits that can be made to some evidence. It changes nothing itself."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._naming = Naming(evidence)
        self._graph = derive(evidence)

    def merge(self, kept: str, others: Sequence[str], inverse: bool) -> Edit:
        name, sense = self._find(kept)
        if not others:
            raise InputError(f'Name at least one variable to merge into "{name}".')
        joined: list[str] = []
        flipped: list[str] = []
        for typed in others:
            other, other_sense = self._find(typed)
            if other == name:
                raise InputError(f'"{kept}" and "{typed}" are one variable already: "{name}".')
            names = self._unedited_names(other)
            joined += names
            flipped += names if (sense != other_sense) != inverse else []
        detail = {"inverse": flipped} if flipped else {}
        return Edit("merge", self._unedited_names(name), tuple(dict.fromkeys(joined)), detail)

    def split_names(self, variable: str, typed: Sequence[str], new_name: str | None) -> Edit:
        name = self._find(variable)[0]
        own = self._naming.own_names[name]
        leaving = list(dict.fromkeys(n for each in typed for n in self._spellings(name, each)))
        staying = [each for each in own if each not in leaving]
        if not staying:
            raise InputError(
                f'That would leave "{name}" with no name. Split by --world, or rename it.'
            )
        if name not in leaving:
            staying = list(dict.fromkeys([name, *staying]))
        detail: dict[str, Any] = {}
        if inverse := self._inverses(own):
            detail["inverse"] = inverse
        if new_name is not None:
            detail["name"] = new = _checked_name(new_name)
            taken = self._naming.locate(new)
            if taken and new not in leaving:
                raise InputError(f'"{new}" is a name of "{taken[0]}" already. Choose another.')
        return Edit("split", tuple(staying), tuple(leaving), detail)

    def split_worlds(self, variable: str, worlds: Sequence[str], new_name: str) -> Edit:
        name, new = self._find(variable)[0], _checked_name(new_name)
        if taken := self._naming.locate(new):
            if taken[0] == name or taken[1] == -1:
                raise InputError(f'"{new}" is a name of "{taken[0]}" already. Choose another.')
            new = taken[0]
        mentions = self._mentions(name)
        for world in worlds:
            if self._graph.world(world).id not in mentions:
                raise InputError(
                    f'The text of "{world}" does not speak of "{name}". '
                    f'`ctg show "{name}"` lists the worlds that do.'
                )
        valued = {seen.name for seen in self._evidence.observations if seen.world in worlds}
        valued = {each for each in valued if self._naming.variables_of([each]) == [name]}
        names = list(dict.fromkeys([*self._names(name, inverses=True), *sorted(valued)]))
        detail: dict[str, Any] = {"worlds": sorted(set(worlds)), "name": new}
        if inverse := self._inverses(names):
            detail["inverse"] = inverse
        edit = Edit("split", self._names(name), tuple(names), detail)
        after = Naming(replace(self._evidence, edits=[*self._evidence.edits, edit]))
        if name not in after.own_names:
            raise InputError(f'No other world puts "{name}" in a link. Rename or merge it instead.')
        return edit

    def rename(self, variable: str, new_name: str) -> Edit:
        name, new = self._find(variable)[0], _checked_name(new_name)
        if new == name:
            raise InputError(f'It is called "{name}" already.')
        taken = self._naming.locate(new)
        if taken and taken[0] != name:
            raise InputError(
                f'"{new}" is a name of the variable "{taken[0]}". Choose another, or join the two '
                f'with `ctg edit merge "{taken[0]}" "{name}"`.'
            )
        detail = {"name": new, "inverse": [new]} if taken and taken[1] == -1 else {"name": new}
        return Edit("rename", self._unedited_names(name), (), detail)

    def link(
        self, ends: tuple[str, str], sign: int | None, description: str | None, create: bool
    ) -> Edit:
        (causes, cause_sense), (effects, effect_sense) = (self._end(end, create) for end in ends)
        both_new = not any(map(self._naming.locate, (causes[0], effects[0])))
        if causes == effects or (both_new and name_key(causes[0]) == name_key(effects[0])):
            raise InputError(f'"{ends[0]}" and "{ends[1]}" are one variable. A link needs two.')
        detail = {"sign": sign and sign * cause_sense * effect_sense, "description": description}
        return Edit("link", causes, effects, {k: v for k, v in detail.items() if v})

    def reject(self, cause: str, effect: str) -> Edit:
        link = self._link(cause, effect)[0]
        causes, effects = (self._names(end, inverses=True) for end in (link.cause, link.effect))
        return Edit("reject", causes, effects)

    def sign(self, cause: str, effect: str, sign: int | None) -> Edit:
        link, sense = self._link(cause, effect)
        detail = {"sign": sign and sign * sense}
        return Edit("sign", self._names(link.cause), self._names(link.effect), detail)

    def value(self, variable: str, world: str, parts: Sequence[Setting | Scalar]) -> Edit:
        name = self._find_direct(variable)
        setting: dict[str, Scalar] = {}
        for part in (parse_setting(part).to_json() for part in parts):
            if "change" in part:
                raise InputError(
                    f'"{part["change"]}" compares two worlds. For what happened in one, '
                    "give up, down, flat or a value."
                )
            if part.keys() & setting.keys():
                raise InputError("Give at most one trend and one value.")
            setting |= part
        if name not in self._graph.world(world).values and not setting:
            raise InputError(f'"{name}" has no value in "{world}" to clear.')
        return Edit("value", self._names(name), (), {"world": world, "setting": setting})

    def formula(self, variable: str, formula: str | None) -> Edit:
        name = self._find_direct(variable)
        if formula is None:
            if not self._graph.variables[name].formula:
                raise InputError(f'"{name}" has no formula to clear.')
            return Edit("formula", self._names(name), (), {"formula": None})
        parents = {each: self._find_direct(each) for each in parse_formula(formula).parents}
        if name in parents.values():
            raise InputError(f'The formula of "{name}" cannot use "{name}" itself.')
        detail = {
            "formula": rewrite_formula(formula, lambda each: _checked_name(parents[each], False)),
            "parents": {parent: list(self._names(parent)) for parent in parents.values()},
        }
        return Edit("formula", self._names(name), (), detail)

    def _find(self, typed: str) -> tuple[str, int]:
        """The variable that the user means, with -1 if they typed the name of its inverse."""
        found = self._naming.locate(typed)
        return found or (self._graph.variable(typed).name, 1)

    def _find_direct(self, typed: str) -> str:
        name, sense = self._find(typed)
        if sense == -1:
            raise InputError(f'"{typed}" was merged as the inverse of "{name}". Use "{name}".')
        return name

    def _end(self, typed: str, create: bool) -> tuple[tuple[str, ...], int]:
        try:
            name, sense = self._find(typed)
        except NotFoundError as miss:
            if create:
                return (_checked_name(typed),), 1
            raise NotFoundError(f"{miss} To make it, add --create.", miss.nearest) from None
        return self._names(name), sense

    def _link(self, cause: str, effect: str) -> tuple[Link, int]:
        (source, source_sense), (target, target_sense) = self._find(cause), self._find(effect)
        if link := self._graph.links.get((source, target)):
            return link, source_sense * target_sense
        fix = f'`ctg show "{source}"` lists its links.'
        if (target, source) in self._graph.links:
            fix = "There is one the other way: name the cause first."
        raise InputError(f'There is no link "{source}" -> "{target}". {fix}')

    def _names(self, name: str, inverses: bool = False) -> tuple[str, ...]:
        own = self._naming.own_names[name]
        left_out = [] if inverses else self._inverses(own)
        return tuple(dict.fromkeys([name, *(each for each in own if each not in left_out)]))

    def _inverses(self, names: Sequence[str]) -> list[str]:
        return [each for each in names if (found := self._naming.locate(each)) and found[1] == -1]

    def _unedited_names(self, name: str) -> tuple[str, ...]:
        """Like `_names`, less those that an earlier merge brought in. An edit that repeated that
        merge would keep it in force after it was undone."""
        names = self._names(name)
        edits = [edit for edit in self._evidence.edits if edit.kind == "split"]
        before = Naming(replace(self._evidence, edits=edits))
        home = before.resolve(names)
        return (name, *(each for each in names[1:] if before.locate(each) == home))

    def _spellings(self, name: str, typed: str) -> list[str]:
        """The own names of a variable that leave with `typed`: all its spellings, unless those
        are also the spellings of the name that stays."""
        own = self._naming.own_names[name]
        alike = [each for each in own if name_key(each) == name_key(typed)]
        if typed in alike and (name in alike or alike == own):
            return [typed]
        if not alike:
            fix = f'`ctg show "{name}"` lists its names'
            raise not_found(f'name of "{name}" spelt', typed, nearest_names(typed, own), fix)
        return sorted(alike, key=lambda each: each != typed)

    def _mentions(self, name: str) -> set[str | None]:
        evidence = self._evidence
        named = [(each.name, each.world) for each in evidence.definitions]
        named += [(seen.name, seen.world) for seen in evidence.observations]
        named += [(end, c.world) for c in evidence.claims for end in (c.cause, c.effect)]
        located = ((self._naming.locate(own, world), world) for own, world in named)
        return {world for found, world in located if found and found[0] == name}


def _checked_name(name: str, tidy: bool = True) -> str:
    if not name.strip():
        raise InputError("The name is empty. Give it at least one character.")
    if "{" in name or "}" in name:
        raise InputError(f'"{name}" has braces, which formulas keep for themselves. Rename it.')
    return " ".join(name.split()) if tidy else name
