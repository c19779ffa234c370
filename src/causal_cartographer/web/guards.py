"""Who may talk to the server.

Any web page can make its visitor's browser send requests to a loopback port, and by DNS rebinding
can read the replies. So a request must name a host that we know (rebinding cannot), and must not
come from another site's page. Off loopback it must also hold the token.
"""

import hmac
import ipaddress
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MOST_UPLOAD_BYTES = 200_000_000
MOST_BODY_BYTES = 20_000_000

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; object-src 'none'",
    "Cache-Control": "no-cache",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@dataclass(frozen=True, slots=True)
class Access:
    """`hosts` are names to answer to, besides loopback's. With a token, any IP address will do."""

    token: str | None = None
    hosts: tuple[str, ...] = ()

    def knows(self, host: str) -> bool:
        if is_loopback(host) or host in (name.casefold() for name in self.hosts):
            return True
        return bool(self.token and _address(host))

    def admits(self, token: str | None) -> bool:
        return not self.token or hmac.compare_digest(self.token.encode(), (token or "").encode())


def is_loopback(host: str) -> bool:
    """
    >>> is_loopback("127.0.0.1"), is_loopback("::1"), is_loopback("localhost.example")
    (True, True, False)
    """
    address = _address(host)
    return address.is_loopback if address else host.casefold() == "localhost"


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


class Guard:
    """ASGI middleware that refuses what `Access` does not allow, before any body is read."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app = app
        self._access = access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        reply = self._intercept(Request(scope)) if scope["type"] == "http" else None
        await (reply or self._app)(scope, receive, send_with_headers)

    def _intercept(self, request: Request) -> Response | None:
        host = request.headers.get("host", "").casefold()
        try:
            parts = urlsplit(f"//{host}")
            name, port = parts.hostname or "", parts.port
        except ValueError:
            name, port = "", None
        if "@" in host or not self._access.knows(name):
            return _refusal(403, "This host name is not allowed. Name it with --allow-host.")
        if _is_foreign(request, host):
            return _refusal(403, "Requests from other sites are refused.")
        return self._without_token(request, f"ctg-token-{port or 0}") or _too_large(request)

    def _without_token(self, request: Request, cookie: str) -> Response | None:
        """The token in a link is swapped for a cookie, so that it does not stay in the address."""
        linked = request.query_params.get("token")
        if self._access.token and request.scope["path"] == "/" and self._access.admits(linked):
            entry = RedirectResponse("./", 303)
            entry.set_cookie(cookie, self._access.token, httponly=True, samesite="lax")
            return entry
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        if self._access.admits(bearer) or self._access.admits(request.cookies.get(cookie)):
            return None
        refusal = _refusal(401, "A token is needed. Open the link that `ctg serve` printed.")
        refusal.headers["WWW-Authenticate"] = "Bearer"
        return refusal


def _is_foreign(request: Request, host: str) -> bool:
    """Another site may link to the page, and do nothing else."""
    origin = request.headers.get("origin")
    if origin is not None and origin.casefold() not in (f"http://{host}", f"https://{host}"):
        return True
    is_page = request.method == "GET" and request.scope["path"] == "/"
    return not is_page and request.headers.get("sec-fetch-site") in ("cross-site", "same-site")


def _too_large(request: Request) -> Response | None:
    if "transfer-encoding" in request.headers:
        return _refusal(411, "The request does not give its size. Send a Content-Length.")
    is_upload = request.headers.get("content-type", "").startswith("multipart/")
    most = MOST_UPLOAD_BYTES if is_upload else MOST_BODY_BYTES
    size = request.headers.get("content-length", "0")
    if size.isdecimal() and int(size) <= most:
        return None
    return _refusal(413, f"That is over {most // 10**6} MB. Send less at once, or use `ctg add`.")


def _refusal(status: int, message: str) -> Response:
    return JSONResponse({"error": message, "nearest": []}, status)
