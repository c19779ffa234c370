"""The log of edits: the shape that each kind must have, and how it reads.

| kind    | subject             | other                | detail                            |
| ------- | ------------------- | -------------------- | --------------------------------- |
| merge   | the variable kept   | those merged into it | inverse                           |
| split   | the names that stay | those that leave     | name, worlds, inverse             |
| rename  | the variable        |                      | name, inverse                     |
| link    | the cause           | the effect           | sign, description                 |
| reject  | the cause           | the effect           |                                   |
| sign    | the cause           | the effect           | sign                              |
| value   | the variable        |                      | world, setting (empty clears it)  |
| formula | the variable        |                      | formula (None clears it), parents |
| concept | names or headings   |                      | concept and terms, or vocabulary  |

`inverse` lists the names that run against the variable, as a shortage does against supply.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, get_args

from causal_cartographer.core.derive import edited_links
from causal_cartographer.core.evidence import Edit, Evidence
from causal_cartographer.core.formulas import parse_formula
from causal_cartographer.core.naming import Naming
from causal_cartographer.core.text import counted
from causal_cartographer.core.values import Setting, Trend
from causal_cartographer.errors import InputError

_SIGN_WORDS = {1: "positive", -1: "negative", None: "unknown"}
_TWO_SIDED = ("merge", "split", "link", "reject", "sign")
# The keys that each kind must have in its detail, and those that it may have.
_DETAILS = {
    "merge": ("", "inverse"),
    "split": ("", "name worlds inverse"),
    "rename": ("name", "inverse"),
    "link": ("", "sign description"),
    "reject": ("", ""),
    "sign": ("sign", ""),
    "value": ("world setting", ""),
    "formula": ("formula", "parents"),
    "concept": ("", "concept terms vocabulary"),
}


@dataclass(frozen=True, slots=True)
class LoggedEdit:
    """An edit with its place in the log, from 1. It is `dormant` while a variable or world that
    it speaks of is not in the atlas."""

    number: int
    summary: str
    dormant: bool
    edit: Edit


def edit_log(evidence: Evidence) -> list[LoggedEdit]:
    naming = Naming(evidence)
    worlds = {source.document.id for source in evidence.sources}
    return [
        LoggedEdit(number, describe(edit), _is_dormant(edit, naming, worlds), edit)
        for number, edit in enumerate(evidence.edits, 1)
    ]


def describe(edit: Edit) -> str:
    """
    >>> describe(Edit("sign", ("demand",), ("price",), {"sign": 1}))
    'Set the sign of "demand" -> "price" to positive'
    """
    detail, subject = edit.detail, f'"{edit.subject[0]}"'
    others = ", ".join(f'"{name}"' for name in edit.other)
    arrow = f'{subject} -> "{edit.other[0]}"' if edit.other else ""
    match edit.kind:
        case "merge":
            return f"Merge {others} into {subject}" + (", inverted" if "inverse" in detail else "")
        case "split":
            part = "what " + ", ".join(detail["worlds"]) + " said" if "worlds" in detail else others
            new = f' as "{detail["name"]}"' if "name" in detail else ""
            return f"Split {part} from {subject}{new}"
        case "rename":
            return f'Rename {subject} to "{detail["name"]}"'
        case "link":
            return f"Link {arrow}, sign {_SIGN_WORDS[detail.get('sign')]}"
        case "reject":
            return f"Reject {arrow}"
        case "sign":
            return f"Set the sign of {arrow} to {_SIGN_WORDS[detail['sign']]}"
        case "value":
            return f"Set {subject} in {detail['world']} to {Setting(**detail['setting'])}"
        case "formula":
            return f"Set the formula of {subject} to {detail['formula'] or 'none'}"
    if "vocabulary" in detail:
        return f"Load a vocabulary of {counted(len(edit.subject), 'concept')}"
    terms = ", ".join(f'"{term}"' for term in detail.get("terms") or edit.subject)
    heading = f'"{detail["concept"]}"' if detail.get("concept") else "no concept"
    return f"Put {terms} under {heading}"


def _is_dormant(edit: Edit, naming: Naming, worlds: set[str]) -> bool:
    if edit.kind == "concept":  # its terms also apply to variables that are yet to come
        return False
    if edit.kind in ("link", "reject", "sign"):
        return not edited_links(edit, naming)
    cited = [edit.detail["world"]] if edit.kind == "value" else edit.detail.get("worlds")
    return not naming.resolve(edit.subject) or bool(cited and worlds.isdisjoint(cited))


def check_edit(edit: Edit) -> None:
    """Refuse an edit from a file unless it has the shape of its kind."""
    if not _are_names(edit.subject):
        raise InputError('its "subject" must list names')
    if edit.kind in _TWO_SIDED and not _are_names(edit.other):
        raise InputError('its "other" must list names')
    if edit.kind not in _TWO_SIDED and edit.other:
        raise InputError(f'a {edit.kind} edit has no "other"')
    required, optional = (keys.split() for keys in _DETAILS[edit.kind])
    if "worlds" in edit.detail:
        required.append("name")
    for key in sorted({*required, *edit.detail}):
        if key not in edit.detail:
            raise InputError(f'its "detail" lacks "{key}"')
        if key not in required + optional or not _IS_VALID[key](edit.detail[key]):
            raise InputError(f'its "detail" has a "{key}" that a {edit.kind} edit cannot use')
    if edit.detail.get("formula") is not None:
        parse_formula(edit.detail["formula"])


def _is_name(name: object) -> bool:
    return isinstance(name, str) and bool(name.strip())


def _are_names(names: object) -> bool:
    return isinstance(names, list | tuple) and bool(names) and all(map(_is_name, names))


def _are_terms(terms: object) -> bool:
    return terms == [] or _are_names(terms)


def _is_setting(setting: object) -> bool:
    if not isinstance(setting, dict) or not setting.keys() <= {"trend", "value", "unit"}:
        return False
    value = setting.get("value", "")
    return (
        setting.get("trend", "up") in get_args(Trend)
        and isinstance(setting.get("unit", ""), str)
        and (isinstance(value, str) or (isinstance(value, int | float) and abs(value) <= 1e308))
    )


_IS_VALID: dict[str, Callable[[Any], bool]] = {
    "name": _is_name,
    "world": _is_name,
    "worlds": _are_names,
    "inverse": _are_names,
    "sign": lambda sign: sign is None or (type(sign) is int and sign in (1, -1)),
    "description": lambda text: isinstance(text, str),
    "setting": _is_setting,
    "formula": lambda text: text is None or isinstance(text, str),
    "parents": lambda names: isinstance(names, dict) and all(map(_are_names, names.values())),
    "concept": lambda heading: heading is None or _is_name(heading),
    "terms": _are_terms,
    "vocabulary": lambda terms: isinstance(terms, dict) and all(map(_are_terms, terms.values())),
}
