"""Who may call the admin API, and what it says to requests that are wrong."""

import json
import os

import pytest

from admin_api import OPERATIONS, TOKEN, Api, administered
from crowd import FIELD
from programs import tickbox
from serving import Server


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    with administered(tmp_path_factory.mktemp("game"), FIELD, "--max-address-guesses", 3) as (_, client):
        yield client


def all_paths():
    return [(method, path.removeprefix("/api/v1").format(code="ABCDEF", id=1)) for method, path in OPERATIONS]


def test_without_a_token_the_api_is_off_and_says_how_to_turn_it_on():
    with Server("coins") as server:
        for method, path in all_paths():
            status, code, message = Api(server).refusal(method, path)
            assert (status, code) == (404, "api_off") and "--admin-token-file or TICKBOX_ADMIN_TOKEN" in message


def test_every_operation_needs_the_token_even_from_this_machine(api):
    for method, path in all_paths():
        assert api.refusal(method, path, token=None)[:2] == (401, "token_required")
        assert api.refusal(method, path, token="x" * len(TOKEN))[:2] == (401, "token_invalid")
    assert api.request("GET", "/status", token=None).headers["www-authenticate"] == "Bearer"
    assert not api.get("/status")["draining"]


@pytest.mark.parametrize("header, status", [
    (f"bearer  {TOKEN}", 200), (f"Bearer {TOKEN[:-1]}", 401), (f"Bearer {TOKEN}x", 401), ("Bearer ", 401),
    (f"Bearer {TOKEN.upper()}", 401), (f"Basic {TOKEN}", 401), (TOKEN, 401),
])
def test_only_the_whole_token_will_do(api, header, status):
    assert api.request("GET", "/status", token=None, headers={"Authorization": header}).status == status


def test_an_address_that_keeps_guessing_is_shut_out_and_no_other(api):
    before = api.server.metrics()
    statuses = [api.request("GET", "/status", token=f"guess-{n}", source="127.0.0.2").status for n in range(5)]
    assert statuses == [401, 401, 401, 429, 429]
    assert api.refusal("GET", "/status", source="127.0.0.2")[:2] == (429, "rate_limited")
    assert api.request("GET", "/status", source="127.0.0.3").status == 200
    after = api.server.metrics()
    names = [f'tickbox_refusals_total{{reason="{reason}"}}' for reason in ("admin_token", "admin_guesses")]
    assert [after[name] - before[name] for name in names] == [3, 3]
    api.server.wait_for_log("its admin token is wrong")
    assert "guess-" not in api.server.log and TOKEN not in api.server.log + api.server.output


def test_the_token_may_come_from_the_environment(monkeypatch):
    monkeypatch.setenv("TICKBOX_ADMIN_TOKEN", TOKEN + "\n")
    with Server("coins") as server:
        assert Api(server).get("/status")["game"] == "coins"


def test_a_file_may_hold_several_tokens_as_an_editor_saves_them(tmp_path):
    (tmp_path / "tokens").write_bytes(f"\ufeff{TOKEN}\r\n{TOKEN[::-1]}\r\n".encode())
    with Server("coins", "--admin-token-file", tmp_path / "tokens") as server:
        assert [Api(server).request("GET", "/status", token=each).status for each in (TOKEN, TOKEN[::-1])] == [200, 200]


@pytest.mark.parametrize("token", ["", "hunter2", "x" * 31])
def test_a_short_token_stops_the_server_from_starting(tmp_path, token):
    (tmp_path / "token").write_text(token)
    serve = "serve", "coins", "--port", 0, "--http-port", 0
    from_file = tickbox(*serve, "--admin-token-file", tmp_path / "token", status=1).stderr
    from_variable = tickbox(*serve, status=1, env=os.environ | {"TICKBOX_ADMIN_TOKEN": token}).stderr
    assert str(tmp_path / "token") in from_file and ("at least 32 bytes" if token else "empty") in from_file
    assert "TICKBOX_ADMIN_TOKEN" in from_variable and "at least 32 bytes" in from_variable
    assert "hunter2" not in from_file + from_variable


@pytest.mark.parametrize("method, path, allowed", [
    ("GET", "/drain", "POST"), ("POST", "/status", "GET"), ("DELETE", "/matches", "GET, POST"),
    ("PUT", "/matches/ABCDEF", "GET"), ("PATCH", "/matches/ABCDEF/end", "POST"), ("OPTIONS", "/results", "GET"),
])
def test_a_wrong_method_is_told_the_right_ones(api, method, path, allowed):
    response = api.request(method, path)
    assert (response.status, response.headers["allow"]) == (405, allowed)


@pytest.mark.parametrize("path, code", [
    ("/", "no_such_path"), ("/matches/", "no_such_path"), ("/statuses", "no_such_path"), ("/%ff%0a", "no_such_path"),
    ("/matches/ABCDEF/", "no_such_path"), ("/matches/ABCDEF", "no_such_match"), ("/matches/%ff%22", "no_such_match"),
    ("/matches/" + "%c3%a9" * 99, "no_such_match"), ("/results", "no_data"), ("/replays", "no_data"),
], ids=lambda text: text[:20])
def test_what_is_not_there_is_named(api, path, code):
    assert api.refusal("GET", path)[:2] == (404, code)


@pytest.mark.parametrize("path, body, message", [
    ("/matches", {"privat": True}, 'unknown key "privat": did you mean "private"?'),
    ("/drain", {"timeout": 5}, 'unknown key "timeout"'),
    ("/matches", {"private": "yes"}, "private: expected true or false"),
    ("/matches", {"wait_s": 1.5}, "wait_s: expected a whole number from 1 to 86400"),
    ("/matches", [], "expected a JSON object"),
    ("/matches", b"private=true", "the body is not JSON"),
    ("/matches", b'{"private": true, "private": false}', "duplicate"),
    ("/matches", b"[" * 4096, "the body is not JSON"),
    ("/matches", b'{"\xff": 1}', "the body is not JSON"),
    ("/matches?private=true", None, "a POST takes its keys in a JSON body"),
    ("/matches/ABCDEF/end", {"reason": "two\nlines"}, "reason: expected one line of text"),
    ("/matches/ABCDEF/end", {"reason": "x" * 201}, "of 1 to 200 bytes"),
], ids=lambda value: str(value)[:20])
def test_a_wrong_body_is_refused_with_its_cause_and_does_nothing(api, path, body, message):
    before = api.get("/matches")
    status, code, said = api.refusal("POST", path, body)
    assert (status, code) == (400, "bad_request") and message in said
    assert api.get("/matches") == before and not api.get("/status")["draining"]


@pytest.mark.parametrize("query, message", [
    ("limt=1", 'did you mean "limit"?'), ("limit=ten", "limit: expected a whole number"), ("limit", "limit: expected"),
    ("limit=1&limit=2", "limit: it is given twice"), ("after=%ff", "after: expected one line"),
    ("limit=" + "9" * 30, "from 1 to 1000"),
])
def test_a_wrong_query_is_refused_with_its_cause(api, query, message):
    status, _, said = api.refusal("GET", f"/matches?{query}")
    assert status == 400 and message in said


def test_a_body_is_bounded_and_has_a_length(api):
    body = b'\xef\xbb\xbf{"private": true}\r\n'
    assert api.call("POST", "/matches", body.ljust(4096))["private"]
    assert api.refusal("POST", "/matches", body.ljust(4097))[:2] == (413, "body_too_large")
    chunked = {"Transfer-Encoding": "chunked"}
    assert api.refusal("POST", "/matches", b"2000\r\n" + b" " * 0x2000 + b"\r\n0\r\n\r\n", headers=chunked)[0] == 413


def head_of(method, path, *headers):
    return "\r\n".join([f"{method} /api/v1{path} HTTP/1.1", "Host: localhost", f"Authorization: Bearer {TOKEN}",
                        *headers, "", ""]).encode()


def answer_on(connection):
    with connection:
        head, body = connection.makefile("rb").read().split(b"\r\n\r\n", 1)
    return int(head.split()[1]), json.loads(body)


def test_a_post_needs_no_length_if_it_has_no_body(api):
    connection = api.server.dial()
    connection.sendall(head_of("POST", "/matches"))  # as from `curl -X POST`
    assert answer_on(connection)[0] == 201


def test_a_client_that_waits_to_be_asked_for_its_body_is_asked(api):
    connection = api.server.dial()
    connection.sendall(head_of("POST", "/matches", "Content-Length: 2", "Expect: 100-continue"))
    assert connection.recv(100) == b"HTTP/1.1 100 Continue\r\n\r\n"
    connection.sendall(b"{}")
    assert answer_on(connection)[0] == 201


def test_a_body_may_come_in_pieces_while_others_are_served(api):
    slow, abandoned = api.server.dial(), api.server.dial()
    before = api.get("/status")["matches"]
    for connection in slow, abandoned:
        connection.sendall(head_of("POST", "/matches", "Content-Length: 17") + b'{"priv')
    abandoned.close()
    assert api.get("/status")["matches"] == before
    slow.sendall(b'ate": true}')
    assert answer_on(slow)[1]["private"] and api.get("/status")["matches"] == before + 1


def test_callers_may_hang_up_or_say_more_before_their_answers(tmp_path):
    with administered(tmp_path, FIELD, "--data", tmp_path / "data") as (crowd, api):
        client = crowd.join()
        crowd.until(lambda: client.state == "playing")
        requests = [head_of("GET", "/results"), head_of("POST", f"/matches/{client.welcome['match']}/pause")]
        for request in requests * 20:
            for copies in 1, 2:
                with crowd.server.dial() as connection:
                    connection.sendall(request * copies)
        crowd.until(lambda: client.state == "paused")
        crowd.until(lambda: api.request("GET", "/results").status == 200)


def test_a_long_answer_reaches_a_slow_reader_whole(tmp_path):
    with administered(tmp_path, FIELD, "--max-load", 100) as (crowd, api):
        for _ in range(400):
            assert crowd.server.request("POST", "/api/v1/matches", token=TOKEN).status == 201
        # With a much smaller buffer, TCP can slow to a trickle, and the reply runs into the server's time-out.
        connection = crowd.server.dial(receive_buffer=4096)
        connection.sendall(head_of("GET", "/matches?limit=1000"))
        assert api.get("/status")["matches"] == 400
        assert len(answer_on(connection)[1]["matches"]) == 400


def test_a_chunked_body_and_an_offer_of_http_2_are_taken_as_dotnet_and_java_send_them(api):
    offer = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": "AAEAAEAAAAIAAAAB"}
    chunks = b'5\r\n{"pri\r\nc\r\nvate": true}\r\n0\r\n\r\n'
    assert api.request("POST", "/matches", chunks, headers={"Transfer-Encoding": "chunked"}).json["private"]
    assert api.request("POST", "/matches", {"private": True}, headers=offer).json["private"]
    assert api.request("GET", "/status", headers=offer).status == 200
