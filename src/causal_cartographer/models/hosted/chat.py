"""Requests to pydantic-ai's messages and settings, and its responses to replies."""

import json
import re
import warnings
from dataclasses import replace
from typing import Any, cast

from pydantic_ai import exceptions as ai
from pydantic_ai import messages
from pydantic_ai.direct import model_request
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.providers import Provider
from pydantic_ai.settings import ModelSettings

from causal_cartographer.models.backend import Finish, Reply, Request, without_thinking
from causal_cartographer.models.choices import choice_grammar, choice_probabilities
from causal_cartographer.models.hosted.connection import Connection
from causal_cartographer.models.hosted.endpoints import Endpoint
from causal_cartographer.models.schemas import has_free_keys

# What a call can do without, and how a server that does not take it says so.
_OPTIONAL = {
    "max_tokens": r"max_completion_tokens|max_tokens.{0,40}(not |un)supported",
    "temperature": r"temperature",
    "seed": r"\bseed\b",
    "logprobs": r"logprobs",
    "schema": r"response_format|schema|output_config|structured output",
    "grammar": r"grammar",
}
_FINISHES: dict[str | None, Finish] = {"length": "truncated", "content_filter": "refused"}


def openai_provider(endpoint: Endpoint, connection: Connection) -> Provider[Any]:
    from openai import AsyncOpenAI
    from pydantic_ai.providers.ollama import OllamaProvider
    from pydantic_ai.providers.openai import OpenAIProvider

    client = AsyncOpenAI(**connection.client_settings)
    _ = client.chat.completions, client.embeddings  # imported now, not within a call's time limit
    kind = OllamaProvider if endpoint.provider.name == "ollama" else OpenAIProvider
    return kind(openai_client=client)


def _chat_model(endpoint: Endpoint, connection: Connection) -> Model:
    if endpoint.provider.speaks_openai:
        from pydantic_ai.models.openai import OpenAIChatModel

        return OpenAIChatModel(endpoint.model, provider=openai_provider(endpoint, connection))
    from anthropic import AsyncAnthropic
    from pydantic_ai.models.anthropic import AnthropicModel
    from pydantic_ai.providers.anthropic import AnthropicProvider

    client = AsyncAnthropic(**connection.client_settings)
    _ = client.beta.messages
    return AnthropicModel(endpoint.model, provider=AnthropicProvider(anthropic_client=client))


class Chat:
    """One model's dialect. It starts from pydantic-ai's profile, and learns from rejections."""

    def __init__(self, endpoint: Endpoint, connection: Connection) -> None:
        # These address the programmer, over several lines of the user's terminal.
        for category in (ai.UnsupportedSettingWarning, ai.DeprecatedModelWarning):
            warnings.filterwarnings("ignore", category=category)
        self._endpoint, self._connection = endpoint, connection
        self._model = _chat_model(endpoint, connection)
        profile = cast(dict[str, Any], self._model.profile)
        self.thinks = any(
            map(profile.get, ("thinking_always_enabled", "thinking_enabled_by_default"))
        )
        is_openai = endpoint.provider.name == "openai"
        takes = {
            # OpenAI has replaced it with max_completion_tokens, which other servers ignore.
            "max_tokens": is_openai and not (endpoint.is_home or self.thinks),
            # Anthropic's API takes no sampling settings.
            "temperature": endpoint.provider.speaks_openai and not self.thinks,
            "seed": endpoint.provider.speaks_openai,
            "logprobs": endpoint.provider.speaks_openai and not self.thinks,
            "schema": profile.get("supports_json_schema_output"),
            "grammar": is_openai and not endpoint.is_home and self._is_llama_cpp(),
        }
        self._takes = {name for name, taken in takes.items() if taken}

    def complete(self, request: Request) -> Reply:
        used: set[str] = set()

        async def send() -> Reply:
            used.clear()
            used.update(self._takes & _wanted(request))
            response = await model_request(
                self._model,
                _messages(request, describe_schema="schema" not in used),
                model_settings=_settings(request, used),
                model_request_parameters=_parameters(request, used),
            )
            return _reply(response, request)

        def adapt(reason: str) -> bool:
            named = {name for name in used if re.search(_OPTIONAL[name], reason, re.IGNORECASE)}
            self._takes = self._takes - named
            return bool(named)

        reply, retries = self._connection.call(send, adapt)
        # A short setting, such as the key "none" or a version, may well be part of a true reply.
        text = self._endpoint.without_keys(reply.text, shortest=12)
        return replace(reply, text=text, retries=retries)

    def _is_llama_cpp(self) -> bool:
        """Other servers reject `grammar`, or read it as another notation."""
        match self._connection.look_up("/v1/models"):
            case {"data": [{"owned_by": "llamacpp"}, *_]}:
                return True
        return False


def _wanted(request: Request) -> set[str]:
    wanted = {"max_tokens", "temperature", "seed", "grammar"}
    if request.choices:
        wanted.add("logprobs")
    if request.schema and not has_free_keys(request.schema):
        wanted.add("schema")
    return wanted


def _messages(request: Request, describe_schema: bool) -> list[messages.ModelMessage]:
    system = request.system
    if request.schema and describe_schema:
        system += f"\n\nReply with JSON alone, to this schema: {json.dumps(request.schema)}"
    history: list[messages.ModelMessage] = []
    for role, text in request.turns():
        if role == "assistant":
            history.append(messages.ModelResponse([messages.TextPart(text)]))
        else:
            opening = [] if history or not system else [messages.SystemPromptPart(system)]
            history.append(messages.ModelRequest([*opening, messages.UserPromptPart(text)]))
    return history


def _settings(request: Request, used: set[str]) -> ModelSettings:
    body: dict[str, Any] = {}
    settings: dict[str, Any] = {"extra_body": body}
    (body if "max_tokens" in used else settings)["max_tokens"] = request.max_tokens
    if "temperature" in used:
        settings["temperature"] = request.temperature
    if "seed" in used:
        settings["seed"] = request.seed
    if "logprobs" in used:
        settings |= {"openai_logprobs": True, "openai_top_logprobs": 20}
    if "grammar" in used:
        body["chat_template_kwargs"] = {"enable_thinking": False}
        if request.choices or request.grammar:
            body["grammar"] = request.grammar or choice_grammar(request.choices)
    return cast(ModelSettings, settings)


def _parameters(request: Request, used: set[str]) -> ModelRequestParameters:
    if not (request.schema and "schema" in used):
        return ModelRequestParameters()
    output = OutputObjectDefinition(request.schema, name="reply", strict=True)
    return ModelRequestParameters(output_mode="native", output_object=output)


def _reply(response: messages.ModelResponse, request: Request) -> Reply:
    details = response.provider_details or {}
    finish = _FINISHES.get(response.finish_reason, "complete")
    text, tokens = without_thinking(response.text or ""), details.get("logprobs")
    # A model that thinks first gives the probabilities of its notes, which say nothing here.
    opens_reply = tokens and (first := tokens[0]["token"].strip()) and text.startswith(first)
    return Reply(
        text,
        finish,
        choice_probabilities(tokens[0], request.choices) if tokens and opens_reply else None,
        input_tokens=response.usage.input_tokens,
        prefix_tokens=response.usage.cache_read_tokens,
        output_tokens=response.usage.output_tokens,
    )
