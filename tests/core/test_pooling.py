import pytest

from causal_cartographer import Setting
from causal_cartographer.core.pooling import pool
from support import make_graph
from support.reasoning import world


@pytest.mark.parametrize(
    ("told", "pooled"),
    [
        ([True, True, "down"], Setting(value=True)),
        ([True, "up", "up"], Setting("up")),
        ([False, "down"], Setting("down")),
        (["up", "up", "down", 5], Setting("up", 5)),
        (["up", "down", True], Setting(value=True)),
    ],
)
def test_a_variable_is_pooled_as_an_event_or_as_a_trend_but_not_both(told, pooled):
    worlds = [world({"tariffs": value}, f"w{number}") for number, value in enumerate(told)]
    assert pool(make_graph([], worlds).worlds.values()).facts["tariffs"] == pooled


@pytest.mark.parametrize(
    ("told", "tally"),
    [
        ([False, "up"], {"up": 1, "false": 1}),
        ([False, False, "up"], {"up": 1, "false": 2}),
        ([True, "up"], None),
    ],
)
def test_an_event_and_a_trend_that_point_apart_are_a_disagreement(told, tally):
    worlds = [world({"tariffs": value}, f"w{number}") for number, value in enumerate(told)]
    assert pool(make_graph([], worlds).worlds.values()).disagreements.get("tariffs") == tally
