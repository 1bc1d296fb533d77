"""The limits on a client and on its address, over both transports: each one's setting, refusal and counter."""

import re

import msgpack
import pytest

from hostile import Browser, RawPeer, address, expect, outcome, packed, refusals, wait_for_refusals
from programs import ROOT, Lua, tickbox, write_game
from serving import Server, wait_until
from web import QUIET_GAME

ONE, OTHER = address(0), address(1)


@pytest.fixture(params=["udp", "websocket"])
def dial(request):
    return Browser if request.param == "websocket" else lambda server, source: RawPeer(server, source).link()


def linked(dial, server, source):
    client = dial(server, source)
    assert outcome(client, "list") == "matches"
    return client


def test_connections_of_one_address_are_limited_and_come_back(dial):
    with Server("coins", "--max-address-connections", 2) as server:
        held = [linked(dial, server, source) for source in [ONE] * 2 + [OTHER] + ["127.0.0.1"] * 3]
        assert "2 connections from one address" in expect(dial(server, ONE), "bye")["reason"]
        assert refusals(server) == {"address_connections": 1}
        held[0].hang_up()
        wait_until(lambda: outcome(dial(server, ONE)) == "welcome")


def test_a_seat_counts_against_its_address_while_its_player_is_away():
    with Server("coins", "--max-address-connections", 2, "--threads", 2) as server:
        for _ in range(2):
            dropped = Browser(server, ONE)
            welcome = expect(dropped.say(packed("join", create=True)), "welcome")
            dropped.socket.shutdown()
        wait_until(lambda: "those away" in expect(Browser(server, ONE).say(packed("join")), "bye")["reason"])
        back = Browser(server, ONE)
        assert outcome(back, match=welcome["match"], resume=welcome["resume"]) == "welcome"
        assert outcome(back, "leave") == "left"
        wait_until(lambda: outcome(Browser(server, ONE)) == "welcome")


def test_an_address_has_one_limit_over_both_transports_and_all_threads():
    with Server("coins", "--max-address-connections", 2, "--threads", 2) as server:
        held = [linked(Browser, server, ONE)]
        server.port = int(server.wait_for_output(r"UDP ports: (\d+)")[1])
        held.append(RawPeer(server, ONE).link())
        assert outcome(held[1], "list") == "matches"
        assert outcome(Browser(server, ONE)) == "rate_limited"


@pytest.mark.parametrize("spare, limited, spared", [("none", "127.0.0.1", None), ("127.1.0.0/31", OTHER, ONE)])
def test_which_addresses_are_spared_can_be_set(spare, limited, spared):
    with Server("coins", "--max-address-joins", 1, "--spare", spare) as server:
        assert [outcome(RawPeer(server, limited).link()) for _ in range(2)] == ["welcome", "rate_limited"]
        if spared:
            assert [outcome(RawPeer(server, spared).link()) for _ in range(2)] == ["welcome"] * 2


def test_joins_of_one_address_are_limited_even_if_it_leaves(dial):
    with Server("coins", "--max-address-joins", 2) as server:
        for expected in "welcome", "welcome", "rate_limited":
            client = dial(server, ONE)
            assert outcome(client) == expected
            client.hang_up()
        assert outcome(dial(server, OTHER)) == "welcome"
        assert refusals(server)["address_joins"] == 1


def test_lists_of_one_address_are_limited_over_all_its_connections(dial):
    with Server("coins", "--max-address-joins", 1) as server:
        assert [outcome(dial(server, ONE), "list") for _ in range(5)] == ["matches"] * 4 + ["rate_limited"]
        assert outcome(dial(server, OTHER), "list") == "matches"
        assert outcome(dial(server, ONE)) == "welcome"


def test_after_its_wrong_codes_an_address_cannot_tell_a_right_one(dial):
    with Server("coins", "--max-address-guesses", 2, "--silence-timeout", 25) as server:
        host = dial(server, OTHER)
        code = expect(host.say(packed("join", create=True)), "welcome")["match"]
        assert [outcome(dial(server, ONE), match=code) for _ in range(3)] == ["welcome"] * 3
        assert outcome(dial(server, ONE), match="AAAAAA") == "no_such_match"
        assert outcome(dial(server, ONE), match="CCCCCC", resume=bytes(16)) == "cannot_resume"
        for keys in {"match": "BBBBBB"}, {"match": code}, {"match": code, "spectate": True}:
            assert outcome(dial(server, ONE), **keys) == "rate_limited"
        assert refusals(server)["address_guesses"] == 3
        assert outcome(dial(server, ONE)) == outcome(dial(server, OTHER), match=code) == "welcome"


def test_the_sizes_of_a_message_and_of_a_name_are_limited(dial):
    with Server("coins", "--max-message-size", 100, "--max-name-size", 4) as server:
        padding = 100 - len(packed("join", padding="x" * 40)) + 40
        assert outcome(dial(server, ONE), padding="x" * padding) == "welcome"
        assert outcome(dial(server, ONE), padding="x" * (padding + 1)) == "bad_request"
        assert outcome(dial(server, ONE), name="four") == "welcome"
        assert outcome(dial(server, ONE), name="seven") == "bad_request"
        assert refusals(server) == {"message_size": 1, "name": 1}


def test_too_many_inputs_are_dropped_and_too_many_messages_disconnect(dial):
    with Server("coins", "--max-message-rate", 5, "--max-input-rate", 10) as server:
        client = dial(server, ONE)
        assert outcome(client) == "welcome"
        for _ in range(200):
            client.say(msgpack.packb([0, 0, 0, 0, 0, []]))
        assert outcome(client, "list") == "matches"
        assert 100 < refusals(server)["input_rate"] <= 180
        for _ in range(30):
            client.say(packed("ready"))
        assert expect(client, "bye")["code"] == "too_many_messages"
        assert refusals(server)["message_rate"] == 1


def test_the_silent_are_timed_out_before_and_after_joining():
    with Server("coins", "--join-timeout", 1, "--silence-timeout", 1) as server:
        clients = [Browser(server, ONE), RawPeer(server, ONE).link(), Browser(server, ONE), RawPeer(server, ONE).link()]
        assert [outcome(client) for client in clients[:2]] == ["welcome"] * 2
        assert [expect(client, "bye")["code"] for client in clients] == ["timed_out"] * 4
        assert refusals(server) == {"join_timeout": 2, "silence": 2}


def test_clients_and_matches_are_limited(dial):
    with Server("coins", "--max-clients", 2, "--max-matches", 1) as server:
        clients = [dial(server, ONE) for _ in range(4)]
        assert [outcome(client, create=index == 1) for index, client in enumerate(clients)] == ["welcome", "full"] * 2
        assert refusals(server) == {"matches": 1, "clients": 1}


def test_a_client_that_takes_no_events_is_dropped(tmp_path):
    chatter = Lua('function(match) for _ = 1, 20 do match:send("noise", ("x"):rep(400)) end end')
    with Server(write_game(tmp_path, QUIET_GAME | {"on": {"tick": chatter}}), "--max-queued", 128 << 10) as server:
        client = RawPeer(server, ONE).link()
        assert outcome(client) == "welcome"
        assert expect(client, "bye")["code"] == "too_slow"
        wait_for_refusals(server, queued=1)


def test_the_limits_page_has_each_flag_with_its_default_and_each_counter():
    page = (ROOT / "docs/limits.md").read_text()
    documented = dict(re.findall(r"^\|[^|]+\| `(--[a-z-]+)` \| ([\d,]+)", page, re.MULTILINE))
    usage = re.sub(r"\n {8,}", " ", tickbox("serve", "--help").stdout)
    defaults = dict(re.findall(r"^  (--[a-z-]+) .*\(default (\d+)", usage, re.MULTILINE))
    table = re.findall(r'ROW\(\w+, "([a-z-]+)"', (ROOT / "server/hub/limits.h").read_text())
    assert len(table) > 15 and {f"--{flag}" for flag in table} <= set(documented)
    assert {flag: text.replace(",", "") for flag, text in documented.items()} == {
        flag: defaults.get(flag) for flag in documented}
    with Server("coins") as server:
        labels = {name.split('"')[1] for name in server.metrics() if name.startswith("tickbox_refusals_total")}
    last_cells = " ".join(re.findall(r"\| ((?:`\w+`,? )+)\|$", page, re.MULTILINE))
    assert set(re.findall(r"\w+", last_cells)) == labels
