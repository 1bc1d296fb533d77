"""`tickbox-load --script`: what the server's rules see of it, and its errors."""

import json
import re

import pytest

from loading import load, loading
from programs import run
from serving import PATIENCE, Server, wait_until

GAME = """
local function say(player, ...) print("saw", player.name, ...) end
return {
  world = { w = 400, h = 200 }, round = { countdown = 0 }, buttons = { "fire", "use" },
  kinds = { player = { w = 20, h = 20, control = "top_down", speed = 10 } },
  objects = { { kind = "spawn", x = 100, y = 100 } },
  on = {
    join = function(_, event) say(event.player, "join", event.player.options.class) end,
    press = function(_, event) say(event.player, event.button) end,
    message = function(_, event) say(event.player, event.name, event.data) end,
  },
}
"""


def step(tick, player, **keys):
    return {"tick": tick, "player": player, **keys}


def script_file(folder, **script):
    (folder / "script.json").write_text(json.dumps(script))
    return folder / "script.json"


@pytest.fixture
def server(tmp_path):
    (tmp_path / "game.lua").write_text(GAME)
    with Server(tmp_path) as running:
        yield running


def seen(server, name):
    return [" ".join(line.split()) for line in re.findall(rf"saw\s+{name}\s+(.*)\n", server.log)]


def test_players_take_the_roles_in_turn_and_repeat_them(server, tmp_path):
    script = script_file(
        tmp_path, ticks=30, players=[{"name": "a", "options": {"class": "scout"}}, {"name": "bot", "bot": True}, "b"],
        steps=[step(0, "bot", buttons=["dash"]), step(5, "a", buttons=["use"]), step(6, "a"), step(7, "a", leave=True),
               step(30, "a", buttons=["dash"]), step(3, "b", message="hello", data=7), {"tick": 4, "request": "paused"},
               step(20, "b", buttons=["fire"])])
    with loading(server.address, "--players", 3, "--script", script) as tester:
        wait_until(lambda: all(len(seen(server, f"load-{number}")) >= 7 for number in (1, 2, 3)))
    assert tester.process.returncode == 0, tester.messages
    for name in "load-1", "load-3":
        assert seen(server, name)[:7] == ["join scout"] + ["use"] * 6
    assert set(seen(server, "load-2")) == {"join nil", "hello 7", "fire"}


def test_the_sticks_move_the_player_and_a_held_button_is_pressed_once(tmp_path):
    (tmp_path / "game.lua").write_text(GAME.replace("event.data)", "event.player.vx, event.player.aim_y)"))
    script = script_file(tmp_path, ticks=10, players=["a"], steps=[
        step(0, "a", move=[-0.5, 0], aim=[0, 1], buttons=["fire"]), step(5, "a", message="look")])
    with Server(tmp_path) as server, loading(server.address, "--players", 1, "--script", script):
        wait_until(lambda: seen(server, "load-1").count("look -5.0 1.0") >= 4)
    assert seen(server, "load-1").count("fire") == 1


def test_an_unknown_button_ends_the_run_with_the_nearest_name(server, tmp_path):
    script = script_file(tmp_path, ticks=10**6, players=["a"], steps=[step(10**5, "a", buttons=["firee"])])
    report, messages = load(server.address, "--players", 2, "--script", script, "--seconds", PATIENCE, status=1)
    assert report["connected"] == 0 and report["seconds"] < PATIENCE
    assert f'2 of the players: {script}: unknown button "firee"; the nearest known one is "fire"' in messages


@pytest.mark.parametrize("text, complaint", [
    (None, "No such file"),
    ("{", ":1: expected JSON"),
    ('{"ticks": 0, "players": ["a"]}', "ticks: expected at least 1"),
    ('{"ticks": 9}', "players: expected one that is not a bot"),
    ('{"ticks": 9, "players": [{"name": "a", "bot": true}]}', "players: expected one that is not a bot"),
    (json.dumps({"ticks": 9, "players": ["a"], "steps": [step(0, "a", move=1)]}), "steps[0]: move: expected two"),
    (json.dumps({"ticks": 9, "players": ["a"], "steps": [step(0, "a", buttons=[""])]}), "buttons: expected printable"),
    (json.dumps({"ticks": 9, "players": ["a"], "steps": [step(0, "a", buttons=list(map(str, range(33))))]}),
     'unknown button "32"'),
])
def test_a_bad_script_is_refused_before_anyone_joins(server, tmp_path, text, complaint):
    script = tmp_path / "script.json"
    if text:
        script.write_text(text)
    done = run("tickbox-load", server.address, "--script", script, status=1)
    assert str(script) in done.stderr and complaint in done.stderr
    assert "joined" not in server.log
