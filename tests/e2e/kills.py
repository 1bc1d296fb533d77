"""Kills and restarts a loaded server, and prints what its players lose:

    TICKBOX_BUILD=build python3 tests/e2e/kills.py [PLAYERS [KILLS [SECONDS_OF_PLAY_FIRST]]]
"""

import random
import re
import signal
import sqlite3
import statistics
import sys
import tempfile
import time
from pathlib import Path

from admin_api import TOKEN
from loading import loading
from programs import ROOT
from restarting import lasting

RESTARTS, TICK_RATE = 10, 60


def write_arena_with_short_rounds(folder):
    source = (ROOT / "tests/bench/arena/game.lua").read_text()
    (folder / "game.lua").write_text(source.replace("countdown = 0", "countdown = 0, time_limit = 5, restart = 1"))
    return folder


def count_present(crowd, codes):
    players = [player for code in codes for player in crowd.server.request(
        "GET", f"/api/v1/matches/{code}", None, TOKEN).json.get("players", [])]
    return sum(not player["away"] for player in players)


def kill_and_start(crowd, watchers, players):
    """Returns the seconds until the server is up, those until every player is back, and the most play lost."""
    crowd.kill()
    time.sleep(0.05)  # for the last snapshots to be read
    seen = {code: watcher.tick for code, watcher in watchers.items()}
    began = time.monotonic()
    crowd.start()
    crowd.until_logged("goes on from tick", len(watchers))
    up = time.monotonic() - began
    while count_present(crowd, watchers) < players:
        assert time.monotonic() - began < 30, "some players did not come back"
        time.sleep(0.05)
    back = time.monotonic() - began
    revived = re.findall(r"(\w+)\W+goes on from tick (\d+)", crowd.server.log)
    crowd.until(lambda: all(watcher.status == "connected" for watcher in watchers.values()))
    return up, back, max(seen[code] + 1 - int(tick) for code, tick in revived) / TICK_RATE


def longest_gap_in_a_restart(crowd, watcher):
    resumes, tick, changed_at, longest = watcher.resumes, watcher.tick, time.monotonic(), 0
    crowd.server.process.send_signal(signal.SIGUSR2)
    while True:
        time.sleep(0.005)
        seen, now = watcher.order("look"), time.monotonic()
        if seen.tick != tick:
            tick, changed_at, longest = seen.tick, now, max(longest, now - changed_at)
            if seen.resumes > resumes:
                return longest


def check_results(database, rounds_begun):
    stored = sqlite3.connect(database).execute("SELECT match, round FROM rounds ORDER BY round").fetchall()
    for code, begun in rounds_begun.items():
        numbers = [number for match, number in stored if match == code]
        assert numbers == list(range(1, len(numbers) + 1)) and len(numbers) >= begun - 1, (code, numbers)
    return len(stored)


def report(what, seconds):
    print(f"{what}: median {statistics.median(seconds):.2f} s, worst {max(seconds):.2f} s", flush=True)


def main(players=256, kills=50, age=3):
    chance = random.Random(1)
    with tempfile.TemporaryDirectory() as name, lasting(Path(name), write_arena_with_short_rounds(Path(name))) as crowd:
        crowd.start()
        with loading(crowd.server.address, "--players", players, "--seconds", age + 10 * kills + 100):
            crowd.until(lambda: crowd.server.metrics()["tickbox_players"] == players)
            codes = [match["code"] for match in crowd.api.get("/matches")["matches"]]
            watchers = {code: crowd.join_sdk(match=code, spectate=True) for code in codes}
            time.sleep(age)
            losses, gaps = [], []
            for _ in range(kills):
                time.sleep(chance.uniform(0, 2))
                losses.append(kill_and_start(crowd, watchers, players))
            for what, seconds in zip(("Matches revived", "Every player back", "Play lost"), zip(*losses)):
                report(what, seconds)
            for _ in range(RESTARTS):
                time.sleep(chance.uniform(1, 2))
                gaps.append(longest_gap_in_a_restart(crowd, watchers[chance.choice(codes)]))
            report("Gap between snapshots at SIGUSR2", gaps)
            rounds = {code: watcher.round for code, watcher in watchers.items()}
            print(f"{check_results(crowd.data / 'results.sqlite', rounds)} results, with none lost or doubled")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
