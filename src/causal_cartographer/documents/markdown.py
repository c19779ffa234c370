"""Markdown, without its markup. Front matter gives the title, date, id and metadata."""

import re
from typing import Any

from causal_cartographer.documents import fields
from causal_cartographer.documents.dates import DateColumn
from causal_cartographer.documents.decoding import read_text
from causal_cartographer.documents.inputs import FileOptions, OpenFile
from causal_cartographer.documents.markup import blocks_of
from causal_cartographer.documents.prose import Prose, dateline
from causal_cartographer.documents.records import choose

_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(.{0,20000}?)\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.S)


def read_markdown(file: OpenFile) -> Prose:
    from markdown_it import MarkdownIt

    front, body = _split_front_matter(read_text(file).replace("\0", ""))
    options = file.options if front else FileOptions()
    title_field, title = choose(front, "title", options.title_field, fields.TITLE)
    date_field, date = choose(front, "date", options.date_field, fields.DATE)
    id_field, own_id = choose(front, "id", options.id_field, fields.ID)
    blocks = blocks_of(MarkdownIt("commonmark").enable("table").render(body))
    return Prose(
        blocks,
        title,
        DateColumn(options.date_format).read_alone(date) or dateline([b.text for b in blocks]),
        " ".join(own_id.split()),
        choose(front, "url", None, fields.ADDRESS)[1],
        {name: v for name, v in front.items() if name not in (title_field, date_field, id_field)},
    )


def _split_front_matter(text: str) -> tuple[dict[str, Any], str]:
    if not (found := _FRONT_MATTER.match(text)):
        return {}, text
    import yaml

    try:
        front = yaml.load(found[1], yaml.BaseLoader)  # which builds only strings, lists and dicts
    except (yaml.YAMLError, RecursionError):
        front = dict(re.findall(r"^(\w+): +(.+)$", found[1], re.M)) or None  # an unquoted colon
    if not isinstance(front, dict):
        return {}, text
    return fields.as_json({k: v for k, v in front.items() if _is_flat(v)}), text[found.end() :]


def _is_flat(value: object) -> bool:
    """Nested values are left out: with YAML's aliases, a few lines can stand for gigabytes."""
    return all(isinstance(each, str) for each in (value if isinstance(value, list) else [value]))
