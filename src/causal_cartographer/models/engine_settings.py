"""How the embedded engine is set up. `benchmarks/engine_settings.py` compares the choices."""

import os
from functools import cache
from pathlib import Path
from typing import Any

from causal_cartographer.errors import ModelUnavailableError
from causal_cartographer.models import weights

CONTEXT_TOKENS = 8192

# SmolLM3's own template adds today's date, which would change every prompt from day to day.
_SMOLLM3_TEMPLATE = (
    "{% set reply %}<|im_start|>assistant\n<think>\n\n</think>\n{% endset %}"
    "{% for message in messages %}"
    "{% if message.role == 'system' %}"
    "<|im_start|>system\nReasoning Mode: /no_think\n\n{{ message.content }}<|im_end|>\n"
    "{% if as_list %}{{ reply }}{% endif %}"
    "{% elif as_list %}{{ message.content + ('\\n' if message.role == 'user' else '\\n\\n') }}"
    "{% elif message.role == 'assistant' %}{{ reply }}{{ message.content }}<|im_end|>\n"
    "{% else %}<|im_start|>user\n{{ message.content }}<|im_end|>\n"
    "{% endif %}{% endfor %}"
    "{% if add_generation_prompt and not as_list %}{{ reply }}{% endif %}"
)
# Turns that a thread spins for the others before it sleeps. With OpenMP's own 300,000, threads
# spin away the very time that a busy machine could have given to the one they wait for.
_SPINS = "3000"


@cache
def library() -> Any:
    """xllamacpp. OpenMP reads its settings as it is loaded, so they are set only until then."""
    is_unset = not os.environ.keys() & {"GOMP_SPINCOUNT", "OMP_WAIT_POLICY"}
    if is_unset:
        os.environ["GOMP_SPINCOUNT"] = _SPINS
    try:
        import xllamacpp
    except ImportError as error:
        fix = (
            "Install libgomp (Debian: libgomp1)" if "gomp" in str(error) else "Reinstall xllamacpp"
        )
        raise ModelUnavailableError(
            f"The embedded engine cannot be loaded ({error}). {fix}, or choose a hosted --model."
        ) from error
    finally:
        if is_unset:
            os.environ.pop("GOMP_SPINCOUNT", None)
    return xllamacpp


def plain_params(path: Path | None, key: str) -> Any:
    """The engine's defaults, but for what it takes to answer privately and in the same words."""
    file = path or weights.default_model_file()
    params = library().CommonParams()
    params.model.path = str(file)
    params.n_ctx = CONTEXT_TOKENS
    params.verbosity = 0
    params.ui = False
    if hasattr(params, "hostnames"):  # since 2026.10
        params.hostnames = ["127.0.0.1"]
    else:
        params.hostname = "127.0.0.1"
    params.port = 0
    params.api_keys = [key]
    params.reasoning_format = library().common_reasoning_format.COMMON_REASONING_FORMAT_NONE
    if path is None:
        params.chat_template = _SMOLLM3_TEMPLATE
    return params


def tune(params: Any) -> Any:
    params.n_parallel = 1
    params.n_batch = params.n_ubatch = 128  # Ctrl-C has to wait for the batch in hand
    params.n_gpu_layers = -1  # as many as fit, where the wheel has a GPU
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = weights.thread_limit() or -1
    params.cache_ram_mib = 1024  # holds the prefixes that take turns, if the disk cannot
    params.warmup = False
    return params
