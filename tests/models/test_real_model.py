"""SmolLM3 itself: embedded, and behind the engine's own OpenAI-compatible server."""

from contextlib import closing
from dataclasses import replace
from typing import Literal

import pytest
from pydantic import BaseModel, Field

from causal_cartographer.errors import ModelSetupError
from causal_cartographer.models.backend import Request
from causal_cartographer.models.embedded import EmbeddedBackend
from causal_cartographer.models.engine import start_server
from causal_cartographer.models.model import Model
from causal_cartographer.models.specs import ModelOptions, make_backend

pytestmark = pytest.mark.real_model

SYSTEM = "You read one sentence about the economy, and answer briefly."
TEXT = Request(SYSTEM, "Rents fell in Paris. Name the city.", max_tokens=16)
CHOICE = Request(SYSTEM, "Rents fell. Did rents go up or down? One word.", choices=("up", "down"))
STRUCTURE = Request(
    SYSTEM, 'Rents fell. Give JSON with the "variable" and its "trend".', max_tokens=30
)


class Change(BaseModel):
    variable: str = Field(min_length=1, max_length=60)
    trend: Literal["up", "down"]


def check_text_choice_and_structure(model):
    assert "Paris" in model.ask(TEXT, str)
    choice = model.choose(CHOICE)
    assert choice.choice == "down"
    assert choice.probabilities["down"] > 0.8
    change = model.fill(STRUCTURE, Change)
    assert ("rent" in change.variable.lower(), change.trend) == (True, "down")
    assert (model.usage.calls, model.usage.retries) == (3, 0)


def test_embedded_and_its_prefix_outlives_the_engine():
    with closing(EmbeddedBackend()) as backend:
        check_text_choice_and_structure(Model(backend))
        backend.close()
        reply = backend.complete(replace(CHOICE, user="Rents rose. Up or down? One word."))
    assert reply.text == "up"
    assert reply.prefix_tokens > len(SYSTEM.split())


def test_a_list_of_examples_gives_the_same_choice_for_fewer_new_tokens():
    examples = (("Rents rose.", "up"), ("Sales fell.", "down"))
    as_turns = replace(CHOICE, examples=examples, user="Wages dropped.")
    with closing(EmbeddedBackend()) as backend:
        turns, listed = (backend.complete(replace(as_turns, as_list=a)) for a in (False, True))
    assert turns.text == listed.text == "down"
    assert listed.input_tokens < turns.input_tokens - 20


def test_hosted_against_a_real_server(monkeypatch):
    server = start_server(None, "made-up-key")
    options = ModelOptions(server.listening_address)
    with closing(make_backend("smollm3", options)) as keyless, pytest.raises(ModelSetupError):
        keyless.complete(TEXT)
    monkeypatch.setenv("CTG_API_KEY", "made-up-key")
    with closing(make_backend("smollm3", options)) as backend:
        check_text_choice_and_structure(Model(backend))
        assert backend.complete(replace(TEXT, grammar="root ::= [0-9]{3}")).text.isdigit()
