import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from causal_cartographer.core.belief import Reprints, weigh
from causal_cartographer.core.evidence import Claim


def article(seed, words=200):
    rng = random.Random(seed)
    return " ".join(f"word{rng.randrange(3000)}" for _ in range(words))


def link_of(texts, signs=None, **shared):
    signs = signs or [1] * len(texts)
    claims = [Claim("a", "b", f"w{i}", sign=sign, **shared) for i, sign in enumerate(signs)]
    return weigh("a", "b", claims, Reprints({f"w{i}": text for i, text in enumerate(texts)}))


@given(st.lists(st.integers(0, 5), min_size=1, max_size=8))
def test_reprints_count_once(stories):
    texts = [f"Paper {i}:\n{article(story).upper()} (c) {i}" for i, story in enumerate(stories)]
    link = link_of(texts)
    assert link.support == len(set(stories))
    assert link.belief == pytest.approx(1 - 0.3**link.support)


def test_a_long_copied_quote_is_one_source_and_a_short_one_is_not():
    texts = [article(1), article(2)]
    assert link_of(texts, quote=article(3, 30)).support == 1
    assert link_of(texts, quote=article(3, 8)).support == 2


def test_shared_boilerplate_or_no_text_does_not_make_a_reprint():
    assert link_of([article(seed) + article(0, 40) for seed in (1, 2, 3)]).support == 3
    assert link_of(["", ""]).support == 2


def test_reprints_cannot_outvote_independent_sources():
    link = link_of([article(1)] * 5 + [article(2), article(3)], [1] * 5 + [-1, -1])
    assert (link.sign, link.votes, link.contested) == (-1, (1, 2), True)
    assert link.belief == pytest.approx((1 - 0.3**3) * 2 / 3, abs=1e-6)


def test_a_tie_has_no_sign():
    assert link_of([article(1), article(2)], [1, -1]).sign is None


def test_an_assumption_is_no_support_and_casts_no_vote():
    assumed = Claim("a", "b", "w1", "assumed", -1)
    alone = weigh("a", "b", [assumed], Reprints({}))
    assert (alone.assumed, alone.support, alone.belief) == (True, 0, 0)
    both = weigh("a", "b", [assumed, Claim("a", "b", "w2", sign=1)], Reprints({}))
    assert (both.assumed, both.support, both.sign, both.contested) == (False, 1, 1, False)
