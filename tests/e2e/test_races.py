"""Everything that crosses threads at once, in the server and the load tester, under ThreadSanitizer."""

import json
import random
import shutil
import subprocess

import pytest

from programs import ROOT
from serving import PATIENCE, Server, wait_until

pytestmark = pytest.mark.slow

RACES = ROOT / "build" / "races"
ADMIN = "an admin token that is long enough to pass"
SECRET = "a secret that is at least thirty-two bytes long"


def meddle(server, chance):
    """Does something to some match, and returns the answer's status."""
    def call(method, path, body=None):
        return server.request(method, f"/api/v1{path}", body, ADMIN)

    server.metrics()
    for path in "/status", "/results", "/leaderboard", "/replays":
        assert call("GET", path).status == 200
    codes = [match["code"] for match in call("GET", "/matches").json["matches"]]
    if len(codes) < 3:
        return call("POST", "/matches", {}).status
    match = f"/matches/{chance.choice(codes)}"
    call("GET", match)
    return call("POST", f"{match}/{chance.choice(['pause', 'resume', 'resume', 'resume', 'watch', 'end'])}", {}).status


def test_no_data_race(tmp_path, monkeypatch):
    monkeypatch.setenv("TICKBOX_ADMIN_TOKEN", ADMIN)
    game, secrets, chance = tmp_path / "game", tmp_path / "secrets", random.Random(3)
    shutil.copytree(ROOT / "server" / "games" / "shooter", game)
    (game / "game.lua").write_text("local game = (function()\n" + (game / "game.lua").read_text() + """
        end)()
        game.players, game.round = { max = 4 }, { countdown = 0, time_limit = 0.5, restart = 0.1 }
        return game""")
    secrets.write_text(SECRET)
    server = Server(game, "--threads", 3, "--bots", 1, "--watch", "--data", tmp_path / "data", "--secret-file", secrets,
                    "--drain-timeout", 2, "--max-load", 100)
    server.command[0] = RACES / "tickbox"
    with server:
        flags = ["--players", 24, "--spectators", 4, "--threads", 2, "--seconds", 5, "--churn", 600,
                 "--reconnects", 600, "--websocket", f"ws://127.0.0.1:{server.http_port}", "--secret-file", secrets,
                 "--json", "--metrics", f"http://127.0.0.1:{server.http_port}/metrics"]
        load = subprocess.Popen([RACES / "tickbox-load", server.address, *map(str, flags)], stdout=subprocess.PIPE,
                                stderr=subprocess.PIPE, encoding="utf-8")
        try:
            wait_until(lambda: server.metrics()["tickbox_players"] >= 12)
            with open(game / "game.lua", "a") as source:
                source.write("\n")
            secrets.write_text(f"{SECRET}\n{SECRET}, and another")
            statuses = []
            wait_until(lambda: statuses.append(meddle(server, chance)) or load.poll() is not None)
            report, complaints = load.communicate(timeout=PATIENCE)
        finally:
            load.kill()
        assert "ThreadSanitizer" not in complaints and json.loads(report)["delivered"] > 0
        assert any(status < 300 for status in statuses)
        server.wait_for_log("reloaded: ")
        server.wait_for_log("the secrets have changed")
        assert server.request("GET", "/api/v1/results", token=ADMIN).json["results"]
        server.request("POST", "/api/v1/drain", {}, ADMIN)
        assert server.process.wait(PATIENCE) == 0, server.log
    assert "ThreadSanitizer" not in server.log
