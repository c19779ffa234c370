import json
from pathlib import Path

from support import atlas_json


def test_a_tilde_that_names_no_user_is_part_of_the_name(ctg, monkeypatch):
    monkeypatch.setenv("CTG_REPLY_CACHE", "~no such/replies")
    Path("map.json").write_text(json.dumps(atlas_json([("a", "b", 1)])))
    atlas = ("--atlas", "~no such/a", "--model", "none")
    missing = ctg("worlds", *atlas)
    assert missing.status == 2 and "There is no atlas" in missing.err
    assert ctg("import", "map.json", *atlas).status == 0
    assert ctg("export", "--out", "~no such.csv", *atlas).status == 0
    assert ctg("simulate", "--size", 2, "--out", "~no such.jsonl", *atlas).status == 0
    assert all(Path(name).is_file() for name in ("~no such/a", "~no such.csv", "~no such.jsonl"))
    absent = ctg("evaluate", "~no such/none.jsonl", "--out", "~no such/report", *atlas)
    assert absent.status == 2 and "~no such/none.jsonl" in absent.err


def test_a_bare_tilde_is_the_home_folder(ctg, monkeypatch, tmp_path):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    Path("map.json").write_text(json.dumps(atlas_json([("a", "b", 1)])))
    assert ctg("import", "map.json", "--atlas", "~/a").status == 0
    assert (tmp_path / "home" / "a").is_file()
