"""Results in SQLite: stored before they are told, whatever the disk does."""

import random
import resource
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest

from crowd import FIELD, Crowd, field_with, hosted
from programs import BUILD, ROOT, tickbox, write_game
from serving import Server

PLAYER_WON, PENDING = 1, 4
ONE_COIN = field_with({"kind": "coin", "x": 200, "y": 105}, name="one coin",
                      round={"countdown": 0, "score_to_win": 10, "restart": 60})
SHORT_ROUNDS = FIELD | {"players": {"max": 4}, "round": {"countdown": 0, "time_limit": 0.1, "restart": 0.05}}


def query(data, sql):
    with closing(sqlite3.connect(data / "results.sqlite", timeout=30)) as database:
        return database.execute(sql).fetchall()


def win(crowd, client):
    client.move = (1, 0)
    crowd.until(lambda: client.state == "game_over")


def test_a_round_is_there_by_the_time_its_players_are_told(tmp_path):
    data, name = tmp_path / "not" / "yet", "x'); DROP TABLE rounds;--"
    with hosted(tmp_path, ONE_COIN | {"teams": ["red", "blue"]}, "--data", data) as crowd:
        began = time.time() * 1000
        winner, _ = crowd.join(name=name), crowd.join(name="Bea")
        win(crowd, winner)
        crowd.until(lambda: winner.round.outcome != PENDING)
        assert query(data, "SELECT game, match, round, outcome, winner FROM rounds") == [
            ("one coin", winner.welcome["match"], 1, "player", name)]
        assert query(data, "SELECT name, team, score, won, bot FROM players") == [
            (name, "red", 10, 1, 0), ("Bea", "blue", 0, 0, 0)]
        [(started, ended, played)] = query(data, "SELECT started_at_ms, ended_at_ms, played_ms FROM rounds")
        assert began - 1 <= started <= ended <= time.time() * 1000 and played > 0


@pytest.fixture(params=["locked", "full"])
def refusing_disk(request, tmp_path):
    """A server whose store cannot write, and a function that mends that."""
    data = tmp_path / "data"
    with hosted(tmp_path, ONE_COIN, "--data", data) as crowd, \
            closing(sqlite3.connect(data / "results.sqlite", isolation_level=None)) as other:
        pid, unlimited = crowd.server.process.pid, resource.RLIM_INFINITY
        if request.param == "locked":
            other.execute("BEGIN IMMEDIATE")
            yield crowd, lambda: other.execute("ROLLBACK")
        else:
            resource.prlimit(pid, resource.RLIMIT_FSIZE, (4096, unlimited))
            yield crowd, lambda: resource.prlimit(pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))


@pytest.mark.slow
def test_a_disk_that_refuses_delays_the_outcome_and_no_tick(tmp_path, refusing_disk):
    crowd, mend = refusing_disk
    client = crowd.join(name="Ann")
    win(crowd, client)
    crowd.until_logged("cannot store results")
    crowd.play_ticks(client, 10)
    assert (client.round.outcome, client.round.winner) == (PENDING, 0)
    assert query(tmp_path / "data", "SELECT winner FROM rounds") == []
    mend()
    crowd.until(lambda: client.round.outcome != PENDING)
    assert (client.round.outcome, client.round.winner) == (PLAYER_WON, client.setup["id"])
    assert query(tmp_path / "data", "SELECT winner FROM rounds") == [("Ann",)]
    crowd.until_logged("stored again")


class Witness:
    """Notes each round whose outcome any snapshot gives to a plain client."""

    def __init__(self, client, told):
        self.client, self.told, self.take = client, told, client.take_snapshot
        client.take_snapshot = self.take_snapshot

    def take_snapshot(self, *snapshot):
        self.take(*snapshot)
        if self.client.state == "game_over" and self.client.round.outcome != PENDING:
            self.told.add((self.client.welcome["match"], self.client.round.number))


def play_until_killed(game, data, told, seconds):
    server = Server(game, "--data", data, "--threads", 2).__enter__()
    load = subprocess.Popen([BUILD / "tickbox-load", server.address, "--players", "24", "--seconds", "60"],
                            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        with Crowd(server) as crowd:
            before = len(told)
            for _ in range(6):
                Witness(crowd.connect(create=True), told)
            crowd.until(lambda: len(told) > before)
            moment = time.monotonic() + seconds
            crowd.until(lambda: time.monotonic() > moment)
            server.process.kill()
            server.process.wait()
            for client in crowd.running:
                client.update()
    finally:
        load.kill()
        load.wait()
        server.discard()


@pytest.mark.slow
def test_twenty_kills_lose_no_result_that_was_told_and_spoil_no_replay(tmp_path):
    game, data, told, moments = write_game(tmp_path, SHORT_ROUNDS), tmp_path / "data", set(), random.Random(7)
    verified = []
    for kill in range(20):
        # Revived matches would pile up, six more at each kill, and their results would swamp the witnesses' own.
        if kill % 2 == 0:
            shutil.rmtree(data / "matches", ignore_errors=True)
        play_until_killed(game, data, told, moments.uniform(0, 0.4))
        for replay in sorted((data / "replays").glob("*.tbxr"), key=lambda file: file.stat().st_mtime_ns)[-2:]:
            verified.append(tickbox("replay", replay, "--verify"))
    assert len(verified) > 20
    assert told <= set(query(data, "SELECT match, round FROM rounds"))
    assert query(data, "PRAGMA integrity_check") == [("ok",)]
    assert query(data, "SELECT count(*) FROM players") == query(data, "SELECT sum(rounds) FROM totals")


def test_a_database_of_format_1_opens_whole_and_grows(tmp_path):
    shutil.copy(ROOT / "tests" / "samples" / "results-1.sqlite", tmp_path / "results.sqlite")
    with hosted(tmp_path / "game", ONE_COIN, "--data", tmp_path) as crowd:
        client = crowd.join(name="Ann")
        win(crowd, client)
        crowd.until(lambda: client.round.outcome != PENDING)
    assert query(tmp_path, "SELECT number, winner FROM rounds") == [(1, "Ann"), (2, "Zoë"), (3, "Ann")]
    assert query(tmp_path, "SELECT round, name, score FROM teams") == [
        (1, "blue", 0), (1, "red", 0), (2, "blue", 0), (2, "red", 0)]
    assert query(tmp_path, "SELECT who, rounds, wins, score FROM totals") == [("Ann", 3, 2, 20), ("Zoë", 2, 1, 10)]


@pytest.mark.parametrize("sql, cause", [
    ("PRAGMA application_id = 1413634130; PRAGMA user_version = 99", "a later Tickbox wrote it"),
    ("CREATE TABLE orders (id)", "another program's database"),
    (None, "not a database"),
])
def test_a_file_that_it_cannot_use_is_named_and_left_alone(tmp_path, sql, cause):
    file = tmp_path / "results.sqlite"
    if sql:
        with closing(sqlite3.connect(file)) as database:
            database.executescript(sql)
    else:
        file.write_text("some notes\n" * 100)
    before = file.read_bytes()
    done = tickbox("serve", "coins", "--port", 0, "--http-port", 0, "--data", tmp_path, status=1)
    assert cause in done.stderr and str(file) in done.stderr and file.read_bytes() == before
