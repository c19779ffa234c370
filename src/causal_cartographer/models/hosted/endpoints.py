"""Where a hosted model is, which key may go there, and how its provider differs from the rest."""

import ipaddress
import os
import re
import zlib
from dataclasses import dataclass, field
from urllib.parse import SplitResult, parse_qsl, unquote, urlsplit

from causal_cartographer.errors import ModelSetupError

_OWN_KEY = "CTG_API_KEY"
_OLLAMA_PORT = 11434


@dataclass(frozen=True, slots=True)
class Provider:
    """The key in `key_variable` goes only to `home`, or to the address in `url_variable`."""

    name: str
    home: str
    key_variable: str
    url_variable: str
    example: str
    needs_key: bool = True
    speaks_openai: bool = True
    cuts_prompts: bool = False
    if_not_found: str = "Check the name after --model, and the address"


PROVIDERS = {
    provider.name: provider
    for provider in (
        Provider(
            "openai", "https://api.openai.com/v1", "OPENAI_API_KEY", "OPENAI_BASE_URL", "gpt-4.1"
        ),
        Provider(
            "anthropic",
            "https://api.anthropic.com",
            "ANTHROPIC_API_KEY",
            "ANTHROPIC_BASE_URL",
            "claude-sonnet-4-5",
            speaks_openai=False,
        ),
        Provider(
            "ollama",
            f"http://localhost:{_OLLAMA_PORT}/v1",
            "OLLAMA_API_KEY",
            "OLLAMA_HOST",
            "qwen3:8b",
            needs_key=False,
            cuts_prompts=True,
            if_not_found="Fetch it with `ollama pull`, or check the name with `ollama list`",
        ),
    )
}


@dataclass(frozen=True, slots=True)
class Endpoint:
    """One model at one address. `url` may hold a key, so only `host` and `identity` are shown."""

    provider: Provider
    model: str
    url: SplitResult = field(repr=False)
    key_variable: str

    @property
    def host(self) -> str:
        return _host(self.url)

    @property
    def is_home(self) -> bool:
        return _origin(self.url) == _origin(urlsplit(self.provider.home))

    @property
    def is_nearby(self) -> bool:
        """Whether it is on this machine or its private network."""
        name = self.url.hostname or ""
        try:
            return ipaddress.ip_address(name).is_private
        except ValueError:
            return "." not in name or name.endswith((".localhost", ".local"))

    @property
    def identity(self) -> str:
        spec = f"{self.provider.name}:{self.model}"
        if self.is_home:
            return spec
        # Paths tell deployments apart, but some gateways put the key there.
        path = "" if self.url.path in ("", "/v1") else f"/{zlib.crc32(self.url.path.encode()):08x}"
        return f"{spec} at {self.host}{path}"

    @property
    def base_url(self) -> str:
        """Without its user, password and query, which are sent apart from it."""
        return f"{self.url.scheme}://{self.host}{self.url.path}"

    @property
    def query(self) -> dict[str, str]:
        return dict(parse_qsl(self.url.query))

    @property
    def login(self) -> tuple[str, str] | None:
        user, password = unquote(self.url.username or ""), unquote(self.url.password or "")
        return (user, password) if user or password else None

    @property
    def may_hold_key(self) -> bool:
        address = self.url.geturl()
        return bool(self.login or self.url.query) or self.without_keys(address) != address

    def key(self) -> str:
        key = os.environ.get(self.key_variable, "").strip()
        if not key and self.is_home and self.provider.needs_key:
            raise ModelSetupError(
                f"{self.identity} needs a key. Set {self.key_variable}, or use --model local."
            )
        if not re.fullmatch(r"[!-~]*", key):
            raise ModelSetupError(
                f"{self.key_variable} holds a space or a character that no key has. Set it again."
            )
        return key or "none"  # the clients insist on one, and would otherwise look for their own

    def without_keys(self, text: str, shortest: int = 4) -> str:
        """Blank out all that may be a key. Servers echo them, most often in errors."""
        raw_query = [pair.rpartition("=")[2] for pair in self.url.query.split("&")]
        keys = [
            os.environ.get(self.key_variable, "").strip(),
            *(self.login or ()),
            *self.query.values(),
            *raw_query,
            *(part for part in self.url.path.split("/") if len(part) >= 16),
        ]
        for key in sorted(keys, key=len, reverse=True):
            if len(key) >= shortest:
                text = text.replace(key, "[hidden]")
        return text


def locate(provider_name: str, model: str, base_url: str | None) -> Endpoint:
    provider = PROVIDERS[provider_name]
    if base_url:
        url = _parse(base_url, "--base-url", provider)
        if url.port == _OLLAMA_PORT and provider.speaks_openai:
            provider = PROVIDERS["ollama"]
        trusted = _origin(url) in (_origin(urlsplit(provider.home)), _origin(_configured(provider)))
        own = not trusted or (
            os.environ.get(_OWN_KEY) and not os.environ.get(provider.key_variable)
        )
        return Endpoint(provider, model, url, _OWN_KEY if own else provider.key_variable)
    return Endpoint(provider, model, _configured(provider), provider.key_variable)


def _configured(provider: Provider) -> SplitResult:
    setting = os.environ.get(provider.url_variable, "").strip() or provider.home
    if provider.name == "ollama" and "://" not in setting:  # Ollama's own form is HOST[:PORT]
        port = "" if re.search(r":\d+$", setting) else f":{_OLLAMA_PORT}"
        setting = f"http://{setting}{port}"
    return _parse(setting, provider.url_variable, provider)


def _parse(text: str, source: str, provider: Provider) -> SplitResult:
    try:
        url = urlsplit(text.strip())
        usable = url.scheme in ("http", "https") and url.hostname and url.port != 0
        (url.hostname or "").encode("idna")
    except ValueError:
        usable = False
    if not usable or not re.fullmatch(r"\S+", text.strip()) or not text.strip().isprintable():
        raise ModelSetupError(
            f"{source} is not a web address. Give one such as http://localhost:8080/v1."
        )
    # People paste the address of the route as often as that of the server.
    path = re.sub(r"/(chat/completions|embeddings|messages)$", "", url.path.rstrip("/"))
    return url._replace(path=path or "/v1" if provider.speaks_openai else path.removesuffix("/v1"))


def _host(url: SplitResult) -> str:
    return url.netloc.rpartition("@")[2].lower()


def _origin(url: SplitResult) -> tuple[str, str]:
    return url.scheme, _host(url)
