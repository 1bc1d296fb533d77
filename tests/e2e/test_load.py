"""`tickbox-load`: what it prints and how it exits. Nothing here depends on how fast the machine is."""

import json
import re
import signal
import subprocess
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from crowd import FIELD, Crowd, hosted
from programs import BUILD, run
from relay import loopback_socket
from serving import PATIENCE, Server


@contextmanager
def loading(crowd, *flags):
    """Runs it until the block ends, and then stops it as Ctrl-C does."""
    command = [BUILD / "tickbox-load", crowd.server.address, "--seconds", str(PATIENCE), *map(str, flags)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8") as process:
        load = SimpleNamespace(process=process)
        try:
            yield load
        finally:
            process.send_signal(signal.SIGINT)
            load.output, load.messages = process.communicate(timeout=PATIENCE)


def wait_for_progress(load, pattern):
    assert any(re.fullmatch(pattern, line.strip()) for line in load.process.stderr), f"no line like {pattern}"


def all_playing(players):
    return rf"\d+ s  {players}/{players} connected  delivered [\d.]+  [1-9]\d* B/s a player  input [1-9]\d* ms"


@pytest.mark.parametrize("game", ["coins", "crossing", "platformer", "shooter"])
def test_it_plays_each_bundled_game(game):
    with Server(game) as server, loading(Crowd(server), "--players", 6, "--json") as load:
        wait_for_progress(load, all_playing(6))
    report = json.loads(load.output)
    assert load.process.returncode == 0, load.messages
    assert set(report) >= {"players", "connected", "disconnects", "refused", "resumes", "seconds", "delivered",
                           "bytes_per_player_s", "corrections", "late_inputs", "input_latency_ms"}
    assert (report["players"], report["connected"], report["disconnects"], report["refused"]) == (6, 6, 0, 0)
    assert 0 < report["delivered"] <= 1 and 0 <= report["corrections"] <= 1 and report["bytes_per_player_s"] > 0
    assert 0 < report["input_latency_ms"]["p50"] <= report["input_latency_ms"]["p99"]
    assert server.log.count('" left') == 6


def test_its_players_get_ready_move_and_feel_the_added_latency(tmp_path):
    with hosted(tmp_path, FIELD | {"players": {"ready": True}}) as crowd:
        host = crowd.join(create=True)
        with loading(crowd, "--players", 2, "--match", host.welcome["match"], "--latency", 80, "--json") as load:
            crowd.until(lambda: host.round.players == 3)
            host.send("ready", on=True)
            crowd.until(lambda: sum(player.place != (100, 100) for player in host.all_of("player")) == 2)
            wait_for_progress(load, all_playing(2))
    assert json.loads(load.output)["input_latency_ms"]["p50"] >= 80


def test_refused_players_are_counted_with_their_reason(tmp_path):
    with hosted(tmp_path, FIELD, "--max-clients", 2) as crowd, loading(crowd, "--players", 3) as load:
        wait_for_progress(load, r".* 2/3 connected .* input [1-9]\d* ms")
    assert load.process.returncode == 1
    assert "2 of 3 (1 refused, 0 disconnected" in load.output
    assert "1 of the players: the server is full" in load.messages


def test_it_ends_early_when_the_server_stops(tmp_path):
    with hosted(tmp_path, FIELD) as crowd, loading(crowd, "--players", 2, "--json") as load:
        wait_for_progress(load, all_playing(2))
        crowd.server.stop()
        assert load.process.wait(PATIENCE) == 1
    report = json.loads(load.output)
    assert (report["connected"], report["disconnects"]) == (0, 2) and report["seconds"] < PATIENCE
    assert "2 of the players: the server is shutting down" in load.messages


def test_a_server_that_does_not_answer_is_a_failure():
    with loopback_socket() as silent:
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        done = run("tickbox-load", address, "--players", 2, "--seconds", 0.1, "--json", status=1)
    assert json.loads(done.stdout)["connected"] == 0
    assert f"2 of the players: no answer from {address}" in done.stderr


@pytest.mark.parametrize("arguments", [[], ["--players", 0], ["--loss", 101], ["--seconds", "nan"], ["--fast"]])
def test_wrong_usage_exits_with_2(arguments):
    assert "See 'tickbox-load --help'" in run("tickbox-load", *arguments, status=2).stderr
