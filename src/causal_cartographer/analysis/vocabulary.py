"""Read a user's vocabulary: headings, each with the terms that go under it."""

import csv
import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from causal_cartographer.analysis.concept_edits import Vocabulary
from causal_cartographer.documents.whole_files import read_whole
from causal_cartographer.errors import InputError


def read_vocabulary(path: Path) -> Vocabulary:
    """Read a JSON object of lists, CSV rows of `heading,term...` or lines of `heading: terms`."""
    text = read_whole(path).text()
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
    if not (isinstance(data, dict) and all(map(_is_list_of_text, data.values()))):
        raise ValueError('it must be an object like {"heading": ["term", ...]}')
    yield from ([heading, *terms] for heading, terms in data.items())


def _is_list_of_text(terms: object) -> bool:
    return isinstance(terms, list) and all(isinstance(term, str) for term in terms)


def _csv_rows(text: str) -> Iterator[list[str]]:
    for number, row in enumerate(csv.reader(text.splitlines())):
        if any(row) and (number or row[0].strip().casefold() not in ("concept", "heading")):
            yield row


def _text_rows(text: str) -> Iterator[list[str]]:
    for line in map(str.strip, text.splitlines()):
        if line and not line.startswith("#"):
            heading, _, terms = line.partition(":")
            yield [heading, *terms.split(",")]
