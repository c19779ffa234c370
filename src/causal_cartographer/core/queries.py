"""A question put to a causal map, and its JSON form."""

import difflib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from causal_cartographer.core.values import Setting, normalise_unit, parse_setting
from causal_cartographer.errors import InputError

_SHAPE = 'Write it like {"do": {"fuel demand": {"trend": "up"}}, "target": "oil price"}.'
_KEYS = ("id", "world", "do", "given", "hidden", "target", "stitch", "graph")
_SETTING_KEYS = ("trend", "value", "unit", "change")
_NEAR = 0.8


@dataclass(frozen=True, slots=True)
class Query:
    """What would `target` have been in `world`, had the variables in `do` been set so?

    `given` adds observations to the world's, and `hidden` withholds some. With no `do` it is an
    observation query, and with no `target` it asks for every affected variable, or those `among`
    some. A query with a `graph` (atlas JSON) is answered from that alone. `stitch` also follows
    paths that join documents through a generic variable or across distant dates.
    """

    target: str | None = None
    do: Mapping[str, Setting] = field(default_factory=dict)
    world: str | None = None
    given: Mapping[str, Setting] = field(default_factory=dict)
    hidden: tuple[str, ...] = ()
    id: str | None = None
    graph: Mapping[str, Any] | None = None
    stitch: bool = False
    among: tuple[str, ...] = ()

    @property
    def targets(self) -> tuple[str, ...]:
        """The variables asked about. Empty means all."""
        return self.among if self.target is None else (self.target,)

    @classmethod
    def from_json(cls, data: object) -> "Query":
        """Read one query. Further keys, such as a dataset's labels, are passed over, unless
        one looks like a misspelling of a key that is missing."""
        _check_spelling(data, _KEYS)
        if not isinstance(data, dict) or not isinstance(data.get("target"), str):
            raise InputError(f'A query is an object with a "target". {_SHAPE}')
        hidden = _part(data, "hidden", list, "a list of names") or []
        if not all(isinstance(name, str) for name in hidden):
            raise InputError(f'"hidden" must be a list of names. {_SHAPE}')
        world, query_id = (_part(data, key, str | int, "text") for key in ("world", "id"))
        return cls(
            target=data["target"],
            do=_settings(data, "do"),
            world=None if world is None else str(world),
            given=_settings(data, "given"),
            hidden=tuple(hidden),
            id=None if query_id is None else str(query_id),
            graph=_part(data, "graph", dict, "atlas JSON"),
            stitch=bool(_part(data, "stitch", bool, "true or false")),
        )

    def to_json(self) -> dict[str, Any]:
        parts = {
            "id": self.id,
            "world": self.world,
            "do": {name: setting.to_json() for name, setting in self.do.items()},
            "given": {name: setting.to_json() for name, setting in self.given.items()},
            "hidden": list(self.hidden),
            "target": self.target,
            "stitch": self.stitch,
            "graph": self.graph,
        }
        return {key: part for key, part in parts.items() if part}


def setting_from_json(data: Any) -> Setting:
    """Read `{"trend": "up", "value": 45}`, or a bare value as a person types it."""
    if not isinstance(data, Mapping):
        return parse_setting(data)
    setting = Setting()
    if data.get("value") is not None:
        value, unit = data["value"], data.get("unit")
        if not isinstance(value, str):
            value = parse_setting(value).value
        setting = Setting(value=value, unit=normalise_unit(str(unit)) if unit else None)
    for key, words in (("trend", "up, down or flat"), ("change", "higher, lower or same")):
        if data.get(key) is not None:
            word = getattr(parse_setting(str(data[key])), key)
            if word is None:
                raise InputError(f'"{data[key]}" is not a {key}. Give {words}.')
            setting = replace(setting, **{key: word})
    if setting.is_empty:
        raise InputError(f'A setting needs a "trend", a "value" or a "change". {_SHAPE}')
    return setting


def _settings(data: dict[str, Any], key: str) -> dict[str, Setting]:
    given = _part(data, key, dict, "an object of names and settings") or {}
    for setting in given.values():
        _check_spelling(setting, _SETTING_KEYS)
    return {name: setting_from_json(setting) for name, setting in given.items()}


def _check_spelling(data: object, keys: Sequence[str]) -> None:
    if not isinstance(data, Mapping):
        return
    for extra in (str(key) for key in data if key not in keys):
        if meant := [key for key in keys if key not in data and _is_near(extra, key)]:
            raise InputError(f'"{extra}" is not a key. Did you mean "{meant[0]}"?')


def _is_near(typed: str, key: str) -> bool:
    """Real words are one letter from a short key, so only its own letters count there.

    >>> _is_near("wrld", "world"), _is_near("DO", "do"), _is_near("doc", "do")
    (True, True, False)
    """
    typed = typed.strip().casefold()
    if len(key) <= 2:
        return set(typed) == set(key)
    return sorted(typed) == sorted(key) or bool(difflib.get_close_matches(typed, [key], 1, _NEAR))


def _part(data: dict[str, Any], key: str, kind: Any, wanted: str) -> Any:
    if data.get(key) is not None and not isinstance(data[key], kind):
        raise InputError(f'"{key}" must be {wanted}. {_SHAPE}')
    return data.get(key)
