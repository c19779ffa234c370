"""The explorer as one HTML file: the page's own modules, with its replies worked out beforehand."""

import base64
import dataclasses
import hashlib
import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from causal_cartographer.core.profiles import summarise_worlds
from causal_cartographer.drawing.maps import Map, entries
from causal_cartographer.drawing.scene import Scene
from causal_cartographer.drawing.status import Status

STATIC = Path(__file__).with_name("static")

_MOST_NEIGHBOURHOODS = 2000  # the other names are shown in their place on the whole map
_SERVED_HEAD = re.compile(r"<!-- served -->.*<!-- /served -->", re.DOTALL)
_IMPORTED = re.compile(r'(?<=from ")\./(?=[\w-]+\.js";$)', re.MULTILINE)


def self_contained(concepts: Map, variables: Map, status: Status, start: Scene | None) -> str:
    """`start` is the scene to open on, in the place of the main names."""
    names = entries(concepts, variables)
    levels = [concepts, variables] if names and names[0].level == "concepts" else [variables]
    graph = variables.sheet.source
    replies = {
        "status": status,
        "start": start,
        "names": names,
        "documents": summarise_worlds(graph),
        "texts": [(world, variables.document_card(world)) for world in graph.worlds],
        "levels": {level.sheet.level: _replies(level) for level in levels},
    }
    # With "<" escaped, no name or quote can end the script element that holds it.
    data = json.dumps(replies, default=_fields, ensure_ascii=False, separators=(",", ":"))
    data = data.replace("<", "\\u003c").encode(errors="backslashreplace").decode()
    style = (STATIC / "explorer.css").read_text("utf-8")
    scripts = [json.dumps({"imports": _modules()}), 'import "ctg/main.js";']
    policy = (
        f"default-src 'none'; img-src data:; style-src {_hashes([style])}; "
        f"script-src data: {_hashes(scripts)}; base-uri 'none'; form-action 'none'"
    )
    head = f"""<meta http-equiv="Content-Security-Policy" content="{policy}">
<link rel="icon" href="{_data_address("image/svg+xml", (STATIC / "icon.svg").read_text("utf-8"))}">
<style>{style}</style>
<script type="importmap">{scripts[0]}</script>
<script type="module">{scripts[1]}</script>
<script type="application/json" id="saved">{data}</script>"""
    return _SERVED_HEAD.sub(lambda _: head, (STATIC / "index.html").read_text("utf-8"))


def _replies(level: Map) -> dict[str, Any]:
    """Names are never keys: in JavaScript, "__proto__" would not be an ordinary one."""
    names = level.sheet.ranked
    return {
        "main": level.main(),
        "whole": level.whole(),
        "around": [(name, level.around(name)) for name in names[:_MOST_NEIGHBOURHOODS]],
        "names": [(name, level.name_card(name)) for name in names],
        "links": [level.link_card(*ends) for ends in level.sheet.parts],
    }


def _fields(item: Any) -> dict[str, Any]:
    values = ((field.name, getattr(item, field.name)) for field in dataclasses.fields(item))
    return {name: value for name, value in values if value is not None}


def _modules() -> dict[str, str]:
    """A module at a data: address has no folder, so its imports go through an import map."""
    return {
        f"ctg/{file.name}": _data_address(
            "text/javascript", _IMPORTED.sub("ctg/", file.read_text("utf-8"))
        )
        for file in sorted(STATIC.glob("*.js"))
    }


def _data_address(kind: str, text: str) -> str:
    return f"data:{kind};base64,{base64.b64encode(text.encode()).decode()}"


def _hashes(texts: Sequence[str]) -> str:
    digests = (base64.b64encode(hashlib.sha256(text.encode()).digest()) for text in texts)
    return " ".join(f"'sha256-{digest.decode()}'" for digest in digests)
