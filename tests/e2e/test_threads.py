"""Several workers: a client reaches its match whichever has it."""

from collections import Counter

import pytest

from crowd import FIELD, Crowd
from programs import tickbox, write_game
from serving import Server
from web import BareClient

PAIRS = FIELD | {"players": {"max": 2}}


@pytest.fixture
def crowd(tmp_path):
    with Server(write_game(tmp_path, PAIRS), "--threads", 3) as server, Crowd(server) as crowd:
        yield crowd


def one_match_on_each(crowd):
    hosts = [crowd.join(create=True) for _ in range(3)]
    assert len({host.port for host in hosts}) == 3
    return hosts


def test_a_rush_is_spread_over_the_workers_and_overfills_no_match(crowd):
    clients = [crowd.connect() for _ in range(12)]
    crowd.until(lambda: all(client.round for client in clients))
    assert set(Counter(client.welcome["match"] for client in clients).values()) == {2}
    assert len({client.port for client in clients}) == 3
    lister = crowd.connect("list", port=clients[-1].port)
    listed = dict(crowd.until(lambda: lister.matches)["items"])
    assert {code: numbers[1] for code, numbers in listed.items()} == {client.welcome["match"]: 2 for client in clients}


def test_a_code_works_at_any_port_and_by_any_transport(crowd):
    first, second, third = one_match_on_each(crowd)
    assert crowd.join(port=third.port, match=first.welcome["match"].lower()).port == first.port
    assert crowd.join_sdk(match=second.welcome["match"]).code == second.welcome["match"]
    browser = BareClient(crowd.server).join(match=third.welcome["match"])
    assert browser.welcome["match"] == third.welcome["match"] and browser.next_tick() >= 0
    for host in first, second, third:
        crowd.until(lambda: len(host.all_of("player")) == 2)
        assert crowd.refusal(match=host.welcome["match"]) == ("full", "the match is full")


def test_a_seat_is_resumed_through_the_first_port_and_by_websocket(crowd):
    for host in one_match_on_each(crowd):
        keys = {"match": host.welcome["match"], "resume": host.welcome["resume"]}
        again = crowd.join(**keys)
        assert (again.port, again.setup["id"]) == (host.port, host.setup["id"])
        assert BareClient(crowd.server).join(**keys).setup["id"] == host.setup["id"]
        assert crowd.refusal(**keys | {"resume": bytes(16)})[0] == "cannot_resume"


def test_the_limit_on_clients_is_the_whole_servers(tmp_path):
    with Server(write_game(tmp_path, PAIRS), "--threads", 3, "--max-clients", 3) as server, Crowd(server) as crowd:
        one_match_on_each(crowd)
        assert crowd.refusal() == ("full", "the server is full")


def test_a_busy_worker_opens_no_match_and_keeps_its_own_going(tmp_path):
    heavy = """return { world = { w = 99, h = 99 }, kinds = { player = { w = 9, h = 9 } }, round = { countdown = 0 },
               on = { tick = function() for _ = 1, 300000 do end end } }"""
    with Server(write_game(tmp_path, heavy), "--max-load", 1) as server, Crowd(server) as crowd:
        player = crowd.join()
        crowd.play_ticks(player, 60)
        code, reason = crowd.refusal(create=True)
        assert code == "full" and "too busy" in reason
        assert crowd.join().welcome["match"] == player.welcome["match"]


def test_a_rush_on_a_fresh_server_opens_only_the_matches_that_fit(tmp_path):
    heavy = """return { world = { w = 99, h = 99 }, kinds = { player = { w = 9, h = 9 } }, round = { countdown = 60 },
               on = { tick = function() for _ = 1, 900000 do end end } }"""
    with Server(write_game(tmp_path, heavy), "--max-load", 10) as server, Crowd(server) as crowd:
        clients = [crowd.connect(create=True) for _ in range(20)]
        crowd.until(lambda: all(client.round or client.bye for client in clients))
        assert any(client.round for client in clients)
        assert any(client.bye and "too busy" in client.bye["reason"] for client in clients)


@pytest.mark.parametrize("ports", ["7000", "7000,7001,7002", "7000,", "7000,70000", "a,b"])
def test_public_ports_are_one_for_each_thread(ports):
    done = tickbox("serve", "coins", "--port", 0, "--http-port", 0, "--threads", 2, "--public-ports", ports, status=1)
    assert "a port for each of 2 threads" in done.stderr
