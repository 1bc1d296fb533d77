"""`tickbox-load`: what it prints and how it exits. Nothing here depends on how fast the machine is."""

import re
import resource
import signal
import time

import pytest

from crowd import FIELD, hosted
from loading import all_playing, http_address, load, loading, wait_for_progress
from programs import run, tickbox
from relay import loopback_socket
from serving import PATIENCE, Server, wait_until

KEYS = {"players", "connected", "disconnects", "refused", "resumes", "joins", "leaves", "websockets", "seconds",
        "delivered", "bytes_per_player_s", "upstream_per_player_s", "corrections", "late_inputs", "input_latency_ms",
        "tester", "reasons", "broken", "passed", "verdict", "warnings"}


@pytest.mark.slow
@pytest.mark.parametrize("game", ["coins", "crossing", "platformer", "shooter", "football", "asteroids"])
def test_it_plays_each_bundled_game(game):
    with Server(game) as server, loading(server.address, "--players", 6, "--json") as tester:
        wait_for_progress(tester, all_playing(6))
    report = tester.report
    assert tester.process.returncode == 0, tester.messages
    assert set(report) == KEYS
    assert (report["players"], report["connected"], report["disconnects"], report["refused"]) == (6, 6, 0, 0)
    assert 0 < report["delivered"] <= 1 and 0 <= report["corrections"] <= 1 and report["bytes_per_player_s"] > 0
    assert 0 < report["input_latency_ms"]["p50"] <= report["input_latency_ms"]["p99"]
    assert server.log.count('" left') == 6


def test_its_players_get_ready_move_and_feel_the_added_latency(tmp_path):
    with hosted(tmp_path, FIELD | {"players": {"ready": True}}) as crowd:
        host = crowd.join(create=True)
        with loading(crowd.server.address, "--players", 2, "--match", host.welcome["match"], "--latency", 80,
                     "--json") as tester:
            crowd.until(lambda: host.round.players == 3)
            host.send("ready", on=True)
            crowd.until(lambda: sum(player.place != (100, 100) for player in host.all_of("player")) == 2)
            wait_for_progress(tester, all_playing(2))
    assert tester.report["input_latency_ms"]["p50"] >= 80


def test_refused_players_are_counted_with_their_reason(tmp_path):
    with hosted(tmp_path, FIELD, "--max-clients", 2) as crowd, loading(crowd.server.address, "--players", 3) as tester:
        wait_for_progress(tester, r".* 2/3 connected .* input [1-9]\d* ms")
    assert tester.process.returncode == 1
    assert "2 of 3 (1 refused, 0 disconnected" in tester.output
    assert "1 of the players: the server is full" in tester.messages


def test_it_ends_early_when_the_server_stops(tmp_path):
    with hosted(tmp_path, FIELD) as crowd, loading(crowd.server.address, "--players", 2, "--json") as tester:
        wait_for_progress(tester, all_playing(2))
        crowd.server.stop()
        assert tester.process.wait(PATIENCE) == 1
    report = tester.report
    assert (report["connected"], report["disconnects"]) == (0, 2) and report["seconds"] < PATIENCE
    assert "2 of the players: the server is shutting down" in tester.messages


def test_a_server_that_does_not_answer_is_a_failure():
    with loopback_socket() as silent:
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        report, messages = load(address, "--players", 2, "--seconds", 0.1, status=1)
    assert report["connected"] == 0
    assert f"2 of the players: no answer from {address}" in messages


def test_a_ramp_spreads_the_joins():
    with Server("coins") as server:
        started = time.monotonic()
        with loading(server.address, "--players", 4, "--ramp", 1.2):
            server.wait_for_log('"load-4" joined')
            assert time.monotonic() - started >= 0.9


def test_threads_share_the_players_and_add_up_their_figures():
    with Server("coins") as server, loading(server.address, "--players", 7, "--threads", 3, "--json") as tester:
        wait_for_progress(tester, all_playing(7))
    assert sorted(re.findall(r'"load-(\d)" joined', server.log)) == list("1234567")
    assert (tester.report["connected"], tester.report["joins"], server.log.count('" left')) == (7, 7, 7)


def test_churn_replaces_players_and_ends_with_all_of_them_there():
    with Server("coins") as server, loading(server.address, "--players", 5, "--churn", 30000, "--json") as tester:
        wait_until(lambda: server.log.count('" left') >= 20)
    report = tester.report
    assert tester.process.returncode == 0 and report["connected"] == 5
    assert report["leaves"] >= 20
    assert report["joins"] == report["leaves"] + 5 == server.log.count('" joined') == server.log.count('" left')


def test_a_reconnect_gets_the_same_seat_back():
    with Server("coins") as server, loading(server.address, "--players", 3, "--reconnects", 60000, "--json") as tester:
        wait_for_progress(tester, r".* 0/3 connected .*")
    assert tester.process.returncode == 0 and tester.report["resumes"] >= 3
    assert tester.report["joins"] == server.log.count('" joined') == 3


@pytest.mark.slow
def test_a_reconnect_that_the_game_does_not_allow_is_a_disconnect(tmp_path):
    with hosted(tmp_path, FIELD | {"players": {"grace": 0}}) as crowd:
        report, _ = load(crowd.server.address, "--players", 2, "--reconnects", 60000, "--seconds", PATIENCE, status=1)
    assert (report["disconnects"], report["resumes"]) == (2, 0)


def test_spectators_are_counted_apart_and_move_on_when_their_match_closes(tmp_path):
    with hosted(tmp_path, FIELD) as crowd:
        with loading(crowd.server.address, "--players", 1, "--spectators", 2, "--churn", 20000, "--json") as tester:
            crowd.until_logged('"watch-2" joined to watch', times=3)
    watchers = tester.report["spectators"]
    assert tester.process.returncode == 0 and tester.report["connected"] == 1
    assert (watchers["asked"], watchers["connected"]) == (2, 2) and watchers["bytes_per_s"] > 0


def test_a_spectator_that_is_turned_away_fails_the_run(tmp_path):
    with hosted(tmp_path, FIELD | {"players": {"spectators": 0}}) as crowd:
        code = crowd.join().welcome["match"]
        with loading(crowd.server.address, "--players", 1, "--spectators", 1, "--match", code, "--json") as tester:
            wait_for_progress(tester, all_playing(1))
    assert tester.process.returncode == 1
    assert (tester.report["connected"], tester.report["spectators"]["refused"]) == (1, 1)


def test_it_gets_into_a_server_with_a_secret_and_a_pinned_key(tmp_path):
    secret, key = tmp_path / "secret", tmp_path / "key"
    secret.write_text("a secret of at least thirty-two bytes\n")
    public_key = re.search(r"[0-9a-f]{64}", tickbox("keygen", key).stdout)[0]
    with Server("coins", "--secret-file", secret, "--key-file", key, "--threads", 2) as server:
        with loading(server.address, "--players", 4, "--spectators", 1, "--churn", 30000, "--secret-file", secret,
                     "--server-key", public_key, "--websocket", f"ws://{http_address(server)}") as tester:
            wait_until(lambda: server.log.count('" left') >= 12)
        assert tester.process.returncode == 0, tester.messages
        for flags, complaint in ([], "token"), (["--secret-file", secret, "--server-key", "1" * 64], "pins"):
            with loading(server.address, "--players", 1, *flags) as tester:
                assert tester.process.wait(PATIENCE) == 1
            assert complaint in tester.messages


def test_it_encrypts_unless_it_is_told_not_to():
    with Server("coins", "--require-encryption") as server:
        with loading(server.address, "--players", 1) as tester:
            wait_for_progress(tester, all_playing(1))
        report, messages = load(server.address, "--players", 1, "--plaintext", "--seconds", PATIENCE, status=1)
    assert report["refused"] == 1 and "encrypt" in messages


def test_it_says_when_it_is_itself_the_bottleneck(tmp_path):
    page = tmp_path / "report.html"
    with Server("coins") as server, loading(server.address, "--players", 1, "--html", page) as tester:
        server.wait_for_log("joined")
        tester.process.send_signal(signal.SIGSTOP)
        time.sleep(0.5)
        tester.process.send_signal(signal.SIGCONT)
        wait_for_progress(tester, r".* connected .*")
    assert "warning: this tester missed its own pace" in tester.messages
    for told in tester.output, page.read_text():
        assert "The tester was itself the bottleneck" in told


def test_too_few_sockets_are_named_before_any_player_joins():
    with loopback_socket() as silent:
        done = run("tickbox-load", f"127.0.0.1:{silent.getsockname()[1]}", "--players", 500, status=1,
                   preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256)))
    assert "500 clients need 568 open files, and the limit is 256" in done.stderr


@pytest.mark.parametrize("arguments, complaint", [
    ("--players 0", "--players"), ("--loss 101", "--loss"), ("--seconds nan", "--seconds"), ("--fast", "--fast"),
    ("another", "expected HOST:PORT"), ("--ramp 10", "shorter than --seconds"), ("--max-tick 5", "needs --metrics"),
    ("--metrics 127.0.0.1", "http://"), ("--websocket 127.0.0.1", "ws://"), ("--min-delivered 99", "from 0 to 1"),
    ("--plaintext --server-key k", "--plaintext"), ("--find-capacity --max-players 4", "past --max-players")])
def test_wrong_usage_exits_with_2(arguments, complaint):
    with loopback_socket() as silent:
        done = run("tickbox-load", f"127.0.0.1:{silent.getsockname()[1]}", *arguments.split(), status=2)
    assert complaint in done.stderr and "See 'tickbox-load --help'" in done.stderr
