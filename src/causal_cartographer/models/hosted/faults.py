"""What each failure of a request means: try again, give up this call, or stop the run."""

import re
from dataclasses import dataclass

from pydantic_ai import exceptions as ai

from causal_cartographer.errors import (
    CartographerError,
    ModelError,
    ModelSetupError,
    ModelUnavailableError,
)
from causal_cartographer.models.hosted.endpoints import Endpoint

LONGEST_WAIT = 300.0
_UNKNOWN_MODEL = re.compile(
    r"(invalid|unknown) model|not a valid model|model.{0,80}(not exist|not found)", re.IGNORECASE
)
# Google's compatible endpoint answers a bad key with a 400.
_BAD_KEY = re.compile(r"api key not valid|(invalid|incorrect|valid) api.key", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Fault:
    """`error` is what to raise once a call has been tried `tries` times. `wait` is in seconds,
    where the server named one. `rejection` is its reason for refusing the request as written."""

    error: CartographerError
    tries: int = 1
    wait: float | None = None
    is_rate_limit: bool = False
    reached_model: bool = True
    rejection: str = ""


def diagnose(error: Exception, endpoint: Endpoint, timeout: float) -> Fault:
    host, reason = endpoint.host, _reason(error, endpoint)
    if final := _final(error, endpoint, reason):
        return Fault(final, reached_model=False)
    wait = getattr(error, "retry_after", None)
    if wait and wait > LONGEST_WAIT:
        message = f"{host} asks for a wait of {wait / 60:.0f} minutes. Run it again after that."
        return Fault(ModelUnavailableError(message))
    if isinstance(error, ai.ModelRateLimitError):
        message = f"{host} keeps limiting the rate. Lower --requests-per-minute or --concurrency."
        return Fault(ModelUnavailableError(message), 8, wait, is_rate_limit=True)
    if isinstance(error, TimeoutError | ai.ModelTimeoutError):
        message = f"{host} timed out after {timeout:g} s. Raise --timeout, or lower --concurrency."
        return Fault(ModelError(message), 3)
    if isinstance(error, ai.ModelConnectionError) and error.phase == "connect":
        message = f"Cannot connect to {host} ({reason}). Check the address, and that it is running."
        return Fault(ModelUnavailableError(message), 4, reached_model=False)
    if isinstance(error, ai.ModelContextWindowExceededError) or "context size" in reason:
        message = f"The prompt is too long for {endpoint.model} ({reason}). Try another --model."
        return Fault(ModelError(message))
    if isinstance(error, ai.ModelHTTPError) and error.status_code < 500:
        message = f"{host} rejected the request ({reason}). Try another --model."
        return Fault(ModelError(message), 3 if error.status_code == 409 else 1, rejection=reason)
    return Fault(ModelError(f"{host} failed ({reason}). Run it again later."), 5, wait)


def _final(error: Exception, endpoint: Endpoint, reason: str) -> ModelUnavailableError | None:
    host = endpoint.host
    status = getattr(error, "status_code", None) or getattr(error.__cause__, "status_code", 0)
    is_rejected = isinstance(error, ai.ModelRequestRejectedError)
    if isinstance(error, ai.ModelQuotaExceededError):
        return ModelUnavailableError(
            f"The quota or credit at {host} is used up. Add to it, and run this again."
        )
    if isinstance(error, ai.ModelAuthenticationError) or (is_rejected and _BAD_KEY.search(reason)):
        return ModelSetupError(
            f"{host} refused the key (HTTP {status}). "
            f"Set {endpoint.key_variable} to one that may use {endpoint.model}."
        )
    if isinstance(error, ai.ModelNotFoundError) or (is_rejected and _UNKNOWN_MODEL.search(reason)):
        nearest = getattr(error, "suggested_model_id", None)
        fix = f"Did you mean {nearest}?" if nearest else f"{endpoint.provider.if_not_found}."
        return ModelSetupError(f'{host} has no model "{endpoint.model}". {fix}')
    if 300 <= status < 400 or status in (405, 501):
        return ModelSetupError(f"{host} is no model server (HTTP {status}). Check --base-url.")
    return None


def _reason(error: Exception, endpoint: Endpoint) -> str:
    """The server's own words, on one short line, with no key in them."""
    if isinstance(error, ai.ModelConnectionError):
        cause: BaseException = error
        while cause.__cause__:
            cause = cause.__cause__
        text = str(cause) or "the connection broke"
    elif isinstance(error, ai.ModelHTTPError):
        body = error.body
        while isinstance(body, dict) and (inner := body.get("error") or body.get("message")):
            body = inner
        text = f"HTTP {error.status_code}" + (f": {body}" if body else "")
    else:
        text = "its answer is not what the API defines"
    hidden = re.sub(
        r"\b(sk-|Bearer |Basic )[\w*.=+/-]{8,}", "[hidden]", endpoint.without_keys(text)
    )
    return " ".join(hidden.split())[:240].rstrip(".")
