import errno
import io
import json
from pathlib import Path

from support import atlas_json


def test_a_graph_goes_from_standard_input_to_a_file(ctg, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"from,to,colour\na,b,red\n")))
    result = ctg("import", "-")
    assert result.out == "Imported 2 variables, 1 link and 0 worlds.\n"
    assert result.err == 'Ignored the column "colour".\n'
    assert ctg("export", "--out", "maps/a.gv").status == 0
    assert Path("maps/a.gv").read_text() == ctg("export", "--format", "dot").out
    assert ctg("export", "--json").json == [json.loads(ctg("export").out)]


def test_wrong_usage_is_refused(imported, ctg):
    before = imported(atlas_json([("a", "b")])).export()
    for arguments, message in [
        (["import", "missing.json"], "Check the path"),
        (["import", "causal.atlas"], "is a database"),
        (["export", "--format", "doc"], "mermaid"),
        (["export", "--out", "graph.what"], "--format"),
        (["export", "--format", "json", "--out", "causal.atlas"], "the atlas itself"),
        (["export", "--around", "c"], "no variable"),
    ]:
        result = ctg(*arguments)
        assert result.status == 2 and message in result.err
    assert ctg("export").out == before


def test_a_full_disk_leaves_the_old_file_whole(imported, ctg, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    imported(atlas_json([("a", "b")]))
    Path("out").mkdir()
    Path("out/graph.json").write_text("old")
    monkeypatch.setattr("os.fsync", full)
    result = ctg("export", "--out", "out/graph.json")
    assert result.status == 1 and "No space left" in result.err
    assert {file.name: file.read_text() for file in Path("out").iterdir()} == {"graph.json": "old"}


def test_a_second_import_adds_and_overwrites_only_when_asked(imported, ctg):
    first = atlas_json([("a", "b", 1)], [{"id": "w"}], [{"name": "a", "description": "kept"}])
    atlas = imported(first)
    Path("bare.csv").write_text("cause,effect\na,b\nb,c\n")
    assert ctg("import", "bare.csv").status == 0
    assert len(atlas.graph.links["a", "b"].evidence) == 1

    Path("new.json").write_text(
        json.dumps(atlas_json([("a", "b", -1)], [{"id": "w", "title": "T"}]))
    )
    before = atlas.export()
    assert "--replace" in ctg("import", "new.json").err and atlas.export() == before
    assert ctg("import", "new.json", "--replace").status == 0
    assert (atlas.graph.links["a", "b"].sign, atlas.graph.worlds["w"].title) == (-1, "T")
    assert atlas.graph.variables["a"].description == "kept"

    Path("opposed.csv").write_text("cause,effect,sign\na,b,+\n")
    assert "opposite sign" in ctg("import", "opposed.csv").err


def test_a_tilde_that_names_no_user_is_part_of_the_file_name(ctg):
    result = ctg("import", "~draft.json")
    assert result.status == 2 and "~draft.json cannot be read" in result.err
