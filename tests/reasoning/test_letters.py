import pytest

from support import make_graph
from support.reasoning import ask, preferring, world


def prompt_for(rule, cause, effect, value):
    link = {"cause": cause["name"], "effect": effect["name"], "description": rule}
    graph, backend = make_graph([link], [world({})], [cause, effect]), preferring("true")
    answer = ask(graph, {cause["name"]: value}, effect["name"], backend)
    return backend.requests[0].user.splitlines()[:2], answer.answer.value


def boolean(name, description=None):
    return {"name": name, "type": "boolean", "description": description}


def test_a_categorys_states_become_letters_even_where_one_holds_another():
    sky = {"name": "sky", "type": "category", "values": ["rain", "no rain"]}
    road = {"name": "road", "type": "category", "values": ["wet road", "dry road"]}
    shown, value = prompt_for("No rain causes dry road", sky, road, "rain")
    assert (shown, value) == (["Rule: A causes Y.", "A is false."], "dry road")


def test_a_description_can_name_a_booleans_states():
    road = boolean("grip", "True means firm tyres; false means a skid.")
    shown, value = prompt_for("frost causes a skid", boolean("frost"), road, True)
    assert (shown, value) == (["Rule: A causes Y.", "A is true."], False)


@pytest.mark.parametrize(
    ("rule", "description"),
    [("cold spoils the road", None), ("frost causes poor grip", "set for good, unset for poor")],
)
def test_names_stay_where_letters_would_lose_the_meaning(rule, description):
    shown, _ = prompt_for(rule, boolean("frost"), boolean("grip", description), True)
    assert any(rule in line for line in shown)
