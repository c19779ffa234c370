"""Listening on a port."""

import errno
import secrets
import socket
from collections.abc import Sequence
from urllib.parse import quote

import uvicorn

from causal_cartographer.atlas import Atlas
from causal_cartographer.errors import InputError
from causal_cartographer.web.app import build_app
from causal_cartographer.web.guards import Access, is_loopback

DEFAULT_PORT = 8765

_LEAST_TOKEN = 16


def access_for(host: str, token: str | None, hosts: Sequence[str]) -> Access:
    """A server that others can reach, directly or through a proxy, always has a token."""
    if token is not None and (len(token) < _LEAST_TOKEN or not token.isascii()):
        raise InputError(
            f"The token needs {_LEAST_TOKEN} ASCII characters or more. Leave it out to get one."
        )
    if is_loopback(host) and not hosts:
        return Access(token)
    return Access(token or secrets.token_urlsafe(24), (host, socket.gethostname(), *hosts))


class Explorer:
    """Holds its port from the start, so `address` works as soon as it is known."""

    def __init__(self, atlas: Atlas, host: str, port: int | None, access: Access) -> None:
        self._socket = _listen(host, port)
        name = socket.gethostname() if host in ("0.0.0.0", "::") else host
        name = f"[{name}]" if ":" in name else name
        entry = f"?token={quote(access.token, safe='')}" if access.token else ""
        self.address = f"http://{name}:{self._socket.getsockname()[1]}/{entry}"
        config = uvicorn.Config(
            build_app(atlas, access),
            log_level="warning",
            ws="none",
            proxy_headers=False,
            timeout_graceful_shutdown=2,
        )
        self._server = uvicorn.Server(config)

    def run(self) -> None:
        """Serve until Ctrl-C, or until another thread calls `stop`."""
        with self._socket:
            self._server.run([self._socket])

    def stop(self) -> None:
        self._server.should_exit = True


def _listen(host: str, port: int | None) -> socket.socket:
    """With no port asked for, the usual one, or any free one if that is taken."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, DEFAULT_PORT if port is None else port), family=family)
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise InputError(
                f"Cannot listen on {host}: {error}. Check --host and --port."
            ) from None
        if port is None:
            return _listen(host, 0)
        raise InputError(f"Port {port} is in use. Give another with --port.") from None
