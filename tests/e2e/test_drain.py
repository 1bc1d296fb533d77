"""SIGTERM lets rounds finish, and says why."""

import signal
import socket
import sqlite3
from contextlib import closing

import pytest

from admin_api import administered
from crowd import FIELD, field_with, hosted

SHUTDOWN = ("shutdown", "the server is shutting down")
ONE_COIN = field_with({"kind": "coin", "x": 200, "y": 105}, round={"countdown": 0, "score_to_win": 10})


def playing(crowd, **keys):
    client = crowd.join(**keys)
    crowd.until(lambda: client.state == "playing")
    return client


def begin_drain(crowd, client):
    crowd.server.process.send_signal(signal.SIGTERM)
    return crowd.until(lambda: client.notice)


def is_listening(server):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", server.http_port)) == 0


def assert_exits_with_0(crowd):
    crowd.until(lambda: crowd.server.process.poll() is not None)
    assert crowd.server.process.returncode == 0


@pytest.mark.parametrize("restart", [0, 60])
def test_a_round_is_played_to_its_end_and_no_other_starts(tmp_path, restart):
    game = ONE_COIN | {"round": ONE_COIN["round"] | {"restart": restart}}
    with hosted(tmp_path, game, "--threads", 2, "--data", tmp_path / "data") as crowd:
        first, second = playing(crowd), playing(crowd, create=True)
        notice = begin_drain(crowd, first)
        assert notice["code"] == "draining" and 119_000 < notice["grace_ms"] <= 120_000
        assert crowd.refusal() == crowd.refusal(match=first.welcome["match"]) == SHUTDOWN
        for client in first, second:
            assert crowd.server.process.poll() is None
            client.move = (1, 0)
            assert crowd.bye_of(client) == SHUTDOWN
            assert [event.value for event in client.events_of("state")].count(4) == 1
        assert_exits_with_0(crowd)


def test_a_result_that_waits_for_the_disk_is_still_told(tmp_path):
    """By then the match is in its next lobby, which would close at once."""
    game = ONE_COIN | {"round": ONE_COIN["round"] | {"restart": 0}, "players": {"ready": True}}
    with hosted(tmp_path, game, "--data", tmp_path / "data") as crowd, \
            closing(sqlite3.connect(tmp_path / "data/results.sqlite", isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        client = crowd.join()
        client.send("ready", on=True)
        client.move = (1, 0)
        crowd.until(lambda: crowd.server.metrics()["tickbox_results_waiting"])
        crowd.play_ticks(client, 3)
        begin_drain(crowd, client)
        other.execute("ROLLBACK")
        assert crowd.bye_of(client) == SHUTDOWN
        assert [event.value for event in client.events_of("state")].count(4) == 1
        assert_exits_with_0(crowd)


def test_a_first_signal_leaves_a_drain_from_the_api_to_run(tmp_path):
    with administered(tmp_path, FIELD) as (crowd, api):
        client = playing(crowd)
        api.post("/drain")
        crowd.server.process.send_signal(signal.SIGTERM)
        last = client.tick + 20
        crowd.until(lambda: client.tick > last or client.bye)
        assert not client.bye


def test_a_player_can_resume_meanwhile_and_is_warned_again(tmp_path):
    with hosted(tmp_path, FIELD) as crowd:
        client = playing(crowd)
        begin_drain(crowd, client)
        again = crowd.join(match=client.welcome["match"], resume=client.welcome["resume"])
        assert again.notice["code"] == "draining"


def test_a_lobby_does_not_hold_it_up(tmp_path):
    with hosted(tmp_path, FIELD | {"players": {"min": 2}}) as crowd:
        client = crowd.join()
        crowd.server.process.send_signal(signal.SIGTERM)
        assert crowd.bye_of(client) == SHUTDOWN
        assert_exits_with_0(crowd)


def test_an_endless_round_is_cut_at_the_deadline(tmp_path):
    with hosted(tmp_path, FIELD, "--drain-timeout", 1) as crowd:
        client = playing(crowd)
        before = client.tick
        begin_drain(crowd, client)
        assert crowd.bye_of(client) == SHUTDOWN and client.tick > before + 30
        assert_exits_with_0(crowd)


@pytest.mark.parametrize("second", [signal.SIGTERM, signal.SIGINT])
def test_a_second_signal_stops_it_at_once(tmp_path, second):
    with hosted(tmp_path, FIELD) as crowd:
        client = playing(crowd)
        begin_drain(crowd, client)
        crowd.server.process.send_signal(second)
        assert crowd.bye_of(client) == SHUTDOWN
        assert_exits_with_0(crowd)


def test_a_second_signal_does_not_wait_for_a_disk_that_refuses(tmp_path):
    game = FIELD | {"round": {"countdown": 0, "time_limit": 0.1, "restart": 60}}
    with hosted(tmp_path, game, "--data", tmp_path / "data") as crowd, \
            closing(sqlite3.connect(tmp_path / "data/results.sqlite", isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        client = crowd.join()
        crowd.until(lambda: client.state == "game_over")
        begin_drain(crowd, client)
        crowd.until(lambda: not is_listening(crowd.server))
        crowd.server.process.send_signal(signal.SIGTERM)
        assert_exits_with_0(crowd)
        assert "never stored" not in crowd.server.log
