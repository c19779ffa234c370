"""The usual names of a record's fields, and the values that they hold."""

import datetime
import decimal
import math
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from causal_cartographer.documents import limits
from causal_cartographer.documents.decoding import storable

# In order of preference, and in the form that `key` gives.
FULL_TEXT = tuple(
    """text body content fulltext articletext articlebody articlecontent bodytext maintext
    contenttext contenthtml pagecontent documenttext newstext article story transcript""".split()
)
TEXT = FULL_TEXT + tuple(
    """summary abstract description passage paragraph sentence document statement message selftext
    snippet excerpt leadparagraph comment""".split()
)
TITLE = tuple("title headline articletitle webtitle heading headlinetext headlines subject".split())
DATE = tuple(
    """date published publishedat publisheddate datepublished publishdate publicationdate pubdate
    publishedon datepublish webpublicationdate eventdate articledate releasedate datetime
    datetimepub timestamp createdat created createdutc posted postedat issued updated""".split()
)
ID = tuple("id docid documentid articleid storyid worldid uri guid uuid identifier".split())
ADDRESS = tuple("url link weburl permalink".split())


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """
    >>> key(" Published_At "), key("publishedAt")
    ('publishedat', 'publishedat')
    """
    return re.sub(r"[\W_]", "", name.casefold())


def present(fields: Iterable[str], names: Iterable[str]) -> list[str]:
    """The fields that go by one of `names`, best first."""
    own = {key(name): name for name in reversed(list(fields))}
    return [own[name] for name in names if name in own]


def look_up(fields: Mapping[str, Any], name: str) -> Any:
    """A field's value. "fields.body" is "body" inside "fields". Raises `KeyError`."""
    for own in [name] if name in fields else present(fields, [key(name)]):
        return fields[own]
    outer, dot, inner = name.partition(".")
    if dot and isinstance(nested := look_up(fields, outer), dict):
        return look_up(nested, inner)
    raise KeyError(name)


def as_text(value: object) -> str:
    """Text, a list of paragraphs, or Event Registry's text by language, where English is first.

    >>> as_text({"spa": "Sube", "eng": "Up"}), as_text(["One.", "Two."]), as_text(7.0)
    ('Up', 'One.\\n\\nTwo.', '7')
    """
    if isinstance(value, dict):
        names = present(value, ("eng", "en", "rendered", "main", "value", "name", "title", *TEXT))
        names += sorted(name for name in value if re.fullmatch(r"[a-z]{2,3}", name))
        return next(filter(None, (as_text(value[name]) for name in names if name != "id")), "")
    if isinstance(value, list):
        return "\n\n".join(filter(None, map(as_text, value)))
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None or isinstance(value, bool) else str(value).strip()


def as_json(value: object, depth: int = 0) -> Any:
    """The value in the types that JSON has, so that it can be stored and exported."""
    if depth > limits.NESTING:
        raise limits.too_deep()
    if isinstance(value, Mapping):
        return {storable(str(k)).strip(): as_json(v, depth + 1) for k, v in value.items()}
    if isinstance(value, list | tuple):
        return [as_json(each, depth + 1) for each in value]
    if isinstance(value, float | decimal.Decimal):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, datetime.date):
        return value.isoformat().removesuffix("T00:00:00")
    return value if value is None or isinstance(value, int) else storable(str(value))
