"""deploy/proxy/Caddyfile, in a real Caddy on loopback, with a certificate made here."""

import http.client
import socket
import ssl
import time
import uuid
from types import SimpleNamespace

import jwt
import pytest
import websocket

from crowd import FIELD
from deploying import ADMIN_TOKEN, DEPLOY, SECRET, daemon, free_port, tool
from firefox import firefox, needs_firefox
from programs import ROOT, write_game
from sdk import output_of
from serving import PATIENCE, Server, wait_until
from web import BareClient

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def proxy(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("proxy"), free_port()
    output_of("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost", "-addext",
              "subjectAltName=DNS:localhost", "-keyout", "key.pem", "-out", "cert.pem", cwd=folder)
    (folder / "secret").write_text(SECRET)
    (folder / "admin-token").write_text(ADMIN_TOKEN)
    game = write_game(folder / "game", FIELD | {"round": {"countdown": 0, "time_limit": 0.2}, "art": True})
    with Server(game, "--secret-file", folder / "secret", "--admin-token-file", folder / "admin-token",
                "--public-metrics", "--trusted-proxy", "127.0.0.1", "--max-address-connections", 1,
                "--data", folder / "data") as server:
        with daemon(folder, tool("caddy"), "run", "--adapter", "caddyfile", "--config", DEPLOY / "proxy" / "Caddyfile",
                    PROXY_SITE=f"localhost:{port}", PROXY_TLS="cert.pem key.pem", PROXY_BIND="127.0.0.1",
                    PROXY_HTTP_PORT=str(free_port()), PROXY_UPSTREAM=f"127.0.0.1:{server.http_port}") as read_log:
            wait_until(lambda: "serving initial configuration" in read_log(), read_log)
            trust = ssl.create_default_context(cafile=folder / "cert.pem")
            yield SimpleNamespace(port=port, folder=folder, trust=trust)
            assert "skipping automatic certificate management" in read_log()


def dial(proxy, source="127.0.0.1"):
    tcp = socket.create_connection(("127.0.0.1", proxy.port), PATIENCE, (source, 0))
    return proxy.trust.wrap_socket(tcp, server_hostname="localhost")


def get(proxy, path, method="GET"):
    connection = http.client.HTTPConnection("localhost", proxy.port)
    with dial(proxy) as connection.sock:
        connection.request(method, path, headers={"Authorization": f"Bearer {ADMIN_TOKEN}"})
        response = connection.getresponse()
        return response.status, response.read()


class SecureClient(BareClient):
    def __init__(self, proxy, source, *headers):
        self.socket = websocket.create_connection(f"wss://localhost:{proxy.port}/play", PATIENCE,
                                                  socket=dial(proxy, source), header=[*headers])
        self.bytes_received = 0


def token():
    return jwt.encode({"sub": str(uuid.uuid4()), "exp": time.time() + 60, "jti": str(uuid.uuid4())}, SECRET)


def test_a_player_with_a_token_plays_over_wss_and_can_fetch_the_replay(proxy):
    player = SecureClient(proxy, "127.0.0.2").join(token=token())
    assert player.next_tick() < player.next_tick()
    replay = wait_until(lambda: next((proxy.folder / "data" / "replays").glob("*.tbxr"), None))
    assert get(proxy, f"/replays/{replay.name}")[0] == 200
    stranger = SecureClient(proxy, "127.0.0.3")
    stranger.send("join")
    assert stranger.receive()["code"] == "token_required"


def test_limits_apply_to_the_clients_own_address_whatever_it_claims(proxy):
    first = SecureClient(proxy, "127.0.0.4").join(token=token())
    assert SecureClient(proxy, "127.0.0.5").join(token=token()).next_tick() >= 0
    first.keep_alive()
    second = SecureClient(proxy, "127.0.0.4", "X-Forwarded-For: 127.0.0.6")
    second.send("join", token=token())
    assert second.receive().get("code") == "rate_limited"


@needs_firefox
def test_the_page_plays_and_shows_a_replay_in_a_browser(proxy, tmp_path):
    with firefox(tmp_path / "profile") as tab:
        tab.open(f"https://localhost:{proxy.port}/#token={token()}")
        tab.wait_for("#matches-title", "Open matches")
        wait_until(lambda: "Looking" not in tab.run("document.querySelector('.matches').innerText"))
        tab.click("#start")
        tab.wait_for("#scores .you", "0")
        assert tab.run("document.body.className") == "needs-token"
        assert tab.run("fetch('art/index.json').then((answer) => answer.status)") == 200
        replay = wait_until(lambda: next((proxy.folder / "data" / "replays").glob("*.tbxr"), None))
        tab.open(f"https://localhost:{proxy.port}/?replay={replay.stem}")
        tab.wait_for("#replay-time", "/")
        assert tab.errors == []


def test_all_that_the_page_needs_is_passed_on(proxy):
    page = ROOT / "server" / "page"
    assert get(proxy, "/?match=ABCDEF") == (200, (page / "index.html").read_bytes())
    files = [f"/{path.relative_to(page)}" for path in page.rglob("*.*") if path.suffix not in (".ts", ".json", ".html")]
    assert [path for path in [*files, "/sdk/index.js", "/sdk/tickbox.wasm"] if get(proxy, path)[0] != 200] == []


def test_the_metrics_and_the_admin_api_are_not(proxy):
    paths = ["/metrics", "//metrics", "/%6detrics", "/metrics?.js", "/metrics%3f.js", "/metrics%00.js", "/healthz",
             "/sdk/../metrics", "/replays/../metrics", "/replays/..%2fmetrics", "/api/v1/status", "/api/v1/a.js"]
    assert {get(proxy, path) for path in paths} | {get(proxy, "/api/v1/drain", "POST")} == {(404, b"")}
