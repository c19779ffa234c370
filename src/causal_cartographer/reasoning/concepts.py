"""Names that are no variable, such as "costs" where the atlas has only narrower ones."""

import difflib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Protocol

from causal_cartographer.core.graph import Graph
from causal_cartographer.core.names import name_key
from causal_cartographer.core.queries import Query
from causal_cartographer.core.signs import is_number
from causal_cartographer.core.values import Setting
from causal_cartographer.errors import NotFoundError
from causal_cartographer.reasoning.wording import listed

_MISSPELT = 0.85


class Covering(Protocol):
    """`match` is "words" where names only contain a typed one, and "meaning" for the nearest."""

    @property
    def match(self) -> str: ...

    @property
    def variables(self) -> Sequence[str]: ...


class Meanings:
    """Turns typed names into variables, with `notes` of what each was taken to cover.
    A misspelt or unknown name is left as it is, to be reported with the nearest ones."""

    def __init__(
        self, graph: Graph, whole: Callable[[], Graph], cover: Callable[[str], Covering | None]
    ) -> None:
        """`whole` gives the graph without filters, whose names tell what is misspelt."""
        self._graph = graph
        self._whole = whole
        self._cover = cover
        self.notes: list[str] = []

    def query(self, query: Query) -> Query:
        hidden = tuple(member for name in query.hidden for member in self._members(name))
        do, given = self._settings(query.do), self._settings(query.given)
        query = replace(query, do=do, given=given, hidden=hidden)
        if query.target is None:
            return query
        if not do:
            return replace(query, target=self.one(query.target))
        first, *others = self._members(query.target)
        if others:
            return replace(query, target=None, among=(first, *others))
        return replace(query, target=first)

    def one(self, name: str, valued: Mapping[str, Setting] | None = None) -> str:
        """The one variable that a name covers, or else the one of them that is `valued`."""
        members = self._members(name)
        choices = [each for each in members if each in (valued or {})] or members
        if len(choices) > 1:
            raise _several(name, "Ask about", choices)
        if len(members) > 1:
            self.notes.append(f"Of those, only {choices[0]} has a value here.")
        return choices[0]

    def _settings(self, typed: Mapping[str, Setting]) -> dict[str, Setting]:
        settings: dict[str, Setting] = {}
        for name, setting in typed.items():
            members = self._members(name, is_set=True)
            if len(members) > 1 and is_number(setting.value):
                raise _several(name, "Give the number to", members)
            settings |= {member: typed.get(member, setting) for member in members}
        return settings

    def _members(self, name: str, is_set: bool = False) -> Sequence[str]:
        if not name.strip() or self._graph.find_variable(name) or self._is_misspelt(name):
            return [name]
        if (found := self._cover(name)) is None:
            return [name]
        # "oil" is in both "oil price" and "oil supply", which do not move as one.
        if is_set and found.match == "words" and len(found.variables) > 1:
            raise _several(name, "Set", found.variables)
        how = "is no name here. By its meaning it " if found.match == "meaning" else ""
        note = f'"{name}" {how}is taken to cover {listed(found.variables, most=12)}.'
        self.notes += [] if note in self.notes else [note]
        return found.variables

    def _is_misspelt(self, name: str) -> bool:
        """Close to a name, with a word that no name has. One that leaves words out is not."""
        known = [n for each in self._whole().variables.values() for n in (each.name, *each.aliases)]
        words = {word for each in known for word in name_key(each).split()}
        if words.issuperset(name_key(name).split()):
            return False
        folded = [each.casefold() for each in known]
        return bool(difflib.get_close_matches(name.casefold(), folded, 1, _MISSPELT))


def _several(name: str, verb: str, members: Sequence[str]) -> NotFoundError:
    fix = f"{verb} {listed(members, 'or')}."
    return NotFoundError(f'"{name}" covers several variables. {fix}', tuple(members))
