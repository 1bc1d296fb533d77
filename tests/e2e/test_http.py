"""The HTTP port: choosing it, the files that it serves, and requests that are wrong or never end."""

import contextlib
import http.client
import shutil
import socket
import subprocess

import msgpack
import pytest
import websocket

from programs import BUILD, ROOT, tickbox
from serving import PATIENCE, Server
from web import BareClient


@pytest.fixture(scope="module")
def server():
    with Server("coins") as running:
        yield running


def fetch(server, path, method="GET", **headers):
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", server.http_port, PATIENCE)) as connection:
        connection.request(method, path, headers=headers)
        response = connection.getresponse()
        return response, response.read()


def read_to_end(connection):
    received = b""
    with connection, contextlib.suppress(ConnectionResetError):
        while piece := connection.recv(65536):
            received += piece
    return received


@pytest.mark.parametrize("path, file, media_type", [
    ("/", ROOT / "server/page/index.html", "text/html; charset=utf-8"),
    ("/?match=ABC123", ROOT / "server/page/index.html", "text/html; charset=utf-8"),
    ("/sdk/index.js", ROOT / "client-sdk/web/index.js", "text/javascript; charset=utf-8"),
    ("/sdk/tickbox.wasm", BUILD / "share/sdk/tickbox.wasm", "application/wasm"),
])
def test_a_file_comes_whole_with_its_type_and_is_never_cached(server, path, file, media_type):
    response, body = fetch(server, path)
    assert (response.status, response.headers["content-type"], body) == (200, media_type, file.read_bytes())
    assert response.headers["cache-control"] == "no-store"


def test_every_file_of_the_page_is_served_over_one_connection(server):
    page = ROOT / "server/page"
    connection = http.client.HTTPConnection("127.0.0.1", server.http_port, PATIENCE)
    # The page's own sdk/ is a stand-in for its type checker.
    for file in filter(lambda path: path.is_file() and page / "sdk" not in path.parents, page.rglob("*")):
        connection.request("GET", f"/{file.relative_to(page)}")
        assert connection.getresponse().read() == file.read_bytes()


def test_the_policy_allows_only_this_host(server):
    policy = dict(rule.split(None, 1) for rule in fetch(server, "/")[0].headers["content-security-policy"].split(";"))
    assert policy["default-src"] == "'self'"
    assert set(" ".join(policy.values()).split()) <= {"'self'", "'none'", "'wasm-unsafe-eval'", "data:"}


@pytest.mark.parametrize("path, status", [(b"/", b"200"), (b"/missing.js", b"404"), (b"/replays/none", b"404")])
def test_head_has_no_body(server, path, status):
    connection = server.dial()
    connection.sendall(b"HEAD " + path + b" HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n")
    head, body = read_to_end(connection).split(b"\r\n\r\n", 1)
    assert head.startswith(b"HTTP/1.1 " + status) and body == b""


@pytest.mark.parametrize("path", [
    "/missing.js", "/sdk/", "/sdk/src", "/play", "/sdk/package.json", "/sdk/src/../package.json",
    "/../games/coins/script.json", "/%2e%2e/games/coins/script.json", "/sdk/..%2fgames/coins/script.json",
    "/sdk/%252e%252e/games/coins/script.json", "/..\\games\\coins\\script.json", "../games/coins/script.json",
    "/" + "a" * 5000 + ".js",
], ids=lambda path: path[:50])
def test_nothing_else_is_served(server, path):
    assert fetch(server, path)[0].status in (403, 404)


def test_other_methods_are_refused(server):
    response = fetch(server, "/", "POST")[0]
    assert (response.status, response.headers["allow"]) == (405, "GET, HEAD")


def has_ipv6():
    with contextlib.suppress(OSError), socket.create_server(("::1", 0), family=socket.AF_INET6):
        return True


@pytest.mark.skipif(not has_ipv6(), reason="the machine has no IPv6 loopback")
def test_http_and_websockets_are_served_on_ipv6_too(server):
    with contextlib.closing(http.client.HTTPConnection("::1", server.http_port, PATIENCE)) as connection:
        connection.request("GET", "/metrics")
        assert connection.getresponse().status == 200
    with contextlib.closing(websocket.create_connection(f"ws://[::1]:{server.http_port}/play", PATIENCE)) as client:
        client.send_binary(msgpack.packb({"type": "list", "version": 1}))
        assert msgpack.unpackb(client.recv())["type"] == "matches"


def test_http_may_have_an_address_of_its_own():
    with Server("coins", "--http-host", "127.0.0.2") as server:
        socket.create_connection(("127.0.0.2", server.http_port)).close()
        with pytest.raises(ConnectionRefusedError):
            server.dial()
        assert server.host == "127.0.0.1"


@pytest.mark.parametrize("path, protocol", [("/other", "websocket"), ("/play", "h2c")])
def test_the_only_upgrade_is_to_a_websocket_at_play(server, path, protocol):
    assert fetch(server, path, Connection="Upgrade", Upgrade=protocol)[0].status == 404


@pytest.mark.parametrize("request_bytes", [b"\xff" * 300, b"GET / HTTP/1.1\r\nCookie: " + b"a" * 20000 + b"\r\n\r\n"],
                         ids=["junk", "huge header"])
def test_a_malformed_request_costs_only_its_connection(server, request_bytes):
    connection = server.dial()
    connection.sendall(request_bytes)
    assert b" 200 " not in read_to_end(connection)
    assert fetch(server, "/", Cookie="a" * 8000)[0].status == 200


@pytest.mark.slow
def test_stalled_requests_are_dropped_and_hold_nobody_up(server):
    beginnings = [b"", b"GET / HT", b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n",
                  b"POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 1000\r\n\r\n"]
    stalled = [server.dial() for _ in range(200)]
    for index, connection in enumerate(stalled):
        connection.sendall(beginnings[index % len(beginnings)])
    assert fetch(server, "/")[0].status == 200
    assert BareClient(server).join().next_tick() >= 0
    for connection in stalled:
        read_to_end(connection)


def test_with_few_descriptors_the_oldest_sockets_give_way_while_players_play_on():
    cramped = Server("coins")
    cramped.command = ["sh", "-c", 'ulimit -n 100 && exec "$@"', "sh", *cramped.command]
    with cramped:
        player = BareClient(cramped).join()
        player.next_tick()
        crowd = [cramped.dial() for _ in range(200)]
        assert fetch(cramped, "/")[0].status == 200
        assert read_to_end(crowd[0]) == b""
        assert cramped.metrics()['tickbox_refusals_total{reason="sockets"}'] >= 100
        player.send("list")
        assert player.expect("matches")
        cramped.wait_for_log("the limit of 100 open files allows only")


def test_a_given_port_that_is_in_use_is_an_error(server):
    refusal = tickbox("serve", "coins", "--port", 0, "--http-port", server.http_port, status=1)
    assert f"TCP port {server.http_port} on 127.0.0.1 is already in use" in refusal.stderr
    assert refusal.stdout == ""


def test_the_default_port_gives_way_to_a_free_one():
    with socket.socket() as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        with contextlib.suppress(OSError):  # another program may have it already
            holder.bind(("127.0.0.1", 7780))
            holder.listen()
        second = Server("coins")
        second.command = [BUILD / "tickbox", "serve", "coins", "--port", "0"]
        with second:
            port = second.http_port
            assert port == 7780 or f"warning: TCP port 7780 is in use, so browsers get port {port}" in second.log
            assert port != holder.getsockname()[1]


def test_an_installed_server_that_was_moved_serves_its_own_copies(tmp_path):
    for part in "server", "client-sdk/web":
        subprocess.run(["cmake", "--install", BUILD / part, "--prefix", tmp_path / "prefix"], check=True)
    moved = shutil.move(tmp_path / "prefix", tmp_path / "moved")
    share = moved / "share/tickbox"
    assert not any(path.is_symlink() for path in share.rglob("*"))
    (share / "page/index.html").write_text("the installed page")
    installed = Server("coins")
    installed.command[0] = moved / "bin/tickbox"
    with installed:
        assert fetch(installed, "/")[1] == b"the installed page"
        for name in "index.js", "src/core.js", "tickbox.wasm":
            assert fetch(installed, f"/sdk/{name}")[1] == (BUILD / "share/sdk" / name).read_bytes()
