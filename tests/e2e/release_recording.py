"""Records what a build's programs show to users. Tests compare today's recording with each release's.

Run as a program, it writes a release's recorded.json: see tests/release/README.md.
"""

import json
import re
import sys
import tempfile
from pathlib import Path

from admin_api import TOKEN, administered
from crowd import field_with
from programs import run, simulate
from releases import Release

COMMANDS = [f"tickbox {name}" for name in ("serve", "new", "check", "simulate", "token", "keygen", "replay")]
COMMANDS.append("tickbox-load")
BOTS = {"players": [{"name": f"bot {number}", "bot": True} for number in range(4)], "seed": 7, "ticks": 1200}
ONE_COIN = field_with({"kind": "coin", "x": 200, "y": 105}, name="one coin", teams=["red", "blue"],
                      round={"countdown": 0, "score_to_win": 10, "restart": 600})


def record_flags(command):
    """Each flag's variable and, where it has them, its default and its range of numbers."""
    text = run(*command.split(), "--help").stdout
    example, variable = re.search(r"--(\S+) is (\w+)\.", text).groups()
    prefix, flags = variable[:-len(example)], {}
    for name, value, description in re.findall(r"^  --(?!help)(\S+)( [A-Z,]+(?=\s))?\s+(.*)", text, re.M):
        flag = flags[name] = {"variable": prefix + name.upper().replace("-", "_"), "takes_value": bool(value)}
        if (command, name) == ("tickbox token", "secret-file"):
            flag["variable"] = "TICKBOX_SECRET_FILE"
        if default := re.search(r"\(default ([^ ,)]+)", description):
            flag["default"] = default[1]
        refusal = run(*command.split(), f"--{name}=?", "--no-such-flag", status=2).stderr
        if bounds := re.search(r"from (\S+) to (\S+),", refusal):
            flag["range"] = bounds.groups()
    return flags


def record_outcomes(games, scratch):
    outcomes = {}
    for game in sorted(games.iterdir()):
        outcomes[game.name] = simulate(scratch, game, json.loads((game / "script.json").read_text()))
        outcomes[f"{game.name} with bots"] = simulate(scratch, game, BOTS, "--summary")
    return outcomes


def shape_of(value):
    """A JSON value's keys and types. A list's first item stands for all."""
    if isinstance(value, dict):
        return {key: shape_of(item) for key, item in value.items()}
    if isinstance(value, list):
        return [shape_of(item) for item in value[:1]]
    return {str: "string", bool: "boolean", int: "number", float: "number"}.get(type(value))


class RouteRecorder:
    def __init__(self, server):
        self.server, self.replies, self.names = server, {}, {}

    def call(self, route, token=TOKEN, **body):
        """`route` is a method and a path, in which each {name} is filled from `names`."""
        response = self.server.request(*route.format(**self.names).split(), body or None, token)
        content_type = response.headers["content-type"]
        keys = shape_of(response.json) if content_type == "application/json" else None
        self.replies[route] = {"status": response.status, "type": content_type, "keys": keys}
        return response


def call_match_routes(crowd, routes):
    routes.names["code"] = routes.call("POST /api/v1/matches", private=False, wait_s=60).json["code"]
    winner, loser = crowd.join(name="Ann"), crowd.join(name="Bo")
    routes.names["player"] = loser.setup["id"]
    crowd.until(lambda: winner.state == "playing")
    for verb in "pause", "resume", "watch":
        routes.call("POST /api/v1/matches/{code}/" + verb)
    winner.move = (1, 0)
    crowd.until(lambda: winner.state == "game_over" and winner.round.winner)
    crowd.until(lambda: routes.call("GET /api/v1/matches?limit=5&after=0").json["matches"])
    routes.call("GET /api/v1/matches/{code}")
    routes.call("POST /api/v1/matches/{code}/players/{player}/kick", reason="bye")


def call_record_routes(crowd, routes):
    results = "GET /api/v1/results?limit=5&before=9&match={code}&player=Ann"
    routes.names["round"] = crowd.until(lambda: routes.call(results).json["results"])[0]["id"]
    routes.call("GET /api/v1/results/{round}")
    routes.call("GET /api/v1/leaderboard?limit=5&offset=0&order=best&game=one%20coin")
    crowd.until(lambda: routes.call("GET /api/v1/replays?limit=5&before=9").json["replays"])


def record_routes(scratch):
    """The status, type and keys of each route's reply, and the names of the metrics with their labels."""
    with administered(scratch, ONE_COIN, "--data", scratch / "data") as (crowd, _):
        routes = RouteRecorder(crowd.server)
        call_match_routes(crowd, routes)
        call_record_routes(crowd, routes)
        for path in ("/", "/?replay={round}", "/status", "/sdk/index.js", "/sdk/index.d.ts", "/sdk/tickbox.wasm",
                     "/replays/{round}", "/healthz", "/readyz", "/api/v1/leaderboard"):
            routes.call(f"GET {path}", token=None)
        for path in "/api/v1/status", "/api/v1/matches/NOSUCH":
            routes.call(f"GET {path}")
        metrics = routes.call("GET /metrics").text
        routes.call("POST /api/v1/matches/{code}/end", reason="bye")
        routes.call("POST /api/v1/drain")
        crowd.until(lambda: crowd.server.process.poll() is not None)
    return {"replies": routes.replies, "metric_types": dict(re.findall(r"^# TYPE (\w+) (\w+)", metrics, re.M)),
            "metric_series": dict.fromkeys(re.findall(r"^(\w\S*) ", re.sub(r'le="[^"]*"', "le", metrics), re.M))}


def write_recording(version):
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        release = Release(version, scratch)
        parts = {"flags": {command: record_flags(command) for command in COMMANDS},
                 "outcomes": record_outcomes(release.games, scratch), "routes": record_routes(scratch)}
    release.recording.write_text(json.dumps(parts) + "\n")


if __name__ == "__main__":
    write_recording(sys.argv[1])
