import pytest

from causal_cartographer import InputError
from support import atlas_json

CHAIN = ["rain", "wheat yield", "flour price", "bread price", "gross domestic product"]


@pytest.fixture
def atlas(imported):
    variables = [{"name": "flour price", "aliases": ["milling cost"]}]
    return imported(atlas_json([(*CHAIN[i : i + 2], 1) for i in range(4)], variables=variables))


def reached(found):
    return {hit.variable.name: hit.hops for hit in found.hits}


def test_the_nearest_variable_and_those_within_two_hops(atlas):
    found = atlas.search("yield", k=1)
    assert reached(found) == {"wheat yield": 0, "rain": 1, "flour price": 1, "bread price": 2}
    assert len(found.links) == 3 and not found.cut_short


@pytest.mark.parametrize(
    ("text", "name"),
    [("why did milling costs jump?", CHAIN[2]), ("gdp", CHAIN[4]), ("Will GDP fall?", CHAIN[4])],
)
def test_aliases_and_acronyms_are_found(atlas, text, name):
    assert reached(atlas.search(text, k=1, hops=0)) == {name: 0}


def test_a_hub_is_cut_to_the_budget_with_its_best_supported_links_first(imported):
    spokes = [{"cause": "hub", "effect": f"spoke {n}", "support": n + 1} for n in range(200)]
    found = imported(atlas_json(spokes)).search("hub", k=1, budget=50)
    assert found.cut_short and len(str(found)) <= 4 * 50
    assert found.links[0].effect == "spoke 199"


def test_an_empty_query_is_refused(atlas):
    with pytest.raises(InputError, match="needs some text"):
        atlas.search("  ")


def test_the_command(atlas, ctg):
    assert "wheat yield" in ctg("search", "rain").out
    (found,) = ctg("search", "rain", "--k", 1, "--hops", 1, "--json").json
    assert found["links"] == [{"cause": "rain", "effect": "wheat yield", "sign": 1, "support": 1}]
