"""Reading game.lua: what it may say, and what its author is told about the rest."""

import re

import pytest
from programs import ROOT, Lua, simulate, tickbox, to_lua, write_game
from scenarios import COIN, RIGHT, TOP_DOWN, at, game_of, look_up, play, wall


def refusal(scratch, game):
    """The message, from the file's name on."""
    (scratch / "script.json").write_text('{"ticks": 0}')
    done = tickbox("simulate", write_game(scratch / "game", game), scratch / "script.json", status=1)
    assert done.stdout == ""
    return done.stderr.removeprefix(f"error: {scratch}/game/")


def with_player(**fields):
    return game_of(player=TOP_DOWN | fields)


def with_object(**fields):
    return game_of(kinds=COIN, objects=[at("coin", 1, 2) | fields])


def without(game, key):
    return {name: value for name, value in game.items() if name != key}


def repeated(count, item):
    return Lua(f"(function() local all, item = {{}}, {item} for i = 1, {count} do all[i] = item end return all end)()")


def numbered_kinds(count):
    loop = f'for i = 1, {count} do all["k" .. i] = {{ w = 1, h = 1 }} end'
    return Lua(f"(function() local all = {{ player = {to_lua(TOP_DOWN)} }} {loop} return all end)()")


@pytest.mark.parametrize("game, where, nearest", [
    (game_of(tickrate=30), "tickrate", "tick_rate"),
    (game_of(object=[]), "object", "objects"),
    (without(game_of(wolrd={}), "world"), "wolrd", "world"),
    (game_of(world={"width": 9, "h": 9}), "world.width", "w"),
    (game_of(players={"maximum": 9}), "players.maximum", "max"),
    (game_of(round={"timelimit": 9}), "round.timelimit", "time_limit"),
    (with_player(sped=1), "kinds.player.sped", "speed"),
    (with_player(Health=1), "kinds.player.Health", "health"),
    (with_player(height=1), "kinds.player.height", "h"),
    (with_player(restitution=1), "kinds.player.restitution", "bounciness"),
    (with_player(detect=[]), "kinds.player.detect", "detects"),
    (with_player(detects=["plyer"]), "kinds.player.detects[1]", "player"),
    (with_object(kind="coins"), "objects[2].kind", "coin"),
    (with_object(nmae="c"), "objects[2].nmae", "name"),
    (with_object(team="rde") | {"teams": ["blue", "red"]}, "objects[2].team", "red"),
    (game_of(tiled={"wal": "rock"}), "tiled.wal", "wall"),
    (game_of(on={"pickpu": Lua("print")}), "on.pickpu", "pickup"),
    (game_of(on={"enter": {"gameover": Lua("print")}}), "on.enter.gameover", "game_over"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_an_unknown_word_is_named_with_the_nearest_known_one(tmp_path, game, where, nearest):
    message = refusal(tmp_path, game)
    assert message.startswith(f"game.lua: {where}: unknown ")
    assert message.endswith(f'the nearest known one is "{nearest}"\n')


@pytest.mark.parametrize("game, ending", [
    (with_player(hitpoints=1), 'unknown key "hitpoints"'),
    (with_player(elasticity=1), 'unknown key "elasticity"'),
    (game_of(world={"z": 9}), 'unknown key "z"; expected "w" or "h"'),
    (with_object(kind="dragon"), 'unknown kind "dragon"; expected "wall", "spawn", "player" or "coin"'),
], ids=lambda value: value if isinstance(value, str) else "")
def test_a_word_that_is_near_no_known_one_gets_the_choices_if_they_are_few(tmp_path, game, ending):
    assert refusal(tmp_path, game).endswith(ending + "\n")


@pytest.mark.parametrize("game, message", [
    ("", ": expected the file to return a table, found nothing"),
    ("return {\n  name = \n}", ":3: unexpected symbol"),
    ("\nlocal size = nil + 1", ":2: attempt to perform arithmetic"),
    ("while true do end", ":1: "),
    ("return io.open('x')", ":1: attempt to index a nil value (global 'io')"),
    ("return { 1 }", ": expected names for keys, found 1"),
    ("return setmetatable({}, {})", ": expected a table with no metatable"),
    (game_of(name=7), ": name: expected a name of 1 to 64 bytes"),
    (game_of(tick_rate=9), ": tick_rate: expected a whole number from 10 to 240, found 9"),
    (game_of(tick_rate=241), ": tick_rate: expected a whole number from 10 to 240, found 241"),
    (game_of(tick_rate=59.5), ": tick_rate: expected a whole number"),
    (game_of(snapshot_rate=25), ": snapshot_rate: expected a divisor of the tick rate, 60"),
    (game_of(world=5), ": world: expected a table, found 5"),
    (game_of(world={"w": 5}), ": world: expected both w and h"),
    (game_of(world={"w": 262145, "h": 5}), ": world.w: expected a number of pixels from 1 to 262144"),
    (without(game_of(), "world"), ": expected exactly one of level, levels and world"),
    (game_of(level="a.tmx"), ": expected exactly one of level, levels and world"),
    (without(game_of(levels=[]), "world"), ": levels: expected at least one map"),
    (game_of(players={"max": 1025}), ": players.max: expected a whole number from 1 to 1024"),
    (game_of(players={"min": 17}), ": players.min: expected at most players.max, which is 16"),
    (game_of(round={"countdown": -1}), ": round.countdown: expected a number of seconds from 0"),
    (game_of(round={"scoring": "team"}), ': round.scoring: "team" needs a list of teams'),
    (game_of(teams=list("abcdefghi")), ": teams: 9 items is past the limit of 8"),
    (game_of(on={"tick": 1}), ": on.tick: expected a function, found 1"),
    (without(game_of(), "kinds"), ": kinds.player: expected a kind with w and h, or a radius"),
    (game_of(kinds={"coin": 3}), ": kinds.coin: expected a table, found 3"),
    (with_player(speed="200"), ': kinds.player.speed: expected a number of px/s from 0 to 65536, found "200"'),
    (with_player(speed=65537), ": kinds.player.speed: expected a number of px/s from 0 to 65536, found 65537"),
    (with_player(speed=Lua("0 / 0")), ": kinds.player.speed: expected a number of px/s"),
    (with_player(gravity=Lua("math.huge")), ": kinds.player.gravity: expected a number of px/s²"),
    (with_player(w=-1), ": kinds.player.w: expected a number of pixels from 0"),
    (with_player(radius=3), ": kinds.player: expected w and h, or radius, but not both"),
    (with_player(health=0), ": kinds.player.health: expected a whole number from 1"),
    (with_player(visible=0), ": kinds.player.visible: expected true or false, found 0"),
    (with_player(control="topdown"), ': kinds.player.control: expected one of "none", "top_down", "platformer"'),
    (with_player(solid="yes"), ': kinds.player.solid: expected one of false, true, "top", "after_exit", found "yes"'),
    (with_player(color="red"), ': kinds.player.color: expected a colour such as "#ffcc00"'),
    (with_player(detects="wall"), ': kinds.player.detects: expected a list, found "wall"'),
    (with_player(detects={"wall": True}), ": kinds.player.detects: expected a list, with no gaps"),
    (game_of() | {"objects": at("spawn", 1, 2)}, ": objects: expected a list, with no gaps and no named keys"),
    (game_of(objects=[7]), ": objects[2]: expected a table, found 7"),
    (game_of(objects=[{"x": 1, "y": 2}]), ": objects[2]: expected a kind"),
    (game_of(objects=[at("wall", 1, 2)]), ": objects[2]: expected w and h, or a radius, here or in kinds.wall"),
    (with_object(kind="player"), ": objects[2]: players join, and are not placed"),
    (with_object(y=Lua("nil")), ": objects[2]: expected x and y"),
    (with_object(x=1e7), ": objects[2].x: expected a number of pixels from -1048576 to 1048576"),
    (with_object(path=[[1, 2]]), ": objects[2]: expected a speed to follow its path at"),
    (with_object(path=[], speed=1), ": objects[2].path: expected at least one point"),
    (with_object(path=[1, 2], speed=1), ": objects[2].path[1]: expected a point such as { 10, 20 }"),
    (with_object(path=[[1]], speed=1), ": objects[2].path[1]: expected a point such as { 10, 20 }"),
    (with_object(path=True, speed=1), ": objects[2].path: expected a list, found true"),
    (with_object(path=repeated(1025, "{ 1, 2 }")), ": objects[2].path: 1025 items is past the limit of 1024"),
    (game_of() | {"objects": repeated(131073, "{}")}, ": objects: 131073 items is past the limit of 131072"),
    (game_of() | {"kinds": numbered_kinds(254)}, ": kinds.k99: past the limit of 256 kinds"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_a_wrong_file_is_refused_with_its_line_or_key_and_what_was_expected(tmp_path, game, message):
    assert f"game.lua{message}" in refusal(tmp_path, game).splitlines()[0]


def test_a_world_with_no_room_for_a_player_is_refused(tmp_path):
    message = refusal(tmp_path, game_of(spawns=[], objects=[wall(0, 0, 1280, 720)]))
    assert "game.lua: no spawn points, and no free place that fits a player" in message


@pytest.mark.slow
def test_objects_that_share_a_long_list_of_kinds_spend_the_files_budget(tmp_path):
    watcher = to_lua(at("k1", 0, 0, detects=repeated(256, '"k99"')))
    game = game_of() | {"kinds": numbered_kinds(253), "objects": repeated(131072, watcher)}
    assert "budget" in refusal(tmp_path, game)


def test_objects_that_share_a_long_path_are_refused_as_they_pass_the_limit(tmp_path):
    patrol = to_lua({"kind": "coin", "speed": 1, "path": repeated(1024, "{ 1, 2 }")})
    message = refusal(tmp_path, game_of(kinds=COIN) | {"objects": repeated(131072, patrol)})
    assert message == "game.lua: objects[1025].path: past the limit of 1048576 points over all paths\n"


@pytest.mark.parametrize("text", [Lua(r'"\27[2J\n"'), "x" + "é" * 60], ids=["control characters", "cut short"])
def test_a_message_that_quotes_the_file_is_one_line_of_clean_text(tmp_path, text):
    message = refusal(tmp_path, with_player(control=text))
    assert message[:-1].isprintable() and "\ufffd" not in message


def test_a_missing_level_is_named(tmp_path):
    assert refusal(tmp_path, without(game_of(level="gone.tmx"), "world")) == "gone.tmx: No such file or directory\n"


def test_an_object_takes_its_kinds_fields_and_overrides_any(tmp_path):
    objects = [at("coin", 300, 0, name="plain"), at("coin", 300, 0, name="round", radius=5, vx=60, data={"a": 1}),
               at("coin", 300, 0, name="lasting", w=7, lifetime=False)]
    game = game_of(kinds={"coin": COIN["coin"] | {"lifetime": 0.5, "data": {}}}, objects=objects, data={"mine": True})
    early, late = (play(tmp_path, game, {"players": ["a"], "ticks": ticks}) for ticks in (10, 30))
    assert [(one["id"], one["x"], one["w"], one["h"]) for one in early["entities"]] == [
        (1, 300, 16, 16), (2, 310, 10, 10), (3, 300, 7, 16), (4, 100, 24, 24)]
    assert [one["name"] for one in late["entities"]] == ["lasting", "a"]


def test_the_built_in_kinds_may_be_given_fields(tmp_path):
    game = game_of(kinds={"wall": {"w": 32, "h": 32}}, objects=[at("wall", 200, 100)])
    assert look_up(play(tmp_path, game, {"players": ["a"], "ticks": 60, "steps": RIGHT}), "a.x") == 176


def test_without_spawn_points_players_start_apart_at_free_places_with_a_warning(tmp_path):
    game = game_of(spawns=[], objects=[wall(0, 0, 1000, 720)])
    players = play(tmp_path, game, {"players": list("abc"), "ticks": 0})["entities"]
    assert all(player["x"] >= 1000 for player in players)
    assert len({(player["x"], player["y"]) for player in players}) == 3
    assert "no spawn points" in tickbox("simulate", tmp_path / "game", tmp_path / "script.json").stderr


def test_a_file_saved_on_windows_in_an_odd_folder_plays_the_same(tmp_path):
    script = {"players": ["a"], "ticks": 9, "steps": RIGHT}
    text = "\ufeff-- café\r\nreturn\r\n" + to_lua(game_of()) + "\r\n"
    assert simulate(tmp_path, write_game(tmp_path / "mes jeux é", text), script) == play(tmp_path, game_of(), script)


def test_the_reference_has_a_row_for_every_field_and_setting():
    reference = (ROOT / "docs" / "game-file.md").read_text(encoding="utf-8")
    rows = set(re.findall(r"`([\w.]+)`", "".join(re.findall(r"^\|[^|]*\|", reference, re.MULTILINE))))
    fields = re.findall(r"^ +ROW\((\w+),", (ROOT / "protocol/motion/fields.h").read_text(), re.MULTILINE)
    settings = re.findall(r" AT\(([\w.]+)\),", (ROOT / "server/game/settings.c").read_text())
    assert len(fields) > 40 and len(settings) > 15
    assert set(fields + settings) - rows == set()
