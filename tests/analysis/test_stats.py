import json
from itertools import combinations

import pytest

from support import atlas_json

OIL = [f"crude oil {word}" for word in ("price", "output", "stock", "trade")]
FARM = [f"dairy farm {word}" for word in ("income", "debt", "land", "herd")]
TWO_GROUPS = atlas_json(
    [*combinations(OIL, 2), *combinations(FARM, 2), (OIL[-1], FARM[0])],
    [{"id": id, "values": {OIL[0]: {"trend": "up"}}} for id in "ab"],
)


def test_sizes_and_distributions(imported):
    looped = atlas_json([("a", "b"), ("b", "a"), ("b", "c")], variables=[{"name": "alone"}])
    stats = imported(looped).stats(topics=False)
    assert (stats.variables, stats.links, stats.density) == (4, 3, 0.25)
    assert stats.degrees == {0: 1, 1: 1, 2: 1, 3: 1}
    assert (stats.weak_components, stats.strong_components) == ({1: 1, 3: 1}, {1: 2, 2: 1})
    assert stats.loops.total == 1 and not stats.longest_is_exact
    assert "longer ones may exist" in str(stats)


def test_communities_bridges_topics_and_the_longest_chain(imported):
    stats = imported(TWO_GROUPS).stats()
    for partition in (stats.communities, stats.topics):
        assert sorted(map(sorted, partition.groups.values())) == [sorted(OIL), sorted(FARM)]
        assert all(partition.labels[label] == label for label in partition.groups)
    assert stats.communities.groups.keys() == stats.bridges.keys() == {OIL[-1], FARM[0]}
    assert stats.longest_chains[0].variables == (*OIL, *FARM) and stats.longest_is_exact
    assert (stats.most_seen, stats.worlds_per_variable) == ({OIL[0]: 2}, {0: 7, 2: 1})


def test_a_topic_is_named_after_its_most_central_member(imported):
    names = ["oil price", "oil", "oil stock", "farm debt", "farm", "farm land"]
    atlas = imported(atlas_json(variables=[{"name": name} for name in names]))
    assert atlas.topics().groups.keys() == {"oil", "farm"}


@pytest.mark.parametrize("size", [0, 1, 3])
def test_tiny_atlases_have_stats(imported, size):
    stats = imported(atlas_json(variables=[{"name": f"v{n}"} for n in range(size)])).stats()
    assert str(stats).startswith(f"{size} variable")
    assert json.loads(json.dumps(stats.to_json()))["variables"] == size
