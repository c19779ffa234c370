"""The requests to one server: paced, timed, retried, and with no key left in what comes back."""

import asyncio
import logging
import random
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import CancelledError
from typing import Any, TypeVar

import httpx2

from causal_cartographer.errors import CartographerError, ModelSetupError, ModelUnavailableError
from causal_cartographer.models.hosted.endpoints import Endpoint
from causal_cartographer.models.hosted.faults import Fault, diagnose
from causal_cartographer.models.hosted.pacing import Pacer
from causal_cartographer.models.options import ModelOptions
from causal_cartographer.models.usage import Usage, with_usage

T = TypeVar("T")

log = logging.getLogger(__name__)

FIRST_WAIT = 0.5
_TIMEOUT = 300.0
_FAILED_CALLS_THAT_STOP_A_RUN = 4
_LOGGERS_OF_ADDRESSES = ("httpx2", "openai._base_client", "anthropic._base_client")


class Connection:
    """Callers are threads. Their requests run on one event loop, where they can be cancelled."""

    def __init__(self, endpoint: Endpoint, options: ModelOptions, concurrency: int) -> None:
        key = endpoint.key()
        self._endpoint = endpoint
        self._timeout = options.timeout or _TIMEOUT
        self._pacer = Pacer(concurrency, options.requests_per_minute)
        self._failed_in_a_row = 0
        self._fatal: CartographerError | None = None
        self._closed = False
        self._closing = threading.Lock()
        self._http = _http_client(endpoint, concurrency)
        self.client_settings: dict[str, Any] = {
            "api_key": key,
            "base_url": endpoint.base_url,
            "default_query": endpoint.query,
            "http_client": self._http,
            "timeout": self._timeout,
            "max_retries": 0,  # they are made here, where they can be paced and counted
        }
        for name in _LOGGERS_OF_ADDRESSES:
            logging.getLogger(name).addFilter(self._hide_keys)
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    def call(
        self, send: Callable[[], Awaitable[T]], adapt: Callable[[str], bool] = lambda reason: False
    ) -> tuple[T, int]:
        """Gives the answer, and the number of retries that it took.

        `adapt` hears why a request was rejected, and says whether `send` will now do otherwise.
        """
        earlier_fatal, sent, adapted, reached = self._fatal, 0, 0, 0
        while True:
            with self._pacer.turn():
                if self._fatal and self._fatal is not earlier_fatal:
                    raise _failure(self._fatal, reached)
                outcome, sent = self._attempt(send), sent + 1
                if not isinstance(outcome, Fault):
                    self._failed_in_a_row = 0
                    return outcome, sent - 1
                reached += outcome.reached_model
                if outcome.rejection and adapt(outcome.rejection):
                    adapted += 1
                    continue
                if sent - adapted >= outcome.tries:
                    raise _failure(self._give_up(outcome), reached)
                wait = self._plan_wait(outcome, sent - adapted)
            self._pacer.sleep(wait)

    def look_up(self, path: str) -> object:
        """The JSON at a path from the server's root, or None. It is for optional facts only."""

        async def get() -> object:
            root = self._endpoint.base_url.removesuffix("/v1")
            headers = {"Authorization": f"Bearer {self.client_settings['api_key']}"}
            query = self._endpoint.query
            response = await self._http.get(root + path, params=query, headers=headers, timeout=10)
            return response.json() if response.is_success else None

        outcome = self._attempt(get)
        return None if isinstance(outcome, Fault) else outcome

    def close(self) -> None:
        """Calls in flight fail at once, so that Ctrl-C does not wait for the server."""
        with self._closing:
            if self._closed:
                return
            self._closed = True
        self._pacer.stop()
        asyncio.run_coroutine_threadsafe(self._cancel_all(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
        for name in _LOGGERS_OF_ADDRESSES:
            logging.getLogger(name).removeFilter(self._hide_keys)

    def _attempt(self, send: Callable[[], Awaitable[T]]) -> T | Fault:
        async def timed() -> T:
            async with asyncio.timeout(self._timeout):
                return await send()

        closed = Fault(ModelUnavailableError("The model was closed. Open the atlas again."))
        with self._closing:
            if self._closed:
                return closed
            future = asyncio.run_coroutine_threadsafe(timed(), self._loop)
        try:
            return future.result()
        except CancelledError:
            return closed
        except Exception as error:  # noqa: BLE001 (a malformed answer breaks the clients anywhere)
            return diagnose(error, self._endpoint, self._timeout)
        finally:
            future.cancel()

    def _plan_wait(self, fault: Fault, failures: int) -> float:
        wait = fault.wait or FIRST_WAIT * 2 ** (failures - 1) * random.uniform(1, 1.25)
        if fault.is_rate_limit:
            self._pacer.hold_all(wait)
        if wait >= 10:
            log.warning("%s is busy. Trying again in %.0f s.", self._endpoint.host, wait)
        return wait

    def _give_up(self, fault: Fault) -> CartographerError:
        error = fault.error
        if fault.tries > 1 and not isinstance(error, ModelUnavailableError):
            self._failed_in_a_row += 1
            if self._failed_in_a_row >= _FAILED_CALLS_THAT_STOP_A_RUN:
                error = ModelUnavailableError(f"Stopped, since call after call fails: {error}")
        if isinstance(error, ModelUnavailableError):
            self._fatal = error  # for the calls that are waiting; a later one may try again
        return error

    async def _cancel_all(self) -> None:
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)
        await self._http.aclose()

    def _hide_keys(self, record: logging.LogRecord) -> bool:
        record.msg, record.args = self._endpoint.without_keys(record.getMessage()), ()
        return True


def _http_client(endpoint: Endpoint, concurrency: int) -> httpx2.AsyncClient:
    try:
        return httpx2.AsyncClient(
            auth=endpoint.login,
            limits=httpx2.Limits(max_connections=None, max_keepalive_connections=concurrency),
            follow_redirects=False,  # a redirect would take the key along
            trust_env=endpoint.url.hostname not in ("localhost", "127.0.0.1", "::1"),  # no proxy
            timeout=None,
        )
    except (ImportError, OSError, ValueError, httpx2.InvalidURL):
        raise ModelSetupError(
            "The proxy or certificate settings cannot be used. "
            "Check HTTPS_PROXY, ALL_PROXY and SSL_CERT_FILE."
        ) from None


def _failure(error: CartographerError, calls: int) -> CartographerError:
    """A fresh error with no cause attached, since a client's own errors hold the key."""
    return with_usage(type(error)(str(error)), Usage(calls=calls, retries=max(0, calls - 1)))
