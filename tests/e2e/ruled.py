"""Plays small games with rules. A rule reports by printing, so one that never runs fails its test."""

import json

from programs import Lua, tickbox, to_lua, write_game

KINDS = {
    "player": {"w": 10, "h": 10, "control": "top_down", "speed": 60, "health": 3, "invulnerable": 0},
    "thing": {"w": 10, "h": 10},
    "ball": {"radius": 5},
    "coin": {"w": 10, "h": 10, "pickup": 5},
    "spike": {"w": 10, "h": 10, "damage": 1},
    "door": {"w": 10, "h": 100, "solid": True},
    "bullet": {"w": 2, "h": 2, "damage": 1, "on_hit": "despawn"},
}
SPAWNS = [{"kind": "spawn", "x": x, "y": 100} for x in (100, 200, 300)]
FIRST_LINE = 2  # of the game file, on which the rules begin


def place(kind, x, y, **fields):
    return {"kind": kind, "x": x, "y": y, **fields}


def step(tick, player="a", **keys):
    return {"tick": tick, "player": player, **keys}


def at_start(code):
    """Rules that run `code` as play begins, with the players as a, b and c."""
    return f"enter = {{ playing = function(match) local a, b, c = table.unpack(match.players) {code} end }}"


class Played:
    def __init__(self, done):
        self.log = done.stderr.replace("\t", " ").splitlines()
        self.outcome = json.loads(done.stdout)

    def __getitem__(self, key):
        return self.outcome[key]

    def named(self, name):
        [entity] = [each for each in self["entities"] if each["name"] == name]
        return entity

    def events(self, type):
        return [event for event in self["events"] if event["type"] == type]


def run_rules(folder, rules, status, ticks=1, players=("a",), steps=(), seed=0, kinds=(), objects=(), flags=(),
              preamble="", settings=(), **game):
    """Players start at x = 100, 200 and 300, and walk a pixel a tick."""
    if "levels" not in game:
        game = {"world": {"w": 1000, "h": 1000}, **game}
    objects = objects if isinstance(objects, Lua) else [*SPAWNS, *objects]
    game = {"kinds": {**KINDS, **dict(kinds)}, "objects": objects, **game, **dict(settings),
            "on": Lua("{\n" + rules + "\n}")}
    write_game(folder, f"{preamble} return {to_lua(game)}")
    (folder / "script.json").write_text(json.dumps({"players": players, "ticks": ticks, "steps": steps, "seed": seed}))
    return tickbox("simulate", ".", "script.json", *flags, status=status, cwd=folder)


def play(folder, rules, **options):
    return Played(run_rules(folder, rules, 0, **options))


def failure(folder, rules, **options):
    """Returns the messages, having checked that the error names its place and has a traceback."""
    done = run_rules(folder, rules, 1, **options)
    assert done.stdout == ""
    reason, _, traceback = done.stderr.partition("\nstack traceback:\n")
    assert "game.lua:" in reason.splitlines()[-1] and "game.lua:" in traceback, done.stderr
    return done.stderr
