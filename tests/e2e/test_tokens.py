"""Join tokens from an independent library, over WebSocket and through the SDK; and the secrets that sign them."""

import base64
import json
import os
import signal
import time

import jwt
import pytest

from crowd import FIELD, Crowd
from programs import tickbox, write_game
from sdk import luajit
from serving import Server, wait_until
from tokens import SECRET, mint
from web import BareClient

NEXT_SECRET = "the second secret: 81d6e07f5ab94c32bd"
GAME = FIELD | {"teams": ["red", "blue"]}


def altered():
    header, _, signature = mint().split(".")
    payload = json.dumps({"sub": "admin", "exp": time.time() + 600}).encode()
    return ".".join([header, base64.urlsafe_b64encode(payload).decode().rstrip("="), signature])


def guarded_server(folder):
    (folder / "secret").write_text(f"\ufeff{SECRET}\r\n", encoding="utf-8")
    return Server(write_game(folder / "game", GAME), "--secret-file", folder / "secret")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with guarded_server(tmp_path_factory.mktemp("guarded")) as running:
        yield running
    assert SECRET not in running.log + running.output and "eyJ" not in running.log


@pytest.fixture
def crowd(server):
    with Crowd(server) as made:
        yield made


def answer_by_websocket(crowd, token, **keys):
    """The refusal's code and reason, or None."""
    client = BareClient(crowd.server)
    client.send("join", token=token, **keys)
    answer = client.receive()
    client.socket.close()
    return None if answer["type"] == "welcome" else (answer["code"], answer["reason"])


def answer_by_sdk(crowd, token):
    client = crowd.connect_sdk(**({"token": token} if token else {}))
    crowd.until(lambda: client.status != "connecting")
    return None if client.status == "connected" else crowd.closing_of(client)


BOTH_WAYS = pytest.mark.parametrize("answer", [answer_by_websocket, answer_by_sdk])


@BOTH_WAYS
def test_a_token_admits_once(crowd, answer):
    token = mint()
    assert answer(crowd, token) is None
    assert answer_by_websocket(crowd, token)[0] == answer_by_sdk(crowd, token)[0] == "token_reused"


@BOTH_WAYS
@pytest.mark.parametrize("make, code, words", [
    (lambda: None, "token_required", "token"),
    (lambda: mint(exp=time.time() - 2), "token_expired", "expired"),
    (altered, "token_invalid", "signature"),
    (lambda: mint(NEXT_SECRET), "token_invalid", "signature"),
    (lambda: mint(None, "none"), "token_invalid", "HS256"),
    (lambda: mint(SECRET, "HS512"), "token_invalid", "HS256"),
    (lambda: mint(exp=None), "token_invalid", '"exp" is missing'),
    (lambda: "not a token", "token_invalid", "malformed"),
], ids=["missing", "expired", "altered", "wrongly signed", "alg none", "HS512", "for ever", "malformed"])
def test_a_bad_token_is_refused_with_its_reason(crowd, answer, make, code, words):
    refusal = answer(crowd, make())
    assert refusal[0] == code and words in refusal[1]


def test_the_claims_overrule_what_the_client_asks_for(crowd):
    host = crowd.join_sdk(token=mint(sub=7), create=True)
    assert host.me.name == "7"
    guests = [crowd.join_sdk(token=mint(sub=f"guest-{n}", name="Zoë", match=host.code, team="blue"), name="Admin")
              for n in range(3)]
    assert [(guest.code, guest.me.name, guest.me.team) for guest in guests] == [(host.code, "Zoë", 2)] * 3
    watcher = crowd.join_sdk(token=mint(match=host.code, spectate=True))
    assert (watcher.code, watcher.you) == (host.code, 0)
    assert answer_by_websocket(crowd, mint(), match=host.code, spectate=True)[0] == "token_invalid"
    assert "green" in answer_by_websocket(crowd, mint(team="green"))[1]


def test_a_token_implies_encryption_and_the_sdk_keeps_it_from_plaintext(crowd):
    token = mint()
    assert crowd.refusal(token=token)[0] == "encryption_required"
    assert crowd.closing_of(crowd.connect_sdk(plaintext=True))[0] == "encryption_required"
    code, reason = crowd.closing_of(crowd.connect_sdk(token=token, plaintext=True))
    assert code == "bad_request" and "plaintext" in reason


def test_the_largest_join_fits_a_sealed_packet(crowd):
    token = next(token for size in range(500, 0, -1) if len(token := mint(padding="x" * size)) <= 768)
    assert len(token) > 764 and crowd.join_sdk(token=token, name="n" * 32)
    assert crowd.closing_of(crowd.connect_sdk(token=token + "four")) == ("bad_request", "a token is at most 768 bytes")


def test_the_secret_is_replaced_while_a_player_plays(tmp_path):
    with guarded_server(tmp_path) as server, Crowd(server) as crowd:
        player = crowd.join_sdk(token=mint())
        (tmp_path / "secret").write_text(f"{NEXT_SECRET}\n{SECRET}\n")
        wait_until(lambda: answer_by_websocket(crowd, mint(NEXT_SECRET)) is None, step=lambda: time.sleep(0.1))
        assert answer_by_websocket(crowd, mint(SECRET)) is None

        (tmp_path / "secret").write_text("hunter2")
        server.wait_for_log("too short")
        assert answer_by_websocket(crowd, None)[0] == "token_required"
        assert answer_by_websocket(crowd, mint(NEXT_SECRET)) is None

        (tmp_path / "secret").write_text(NEXT_SECRET)
        wait_until(lambda: answer_by_websocket(crowd, mint(SECRET)), step=lambda: time.sleep(0.1))
        assert answer_by_websocket(crowd, mint(NEXT_SECRET)) is None
        assert (player.status, player.resumes) == ("connected", 0)
    assert not any(secret in server.log + server.output for secret in (SECRET, NEXT_SECRET, "hunter2"))


def test_the_lua_module_passes_a_token_and_a_pin_and_hears_a_notice(tmp_path):
    with guarded_server(tmp_path) as server:
        pin = server.wait_for_output(r"public key.*: (\w+)")[1]
        assert luajit(f"""
            local client = join {{ address = "{server.address}", token = "{mint(sub="user-1")}", server_key = "{pin}" }}
            print(client:you().name, client:notice())
            wait_until(function() return client:match().state == "playing" end, client)
            os.execute("kill -{signal.SIGTERM.value} {server.process.pid}")
            wait_until(function() return client:notice() end, client)
            print((select(2, client:notice())))""") == "user-1\tnil\ndraining\n"


def test_the_command_mints_what_the_library_and_the_server_accept(crowd):
    environment = os.environ | {"TICKBOX_SECRET": f"{SECRET}\n{NEXT_SECRET}"}
    flags = ["--player", "ada", "--name", "Ada", "--team", "red", "--match", "ABCDEF", "--spectate", "--expires-in", 90]
    claims = jwt.decode(tickbox("token", *flags, env=environment).stdout.strip(), SECRET, ["HS256"])
    assert claims.pop("jti") and claims.pop("exp") == pytest.approx(time.time() + 90, abs=30)
    assert claims == {"sub": "ada", "name": "Ada", "team": "red", "match": "ABCDEF", "spectate": True}
    assert answer_by_sdk(crowd, tickbox("token", "--player", "ada", env=environment).stdout.strip()) is None


@pytest.mark.parametrize("arguments, secret, status, words", [
    (["token"], SECRET, 2, "--player"),
    (["token", "--player", "a\nb"], SECRET, 2, "printable"),
    (["token", "--player", "a"], None, 2, "TICKBOX_SECRET"),
    (["token", "--player", "a"], "hunter2", 1, "too short"),
    (["serve", "coins", "--port", 0, "--http-port", 0], "", 1, "empty"),
])
def test_a_command_says_what_it_lacks(arguments, secret, status, words):
    done = tickbox(*arguments, status=status, env=os.environ | ({} if secret is None else {"TICKBOX_SECRET": secret}))
    assert words in done.stderr and "hunter2" not in done.stderr and done.stdout == ""
