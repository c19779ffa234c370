import pytest

from causal_cartographer import Setting
from causal_cartographer.core.queries import Query
from causal_cartographer.models.model import Model
from causal_cartographer.reasoning.causal_cot import causal_cot
from support import ScriptedBackend, make_graph
from support.reasoning import world

GRAPH = make_graph(
    [("demand", "price", 1), ("supply", "price", -1), ("price", "drilling", 1)],
    [world({"demand": "down", "supply": "up", "drilling": "down"})],
)
QUERY = Query("drilling", {"demand": Setting("up")}, "w", hidden=("supply",))


def test_the_whole_graph_goes_in_one_prompt_without_what_is_hidden():
    backend = ScriptedBackend(["- Prices rise.\nAnswer: up; higher"])
    answer = causal_cot(GRAPH, QUERY, Model(backend))
    assert (answer.answer, answer.usage.calls) == (Setting("up", change="higher"), 1)
    assert answer.steps[0].account == "- Prices rise."
    prompt = backend.requests[0].user
    assert all(link in prompt for link in ("supply lowers price", "price raises drilling"))
    assert "supply is" not in prompt


@pytest.mark.parametrize(
    ("reply", "status", "setting"),
    [
        ("**Answer:** flat.", "answered", Setting("flat", change="higher")),
        ("Answer: drilling is lower", "answered", Setting("down", change="lower")),
        ("Answer: up, 1,200 rigs", "answered", Setting("up", 1200, "rigs", "higher")),
        ("Answer: flat. So the answer is flat, as", "answered", Setting("flat", change="higher")),
        ("Answer: unknown", "undetermined", None),
        ("Answer: purple", "failed", None),
        ("It goes up", "failed", None),
    ],
)
def test_replies(reply, status, setting):
    answer = causal_cot(GRAPH, QUERY, Model(ScriptedBackend(lambda _: reply)))
    assert (answer.status, answer.answer) == (status, setting)


def test_it_gets_the_same_letters_as_ctg_reason():
    links = [
        {"cause": "rain", "effect": "mud", "description": "rain causes mud"},
        {"cause": "mud", "effect": "delay", "description": "mud causes delay"},
    ]
    graph = make_graph(
        links, [], [{"name": n, "type": "boolean"} for n in ("rain", "mud", "delay")]
    )
    backend = ScriptedBackend(["- B = A\nAnswer: false"])
    answer = causal_cot(graph, Query("delay", {"rain": Setting(value=False)}), Model(backend))
    assert answer.answer.value is False
    assert backend.requests[0].user.startswith(
        "Rules: A causes B. B causes Y.\nSuppose: A is false."
    )
