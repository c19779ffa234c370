import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from causal_cartographer.core.formulas import FormulaError, parse_formula
from causal_cartographer.errors import InputError


@pytest.mark.parametrize(
    ("text", "values", "expected"),
    [
        ("2 * {fuel demand} - {oil supply}", {"fuel demand": 5, "oil supply": 3}, 7),
        ("{a} != {b}", {"a": True, "b": False}, True),
        ("not{a}and true", {"a": False}, True),
        ("max({a}, 2) + abs(-3) + min(1, 2, 0) + 2 ** 3", {"a": 1}, 13),
        ("'wet' if {sky's state} == 'Rain' else 'dry'", {"sky's state": "rain"}, "wet"),
        ("1 < {a} <= 3", {"a": 3}, True),
    ],
)
def test_the_language(text, values, expected):
    assert parse_formula(text).evaluate(values) == expected


@pytest.mark.parametrize(
    "text",
    [
        "", "oil + 1", "{a}.real", "{a}[0]", "open('x')", "lambda: 1", "[1]", "{a} +", "1e999",
        "abs(1, 2)", "min", "None", "1 << 2", "'{a}'", "_parent_0", "1j", "{}", "1 in {a}",
        "-" * 100 + "1", "(" * 500 + "1" + ")" * 500, "1+" * 3000 + "1", "\0",
    ],
)  # fmt: skip
def test_anything_else_is_refused(text):
    with pytest.raises(InputError, match="formula"):
        parse_formula(text)


@pytest.mark.parametrize("text", ["1 / 0", "9 ** 9 ** 9", "'a' * 99", "(-1) ** 0.5", "'a' < 1"])
def test_a_formula_with_no_value_says_so(text):
    with pytest.raises(FormulaError, match="has no value"):
        parse_formula(text).evaluate({})


@given(st.lists(st.sampled_from("{a} 9 0 'x' + - * ** / ( ) , if else not and < max".split())))
def test_any_text_gives_a_value_or_an_input_error(words):
    with contextlib.suppress(InputError):
        assert isinstance(parse_formula(" ".join(words)).evaluate({"a": 2}), int | float | str)
