import gzip
import io
import json
import tracemalloc
import zipfile
from pathlib import Path

import pytest

from causal_cartographer import Document
from causal_cartographer.documents import json_files, limits
from causal_cartographer.documents.loading import load_documents
from support.files import documents, refusal


def write(path, text="Oil fell."):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


def test_a_folder_is_read_in_order_without_hidden_or_foreign_files(caplog):
    for name in ("b.txt", "a/z.MD", ".git/c.txt", "~$lock.docx", "logo.png"):
        write(f"news/{name}")
    Path("news/a/loop").symlink_to(Path("news").resolve())
    assert [d.source for d in load_documents("news")] == ["news/a/z.MD", "news/b.txt"]
    assert "logo.png" in caplog.text
    assert [d.source for d in load_documents("news/*.txt")] == ["news/b.txt"]


def test_a_source_never_holds_the_machines_own_path(tmp_path, monkeypatch):
    write("news/b.txt")
    write("elsewhere/x.txt")
    inside = list(load_documents([tmp_path / "news", "./news/b.txt"]))
    monkeypatch.chdir("elsewhere")
    assert inside == list(load_documents([tmp_path / "news", "../news"]))
    assert inside[0].source == "news/b.txt"


def test_what_cannot_be_opened_is_a_problem_not_an_error():
    Path("void").mkdir()
    given = ["gone.txt", "void", "https://example.com/a", "", Document("d", " "), "x" * 999]
    assert [problem.message.split(".")[0] for problem in load_documents(given)] == [
        "There is no such file or folder",
        "The folder has no documents",
        "Addresses are not fetched",
        "There is no such file or folder",
        "It has no text",
        "There is no such file or folder",
    ]


def test_ids_come_from_content_and_date():
    rows = [{"text": "Oil fell.", "date": day} for day in ("2020-01-01", "2020-01-02")]
    ids = [d.id for d in documents("a.json", json.dumps([*rows, {"text": "Oil\nfell."}]))]
    assert ids[2] == next(load_documents(Document("", "Oil fell."))).id
    assert ids[:2] == [f"2020-01-01-{ids[2]}", f"2020-01-02-{ids[2]}"]


def test_gzip_and_standard_input(monkeypatch):
    packed = gzip.compress(b'{"id": "a", "text": "Oil fell."}\n')
    assert documents("a.jsonl.gz", packed)[0].id == "a"
    assert "cut short" in refusal("a.jsonl.gz", packed[:-9])
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(packed)))
    assert [(d.id, d.source) for d in load_documents("-")] == [("a", "stdin")]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.txt", b"", "empty"),
        ("a.txt", b"\xef\xbb\xbf \r\n", "no text"),
        ("a.doc", b"\xd0\xcf\x11\xe0\xa1\xb1", "old or password-protected"),
        ("a.gml", b"graph []", "ctg import"),
        ("a.atlas", b"SQLite format 3\0", "--atlas"),
    ],
)
def test_refusals_name_the_cause(name, data, cause):
    assert cause in refusal(name, data)


def test_packed_files_are_refused_beyond_the_limits():
    blank = b" " * (limits.ALWAYS_UNPACKED_BYTES + 1)
    assert "unpacks to more than 20 MB" in refusal("a.txt.gz", gzip.compress(blank))
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", blank)
    assert "unpacks to more than 20 MB" in refusal("a.docx", stream.getvalue())
    layered = b"Oil fell."
    for _ in range(limits.GZIP_LAYERS + 1):
        layered = gzip.compress(layered)
    assert "packed more than 3 times" in refusal("a.gz", layered)


def test_files_documents_and_folders_are_refused_beyond_the_limits(monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 2 * limits.MEGABYTE)
    monkeypatch.setattr(limits, "DOCUMENT_CHARACTERS", 100)
    assert "limit of 2 MB" in refusal("a.txt", bytes(limits.FILE_BYTES + 1))
    for name in ("a.txt", "a.jsonl", "a.csv"):
        assert "limit of 100 characters" in refusal(name, "word " * 30)
    write("d/" * 70 + "a.txt")
    assert "64 levels" in next(load_documents("d")).message


@pytest.mark.parametrize(
    ("name", "start", "row", "end"),
    [
        ("a.jsonl", "", '{"date": "13/01/2020", "text": "%s"}\n', ""),
        ("a.json", '{"articles": [', '{"text": "%s"},', '{"text": "Last."}]}'),
        ("a.csv", "id,text\n", "1,%s\n", ""),
    ],
)
def test_memory_does_not_grow_with_the_records(monkeypatch, name, start, row, end):
    monkeypatch.setattr(json_files, "STREAMED_FROM_BYTES", 1000)

    def peak(count):
        write(name, start + row % ("x" * 4000) * count + end)
        tracemalloc.start()
        try:
            assert sum(isinstance(d, Document) for d in load_documents(name)) >= count
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    few = peak(250)
    assert peak(1000) < few + limits.MEGABYTE / 2  # the file is 3 MB longer
