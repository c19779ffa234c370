"""A variable or document, cut down to fit an assistant's context. It says what was left out."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from causal_cartographer.core.profiles import VariableProfile, WorldProfile
from causal_cartographer.core.text import counted, one_line
from causal_cartographer.core.values import Setting
from causal_cartographer.reasoning.wording import verb
from causal_cartographer.store.atlas_json import profile_to_json

_QUOTES = 3
_CHARACTERS_PER_ITEM = 400
_LINKS = ("causes", "effects", "links")


@dataclass(frozen=True, slots=True)
class Excerpt:
    """`limit` is the most links or values of each kind, and also sets the length of a text."""

    profile: VariableProfile | WorldProfile
    limit: int

    def to_json(self) -> dict[str, Any]:
        data = profile_to_json(self.profile)
        room = dict.fromkeys((*_LINKS, "observations"), self.limit)
        room["text"] = self.limit * _CHARACTERS_PER_ITEM
        left_out = {key: len(data.get(key) or ()) - most for key, most in room.items()}
        data |= {key: data[key][:most] for key, most in room.items() if data.get(key)}
        for link in (link for key in _LINKS for link in data.get(key, ())):
            own_first = sorted(link["evidence"], key=lambda c: c.get("world") != data.get("id"))
            link["evidence"] = own_first[:_QUOTES]
        return data | {"left_out": {key: count for key, count in left_out.items() if count > 0}}

    def __str__(self) -> str:
        return "\n".join(map(one_line, _lines(self.to_json())))


def _lines(data: dict[str, Any]) -> Iterator[str]:
    for key in ("name", "id", "title", "date", "description", "formula", "text"):
        if data.get(key):
            yield f"{key}: {data[key]}"
    if data.get("aliases"):
        yield f"also called: {'; '.join(data['aliases'])}"
    for link in (link for key in _LINKS for link in data.get(key, ())):
        backing = counted(link["support"], "source") if link["support"] else "assumed"
        yield f"{link['cause']} {verb(link['sign'])} {link['effect']} ({backing})"
        yield from (
            f'- "{c["quote"]}" [{c.get("world")}]' for c in link["evidence"] if c.get("quote")
        )
    for seen in data.get("observations", ()):
        yield f"in {seen['world']}: {_value(seen)}"
    if data["kind"] == "world":
        yield from (f"{name}: {_value(seen)}" for name, seen in data["values"].items())
    for key, count in data["left_out"].items():
        yield f"Left out of {key}: {count:,}. A higher limit shows more."


def _value(seen: dict[str, Any]) -> str:
    setting = Setting(seen.get("trend"), seen.get("value"), seen.get("unit"))
    return f"{setting} (expected)" if seen.get("modality") == "expected" else str(setting)
