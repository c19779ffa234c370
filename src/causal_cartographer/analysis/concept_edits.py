"""The user's corrections to concepts, as edits.

An edit of kind "concept" has one of two shapes:

- `subject` holds the documents' own names of some variables, and `detail["concept"]` the heading
  that they go under, or None if each stands alone. `detail["terms"]` lists the concepts that were
  moved whole, so that their future members follow.
- `detail["vocabulary"]` maps headings to terms. A term takes in every name that is a kind of it.
"""

import csv
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from causal_cartographer.core.evidence import Edit
from causal_cartographer.core.graph import Variable
from causal_cartographer.core.text import counted
from causal_cartographer.errors import InputError

Vocabulary = dict[str, list[str]]


def grouping_edit(heading: str | None, variables: Iterable[Variable], terms: list[str]) -> Edit:
    if heading is not None and not heading.strip():
        raise InputError('The heading is empty. Give one, such as "housing demand".')
    own_names = {name for variable in variables for name in (variable.name, *variable.aliases)}
    detail = {"concept": heading and heading.strip(), "terms": terms}
    return Edit("concept", tuple(sorted(own_names)), detail=detail)


def vocabulary_edit(path: Path) -> Edit:
    vocabulary = read_vocabulary(path)
    return Edit("concept", tuple(vocabulary), detail={"vocabulary": vocabulary})


def vocabulary_of(edit: Edit) -> Vocabulary:
    """The terms that an edit puts under each heading."""
    heading = edit.detail.get("concept")
    moved = {heading: edit.detail.get("terms", [])} if heading else {}
    return dict(edit.detail.get("vocabulary") or moved)


def describe_concept_edit(edit: Edit) -> str:
    """One line for the log of edits."""
    if "vocabulary" in edit.detail:
        return f"vocabulary of {counted(len(edit.subject), 'concept')}: {_some(edit.subject)}"
    heading = edit.detail.get("concept")
    place = f'under "{heading}"' if heading else "under no concept"
    return f"put {_some(edit.subject)} {place}"


def read_vocabulary(path: Path) -> Vocabulary:
    """Read a JSON object of lists, CSV rows of `heading,term...` or lines of `heading: terms`."""
    try:
        text = path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the path.") from None
    read = {".json": _json_rows, ".csv": _csv_rows}.get(path.suffix.lower(), _text_rows)
    vocabulary: defaultdict[str, list[str]] = defaultdict(list)
    try:
        for heading, *terms in read(text):
            if not heading.strip():
                raise ValueError("a heading is empty")
            vocabulary[heading.strip()] += filter(None, map(str.strip, terms))
    except (ValueError, csv.Error) as error:
        raise InputError(f"{path} is not a vocabulary: {error}. Correct it.") from None
    if not vocabulary:
        raise InputError(f'{path} has no concept. Write lines like "pandemic: COVID-19, virus".')
    return dict(vocabulary)


def _json_rows(text: str) -> Iterator[list[str]]:
    data = json.loads(text)
    for heading, terms in data.items() if isinstance(data, dict) else [("", None)]:
        if not (isinstance(terms, list) and all(isinstance(term, str) for term in terms)):
            raise ValueError('it must be an object like {"heading": ["term", ...]}')
        yield [heading, *terms]


def _csv_rows(text: str) -> Iterator[list[str]]:
    for number, row in enumerate(csv.reader(text.splitlines())):
        if any(row) and (number or row[0].strip().casefold() not in ("concept", "heading")):
            yield row


def _text_rows(text: str) -> Iterator[list[str]]:
    for line in map(str.strip, text.splitlines()):
        if line and not line.startswith("#"):
            heading, _, terms = line.partition(":")
            yield [heading, *terms.split(",")]


def _some(names: tuple[str, ...]) -> str:
    more = f" and {len(names) - 4} more" if len(names) > 4 else ""
    return ", ".join(f'"{name}"' for name in names[:4]) + more
