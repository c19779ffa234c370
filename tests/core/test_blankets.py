import pytest

from causal_cartographer.core.blankets import find_blankets, is_blanket, is_stochastic_blanket
from support import make_graph

CHAIN = make_graph(["ab", "bc", "cd"])
COLLIDER = make_graph(["xy", "vy"])
CONFOUNDED = make_graph(["ux", "uy", "xy"])


@pytest.mark.parametrize(
    ("graph", "target", "members", "expected"),
    [
        (CHAIN, "c", "a", True),
        (CHAIN, "c", "ab", True),
        (CHAIN, "c", "bd", False),
        (CHAIN, "a", "", False),
        (COLLIDER, "y", "x", False),
        (COLLIDER, "y", "xv", True),
        (CONFOUNDED, "y", "u", True),
        (make_graph(["xa", "ab", "ba", "bt"]), "t", "x", False),
    ],
)
def test_deterministic_blankets(graph, target, members, expected):
    assert is_blanket(graph, target, set(members)) is expected


def test_noise_must_be_unobserved_and_independent_of_the_blanket():
    assert is_stochastic_blanket(COLLIDER, "y", {"x"}, observed={"x"})
    assert not is_stochastic_blanket(COLLIDER, "y", {"x"}, observed={"x", "v"})
    assert not is_stochastic_blanket(CONFOUNDED, "y", {"x"}, observed={"x"})


def test_blankets_are_listed_nearest_first():
    assert find_blankets(CHAIN, "d", set("abcd")) == [{"c"}, {"b"}, {"a"}]
    assert find_blankets(CONFOUNDED, "y", {"u", "x"}) == [{"u", "x"}, {"u"}]
    assert find_blankets(COLLIDER, "y", {"x"}) == []
    assert find_blankets(COLLIDER, "y", {"x"}, stochastic=True) == [{"x"}]
