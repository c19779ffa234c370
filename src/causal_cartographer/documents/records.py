"""Records to documents: which field is the text, the title, the date and the id."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from causal_cartographer.core.evidence import Document
from causal_cartographer.documents import fields, limits
from causal_cartographer.documents.dates import DateColumn
from causal_cartographer.documents.decoding import cleaned, tidy
from causal_cartographer.documents.inputs import FileOptions, OpenFile, Record, Unreadable
from causal_cartographer.documents.markup import without_markup
from causal_cartographer.documents.spool import spooled

_CUT_SHORT = re.compile(r"(?:…|\.\.\.)? ?\[\+?\d+ chars\]\Z")  # as NewsAPI and GNews mark it
_LISTED = 12


def documents_from(
    records: Iterable[Record | Unreadable], file: OpenFile
) -> Iterator[Document | Unreadable]:
    dates = DateColumn(file.options.date_format)
    for record in _with_dates_settled(iter(records), dates, file.options):
        if isinstance(record, Unreadable):
            yield record
            continue
        try:
            yield _document(fields.as_json(record.fields), file, dates)
        except Unreadable as fault:
            yield Unreadable(str(fault), record.line)


def _with_dates_settled(
    records: Iterator[Record | Unreadable], dates: DateColumn, options: FileOptions
) -> Iterator[Record | Unreadable]:
    """Records pass straight through until a date's meaning rests on the rest of the file."""

    def date_of(record: Record | Unreadable) -> object:
        if isinstance(record, Unreadable):
            return None
        try:
            return choose(record.fields, "date", options.date_field, fields.DATE)[1]
        except (Unreadable, RecursionError):
            return None  # it is reported when its document is made

    def observed(record: Record | Unreadable) -> Record | Unreadable:
        dates.observe(date_of(record), record.line)
        return record

    for record in records:
        if not dates.is_open(date_of(record)):
            yield record
            continue
        with spooled(map(observed, _until_broken(chain([record], records)))) as rest:
            dates.check_settled()
            yield from rest


def _until_broken(records: Iterator[Record | Unreadable]) -> Iterator[Record | Unreadable]:
    try:
        yield from records
    except Unreadable as fault:
        yield fault


def _document(record: dict[str, Any], file: OpenFile, dates: DateColumn) -> Document:
    options = file.options
    title_field, title = choose(record, "title", options.title_field, fields.TITLE)
    date_field, date = choose(record, "date", options.date_field, fields.DATE)
    id_field, own_id = choose(record, "id", options.id_field, _id_names(record))
    title = " ".join(tidy(without_markup(title)).split())
    text_field, text = _text(record, options, title)
    used = (text_field, title_field, date_field, id_field)
    metadata = {
        name: value
        for name, value in record.items()
        if name not in used and value not in (None, "")
    }
    publisher = choose(record, "source", None, ("source", "publisher"))[1]
    if publisher and isinstance(record.get("source"), dict):
        metadata.setdefault("publisher", publisher)  # so that --where can use it
    return Document(
        " ".join(tidy(own_id).split()),
        text,
        title or None,
        dates.read(date),
        choose(record, "url", None, fields.ADDRESS)[1] or publisher or file.source,
        metadata,
    )


def _id_names(record: dict[str, Any]) -> tuple[str, ...]:
    """An "index" is an id, unless it only counts the rows, which every other file does too."""
    index = choose(record, "id", None, ("index",))[1]
    return fields.ID if index.isdigit() else (*fields.ID, "index")


def choose(
    record: dict[str, Any], role: str, given: str | None, usual: Iterable[str]
) -> tuple[str | None, str]:
    """The field that plays a role, and its text: the one given, or the first that is filled."""
    if given is None:
        filled = ((name, fields.as_text(record[name])) for name in fields.present(record, usual))
        return next((pair for pair in filled if pair[1]), (None, ""))
    try:
        value = fields.look_up(record, given)
    except KeyError:
        if given.casefold() == "none":
            return None, ""
        raise Unreadable(
            f'There is no field "{given}". Give --{role}-field one of: {listed(record)}.'
        ) from None
    return next(iter(fields.present(record, [fields.key(given)])), None), fields.as_text(value)


def _text(record: dict[str, Any], options: FileOptions, title: str) -> tuple[str | None, str]:
    name, text = choose(record, "text", options.text_field, fields.TEXT)
    limits.check_length(len(text))
    text = cleaned(without_markup(text))
    if cut := _CUT_SHORT.search(text, max(0, len(text) - 40)):
        text = _with_description(text[: cut.start()].rstrip(), record)
    if text:
        return name, text
    if options.text_field or fields.present(record, fields.TEXT):
        raise Unreadable("Its text is empty. Fill it in, or name another field with --text-field.")
    others = (fields.as_text(v) for k, v in record.items() if fields.key(k) not in fields.TITLE)
    if title and all(len(other.split()) <= len(title.split()) for other in others):
        return None, title  # a list of headlines
    raise Unreadable(f"No field is clearly the text. Give --text-field one of: {listed(record)}.")


def _with_description(start: str, record: dict[str, Any]) -> str:
    """News services give an article's first lines, and often say more in its description."""
    description = tidy(without_markup(choose(record, "text", None, ("description",))[1]))
    if description.rstrip(".… ") in start:
        return f"{start}…"
    return description if start in description else f"{description}\n\n{start}…"


def listed(names: Iterable[str]) -> str:
    every = [name[:40] for name in names]
    return ", ".join(every[:_LISTED]) + (", ..." if len(every) > _LISTED else "")
