"""What worked with a released server works with today's: games, flags, routes, replays and stored results."""

import os
import runpy
import shutil

import pytest

from admin_api import administered
from crowd import FIELD, Crowd
from programs import ROOT, run
from release_recording import record_flags, record_outcomes, record_routes
from releases import FIXTURES, differences, each_release  # noqa: F401
from replay_file import read_blocks, summarise, write_blocks
from serving import Server

SAMPLES = ROOT / "tests" / "samples"
REPLAYS = sorted(SAMPLES.glob("replays/*/*.tbxr"))


def test_its_games_give_the_same_outcomes(release, tmp_path):
    """All but `hash`, which is the same only within a release. The replays below hold the state at every tick."""
    outcomes = {game: {key: value for key, value in outcome.items() if key != "hash"}
                for game, outcome in release.recorded["outcomes"].items()}
    assert differences(outcomes, record_outcomes(release.games, tmp_path)) == []


def join_with_released_client(release, crowd):
    client = runpy.run_path(release.source / "tests/e2e/plain_client.py")["PlainClient"](crowd.server.port, name="Ann")
    crowd.running.append(client)
    crowd.callback(client.close)
    crowd.until(lambda: client.round and client.me or client.bye)
    assert not client.bye
    return client


@pytest.mark.parametrize("game", ["coins", "crossing", "platformer", "shooter"])
def test_its_games_are_hosted_and_its_plain_client_sees_them(release, game):
    with Server(release.games / game, "--bots", 2) as server, Crowd(server) as crowd:
        client = join_with_released_client(release, crowd)
        crowd.until(lambda: client.state == "countdown")
        assert (client.setup["level"], client.me.name, client.me.is_player) == ("level.tmx", "Ann", True)


def test_its_plain_client_plays(release):
    with Server(FIXTURES / "game") as server, Crowd(server) as crowd:
        client = join_with_released_client(release, crowd)
        client.move = (1, 0)
        client.send("message", name="echo", data=[1, "two"])
        crowd.until(lambda: client.me.score == 10 and client.events_of("custom") and client.me.place == (380, 150))
        assert [event.value for event in client.events_of("pickup")] == [10]
        assert client.events_of("custom")[0].data == [1, "two"]
        assert (client.walls, client.values) == ([(0, 180, 400, 20)], {"wave": 3})


def test_its_flags_keep_their_defaults_and_take_the_same_numbers(release):
    for command, flags in release.recorded["flags"].items():
        bounds = [f"--{name}={bound}" for name, flag in flags.items() for bound in flag.pop("range", [])]
        run(*command.split(), *bounds, "--help")
        assert differences(flags, record_flags(command), command) == []


@pytest.mark.slow
def test_its_variables_are_read_as_their_flags_are(release, tmp_path, monkeypatch):
    """Each command succeeds until one variable is given a value that no flag accepts."""
    bad = "/dev/null/" + "?" * 300
    for name, value in {"PORT": 0, "HTTP_PORT": 0, "SECRET": "s" * 32, "TOKEN_PLAYER": 1, "REPLAY_VERIFY": 1,
                        "REPLAY_GAME": REPLAYS[0].parent, "LOAD_SECONDS": 1, "LOAD_PLAYERS": 1}.items():
        monkeypatch.setenv(f"TICKBOX_{name}", str(value))
    with Server(FIXTURES / "game") as server:
        monkeypatch.setenv("TICKBOX_LOAD_METRICS", f"http://127.0.0.1:{server.http_port}/metrics")
        operands = {"serve": ["coins"], "new": ["made"], "check": ["coins"], "token": [], "keygen": ["key"],
                    "simulate": ["coins", release.games / "coins/script.json"], "replay": [REPLAYS[0]],
                    "tickbox-load": [server.address]}
        for command, flags in release.recorded["flags"].items():
            words = [*command.split(), *operands[command.split()[-1]]]
            for name, flag in flags.items():
                done = run(*words, status=None, cwd=tmp_path, env=os.environ | {flag["variable"]: bad})
                assert done.returncode in (1, 2), flag["variable"]
                if "range" in flag or not flag["takes_value"]:
                    assert f"{flag['variable']}: expected" in done.stderr
                else:
                    run(*words, f"--{name}={bad}", status=done.returncode, cwd=tmp_path)
            if command != "tickbox serve":  # which is running already
                run(*words, cwd=tmp_path)


def test_its_secrets_are_read_from_their_variables(monkeypatch):
    monkeypatch.setenv("TICKBOX_SECRET", "s" * 32)
    monkeypatch.setenv("TICKBOX_ADMIN_TOKEN", "a" * 32)
    with Server("coins") as server:
        assert server.request("GET", "/api/v1/status", token="a" * 32).json["needs_tokens"]


def test_its_routes_answer_with_the_same_keys_and_its_metrics_remain(release, tmp_path):
    assert differences(release.recorded["routes"], record_routes(tmp_path)) == []


@pytest.mark.parametrize("replay", REPLAYS, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_a_released_replay_verifies_at_every_tick(replay):
    summary = summarise(replay, "--verify", "--game", replay.parent)
    expected = {"verified": True, "same_game": True, "ticks": summary["ticks"]}
    assert summary["ticks"] > 200 and differences(expected, summary["verification"]) == []


def test_a_released_replay_with_one_wrong_hash_fails_at_that_tick(tmp_path):
    blocks = read_blocks(REPLAYS[0])
    last = [block for block in blocks if block.type == "C"][-1]
    last.contents = last.contents[:-1] + bytes([last.contents[-1] ^ 1])
    altered = write_blocks(tmp_path / "altered", blocks, REPLAYS[0].read_bytes()[:12])
    summary = summarise(altered, "--verify", "--game", REPLAYS[0].parent, status=1)
    assert summary["verification"]["ticks"] == summary["ticks"] - 1


def test_a_released_database_reads_back_through_the_api(tmp_path):
    shutil.copy(SAMPLES / "results-1.sqlite", tmp_path / "results.sqlite")
    with administered(tmp_path, FIELD | {"name": "one coin"}, "--data", tmp_path) as (_, api):
        results, leaderboard = api.get("/results")["results"], api.get("/leaderboard")["leaderboard"]
    newest = {"id": "20261225-145101-YG99NL-1-5edb758efa1b79d0", "game": "one coin", "match": "YG99NL", "private": True,
              "round": 1, "started_at": "2026-12-25T14:51:01.422Z", "ended_at": "2026-12-25T14:51:01.635Z",
              "played_ms": 216, "outcome": "player", "winner": "Zoë", "teams": [{"name": "blue"}, {"name": "red"}],
              "players": [{"name": "Zoë", "team": "blue", "score": 10, "won": True}, {"name": "Ann", "won": False}]}
    assert differences([newest, {"match": "GPAC8K", "winner": "Ann"}], results) == []
    totals = [{"name": name, "rounds": 2, "wins": 1, "score": 10, "best": 10} for name in ("Ann", "Zoë")]
    assert differences(totals, leaderboard) == []
