"""Which format a file has, and the reader for it."""

import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import PurePath

from causal_cartographer.core.evidence import Document
from causal_cartographer.documents.articles import read_html
from causal_cartographer.documents.decoding import marked_encoding
from causal_cartographer.documents.delimited import looks_delimited, read_delimited
from causal_cartographer.documents.feeds import read_feed
from causal_cartographer.documents.inputs import Format, OpenFile, Record, Unreadable
from causal_cartographer.documents.json_files import read_json, read_json_lines
from causal_cartographer.documents.markdown import read_markdown
from causal_cartographer.documents.office import read_docx, read_xlsx
from causal_cartographer.documents.pdf import read_pdf
from causal_cartographer.documents.plain_text import read_plain_text
from causal_cartographer.documents.prose import Prose, documents_of
from causal_cartographer.documents.records import documents_from

_PROSE: dict[Format, Callable[[OpenFile], Prose]] = {
    "text": read_plain_text,
    "markdown": read_markdown,
    "html": read_html,
    "pdf": read_pdf,
    "docx": read_docx,
}
_RECORDS: dict[Format, Callable[[OpenFile], Iterable[Record | Unreadable]]] = {
    "csv": read_delimited,
    "tsv": read_delimited,
    "xlsx": read_xlsx,
    "feed": read_feed,
    "json": read_json,
    "jsonl": read_json_lines,
}
_ENDINGS: dict[Format, str] = {
    "text": ".txt .text .rst",
    "markdown": ".md .markdown .mdown",
    "html": ".html .htm .xhtml",
    "pdf": ".pdf",
    "docx": ".docx",
    "csv": ".csv",
    "tsv": ".tsv .tab",
    "xlsx": ".xlsx .xlsm",
    "json": ".json",
    "jsonl": ".jsonl .ndjson .jl",
    "feed": ".rss .atom .xml .rdf",
}
_BY_ENDING = {ending: name for name, endings in _ENDINGS.items() for ending in endings.split()}
_SAVE_AS = "Save it as DOCX, XLSX, PDF or text."
_REFUSED = {
    b"\xd0\xcf\x11\xe0": f"It is an old or password-protected Office file. {_SAVE_AS}",
    b"{\\rtf": f"It is an RTF file. {_SAVE_AS}",
    b"SQLite format 3\0": "It is a database or an atlas. To name an atlas, use --atlas.",
}
_GRAPH_ENDINGS = (".gml", ".graphml", ".gexf")


def is_known(name: str) -> bool:
    """Whether a file in a folder is taken for documents."""
    return _ending(name) in _BY_ENDING or name.lower().endswith(".gz")


def read_file(file: OpenFile) -> Iterator[Document | Unreadable]:
    name = file.options.format or _format_of(file)
    if name in _PROSE:
        return documents_of(_PROSE[name](file), file)
    return documents_from(_RECORDS[name](file), file)


def _ending(name: str) -> str:
    return PurePath(re.sub(r"(\.gz)+\Z", "", name.lower())).suffix


def _format_of(file: OpenFile) -> Format:
    """A signature counts for more than the name, and the name for more than a look at the text."""
    head, ending = file.rewound().read(4096), _ending(file.source)
    if head.lstrip().startswith(b"%PDF-"):
        return "pdf"
    if head.startswith(b"PK\x03\x04"):
        return _office_format(file)
    for signature, refusal in _REFUSED.items():
        if head.startswith(signature):
            raise Unreadable(refusal)
    if ending in _GRAPH_ENDINGS:
        raise Unreadable("It is a graph, not documents. Read it with `ctg import`.")
    start = head.decode(marked_encoding(head) or "utf-8", "replace").lstrip()
    named, seen = _BY_ENDING.get(ending), _format_of_text(start)
    if named == "text" and seen in ("csv", "jsonl"):  # as Excel saves "Unicode Text"
        return seen
    return named or seen


def _office_format(file: OpenFile) -> Format:
    try:
        with zipfile.ZipFile(file.rewound()) as archive:
            folders = {name.partition("/")[0] for name in archive.namelist()}
    except zipfile.BadZipFile:
        raise Unreadable("It is damaged or cut short. Save or download it again.") from None
    if "word" in folders:
        return "docx"
    if "xl" in folders:
        return "xlsx"
    raise Unreadable(f"It is a ZIP archive. Unpack it and add the folder. If not: {_SAVE_AS}")


def _format_of_text(start: str) -> Format:
    if re.match(r'\{\s*".*\}[ \t]*(?:[\r\n]+\s*\{|\s*\Z)', start):
        return "jsonl"
    if re.match(r'\{\s*"|\[\s*[{"\]]', start):
        return "json"
    if start.startswith("<") and re.search(r"<(?:rss|feed|rdf:RDF)[\s>]", start):
        return "feed"
    if start.startswith("<") and re.search(
        r"<(?:!doctype html|html|body|article|p)\b", start, re.I
    ):
        return "html"
    if looks_delimited(start):
        return "csv"
    return "markdown" if re.match(r"# |---\s*[\r\n]\w+:", start) else "text"
