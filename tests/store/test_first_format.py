"""`format_1.atlas` is the example articles as the embedded model read them, in the first format.

Every release must open it whole, so it is never written again.
"""

import json
import shutil
from pathlib import Path

import pytest

from causal_cartographer import Atlas


@pytest.fixture
def atlas():
    shutil.copyfile(Path(__file__).with_name("format_1.atlas"), "old.atlas")
    with Atlas.open("old.atlas", "none") as opened:
        yield opened


def test_the_first_format_opens_whole(atlas):
    exported = json.loads(atlas.export())
    texts = {world["id"]: world["text"] for world in exported["worlds"]}
    claims = [claim for link in exported["links"] for claim in link["evidence"]]
    assert (len(texts), len(claims)) == (4, 11)
    assert all(texts[c["world"]][c["start"] : c["end"]] == c["quote"] for c in claims)
    assert "crude prices" in atlas.graph.variables["oil prices"].aliases
    link = atlas.graph.links["oil prices", "gasoline prices"]
    assert (link.sign, link.support) == (1, 2)
    assert atlas.graph.worlds["2020-04-13-opec"].values["OPEC output"].trend == "down"


def test_the_first_format_can_be_asked_and_changed(atlas):
    answer = atlas.whatif({"OPEC output": "up"}, target="gasoline prices", world="2020-04-13-opec")
    assert answer.to_json()["answer"]["change"] == "lower"
    atlas.remove("2020-06-09-prices")
    assert atlas.graph.links["oil prices", "gasoline prices"].support == 1
