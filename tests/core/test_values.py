import pytest
from hypothesis import given
from hypothesis import strategies as st

from causal_cartographer import InputError, Setting
from causal_cartographer.core.values import format_value, normalise_unit, parse_setting


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        ("$1,550", 1550, "USD"),
        ("-$37.63 a barrel", -37.63, "USD per barrel"),
        ("$-5", -5, "USD"),
        ("−4 per cent", -4, "%"),
        ("45 dollars/barrel", 45, "USD per barrel"),
        ("$45 dollars", 45, "USD"),
        ("EUR 3.5bn", 3_500_000_000, "EUR"),
        ("120 €", 120, "EUR"),
        ("$1.5m", 1_500_000, "USD"),
        ("5m", 5, "m"),
        ("40 m2", 40, "m2"),
        ("1e-3", 0.001, None),
        ("0.25 percentage points", 0.25, "percentage points"),
    ],
)
def test_quantities(text, value, unit):
    assert parse_setting(text) == Setting(value=value, unit=unit)


@pytest.mark.parametrize(
    "text", ["1 to 3", "3-5%", "0,500", "1,5", "1.234,5", "2020-04-01", "1e999", "nan", "--5"]
)
def test_what_is_not_one_number_stays_text(text):
    assert parse_setting(text) == Setting(value=text)


def test_a_trend_is_not_a_change():
    assert parse_setting(" Decreasing ") == Setting(trend="down")
    assert parse_setting("lower") == Setting(change="lower")


@pytest.mark.parametrize("bad", ["", " \n", float("nan"), float("inf"), 10**400, None, [1]])
def test_what_is_no_value_is_refused(bad):
    with pytest.raises(InputError):
        parse_setting(bad)


@given(
    st.integers(-(10**15), 10**15) | st.floats(-1e30, 1e30, allow_subnormal=False),
    st.sampled_from([None, "%", "USD per barrel", "tonnes", "EUR"]),
)
def test_a_printed_value_reads_back(number, unit):
    read = parse_setting(format_value(number, unit))
    assert read.unit == unit
    assert read.value == (number if isinstance(number, int) else pytest.approx(number, rel=1e-9))


@given(st.text() | st.text("0123456789,.-+$€% ekmbnua/", min_size=1))
def test_any_text_gives_a_setting(text):
    if text.strip():
        setting = parse_setting(text)
        assert not setting.is_empty and str(setting)
        assert (normalise_unit(setting.unit) is None) == (setting.unit is None)
