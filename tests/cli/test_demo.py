import json

import pytest

from causal_cartographer import Atlas


@pytest.mark.real_model
def test_the_demo_follows_a_chain_across_documents(ctg):
    result = ctg("demo", "--json")
    assert result.status == 0, result.err
    (answer,) = result.json
    assert answer["answer"]["change"] == "higher"
    assert answer["usage"]["calls"] > 0
    with Atlas.open("demo.atlas", "none") as atlas:
        graph = atlas.graph
    assert graph.links["OPEC output", "oil prices"].sign == -1
    assert str(graph.worlds["2020-02-03-demand"].facts["oil prices"]) == "down, 51 USD per barrel"
    assert "cold snap" not in json.dumps(list(graph.variables))
    for claim in (claim for link in graph.links.values() for claim in link.evidence):
        assert graph.worlds[claim.world].text[claim.start : claim.end] == claim.quote


def test_a_failed_download_is_one_line_and_stores_nothing(ctg, tmp_path):
    result = ctg("demo")
    assert result.status == 1
    assert result.err.splitlines()[-1].startswith("Error: Could not download")
    assert not (tmp_path / "demo.atlas").exists()
