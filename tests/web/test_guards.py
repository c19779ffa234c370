import socket

import pytest
from fastapi.testclient import TestClient

from causal_cartographer.errors import InputError
from causal_cartographer.web import guards, server
from causal_cartographer.web.app import build_app
from causal_cartographer.web.guards import Access
from causal_cartographer.web.server import Explorer, access_for
from support.exploring import OIL

HOME = "http://127.0.0.1:8765"
TOKEN = "a-token-of-some-length"
REJECT = {"kind": "reject", "cause": "driving", "effect": "oil prices"}


@pytest.fixture
def atlas(imported):
    return imported(OIL)


@pytest.fixture
def client(atlas):
    return TestClient(build_app(atlas, Access()), base_url=HOME)


@pytest.mark.parametrize("host", ["localhost:8765", "127.0.0.1:9000", "[::1]:8765", "LOCALHOST"])
def test_loopback_names_are_served(client, host):
    headers = {"Host": host, "Origin": f"http://{host}"}
    assert client.get("/api/status", headers=headers).json()["variables"] == 8


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "localhost.other.example:8765"},
        {"Host": "other.example@localhost"},
        {"Host": "192.0.2.1:8765"},
        {"Host": "[::1"},
        {"Host": ""},
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:9999"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_foreign_requests_neither_read_nor_write(client, atlas, headers):
    assert client.get("/api/status", headers=headers).status_code == 403
    assert client.post("/api/edits", json=REJECT, headers=headers).status_code == 403
    assert atlas.edit_log() == []


def test_another_site_may_link_to_the_page_but_not_frame_it(client):
    reply = client.get("/", headers={"Sec-Fetch-Site": "cross-site"})
    assert "<canvas" in reply.text
    assert "frame-ancestors 'none'" in reply.headers["content-security-policy"]


def test_a_token_guards_everything_and_is_swapped_for_a_cookie(atlas):
    client = TestClient(build_app(atlas, Access(TOKEN, ("desk.example",))), base_url=HOME)
    for path in ("/", "/?token=wrong", "/?token=é", "/openapi.json", f"/api/status?token={TOKEN}"):
        assert client.get(path).status_code == 401
    bearer = {"Authorization": f"Bearer {TOKEN}"}
    for host, status in (("desk.example", 200), ("192.0.2.1:80", 200), ("other.example", 403)):
        assert client.get("/api/status", headers=bearer | {"Host": host}).status_code == status
    entry = client.get(f"/?token={TOKEN}")
    assert (entry.status_code, str(entry.url)) == (200, f"{HOME}/")
    assert "HttpOnly" in entry.history[0].headers["set-cookie"]
    assert client.get("/api/status").status_code == 200


def test_only_plain_loopback_goes_without_a_token():
    assert access_for("127.0.0.1", None, []).token is None
    for host, names in (("0.0.0.0", []), ("", []), ("192.0.2.1", []), ("::1", ["proxy.example"])):
        assert len(access_for(host, None, names).token) >= 32
    with pytest.raises(InputError, match="16 ASCII characters"):
        access_for("0.0.0.0", "", [])


@pytest.mark.parametrize(
    "path", ["/static/%2e%2e/page.py", "/static/..%2fpage.py", "/causal.atlas"]
)
def test_no_file_outside_the_page_is_served(client, path):
    assert client.get(path).status_code == 404


def test_a_body_over_the_limit_or_of_no_stated_size_is_refused(client, monkeypatch):
    monkeypatch.setattr(guards, "MOST_UPLOAD_BYTES", 1000)
    assert client.post("/api/uploads", files={"files": ("a.txt", "x" * 1001)}).status_code == 413
    assert client.post("/api/edits", content=iter([b"{}"])).status_code == 411


def test_a_port_in_use_is_an_error_only_if_it_was_asked_for(ctg, atlas, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        refused = ctg("serve", "--port", port)
        assert (refused.status, f"Port {port} is in use" in refused.err) == (2, True)
        monkeypatch.setattr(server, "DEFAULT_PORT", port)
        monkeypatch.setattr(Explorer, "run", lambda explorer: explorer._socket.close())
        [printed] = ctg("serve", "--json").json
    assert printed["url"].startswith("http://127.0.0.1:") and f":{port}/" not in printed["url"]
