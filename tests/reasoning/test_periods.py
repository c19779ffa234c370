import pytest

from causal_cartographer.reasoning.periods import find_period


@pytest.mark.parametrize(
    ("words", "since", "until"),
    [
        ("in 2019", "2019", "2019"),
        ("during Sept. 2020", "2020-09", "2020-09"),
        ("in Q2 2020", "2020-04", "2020-06"),
        ("on 2020-04-15", "2020-04-15", "2020-04-15"),
        ("since March 2020", "2020-03", None),
        ("after December 2019", "2020-01", None),
        ("before 2020", None, "2019"),
        ("between 2018 and May 2019", "2018", "2019-05"),
        ("at 2000 tonnes", None, None),
        ("if output rose by 2000 tonnes", None, None),
        ("if it sold for 1999.99", None, None),
        ("in 2020-04-13-opec", None, None),
    ],
)
def test_periods(words, since, until):
    found = find_period(f"What drove sales {words}?")
    assert (found.since, found.until) == (since, until)
    assert found.rest == ("What drove sales?" if since or until else f"What drove sales {words}?")
