from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from causal_cartographer.extraction.sentences import (
    LONGEST_SENTENCE,
    split_passages,
    split_sentences,
)
from causal_cartographer.extraction.windows import windows

PIECES = [
    "U.S.",
    "Oil",
    "fell",
    ".",
    "!",
    " ",
    "\n",
    "\r\n",
    "\n\n",
    "- ",
    "# ",
    "3.5",
    "。",
    "x" * 400,
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=40).map("".join)


@pytest.mark.parametrize(
    "expected",
    [
        ["Exports to the U.S. fell.", "St. Louis was spared."],
        ["It sells in the U.S.", "The rest is stored."],
        ["The U.S. Treasury paid $1.5 billion on Jan. 4.", "Dr. No objected."],
        ["Rates rose because\ndemand was\r\nfirm.", "Then they fell."],
        ['He said "it is over."', "Shares fell."],
        ["Sales rose 4.5 percent, i.e. twice the plan.", "eBay agreed."],
        ["油价下跌。", "需求上升。"],
    ],
)
def test_sentence_ends(expected):
    text = " ".join(expected)
    assert [span.of(text) for span in split_sentences(text)] == expected


def test_headings_and_list_items_stand_alone():
    text = "# Oil\nLabor Markets\nWages rose\n\n- rents fell\n2. costs rose"
    found = [span.of(text) for span in split_sentences(text)]
    assert found == ["Oil", "Labor Markets", "Wages rose", "rents fell", "costs rose"]


@given(texts)
def test_sentences_are_ordered_bounded_and_lose_no_letter(text):
    spans = split_sentences(text)
    assert all(a.end <= b.start for a, b in pairwise(spans))
    assert all(0 < span.end - span.start <= LONGEST_SENTENCE for span in spans)
    kept = "".join(span.of(text) for span in spans)
    assert list(filter(str.isalpha, kept)) == list(filter(str.isalpha, text))


@given(texts, st.integers(1, 900))
def test_passages_cover_every_sentence_and_overlap_by_one(text, size):
    passages = split_passages(text, size)
    assert all(a[-1] == b[0] for a, b in pairwise(passages))
    assert list(dict.fromkeys(s for each in passages for s in each)) == split_sentences(text)


@pytest.mark.parametrize(
    ("second", "refers_back"),
    [
        ("As a result, rents fell.", True),
        ("Agents attributed the drop to floods.", True),
        ("This\nhurt builders.", True),
        ("Rents fell as a result of floods.", False),
        ("Rents fell this year.", False),
    ],
)
def test_a_window_takes_the_sentence_before_only_when_it_refers_back(second, refers_back):
    assert (list(windows(f"Sales fell. {second}"))[1].before is not None) == refers_back
