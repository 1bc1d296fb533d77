"""`tickbox-load`'s WebSocket players, and the tokens that it mints."""

import os
import ssl
import subprocess

import jwt
import pytest

from loading import all_playing, http_address, load, loading, mock_site, refusing, wait_for_progress
from programs import run
from serving import PATIENCE, Server, wait_until

SECRET = "a secret of at least thirty-two bytes"


def refused(site, *flags, scheme="ws", host="127.0.0.1", **environment):
    return load(f"{scheme}://{host}:{site.server_port}", "--seconds", PATIENCE, *flags, status=1,
                env=os.environ | environment)


def test_websocket_players_mix_with_the_others():
    with Server("coins") as server:
        with loading(server.address, "--players", 8, "--threads", 2, "--websocket", f"ws://{http_address(server)}",
                     "--websocket-share", 25, "--json") as tester:
            wait_for_progress(tester, all_playing(8))
    assert tester.process.returncode == 0 and tester.report["websockets"] == 2
    assert server.log.count('" left') == 8


def test_websocket_players_leave_and_resume():
    with Server("coins") as server:
        with loading(f"ws://{http_address(server)}/play", "--players", 12, "--churn", 30000, "--reconnects", 10000,
                     "--json") as tester:
            wait_until(lambda: server.log.count('" left') >= 10)
    report = tester.report
    assert tester.process.returncode == 0 and report["websockets"] == 12 and report["resumes"] > 0
    assert report["joins"] == report["leaves"] + 12 == server.log.count('" joined')


def test_a_websocket_goes_through_no_proxy_and_follows_no_redirect():
    with mock_site(lambda request: request.reply(404)) as elsewhere:
        with mock_site(lambda request: request.reply(302, Location=f"http://{elsewhere.address}/play")) as site:
            report, messages = refused(site, "--players", 1, http_proxy=elsewhere.address)
    assert report["refused"] == 1 and f"could not connect to ws://{site.address}" in messages
    assert len(site.requests) == 1 and not elsewhere.requests


@pytest.mark.slow
def test_wss_needs_a_certificate_that_it_trusts(tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes",
                    "-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost", "-keyout", key,
                    "-out", certificate], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with mock_site(refusing("heard over TLS"), tls) as site:
        refused(site, "--players", 1, scheme="wss", host="localhost")
        refused(site, "--players", 1, scheme="wss", SSL_CERT_FILE=certificate)
        assert not site.requests
        report, _ = refused(site, "--players", 1, scheme="wss", host="localhost", SSL_CERT_FILE=certificate)
    assert report["reasons"] == {"heard over TLS": 1}


@pytest.mark.parametrize("reason, shown", [("\x1b[2J\n\x9b é", "?[2J??? é"), ("a\udcffb", "a?b")])
def test_a_servers_reason_neither_drives_the_terminal_nor_spoils_the_json(reason, shown):
    with mock_site(refusing(reason)) as site:
        report, messages = refused(site, "--players", 1)
    assert report["reasons"] == {shown: 1} and f"1 of the players: {shown}\n" in messages


def test_each_join_has_a_token_for_a_player_of_its_own(tmp_path):
    (tmp_path / "secret").write_text(f"{SECRET}\n")
    with mock_site(refusing("no")) as site:
        refused(site, "--players", 2, "--spectators", 1, "--secret-file", tmp_path / "secret")
        refused(site, "--players", 2, "--match", "ABCDEF", TICKBOX_SECRET=SECRET)
    claims = [jwt.decode(request.join["token"], SECRET, ["HS256"]) for request in site.requests]
    assert len({each["sub"] for each in claims}) == 5
    assert sum(each.get("spectate", False) for each in claims) == 1
    assert [each.get("match") for each in claims[3:]] == ["ABCDEF"] * 2


@pytest.mark.parametrize("flag", ["--secret-file", "--admin-token-file", "--html"])
def test_a_wrong_path_is_named_before_any_player_joins(tmp_path, flag):
    with mock_site(refusing("no")) as site:
        done = run("tickbox-load", f"ws://{site.address}", "--metrics", f"http://{site.address}", flag,
                   tmp_path / "no" / "file", status=1)
    assert f"{tmp_path}/no/file" in done.stderr and not site.requests
