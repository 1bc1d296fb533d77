"""`tickbox simulate` as a command: its script, its output and its exit status."""

import json
import re

import pytest
from programs import ROOT, simulate, tickbox, write_game
from scenarios import COIN, RIGHT, TOP_DOWN, at, game_of, hold, look_up, play, request

GAME = game_of(kinds=COIN, objects=[at("coin", 130, 100), at("coin", 500, 100)], players={"max": 2})


def with_step(**step):
    return {"players": ["a"], "ticks": 9, "steps": [hold(0, 0, 0), {"tick": 1} | step]}


@pytest.mark.parametrize("script, message", [
    ("", ":1: expected JSON"),
    ('{\n"ticks": 1,\n}', ":3: expected JSON"),
    ('{"ticks": 1, "ticks": 2}', ":1: expected JSON: duplicate object key"),
    ("[" * 100000, ":1: expected JSON: maximum parsing depth"),
    ([], ": expected an object"),
    ({}, ": ticks: expected a whole number from 0 to 100000000"),
    ({"ticks": -1}, ": ticks: expected a whole number"),
    ({"ticks": 1.5}, ": ticks: expected a whole number"),
    ({"ticks": "9"}, ": ticks: expected a whole number"),
    ({"ticks": 1e18}, ": ticks: expected a whole number"),
    ({"ticks": 1, "step": []}, ': unknown key "step"; the nearest known one is "steps"'),
    ({"ticks": 1, "\x1b\n": []}, ': unknown key "??"'),
    ({"ticks": 1, "seed": -1}, ": seed: expected a whole number"),
    ({"ticks": 1, "players": "a"}, ": players: expected a list"),
    ({"ticks": 1, "players": [7]}, ": players[0]: name: expected printable text of 1 to 32 bytes"),
    ({"ticks": 1, "players": ["a", "a"]}, ': players[1]: "a" is listed twice'),
    ({"ticks": 1, "players": list("abc")}, ": players[2]: past the game's limit, players.max, of 2"),
    ({"ticks": 9, "players": ["a", "b", {"name": "c", "joins": 3}]}, ': "c" joins past the game\'s limit, players.max'),
    ({"ticks": 1, "players": [{"name": "a", "bot": "yes"}]}, ": players[0]: bot: expected true or false"),
    ({"ticks": 1, "players": [{"name": "a", "options": "x" * 300}]}, ": players[0]: options: past the limit of 256"),
    ({"ticks": 1, "steps": [3]}, ": steps[0]: expected an object"),
    (with_step(), ": steps[1]: expected a player or a request"),
    (with_step(tick=None, player="a"), ": steps[1]: tick: expected a whole number"),
    (with_step(player="z"), ': steps[1]: player: "z" is not among the players'),
    (with_step(player="a", mvoe=[1, 0]), ': steps[1]: unknown key "mvoe"; the nearest known one is "move"'),
    (with_step(player="a", move=[1]), ": steps[1]: move: expected two numbers"),
    (with_step(player="a", aim=[1, "0"]), ": steps[1]: aim: expected two numbers"),
    (with_step(player="a", buttons="jump"), ": steps[1]: buttons: expected a list of names"),
    (with_step(player="a", buttons=["jmup"]), ': steps[1]: unknown button "jmup"; the nearest known one is "jump"'),
    (with_step(player="a", leave=False), ': steps[1]: expected "leave": true in a step of its own'),
    (with_step(player="a", message="hi", move=[1, 0]), ": steps[1]: expected a message in a step of its own"),
    (with_step(request="pause"), ': steps[1]: unknown state "pause"; the nearest known one is "paused"'),
    (with_step(request="paused", player="a"), ": steps[1]: expected a request in a step of its own"),
    (with_step(player="a") | {"players": [{"name": "a", "joins": 5}]}, ': "a" has a step, and is not in the match'),
], ids=lambda value: value[:60] if isinstance(value, str) else "")
def test_a_wrong_script_is_refused_with_its_line_or_key_and_what_was_expected(tmp_path, script, message):
    file = tmp_path / "script.json"
    file.write_text(script if isinstance(script, str) else json.dumps(script))
    done = tickbox("simulate", write_game(tmp_path, GAME), file, status=1)
    assert f"{file}{message}" in done.stderr
    assert done.stdout == ""


def test_a_missing_game_or_script_is_named(tmp_path):
    assert "game.lua: No such file" in tickbox("simulate", tmp_path, "s.json", status=1).stderr
    assert "gone: expected a folder" in tickbox("simulate", tmp_path / "gone", "s.json", status=1).stderr
    assert "s.json: No such file" in tickbox("simulate", write_game(tmp_path, GAME), "s.json", status=1).stderr


@pytest.mark.parametrize("arguments", [[], ["game"], ["game", "script", "more"], ["game", "script", "--sumary"]])
def test_wrong_usage_exits_with_2(arguments):
    done = tickbox("simulate", *arguments, status=2)
    assert "--help" in done.stderr
    assert done.stdout == ""


def test_help_goes_to_standard_output():
    assert "--summary" in tickbox("simulate", "--help").stdout


def test_the_outcome_lists_entities_by_id_and_events_in_order(tmp_path):
    outcome = play(tmp_path, GAME, {"players": ["a"], "ticks": 9, "steps": [*RIGHT, request(5, "paused")]})
    assert outcome["entities"] == [
        {"id": 2, "kind": "coin", "name": None, "x": 500, "y": 100, "vx": 0, "vy": 0, "w": 16, "h": 16, "health": 1,
         "angle": 0},
        {"id": 3, "kind": "player", "name": "a", "x": 120, "y": 100, "vx": 240, "vy": 0, "w": 24, "h": 24, "health": 1,
         "angle": 0, "score": 10, "alive": True, "grounded": False},
    ]
    assert outcome["events"] == [
        {"tick": 1, "type": "contact", "entity": 3, "other": 1},
        {"tick": 1, "type": "pickup", "entity": 3, "other": 1, "points": 10},
        {"tick": 5, "type": "state", "from": "playing", "to": "paused"},
    ]


def test_a_summary_has_only_the_state_the_hash_and_the_count_of_events(tmp_path):
    script = {"players": ["a"], "ticks": 9, "steps": RIGHT}
    whole = play(tmp_path, GAME, script)
    assert play(tmp_path, GAME, script, "--summary") == {"state": "playing", "hash": whole["hash"], "event_count": 2}


def test_the_least_motion_is_printed_and_changes_the_hash(tmp_path):
    game = game_of(player=TOP_DOWN | {"speed": 0.0001}, spawns=[(262000, 0)], world={"w": 262144, "h": 99})
    still, moved = (play(tmp_path, game, {"players": ["a"], "ticks": 1, "steps": steps}) for steps in ([], RIGHT))
    assert look_up(moved, "a.x") == pytest.approx(262000 + 0.0001 / 60, abs=2e-7)
    assert moved["hash"] != still["hash"]


def test_steps_may_come_in_any_order_and_late_ones_are_not_played(tmp_path):
    steps = [hold(9, 0, 1), {"tick": 4, "player": "a"}, hold(2, 1e308, 0), hold(0, 0, -1)]
    outcome = play(tmp_path, game_of(), {"players": ["a"], "ticks": 9, "steps": steps})
    assert (look_up(outcome, "a.x"), look_up(outcome, "a.y")) == (108, 92)


def test_a_match_plays_without_players(tmp_path):
    assert play(tmp_path, GAME, {"ticks": 9})["state"] == "playing"


def test_the_manuals_example_prints_what_it_shows(tmp_path):
    manual = (ROOT / "docs" / "simulate.md").read_text(encoding="utf-8")
    reference = (ROOT / "docs" / "game-file.md").read_text(encoding="utf-8")
    script, shown = (json.loads(block) for block in re.findall(r"```json\n(.*?)```", manual, re.DOTALL))
    outcome = simulate(tmp_path, write_game(tmp_path, re.search(r"```lua\n(.*?)```", reference, re.DOTALL)[1]), script)
    assert outcome == shown | {"hash": outcome["hash"]}


def test_a_script_may_come_through_a_pipe(tmp_path):
    script = {"players": ["a"], "ticks": 9, "steps": RIGHT}
    game = write_game(tmp_path, GAME)
    piped = tickbox("simulate", game, "/dev/stdin", input=json.dumps(script))
    assert json.loads(piped.stdout) == simulate(tmp_path, game, script)
