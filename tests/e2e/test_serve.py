"""`tickbox serve` and the SDK over real UDP: rounds, refusals, resuming and stopping."""

import signal

import pytest

from crowd import FIELD, Crowd, field_with, hosted
from plain_client import STATES
from programs import Lua, tickbox
from relay import Relay, loopback_socket

COIN = {"kind": "coin", "x": 200, "y": 105}
STATE_EVENT = 0


def test_sdk_clients_play_a_round_and_start_the_next(tmp_path):
    game = field_with(COIN, players={"min": 2}, round={"countdown": 0.1, "restart": 0.1, "score_to_win": 10},
                      on=Lua("{ enter = { game_over = function(match) print('won by', match.winner.name) end } }"))
    with hosted(tmp_path, game) as crowd:
        ann = crowd.join_sdk(name="Ann")
        assert ann.state == "lobby"
        bob = crowd.join_sdk(name="Bob")
        crowd.until(lambda: ann.state == "playing")
        ann.order("move", 1, 0)
        crowd.until(lambda: bob.round > 1 or bob.state == "game_over")
        ann.order("move", 0, 0)

        for client in ann, bob:
            crowd.until(lambda: sum(event.type == STATE_EVENT for event in client.events) >= 6)
            entered = [STATES[int(event.value)] for event in client.events if event.type == STATE_EVENT]
            assert entered[:6] == ["countdown", "playing", "game_over", "lobby", "countdown", "playing"]
        crowd.server.wait_for_log(r"won by\s+Ann")
        crowd.until(lambda: bob.state == "playing" and any(entity.kind == "coin" for entity in bob.entities))
        assert bob.round >= 2 and (bob.me.x, bob.me.score) == (100, 0)

        ann.order("leave")
        assert crowd.closing_of(ann)[0] == "left"
        crowd.until(lambda: [entity.name for entity in bob.entities if entity.kind == "player"] == ["Bob"])


@pytest.mark.parametrize("host", ["localhost", "0.0.0.0"])
def test_the_sdk_reaches_this_machine_by_its_other_names(tmp_path, host):
    with hosted(tmp_path, FIELD) as crowd:
        assert crowd.join_sdk(f"{host}:{crowd.server.port}", name="Ann").me.name == "Ann"


def test_the_sdk_gives_the_reason_for_each_refusal(tmp_path):
    with hosted(tmp_path, FIELD | {"players": {"max": 1}}, "--max-matches", 1) as crowd:
        code = crowd.join().welcome["match"]
        assert crowd.closing_of(crowd.connect_sdk(match=code)) == ("full", "the match is full")
        assert crowd.closing_of(crowd.connect_sdk()) == ("full", "the server is full: it is at its limit of matches")
        assert crowd.closing_of(crowd.connect_sdk(match="000000")) == (
            "no_such_match", "no such match: none has that code")
        with Relay(crowd.server.port, lambda datagram: datagram.replace(b"version\x01", b"version\x09")) as relay:
            assert crowd.closing_of(crowd.connect_sdk(relay.address)) == (
                "wrong_version", "wrong version: the server speaks protocol 1, and the client 9")


def test_the_sdk_times_out_on_a_server_that_does_not_answer():
    with loopback_socket() as silent, Crowd() as crowd:
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        assert crowd.closing_of(crowd.connect_sdk(address, timeout=0.1)) == (
            "timed_out", f"timed out: no answer from {address}")


@pytest.mark.parametrize("address", [":7777", "127.0.0.1:", "127.0.0.1:65536", "127.0.0.1:7x", "[::1]:7777"])
def test_the_sdk_says_what_an_address_should_look_like(address):
    with Crowd() as crowd:
        assert crowd.closing_of(crowd.connect_sdk(address)) == (
            "unreachable", f'expected an address such as example.com:7777, found "{address}"')


def test_the_sdk_resumes_as_the_same_player_when_its_port_changes(tmp_path):
    with hosted(tmp_path, field_with(COIN)) as crowd, Relay(crowd.server.port) as relay:
        client, watcher = crowd.join_sdk(relay.address), crowd.join(spectate=True)
        client.order("move", 1, 0)
        crowd.until(lambda: client.me.score == 10)
        you, resumes = client.you, client.resumes

        relay.change_port()
        crowd.until(lambda: client.resumes > resumes)
        client.order("move", -1, 0)
        crowd.until(lambda: client.me.x == 0)
        assert (client.you, client.me.score) == (you, 10)
        assert [player.id for player in watcher.all_of("player")] == [you]


def test_a_world_and_its_walls_arrive_in_datagrams_under_the_mtu(tmp_path):
    objects = Lua("""(function()
        local all = { { kind = "spawn", x = 0, y = 0 } }
        for n = 0, 4999 do
            all[#all + 1] = { kind = "wall", x = 50 + n % 100 * 9, y = 50 + n // 100 * 9, w = 3, h = 3 }
        end
        for n = 0, 999 do all[#all + 1] = { kind = "coin", x = 50 + n % 50 * 15, y = 600 + n // 50 * 15 } end
        return all
    end)()""")
    game = FIELD | {"world": {"w": 1000, "h": 1000}, "objects": objects}
    with hosted(tmp_path, game) as crowd, Relay(crowd.server.port) as relay:
        sdk, plain = crowd.join_sdk(relay.address), crowd.join()
        crowd.until(lambda: len(plain.all_of("coin")) == 1000 and len(sdk.entities) == 1002)
        coins = {(50 + n % 50 * 15, 600 + n // 50 * 15) for n in range(1000)}
        assert {coin.place for coin in plain.all_of("coin")} == coins
        assert {(entity.x, entity.y) for entity in sdk.entities if entity.kind == "coin"} == coins
        assert set(plain.walls) == {(50 + n % 100 * 9, 50 + n // 100 * 9, 3, 3) for n in range(5000)}
        assert sdk.walls == 5000
        assert 1200 < max(relay.sizes) <= 1400


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_stopping_tells_every_client_and_exits_with_0(tmp_path, number):
    with hosted(tmp_path, FIELD, "--drain-timeout", 0) as crowd:
        sdk, plain, unseated = crowd.join_sdk(), crowd.join(), crowd.connect("list")
        crowd.until(lambda: unseated.matches)
        crowd.server.process.send_signal(number)
        for told in crowd.bye_of(plain), crowd.bye_of(unseated), crowd.closing_of(sdk):
            assert told == ("shutdown", "the server is shutting down")
        crowd.until(lambda: crowd.server.process.poll() is not None)
        assert crowd.server.process.returncode == 0


def test_a_port_in_use_is_named():
    with loopback_socket() as other:
        port = other.getsockname()[1]
        said = tickbox("serve", "coins", "--port", port, status=1).stderr
    assert f"UDP port {port} on 127.0.0.1 is already in use" in said


def test_a_script_error_ends_that_match_alone(tmp_path):
    game = """local function explode() error("no such spell") end
        return { world = { w = 99, h = 99 }, kinds = { player = { w = 9, h = 9 } },
                 on = { message = function() explode() end } }"""
    with hosted(tmp_path, game) as crowd:
        culprit, bystander = crowd.join(), crowd.join(create=True)
        witness = crowd.join_sdk()
        culprit.send("message", name="cast")
        assert crowd.bye_of(culprit) == crowd.closing_of(witness) == ("match_failed", "game.lua:1: no such spell")
        crowd.server.wait_for_log(r"closed: .*game.lua:1: no such spell\n(.*\n)*? +.*game.lua:3")
        crowd.play_ticks(bystander, 3)
        assert not bystander.bye
