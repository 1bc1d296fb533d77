"""The HTTP port's limits, and whom it takes a client for: spared addresses, proxies and browser origins."""

import time
from pathlib import Path

import pytest
import websocket

from hostile import (STALLS, Browser, address, is_open, outcome, read_to_end, refusals, tcp_socket,
                     wait_for_refusals)
from programs import tickbox
from serving import Server, wait_until
from web import BareClient


def head_of(size):
    return b"GET /healthz HTTP/1.1\r\nCookie: " + b"a" * size + b"\r\n\r\n"


def open_files(server):
    return len(list(Path(f"/proc/{server.process.pid}/fd").iterdir()))


def test_a_head_has_a_size_and_a_time():
    with Server("coins", "--max-header-size", 2048, "--header-timeout", 1) as server:
        tcp_socket(server, address(0)).close()  # as a load balancer's probe does, which is no refusal
        assert b" 200 " in read_to_end(tcp_socket(server, address(0), head_of(1900)))
        oversized = tcp_socket(server, address(0), head_of(2100))
        assert read_to_end(oversized) == b""
        wait_for_refusals(server, bad_header=1)

        dribbler = tcp_socket(server, address(0), b"GET / HTTP/1.1\r\nCookie: ")

        def is_cut_off():
            try:
                return not dribbler.send(b"a")
            except ConnectionError:
                return True

        wait_until(is_cut_off)
        wait_for_refusals(server, header_timeout=1)
        assert refusals(server) == {"bad_header": 1, "header_timeout": 1}


def test_every_kind_of_stall_ends_by_itself():
    with Server("coins", "--header-timeout", 1, "--join-timeout", 1) as server:
        server.wait_for_output("Play in a browser")
        before = open_files(server)
        stalled = [tcp_socket(server, address(0), beginning) for beginning in STALLS.values()]
        wait_for_refusals(server, header_timeout=2, join_timeout=1)
        wait_until(lambda: open_files(server) == before, f"{len(stalled)} sockets to close")


def test_a_request_for_a_tunnel_is_closed():
    with Server("coins") as server:
        assert read_to_end(tcp_socket(server, address(0), b"CONNECT localhost:1 HTTP/1.1\r\n\r\n")) == b""
        wait_for_refusals(server, bad_header=1)


@pytest.mark.slow
def test_a_player_who_closes_and_never_reads_the_answer_loses_the_socket():
    with Server("coins") as server:
        server.wait_for_output("Play in a browser")
        before = open_files(server)
        player = BareClient(server, receive_buffer=1024).join()
        for _ in range(60):  # a second of snapshots, which fill the socket
            player.keep_alive()
            time.sleep(1 / 60)
        player.socket.send_close()
        wait_until(lambda: open_files(server) == before, "its socket to close")


@pytest.mark.parametrize("stall", STALLS)
def test_stalling_from_many_addresses_keeps_nobody_out(stall):
    with Server("coins", "--max-sockets", 16, "--max-clients", 4, "--header-timeout", 60,
                "--join-timeout", 60, "--silence-timeout", 25) as server:
        player = BareClient(server).join()
        player.next_tick()
        stalled = [tcp_socket(server, address(number), STALLS[stall]) for number in range(100)]
        wait_for_refusals(server, sockets=len(stalled) - 20)
        assert server.request("GET", "/healthz", source=address(100)).status == 200
        assert server.request("GET", "/", source=address(100)).status == 200
        assert outcome(Browser(server, address(100))) == "welcome"
        player.send("list")
        assert player.expect("matches")


def test_one_address_displaces_only_its_own_sockets():
    with Server("coins", "--max-address-sockets", 4, "--header-timeout", 60) as server:
        patient = tcp_socket(server, address(0))
        spared = [tcp_socket(server, "127.0.0.1") for _ in range(10)]
        flood = [tcp_socket(server, address(1)) for _ in range(10)]
        assert refusals(server) == {"address_sockets": 6}
        assert list(map(is_open, flood)) == [False] * 6 + [True] * 4
        assert all(map(is_open, [patient, *spared]))
        assert outcome(Browser(server, address(1))) == "welcome"


def shares_a_limit(server, proxy, first, second):
    """Whether the server takes two forwarded clients for one. It must allow one connection an address."""
    one = Browser(server, proxy, X_Forwarded_For=first)
    assert outcome(one, "list") == "matches"
    other = Browser(server, proxy, X_Forwarded_For=second)
    shared = outcome(other, "list") == "rate_limited"
    one.hang_up()
    other.hang_up()
    return shared


@pytest.fixture(scope="module")
def proxied():
    with Server("coins", "--trusted-proxy", "127.0.0.1, 127.9.0.0/17,fd00::/8", "--spare", "127.0.0.1,192.0.2.128/25",
                "--max-address-connections", 1, "--max-address-sockets", 2) as server:
        yield server


@pytest.mark.parametrize("proxy, first, second, shared", [
    ("127.0.0.1", "192.0.2.1", "192.0.2.1", True),
    ("127.0.0.1", "192.0.2.1", "192.0.2.2", False),
    ("127.9.127.9", "192.0.2.1", "192.0.2.2", False),
    ("127.9.128.9", "192.0.2.1", "192.0.2.2", True),  # not a trusted proxy
    ("127.9.128.9", "127.0.0.1", "127.0.0.1", True),
    ("127.0.0.1", "127.0.0.1, 192.0.2.1", "198.51.100.7,192.0.2.1", True),  # the left is the client's own word
    ("127.0.0.1", "192.0.2.1, 127.9.0.1, fd00::1", "192.0.2.1", True),
    ("127.0.0.1", "192.0.2.1:80", "::ffff:192.0.2.1", True),
    ("127.0.0.1", "192.0.2.200", "192.0.2.200", False),  # spared
    ("127.0.0.1", "2001:db8:0:1::1", "[2001:db8:0:1:ffff::2]:443", True),
    ("127.0.0.1", "2001:db8:0:1::1", "2001:db8:0:2::1", False),
    ("127.0.0.1", "unknown", "127.0.0.1, " + "9" * 5000, True),
    ("127.0.0.1", "127.0.0.1,", ",", True),
], ids=lambda value: str(value)[:32])
def test_a_trusted_proxy_is_seen_through(proxied, proxy, first, second, shared):
    assert shares_a_limit(proxied, proxy, first, second) == shared


def test_a_proxy_may_add_its_own_header_line_and_hold_many_sockets(proxied):
    idle = [tcp_socket(proxied, "127.9.0.1") for _ in range(5)]
    first = Browser(proxied, "127.9.0.1", X_Forwarded_For="192.0.2.9")
    assert outcome(first, "list") == "matches"
    second = Browser(proxied, "127.9.0.1", X_Forwarded_For="127.0.0.1", x_forwarded_for="192.0.2.9")
    assert outcome(second, "list") == "rate_limited"
    assert all(map(is_open, idle))


def test_a_websocket_is_private_from_loopback_or_through_a_trusted_proxy_with_tls():
    with Server("coins", "--require-encryption", "--trusted-proxy", address(0)) as server:
        def gets_in(source, **headers):
            return {"welcome": True, "encryption_required": False}[outcome(Browser(server, source, **headers))]

        forwarded = {"X_Forwarded_For": "192.0.2.1"}
        assert gets_in("127.0.0.1")
        assert gets_in(address(0), **forwarded)
        assert gets_in(address(0), **forwarded, X_Forwarded_Proto="https")
        assert not gets_in(address(0), **forwarded, X_Forwarded_Proto="http")
        assert not gets_in(address(0), **forwarded, X_Forwarded_Proto="HTTP, https")
        assert not gets_in("127.0.0.1", **forwarded, X_Forwarded_Proto="https")
        assert not gets_in("127.0.0.1", Forwarded="for=192.0.2.1")
        server.wait_for_log("warning: a WebSocket came through a proxy that --trusted-proxy does not name")


def test_origins_restrict_other_sites_pages():
    with Server("coins", "--origins", "https://game.example/, http://Localhost:5173") as server:
        for page in None, f"http://127.0.0.1:{server.http_port}", "https://game.example", "http://localhost:5173":
            assert outcome(Browser(server, address(0), page), "list") == "matches"
        strangers = ["https://game.example.evil.test", "http://game.example", "https://game.example:8443", "null",
                     "http://127.0.0.1:1", "https://" + "a" * 1000]
        for page in strangers:
            with pytest.raises(websocket.WebSocketBadStatusException, match="403"):
                Browser(server, address(0), page)
        assert refusals(server) == {"origin": len(strangers)}


def test_any_origin_is_allowed_by_default(proxied):
    assert outcome(Browser(proxied, "127.0.0.1", "https://anywhere.example"), "list") == "matches"


@pytest.mark.parametrize("flag, value", [
    ("--spare", "10.0.0.0/33"), ("--spare", "localhost"), ("--trusted-proxy", "10.0.0.0/"),
    ("--trusted-proxy", "10.0.0/8"), ("--origins", "example.com"), ("--origins", "https://*.example.com"),
    ("--origins", "https://example.com/game")])
def test_a_list_that_cannot_be_read_names_its_flag_and_entry(flag, value):
    message = tickbox("serve", "coins", "--port", 0, "--http-port", 0, flag, value, status=2).stderr
    assert f"{flag}: expected" in message and f'found "{value}"' in message
