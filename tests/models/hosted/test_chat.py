"""What is sent to each kind of server, and what is made of its answers."""

import math
from dataclasses import replace

import pytest
from pydantic import BaseModel

from causal_cartographer.errors import ModelError
from causal_cartographer.models.backend import Request
from support.model_server import anthropic_message, completion, failure

ASK = Request("Be brief.", "Rents?", (("Wages?", "up"),))
CHOOSE = replace(ASK, choices=("up", "down"), max_tokens=1)
LLAMA_CPP = {"data": [{"id": "m", "owned_by": "llamacpp"}]}


class Cause(BaseModel):
    name: str
    note: str | None = None


class Claim(BaseModel):
    causes: list[Cause] = []


def test_a_call_has_its_turns_settings_usage_and_cost(server, hosted):
    model = hosted()
    assert model.ask(ASK, str) == "ok"
    (request,) = server.requests
    assert request.path == "/v1/chat/completions"
    turns = [(message["role"], message["content"]) for message in request.body["messages"]]
    assert turns == [("system", "Be brief."), *ASK.turns()]
    assert [request.body[name] for name in ("temperature", "seed", "max_tokens")] == [0, 0, 256]
    assert (model.usage.calls, model.usage.input_tokens, model.usage.output_tokens) == (1, 100, 10)
    assert model.usage.cost == pytest.approx((100 * 2 + 10 * 8) / 1e6)


def test_a_cached_prefix_is_counted_and_cheaper(server, hosted):
    server.script = [completion("ok")]
    server.script[0].body["usage"]["prompt_tokens_details"] = {"cached_tokens": 80}
    reply = hosted().backend.complete(ASK)
    assert reply.prefix_tokens == 80
    assert reply.cost == pytest.approx((20 * 2 + 80 * 0.5 + 10 * 8) / 1e6)


def test_a_server_that_gives_no_counts_gets_estimates_and_no_cost(server, hosted):
    server.script = [completion("<think>Hm.</think> rents rose", usage=None)]
    reply = hosted("my-model").backend.complete(ASK)
    assert (reply.text, reply.cost) == ("rents rose", None)
    assert reply.input_tokens > reply.output_tokens > 0


@pytest.mark.filterwarnings("error::UserWarning")
def test_o3_mini_gets_no_sampling_settings_and_room_to_think(server, hosted):
    server.script = ["Down."]
    choice = hosted("openai:o3-mini").choose(CHOOSE)
    assert (choice.choice, choice.probabilities) == ("down", None)
    assert not {"temperature", "max_tokens", "logprobs"} & server.bodies[0].keys()
    assert server.bodies[0]["max_completion_tokens"] > 4000


def test_a_model_that_turns_out_to_think_is_given_more_and_more_room(server, hosted):
    server.script = [completion("", "length"), completion("<think>Well", "length"), "up"]
    model = hosted("ollama:qwen3")
    assert model.choose(CHOOSE).choice == "up"
    model.choose(CHOOSE)
    assert [body["max_tokens"] // 4096 for body in server.bodies] == [0, 1, 4, 4]


def test_choice_probabilities(server, hosted):
    shares = {"down": 0.6, " Down": 0.1, "up": 0.1, "The": 0.2}
    server.script = [completion("down", logprobs={t: math.log(p) for t, p in shares.items()})]
    assert hosted().choose(CHOOSE).probabilities == {"down": 0.875, "up": 0.125}
    assert server.bodies[0]["logprobs"] is True


def test_a_strict_schema_requires_every_field(server, hosted):
    server.script = ['{"causes": [{"name": "frost", "note": null}]}']
    assert hosted().fill(ASK, Claim).causes == [Cause(name="frost")]
    sent = server.bodies[0]["response_format"]["json_schema"]
    assert sent["strict"] is True
    for part in (sent["schema"], sent["schema"]["$defs"]["Cause"]):
        assert part["required"] == list(part["properties"])
        assert part["additionalProperties"] is False


def test_a_mapping_is_described_since_strict_mode_would_empty_it(server, hosted):
    class Values(BaseModel):
        values: dict[str, int]

    server.script = ['Here it is:\n```json\n{"values": {"rent": 3}}\n```']
    assert hosted().fill(ASK, Values).values == {"rent": 3}
    assert "response_format" not in server.bodies[0]
    assert '"additionalProperties"' in server.bodies[0]["messages"][0]["content"]


@pytest.mark.parametrize(
    ("field", "complaint"),
    [
        ("temperature", "Unsupported parameter: 'temperature' is not supported with this model."),
        ("max_tokens", "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."),
        ("seed", 'Unknown name "seed": Cannot find field.'),
        ("response_format", "This response_format type is unavailable now"),
    ],
)
def test_a_setting_that_a_server_rejects_is_left_out_from_then_on(server, hosted, field, complaint):
    server.script = lambda body: failure(400, complaint) if field in body else '{"causes": []}'
    model = hosted("my-model")
    assert model.fill(ASK, Claim) == model.fill(ASK, Claim) == Claim()
    assert (model.usage.calls, model.usage.retries) == (3, 1)
    assert {"max_tokens", "max_completion_tokens"} & server.bodies[-1].keys()


def test_only_llama_cpp_is_sent_a_grammar(server, hosted):
    server.script = ["up"]
    with_grammar = replace(ASK, grammar='root ::= "up"')
    hosted("my-model").ask(with_grammar, str)
    server.pages["/v1/models"] = LLAMA_CPP
    hosted("my-model").ask(with_grammar, str)
    hosted("my-model").choose(CHOOSE)
    sent = [body.get("grammar") for body in server.bodies]
    assert sent == [None, 'root ::= "up"', 'root ::= "up" | "down"']


def test_anthropic_text_and_structure(server, hosted):
    server.script = [anthropic_message("up"), anthropic_message('{"causes": []}')]
    model = hosted("anthropic:claude-sonnet-4-5")
    assert model.choose(CHOOSE).choice == "up"
    assert model.fill(ASK, Claim) == Claim()
    assert server.requests[0].path.startswith("/v1/messages")
    assert [message["role"] for message in server.bodies[0]["messages"]] == [
        r for r, _ in ASK.turns()
    ]
    assert server.bodies[1]["output_config"]["format"]["type"] == "json_schema"
    assert model.usage.cost == pytest.approx(2 * (100 * 3 + 10 * 15) / 1e6)


def test_an_older_claude_is_told_the_schema(server, hosted):
    server.script = [anthropic_message('{"causes": []}')]
    assert hosted("anthropic:claude-3-haiku-20240307").fill(ASK, Claim) == Claim()
    assert "causes" in str(server.bodies[0]["system"])


@pytest.mark.parametrize(
    ("context", "counted", "is_cut"),
    [(4096, 4000, True), (8192, 5100, False), (None, 2048, True), (None, 4800, False)],
)
def test_a_prompt_that_ollama_cut_is_an_error(server, hosted, context, counted, is_cut):
    server.pages["/api/ps"] = {"models": [{"name": "qwen3:latest", "context_length": context}]}
    server.script = [completion("ok", usage=(counted, 1))]
    model, long = hosted("ollama:qwen3"), replace(ASK, user="rent " * 4000)
    if is_cut:
        with pytest.raises(ModelError, match="OLLAMA_CONTEXT_LENGTH"):
            model.ask(long, str)
    else:
        assert model.ask(long, str) == "ok"
    assert model.usage.input_tokens == counted
