"""Making a back end contacts nothing, so no address here is ever reached."""

import re
import subprocess
import sys

import pytest

from causal_cartographer.errors import InputError, ModelSetupError
from causal_cartographer.models.hosted.endpoints import locate
from causal_cartographer.models.specs import ModelOptions, make_backend, make_embedder

NEARBY, FAR = "http://127.0.0.1:8080", "https://models.example/v1"


@pytest.mark.parametrize(
    ("spec", "url", "identity", "is_small", "concurrency"),
    [
        ("local", None, "local:SmolLM3-3B", True, 1),
        ("openai:o3-mini", None, "openai:o3-mini", False, 8),
        ("anthropic:claude-haiku-4-5", None, "anthropic:claude-haiku-4-5", False, 8),
        ("ollama:qwen3", None, "ollama:qwen3", True, 1),
        ("ollama:llama3.3:70b", None, "ollama:llama3.3:70b", False, 1),
        ("qwen3:8b", NEARBY, "openai:qwen3:8b at 127.0.0.1:8080", True, 1),
        ("openai:gpt-4.1", NEARBY, "openai:gpt-4.1 at 127.0.0.1:8080", False, 8),
        ("house-model", FAR, "openai:house-model at models.example", False, 8),
        ("a/Llama-3.2-3B-it", FAR, "openai:a/Llama-3.2-3B-it at models.example", True, 8),
        ("mixtral-8x7b", FAR, "openai:mixtral-8x7b at models.example", False, 8),
    ],
)
def test_what_a_spec_means(spec, url, identity, is_small, concurrency):
    backend = make_backend(spec, ModelOptions(url))
    assert (backend.identity, backend.is_small) == (identity, is_small)
    assert backend.concurrency == concurrency


@pytest.mark.parametrize(
    ("spec", "nearest"),
    [
        ("opnai:gpt-4.1", "openai:gpt-4.1"),
        ("OpenAI:o3-mini", "openai:o3-mini"),
        ("openai/gpt-4.1", "openai:gpt-4.1"),
        ("openai", "openai:gpt-4.1"),
        ("o3-mini", "openai:o3-mini"),
        ("claude-haiku-4-5", "anthropic:claude-haiku-4-5"),
        ("llama3:8b", "ollama:llama3:8b"),
        ("qwen.gguf", "local:qwen.gguf"),
        ("locl", "local"),
        ("None", "none"),
    ],
)
def test_a_malformed_spec_is_refused_at_once_with_the_nearest(spec, nearest):
    with pytest.raises(ModelSetupError, match=re.escape(f"Did you mean {nearest}?")):
        make_backend(spec, ModelOptions())


@pytest.mark.parametrize("spec", ["", ":", "zzz:1", "http://ann:secret@host", "sk-secret"])
def test_other_specs_get_the_list(spec):
    with pytest.raises(ModelSetupError, match="openai:NAME") as caught:
        make_backend(spec, ModelOptions())
    assert "secret" not in str(caught.value)


@pytest.mark.parametrize("spec", ["anthropic:claude", "none", "local:x.gguf", "minilm"])
def test_what_is_no_embedding_model(spec):
    with pytest.raises(ModelSetupError, match="not an embedding model"):
        make_embedder(spec, ModelOptions())


@pytest.mark.parametrize(
    "url", ["host:80/secret", "ftp://secret", "http://h:secret", "http://[secret"]
)
def test_a_bad_address_is_not_repeated(url):
    with pytest.raises(ModelSetupError, match="--base-url is not a web address") as caught:
        make_backend("my-model", ModelOptions(url))
    assert "secret" not in str(caught.value)


@pytest.mark.parametrize("ending", ["", "/", "/v1/", "/v1/chat/completions"])
def test_an_address_may_be_given_loosely(ending):
    assert locate("openai", "m", NEARBY + ending).base_url == f"{NEARBY}/v1"


def test_ollamas_own_form_of_address(monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", "gpu.example")
    assert locate("ollama", "m", None).base_url == "http://gpu.example:11434/v1"


def test_deployments_on_one_host_are_told_apart():
    assert locate("openai", "m", f"{FAR}/a").identity != locate("openai", "m", f"{FAR}/b").identity


@pytest.mark.parametrize("bad", [{"concurrency": 0}, {"max_cost": float("nan")}, {"timeout": -1}])
def test_options_out_of_range(bad):
    with pytest.raises(InputError, match="Give a number of at least"):
        ModelOptions(**bad)


def test_the_slow_libraries_wait_for_the_first_call():
    script = (
        "import sys; from causal_cartographer.models.specs import *;"
        "make_backend('openai:o3-mini', ModelOptions()); make_backend('local', ModelOptions());"
        "print({'pydantic_ai', 'openai', 'httpx2', 'genai_prices', 'xllamacpp'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_a_tilde_that_names_no_user_is_part_of_the_file_name(tmp_path):
    (tmp_path / "~old.gguf").write_bytes(b"GGUF")
    assert make_backend("local:~old.gguf", ModelOptions()).is_small
