"""JSON and JSON Lines: a record, a list of them, or a news service's reply around a list."""

import json
import json.scanner
import re
from collections.abc import Iterator
from typing import IO, Any

from causal_cartographer.documents import fields, limits
from causal_cartographer.documents.decoding import lines_of, storable, text_stream
from causal_cartographer.documents.inputs import OpenFile, Record, Unreadable

STREAMED_FROM_BYTES = 4 * limits.MEGABYTE

_WRAPPERS = frozenset(
    """articles events results items data documents docs records entries posts news stories rows
    response value feed hits""".split()
)
_SPACE = re.compile(r"[\s\ufeff\x1a]*")


class _Located(dict[str, Any]):
    """An object that knows the line where it starts."""

    line: int | None = None


def read_json_lines(file: OpenFile) -> Iterator[Record | Unreadable]:
    with text_stream(file) as stream:
        first = next((line.strip() for line in lines_of(stream) if line.strip()), "")
    if first in ("[", "{") or (first.startswith("[") and first.endswith(",")):
        yield from _read_values(file)  # ordinary JSON under the wrong name
        return
    with text_stream(file) as stream:
        for number, line in enumerate(lines_of(stream), 1):
            if not line.strip() or line.lstrip().startswith(("#", "//")):
                continue
            try:
                yield from _records(
                    json.loads(line.strip().rstrip(","), strict=False), number, file
                )
            except (ValueError, RecursionError) as error:
                yield _invalid(error, number)


def read_json(file: OpenFile) -> Iterator[Record | Unreadable]:
    with text_stream(file) as stream:
        start = [stream.readline(STREAMED_FROM_BYTES).strip() for _ in range(3)]
    one_to_a_line = sum(line.startswith("{") and line.endswith("}") for line in start) > 1
    return read_json_lines(file) if one_to_a_line and start[0][:1] == "{" else _read_values(file)


def _read_values(file: OpenFile) -> Iterator[Record | Unreadable]:
    if file.size >= STREAMED_FROM_BYTES:
        with text_stream(file) as stream:
            if (yield from _streamed(stream, file)):
                return
        limits.check_size(file.size, limits.WHOLE_FILE_BYTES)
    with text_stream(file) as stream:
        text = stream.read()
    for value in _values(text):
        yield from _records(value, None, file)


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


def _streamed(stream: IO[str], file: OpenFile) -> Any:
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
    if _has_text(value, text_field, fields.FULL_TEXT):
        return None
    is_record = _has_text(value, text_field, fields.TEXT + fields.TITLE)
    if is_record and fields.present(value, fields.ID + fields.DATE) and "eventDate" in value:
        return None  # an Event Registry event may list its articles
    named = [v for k, v in value.items() if fields.key(k) in _WRAPPERS and _holds_objects(v)]
    if is_record:
        return [
            v for v in named if isinstance(v, list) and v and _is_record(v[0], text_field)
        ] or None
    lists = [
        v for v in value.values() if isinstance(v, list) and v and _is_record(v[0], text_field)
    ]
    if named or lists:
        return named or lists
    if value and all(isinstance(each, dict) for each in value.values()):
        return list(value.values())  # records under their ids
    return [each for each in value.values() if _is_record(each, text_field, fields.TEXT)] or None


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
    return any(not (_is_record(each, None, fields.TITLE)) for each in found)


def _invalid(error: Exception, line: int | None) -> Unreadable:
    if isinstance(error, RecursionError):
        return limits.too_deep(line)
    cause = str(getattr(error, "msg", error)).splitlines()[0].removesuffix(" at").rstrip(".")
    column = f" at column {error.colno}" if isinstance(error, json.JSONDecodeError) else ""
    return Unreadable(f"It is not valid JSON ({cause[:80]}{column}). Correct it there.", line)
