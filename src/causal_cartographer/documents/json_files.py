"""JSON and JSON Lines: a record, a list of them, or a news service's reply around a list."""

import json
import json.scanner
import re
from collections.abc import Generator, Iterator
from typing import IO, Any

from causal_cartographer.documents import fields, limits
from causal_cartographer.documents.decoding import lines_of, storable, text_stream
from causal_cartographer.documents.inputs import OpenFile, Record, Unreadable

STREAMED_FROM_BYTES = 4 * limits.MEGABYTE

_WRAPPERS = frozenset(
    """articles events results items data documents docs records entries posts news stories rows
    response value feed hits""".split()
)
_GLANCE = 1 << 18  # characters
_REMARKS = ("#", "//", "```")
_STRING_OR_SLIP = re.compile(r"""("(?:[^"\\]++|\\[\s\S])*+"?)|(?://|#|```).*|,(?=\s*+[\]}])""")
_SPACE = re.compile(r"[\s\ufeff\x1a]*")


class _Located(dict[str, Any]):
    """An object that knows the line where it starts."""

    line: int | None = None


def read_json_lines(file: OpenFile) -> Iterator[Record | Unreadable]:
    start = _first_lines(file)
    is_one_value = start[:1] in (["["], ["{"]) or re.fullmatch(r"\[.*,", "".join(start[:1]))
    return _read_values(file) if is_one_value else _read_lines(file)


def read_json(file: OpenFile) -> Iterator[Record | Unreadable]:
    """JSON Lines often go by this name too, and are read so that one bad line spoils no other."""
    start = _first_lines(file)
    is_lines = sum(line[0] + line[-1] == "{}" for line in start) > 1 and start[0][-1] == "}"
    return _read_lines(file) if is_lines and start[0][0] == "{" else _read_values(file)


def _first_lines(file: OpenFile) -> list[str]:
    with text_stream(file) as stream:
        lines = (line.strip() for line in stream.read(_GLANCE).split("\n"))
    return [line for line in lines if line and not line.startswith(_REMARKS)][:3]


def _read_lines(file: OpenFile) -> Iterator[Record | Unreadable]:
    with text_stream(file) as stream:
        for number, line in enumerate(map(str.strip, lines_of(stream)), 1):
            if not line or line.startswith(_REMARKS):
                continue
            try:
                value = json.loads(_without_slips(line).rstrip(", "), strict=False)
            except (ValueError, RecursionError) as error:
                yield _invalid(error, number)
            else:
                yield from _records(value, number, file)


def _read_values(file: OpenFile) -> Iterator[Record | Unreadable]:
    if file.size >= STREAMED_FROM_BYTES:
        with text_stream(file) as stream:
            if (yield from _streamed(stream, file)):
                return
        limits.check_size(file.size, limits.WHOLE_FILE_BYTES)
    with text_stream(file) as stream:
        text = _without_slips(stream.read())
    for value in _values(text):
        yield from _records(value, None, file)


def _without_slips(text: str) -> str:
    """Blank out comments, code fences and trailing commas, so that the rest keeps its place.

    >>> _without_slips('["a, ]", ] // remark').rstrip()
    '["a, ]"  ]'
    """
    return _STRING_OR_SLIP.sub(lambda found: found[1] or " " * len(found[0]), text)


def _values(text: str) -> Iterator[Any]:
    """Each of the text's top-level values. The pure Python scanner lets us note their lines."""
    decoder: Any = json.JSONDecoder(strict=False)
    parse_object = decoder.parse_object
    position, line = 0, 1

    def parse_located(place: tuple[str, int], *rest: Any) -> tuple[_Located, int]:
        nonlocal position, line
        line += text.count("\n", position, place[1])
        position = place[1]
        located = _Located()
        located.line = line
        members, end = parse_object(place, *rest)
        located.update(members)
        return located, end

    decoder.parse_object = parse_located
    decoder.scan_once = json.scanner.py_make_scanner(decoder)  # type: ignore[attr-defined]
    end = 0
    while (gap := _SPACE.match(text, end)) and gap.end() < len(text):
        try:
            value, end = decoder.raw_decode(text, gap.end())
        except (ValueError, RecursionError) as error:
            raise _invalid(error, getattr(error, "lineno", None)) from None
        yield value


class _LineFeeder:
    """Hands the streaming parser a line at a time, so that we know where it is."""

    def __init__(self, stream: IO[str]) -> None:
        self._stream = stream
        self._next_line = self.line = 1

    def read(self, size: int) -> bytes:
        piece = self._stream.readline(size)
        self.line = self._next_line
        self._next_line += piece.endswith("\n")
        return storable(piece).encode()


def _streamed(stream: IO[str], file: OpenFile) -> Generator[Record | Unreadable, None, bool]:
    """Yield the records in a large file's lists, and return whether it had any such list."""
    import ijson

    feeder, found = _LineFeeder(stream), False
    events = ijson.parse(feeder, multiple_values=True)
    try:
        for path, event, _ in events:
            *outer, last = path.split(".")
            if len(outer) > limits.NESTING:
                raise limits.too_deep(feeder.line)
            if (
                event == "start_map"
                and last == "item"
                and _WRAPPERS.issuperset(map(fields.key, outer))
            ):
                found, line = True, feeder.line
                yield from _records(_rest_of_object(events, line), line, file)
    except (ijson.JSONError, UnicodeDecodeError) as error:
        raise _invalid(error, feeder.line) from None
    return found


def _rest_of_object(events: Iterator[tuple[str, str, Any]], line: int) -> Any:
    import ijson

    builder, depth = ijson.ObjectBuilder(), 1
    builder.event("start_map", None)
    for _, event, value in events:
        builder.event(event, value)
        depth += event.startswith("start_") - event.startswith("end_")
        if depth > limits.NESTING:
            raise limits.too_deep(line)
        if not depth:
            break
    return builder.value


def _records(
    value: Any, line: int | None, file: OpenFile, depth: int = 0
) -> Iterator[Record | Unreadable]:
    line = getattr(value, "line", line)
    if depth > limits.NESTING:
        yield limits.too_deep(line)
    elif isinstance(value, str):
        yield Record({"text": value}, line)
    elif isinstance(value, list):
        for item in value:
            yield from _records(item, line, file, depth + 1)
    elif not isinstance(value, dict):
        yield Unreadable(f'{json.dumps(value)} is not a record. Write {{"text": "..."}}.', line)
    elif value.get("format") == "causal-atlas":
        yield Unreadable("It is a graph, not documents. Read it with `ctg import`.", line)
    elif (inner := _wrapped(value, file.options.text_field)) is not None:
        yield from _records(inner, line, file, depth + 1)
    else:
        yield Record(dict(value), line)


def _wrapped(value: dict[str, Any], text_field: str | None) -> list[Any] | None:
    """What an object holds, if it is a wrapper and not a record itself."""
    if rows := _columns_as_rows(value, text_field):
        return rows
    # An Event Registry event is a record, even where it lists its articles.
    if _has_text(value, text_field, fields.FULL_TEXT) or "eventDate" in value:
        return None
    named = {k: v for k, v in value.items() if fields.key(k) in _WRAPPERS and _holds_objects(v)}
    lists = {
        k: v for k, v in value.items() if isinstance(v, list) and v and _is_record(v[0], text_field)
    }
    if _is_record(value, text_field):  # or a feed, which has a title and a description too
        return [each for name, each in lists.items() if name in named] or None
    if named or lists:
        return list((named or lists).values())
    if value and all(isinstance(each, dict) for each in value.values()):
        return list(value.values())  # records under their ids
    return [each for each in value.values() if _is_record(each, text_field, fields.TEXT)] or None


def _columns_as_rows(value: dict[str, Any], text_field: str | None) -> list[dict[str, Any]]:
    """A data frame saved by column: {"text": {"0": ..., "1": ...}}, or lists of one length."""
    columns = list(value.values())
    if all(isinstance(each, dict) and all(map(str.isdigit, each)) for each in columns):
        columns = [list(each.values()) for each in columns]
    elif len(columns) < 2 or not all(isinstance(each, list) for each in columns):
        return []
    if len(set(map(len, columns))) != 1 or not _has_text(value, text_field, fields.TEXT):
        return []
    return [dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True)]


def _holds_objects(value: object) -> bool:
    return isinstance(value, dict) or (
        isinstance(value, list) and (not value or isinstance(value[0], dict))
    )


def _is_record(
    value: object, text_field: str | None, usual: tuple[str, ...] = fields.TEXT + fields.TITLE
) -> bool:
    return isinstance(value, dict) and _has_text(value, text_field, usual)


def _has_text(value: dict[str, Any], text_field: str | None, usual: tuple[str, ...]) -> bool:
    if text_field:
        try:
            fields.look_up(value, text_field)
        except KeyError:
            return False
        return True
    found = (value[name] for name in fields.present(value, usual))
    return any(not _is_record(each, None, fields.TITLE) for each in found)


def _invalid(error: Exception, line: int | None) -> Unreadable:
    if isinstance(error, RecursionError):
        return limits.too_deep(line)
    cause = str(getattr(error, "msg", error)).splitlines()[0].removesuffix(" at").rstrip(".")
    column = f" at column {error.colno}" if isinstance(error, json.JSONDecodeError) else ""
    return Unreadable(f"It is not valid JSON ({cause[:80]}{column}). Correct it there.", line)
