import pytest

from causal_cartographer import InputError, Setting
from causal_cartographer.core.queries import Query


def test_json_round_trip_passes_over_a_datasets_labels():
    data = {
        "id": "q1",
        "world": "w1",
        "do": {"demand": {"trend": "up"}, "price": {"value": 45, "unit": "USD"}},
        "given": {"strike": {"value": False}},
        "hidden": ["supply"],
        "target": "output",
    }
    assert Query.from_json(data | {"expected": {"trend": "up"}}).to_json() == data


def test_bare_values_are_read_as_typed():
    query = Query.from_json({"target": "t", "do": {"a": "rising", "b": False}})
    assert query.do == {"a": Setting(trend="up"), "b": Setting(value=False)}


@pytest.mark.parametrize(
    "fault",
    [
        {"target": None},
        {"do": []},
        {"do": {"a": {}}},
        {"do": {"a": None}},
        {"do": {"a": {"trend": "sideways"}}},
        {"do": {"a": {"value": [1]}}},
        {"do": {"a": {"value": float("nan")}}},
        {"hidden": "a"},
        {"hidden": [1]},
        {"graph": "g"},
    ],
)
def test_a_malformed_query_is_an_input_error(fault):
    with pytest.raises(InputError):
        Query.from_json({"target": "t"} | fault)
