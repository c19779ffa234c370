import os
import sys

import anyio
import pytest
from mcp import Client, StdioServerParameters

from causal_cartographer.mcp.server import build_server
from support import ScriptedBackend
from support.exploring import CUT, OIL, PUMP, bearish

ASKED = {"do": {"OPEC output": "up"}, "world": "april", "target": "gasoline prices"}


def with_client(server, work):
    async def connect():
        async with Client(server) as client:
            return await work(client)

    return anyio.run(connect)


@pytest.fixture
def model():
    return ScriptedBackend(bearish)


@pytest.fixture
def call(imported, model):
    server = build_server(imported(OIL, model))
    return lambda tool, **given: with_client(server, lambda client: client.call_tool(tool, given))


@pytest.mark.parametrize(
    ("tool", "arguments", "said"),
    [
        ("search", {"text": "shale", "k": 1}, "shale output"),
        ("show", {"name": "crude"}, CUT),
        ("show", {"name": "april"}, "OPEC output: down"),
        ("drivers", {"name": "oil prices"}, CUT),
        ("effects", {"name": "oil prices", "until": "2020-05"}, PUMP),
        ("paths", {"start": "OPEC output", "end": "driving"}, "OPEC output -(-)-> oil prices"),
        ("whatif", ASKED, "If OPEC output had been up"),
        ("why", {"name": "gasoline prices", "world": "april"}, "gasoline prices was up"),
    ],
)
def test_each_tool_answers_in_words_and_as_data(call, tool, arguments, said):
    result = call(tool, **arguments)
    assert not result.is_error
    assert said in result.content[0].text
    assert result.structured_content


def test_a_period_limits_the_evidence(call):
    assert CUT not in call("drivers", name="oil prices", since="2020-05").content[0].text


def test_signs_only_calls_no_model(call, model):
    assert (
        call("whatif", **ASKED, signs_only=True).structured_content["answer"]["change"] == "lower"
    )
    assert model.requests == []
    call("whatif", **ASKED)
    assert model.requests


def test_a_long_profile_is_cut_and_says_so(call):
    result = call("show", name="oil prices", limit=1)
    assert result.structured_content["left_out"] == {"causes": 3, "effects": 1, "observations": 2}
    assert "Left out of causes: 3" in result.content[0].text


def test_a_mistake_comes_back_for_the_assistant_to_mend(call):
    result = call("show", name="oil prise")
    assert result.is_error and 'Did you mean "oil prices"' in result.content[0].text
    assert call("search", text="oil", k=0).is_error


def test_the_command_speaks_the_protocol_on_standard_streams(imported):
    arguments = ["-m", "causal_cartographer", "mcp", "--model", "none"]
    arguments += ["--atlas", str(imported(OIL).path)]
    command = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))

    async def use(client):
        return (await client.list_tools()).tools, await client.call_tool("whatif", ASKED)

    tools, answer = with_client(command, use)
    assert [t.name for t in tools] == "search show drivers effects paths whatif why".split()
    assert all(tool.description and tool.annotations.read_only_hint for tool in tools)
    assert answer.structured_content["answer"]["change"] == "lower"


def test_a_missing_atlas_is_refused_at_the_start(ctg):
    result = ctg("mcp")
    assert (result.status, result.out, "There is no atlas" in result.err) == (2, "", True)
