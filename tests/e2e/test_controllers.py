"""Controllers on the server: their API, their purity, their budgets and their files."""

import json
import math
import random
import shutil

import pytest

from crowd import FIELD, hosted
from programs import Lua, tickbox, to_lua, write_game
from replay_file import finished_in, summarise
from ruled import Played, at_start, place, step

PLAYER = {"w": 10, "h": 10, "controller": "own.lua", "state": {"n": 0, "on": False}}
KINDS = {
    "player": PLAYER,
    "shot": {"w": 2, "h": 2, "state": {"power": 1, "hot": False}},
    "zone": {"w": 50, "h": 50, "predict": True, "visible": False},
    "ball": {"radius": 5, "mass": 1},
    "thing": {"w": 10, "h": 10},
}


def controller(body, top=""):
    """`top` is on line 1, and `body` on line 3."""
    return f"{top}\nreturn function(self, input, world)\n{body}\nend\n"


def write(folder, source, player=(), kinds=(), objects=(), rules=None, **game):
    write_game(folder, {"world": {"w": 1000, "h": 1000}, "buttons": ["fire"],
                        "kinds": KINDS | {"player": PLAYER | dict(player)} | dict(kinds),
                        "objects": [place("spawn", 100, 100), *objects],
                        **({"on": Lua("{" + rules + "}")} if rules else {}), **game})
    (folder / "own.lua").write_bytes(source if isinstance(source, bytes) else source.encode())


def run(folder, source, status, ticks=1, steps=(), players=("a",), **game):
    write(folder, source, **game)
    (folder / "script.json").write_text(json.dumps({"players": players, "ticks": ticks, "steps": steps}))
    return tickbox("simulate", ".", "script.json", status=status, cwd=folder)


def play(folder, body, top="", **options):
    return Played(run(folder, controller(body, top), 0, **options))


def failure(folder, body, top="", **options):
    """The first line of an error that comes in a tick, and not when the game loads."""
    message = run(folder, controller(body, top), 1, **options).stderr.splitlines()[0]
    assert "at tick" in message
    return message


def refusal(folder, source=controller(""), **game):
    write(folder, source, **game)
    return tickbox("check", ".", status=1, cwd=folder).stderr


@pytest.mark.parametrize("top, body, line, named", [
    ("local count = 0", "count = count + 1", 3, "`count`"),
    ("local count = 0", "if false == input then count = 1 end", 3, "`count`"),
    ("", "count = 1", 3, "a global"),
    ("count = 0", "count = count + 1", 3, "a global"),
    ("", "function helper() end", 3, "a global"),
    ("", "_ENV = {}", 3, "a global"),
    ("local memo = {}", "memo.last = 1", 3, "`memo`"),
    ("local count = 0", "local function outer() return function() count = 1 end end", 3, "`count`"),
    ("local count = 0 local function bump() count = count + 1 end", "bump()", 1, "`count`"),
    ("local count = 0 function bump() count = count + 1 end", "bump()", 1, "`count`"),
    ("local function counter() local n = 0 return function() n = n + 1 end end local tick = counter()",
     "tick()", 1, "`n`"),
    ("local n = 0 local moves = { { function() n = 1 end } }", "moves[1][1]()", 1, "`n`"),
    ("local n = 0 local moves = { [function() n = 1 end] = true }", "next(moves)()", 1, "`n`"),
    ("local words = ('a b'):gmatch('%a')", "words()", 1, "iterator"),
    ("local kept = { (pairs { 1, 2 }) }", "kept[1]()", 1, "iterator"),
    ("function math.clamp() end", "", 1, "clamp"),
    ("local t = setmetatable({}, {})", "", 1, "setmetatable"),
    ("local luck = math.random()", "", 1, "random"),
    ("", "if then", 3, "near 'then'"),
])
def test_check_finds_a_memory_and_names_its_line(tmp_path, top, body, line, named):
    message = refusal(tmp_path, controller(body, top))
    assert f"own.lua:{line}: " in message and named in message


@pytest.mark.parametrize("start, newline", [("", "\n"), ("", "\r\n"), ("\ufeff", "\r\n"), ("#!/usr/bin/lua", "\n")])
@pytest.mark.parametrize("filler", ["", "self.vx = self.vx * 1.5 + #'a string of more than forty bytes, which is long'",
                                    "do local function f(...) return nil, true, 1 << 40, ... end end"])
def test_the_line_is_right_in_a_long_file_however_it_was_saved(tmp_path, start, newline, filler):
    lines = [start, "local count = 0", *[""] * 300, "return function(self)", *[filler] * 600,
             "count = 1", "count = 2", "end"]
    assert "own.lua:904: a controller cannot change `count`" in refusal(tmp_path, newline.join(lines))


@pytest.mark.parametrize("body", [
    "T[1] = 0", "T[4] = 0", "T[1] = nil", "local t = T t.x = 1", "NESTED.inner.x = 2", "next(KEYED).x = 1",
    "for _, inner in pairs(NESTED) do inner.x = 2 end", "select(2, next(NESTED)).x = 2", "select(2, ipairs(T))[1] = 0",
    "table.insert(T, 4)", "table.insert(T, 1, 4)", "table.remove(T)", "table.sort(T)", "table.move({ 1 }, 1, 1, 1, T)",
    "GLOBAL.x = 1", "_G.count = 1", "_ENV[input.move_x] = 1", "math.pi = 3", "string.mine = 1", "table.insert(math, 1)",
    "input.move_x = 1", "world.dt = 1",
])
def test_a_write_to_a_constant_fails_with_its_line(tmp_path, body):
    top = "local T, NESTED, KEYED = { 3, 1, 2 }, { inner = { x = 1 } }, { [{}] = 1 } GLOBAL = {}"
    message = failure(tmp_path, body, top)
    assert "own.lua:3: " in message and "its only memory is `self.state`" in message


@pytest.mark.parametrize("name", ["math.random", "math.randomseed", "setmetatable", "getmetatable", "rawset", "rawget",
                                  "rawlen", "coroutine.wrap", "load", "require", "collectgarbage", "os.time"])
def test_what_could_remember_is_withheld(tmp_path, name):
    message = failure(tmp_path, f"{name}({{}})")
    assert "own.lua:3: " in message and name.removeprefix("math.").split(".")[0] in message


def test_pairs_does_not_hand_over_a_constants_contents(tmp_path):
    body = "local _, t = pairs(T) print(T.x, (pcall(function() t.x = 2 end)))"
    assert play(tmp_path, body, "local T = { x = 1 }", ticks=2).log == ["1 false"] * 2


@pytest.mark.parametrize("expression, expected", [
    ("#LIST, LIST[2], LIST[4]", "3 b nil"),
    ("table.concat(LIST, '-'), table.unpack(LIST)", "a-b-c a b c"),
    ("joined(ipairs(LIST))", "1a2b3c"),
    ("joined(pairs(MAP))", "x1y2"),
    ("joined(next, MAP)", "x1y2"),
    ("joined(pairs(self.state))", "n0onfalse"),
    ("next(EMPTY), type(EMPTY), #EMPTY", "nil table 0"),
    ("table.move(LIST, 1, 3, 1, {})[3]", "c"),
    ("CYCLE.me.me == CYCLE, _G.joined == joined", "true true"),
    ("('abc'):upper(), ('%d'):format(TOTAL)", "ABC 6"),
    ("counter()(), counter()()", "1 1"),
])
def test_constants_read_as_plain_tables(tmp_path, expression, expected):
    top = ("local LIST, MAP, EMPTY, CYCLE, TOTAL = { 'a', 'b', 'c' }, { y = 2, x = 1 }, {}, {}, 0 CYCLE.me = CYCLE "
           "local function add(n) TOTAL = TOTAL + n end for n = 1, 3 do add(n) end "
           "function joined(...) local s = '' for k, v in ... do s = s .. k .. tostring(v) end return s end "
           "local function counter() local n = 0 return function() n = n + 1 return n end end")
    assert play(tmp_path, f"print({expression})", top, ticks=2).log == [expected] * 2


def test_a_calls_own_tables_can_change(tmp_path):
    body = "local t = { 3, 1 } table.insert(t, 2) table.sort(t) t.x = 1 print(table.concat(t))"
    assert play(tmp_path, body, ticks=2).log == ["123"] * 2


def test_constants_can_be_passed_to_the_api(tmp_path):
    top = ("local KINDS = { 'zone' } local AREA, RAY = { x = 0, y = 0, w = 500, h = 500, kind = KINDS }, "
           "{ x = 0, y = 210, dx = 500, dy = 0, kind = KINDS } local BOX = { x = -5, y = 0, w = 10, h = 10 } "
           "local SHOT = { x = 5, y = 6, w = 7, angle = 2, state = { power = 3 }, detects = KINDS } "
           "local DATA, STATE = { list = { 1, 2 }, inner = { a = true } }, { n = 4, on = true }")
    body = ("print(#world:area(AREA), world:ray(RAY).x, world:blocked(BOX)) "
            "world:spawn('shot', SHOT) world:emit('e', DATA) self.state = STATE")
    played = play(tmp_path, body, top, objects=[place("zone", 200, 200), place("ball", 50, 205)])
    assert played.log == ["1 200.0 true"]
    shot = played["entities"][-1]
    assert [shot[key] for key in ("x", "y", "w", "angle", "state")] == [5, 6, 7, 2, {"power": 3, "hot": False}]
    assert played.events("custom")[0]["data"] == {"list": [1, 2], "inner": {"a": True}}
    assert played.named("a")["state"] == {"n": 4, "on": True}


def test_each_file_has_its_own_globals(tmp_path):
    (tmp_path / "other.lua").write_text(controller("print(self.kind, SPEED)", "SPEED = 2"))
    played = play(tmp_path, "print(self.kind, SPEED)", "SPEED = 1", objects=[place("thing", 0, 0)],
                  kinds={"thing": {"w": 1, "h": 1, "controller": "other.lua"}})
    assert played.log == ["thing 2", "player 1"]


@pytest.mark.parametrize("number", ["0 / 0", "math.huge", "-math.huge"])
@pytest.mark.parametrize("use", [
    "self.vx = N", "self.vy = N", "self.angle = N", "self.h = N", "self.state.n = N", "self.state = { n = N }",
    "self.air_jumps_left = N", "self:impulse(0, N)", "world:blocked { x = N, y = 0, w = 1, h = 1 }",
    "world:area { x = 0, y = 0, radius = N }", "world:ray { x = 0, y = 0, dx = N, dy = 0 }",
    "world:spawn('shot', { x = 0, y = 0, vx = N })", "world:spawn('shot', { x = 0, y = 0, angle = N })",
    "world:emit('e', N)",
])
def test_a_number_that_is_not_finite_is_an_error(tmp_path, use, number):
    assert "own.lua:3: " in failure(tmp_path, use, f"local N = {number}")


@pytest.mark.parametrize("body, message", [
    ("self.state.om = true", 'the nearest known one is "on"'),
    ("self.state.n = true", "state.n: expected a finite number"),
    ("self.state.on = nil", "state.on: expected true or false"),
    ("self.x = 0", "cannot set `x`"),
    ("self.speed = 0", "cannot set `speed`"),
    ("print(self.groundd)", 'the nearest known one is "grounded"'),
    ("self.h = 0", "a height above zero"),
    ("input:holding('fir')", 'the nearest known one is "fire"'),
    ("input.holding('fire')", "with a colon"),
    ("world.area {}", "with a colon"),
    ("world:spawn('player', { x = 0, y = 0 })", "cannot be spawned"),
    ("world:spawn('shot', { x = 0, y = 0, owner = self })", "owner"),
    ("world:area { x = 0, y = 0, radius = 9, seen_by = self }", "seen_by"),
    ("world:area { x = 0, y = 0, radius = 9, ignore = 'zone' }", "ignore: expected an entity"),
    ("world:area({ x = 0, y = 0, radius = 9 })[1].vx = 1", "only by `impulse`"),
    ("world:area({ x = 0, y = 0, radius = 9 })[1]:impulse(1, 1)", "a zone has no mass"),
    ("print(world:area({ x = 0, y = 0, radius = 9 })[1].state)", "only its own `state`"),
])
def test_a_misuse_of_the_api_is_explained(tmp_path, body, message):
    reported = failure(tmp_path, body, objects=[place("zone", 0, 0)])
    assert "own.lua:3: " in reported and message in reported


def test_a_speed_that_is_too_high_is_capped(tmp_path):
    played = play(tmp_path, "self.vx = 1e300 print(self.vx)")
    assert float(played.log[0]) == 65536


@pytest.mark.parametrize("body, message", [
    ("for _ = 1, 21000 do end", "20000 instructions"),
    ("while true do end", "4000000 instructions"),
    ("while true do pcall(function() while true do end end) end", "4000000 instructions"),
    ("for _ = 1, 60 do world:spawn('shot', { x = 0, y = 0 }) end", "20000 instructions"),
    ("for _ = 1, 200 do world:emit('e') end", "20000 instructions"),
    ("local text = ('x'):rep(30 << 20)", "memory"),
    ("world:emit('e', ('x'):rep(600))", "512"),
])
def test_a_call_has_budgets(tmp_path, body, message):
    reported = failure(tmp_path, body)
    assert "own.lua:" in reported and message in reported


def test_the_budgets_are_renewed_and_all_calls_of_a_tick_share_one(tmp_path):
    body = "for _ = 1, 19000 do end self.state.n = self.state.n + 1"
    assert play(tmp_path, body, ticks=300).named("a")["state"]["n"] == 300
    crowd = {"kinds": {"thing": PLAYER}, "objects": [place("thing", 0, 0)] * 220}
    assert "4000000 instructions" in failure(tmp_path, body, **crowd)


def test_a_file_that_never_finishes_loading_is_refused(tmp_path):
    assert "own.lua:1: the work budget" in refusal(tmp_path, "while true do end")


@pytest.mark.parametrize("source", ["", "return 1", "return {}", "return print", b"\x1bLua\x54\0"])
def test_a_file_must_be_text_that_returns_a_function(tmp_path, source):
    assert "own.lua" in refusal(tmp_path, source)


@pytest.mark.parametrize("name", ["game.lua", "./game.lua", "GAME.LUA", "../outside.lua", "sub/../../outside.lua",
                                  "..\\outside.lua", "/own.lua", "notes.txt", "", 3])
def test_only_a_lua_file_in_the_games_folder_is_sent(tmp_path, name):
    (tmp_path / "game/sub").mkdir(parents=True)
    for path in ("outside.lua", "game/notes.txt"):
        (tmp_path / path).write_text(controller(""))
    assert "kinds.player.controller: expected" in refusal(tmp_path / "game", player={"controller": name})


def test_a_file_can_be_in_a_sub_folder_and_a_missing_one_is_named(tmp_path):
    assert "sub/ship.lua" in refusal(tmp_path, player={"controller": "sub/ship.lua"})
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub/ship.lua").write_text(controller("self.vx = 60"))
    assert play(tmp_path, "", player={"controller": "sub/ship.lua"}).named("a")["x"] == 101


def test_a_files_size_has_a_limit(tmp_path):
    run(tmp_path, controller("").ljust(65536), 0)
    assert "own.lua" in refusal(tmp_path, controller("").ljust(65537))


def test_the_number_of_files_has_a_limit(tmp_path):
    def kinds(count):
        return {f"k{index}": PLAYER | {"controller": f"k{index % count}.lua"} for index in range(40)}

    for index in range(32):
        (tmp_path / f"k{index}.lua").write_text(controller(""))
    play(tmp_path, "", kinds=kinds(31))
    assert "limit of 32 controller files" in refusal(tmp_path, kinds=kinds(32))


def test_state_holds_32_values(tmp_path):
    state = {f"v{index:02}": index if index % 2 == 0 else False for index in range(32)}
    played = play(tmp_path, "self.state.v31, self.state.v30 = true, 0.1", player={"state": state})
    assert played.named("a")["state"] == state | {"v31": True, "v30": 0.1}
    assert "limit of 32 values" in refusal(tmp_path, player={"state": state | {"more": 0}})


@pytest.mark.parametrize("state", ["{ n = 'a' }", "{ n = {} }", "{ n = 0 / 0 }", "{ 1, 2 }", "3",
                                   f"{{ {'n' * 33} = 0 }}"])
def test_state_is_named_numbers_and_booleans(tmp_path, state):
    assert "kinds.player.state" in refusal(tmp_path, player={"state": Lua(state)})


COUNT = "self.state.n, self.state.on, self.angle = self.state.n + 1, true, self.angle + 1"


def test_it_runs_only_while_playing_and_alive_and_a_respawn_resets_it(tmp_path):
    rules = "tick = function(match) if match.tick == 2 then match.players[1]:kill() end end"
    played = play(tmp_path, f"print(self.state.n, self.state.on, self.angle) {COUNT}", ticks=10, rules=rules,
                  player={"respawn": 0.05, "angle": 0.5},
                  steps=[{"tick": 7, "request": "paused"}, {"tick": 9, "request": "playing"}])
    assert played.log == ["0 false 0.5", "1 true 1.5", "2 true 2.5"] * 2


def test_a_new_round_resets_state_and_angle(tmp_path):
    played = play(tmp_path, COUNT, ticks=6, steps=[{"tick": 5, "request": "lobby"}])
    assert (played.named("a")["state"], played.named("a")["angle"]) == (PLAYER["state"], 0)


@pytest.mark.parametrize("kind, state, angle", [
    ("twin", {"n": 12, "on": True, "z": 1}, 5), ("shot", {"power": 1, "hot": False}, 3), ("thing", None, 3),
])
def test_a_change_of_kind_brings_its_controller_and_its_starting_state(tmp_path, kind, state, angle):
    rules = f"tick = function(match) if match.tick == 2 then match.players[1].kind = '{kind}' end end"
    twin = PLAYER | {"state": {"n": 10, "on": False, "z": 1}}
    player = play(tmp_path, COUNT, ticks=5, rules=rules, kinds={"twin": twin}).named("a")
    assert (player.get("state"), player["angle"]) == (state, angle)


def test_rules_read_and_set_state_and_angle(tmp_path):
    rules = at_start("a.state.n, a.angle = 10, 2 "
                     "match:spawn('shot', { name = 's', x = 0, y = 0, angle = 1, state = { hot = true } }).state = "
                     "{ power = 7 } match:spawn('thing', { name = 't', x = 0, y = 0 }).angle = -1")
    rules += """, tick = function(match)
        for key, value in pairs(match.players[1].state) do print(key, value) end
        print(match.players[1].angle)
    end"""
    played = play(tmp_path, COUNT, rules=rules)
    assert played.log == ["n 11", "on true", "3.0"]
    assert (played.named("s")["state"], played.named("s")["angle"]) == ({"power": 7, "hot": True}, 1)
    assert played.named("t")["angle"] == -1 and "state" not in played.named("t")


@pytest.mark.parametrize("code, message", [
    ("a.state.m = 1", "unknown state"), ("a.state.on = 1", "true or false"), ("a.angle = 0 / 0", "a finite number"),
    ("match:spawn('thing', { x = 0, y = 0 }).state.n = 1", "declares no `state`"),
])
def test_rules_cannot_set_what_is_not_declared(tmp_path, code, message):
    assert message in run(tmp_path, controller(""), 1, rules=at_start(code)).stderr


@pytest.mark.parametrize("body", ["self.state.n = 1e-9", "self.state.on = true", "self.angle = 1e-9"])
def test_state_and_angle_are_in_the_hash(tmp_path, body):
    assert play(tmp_path, body)["hash"] != play(tmp_path, "")["hash"]


def test_input_has_the_sticks_and_each_press_once(tmp_path):
    body = "print(input.move_x, input.aim_y, input:holding('fire'), input:pressed('fire'))"
    steps = [step(0, move=[-1, 0], aim=[0, 3], buttons=["fire"]), step(2), step(3, buttons=["fire"])]
    assert play(tmp_path, body, ticks=4, steps=steps).log == [
        "-1.0 1.0 true true", "-1.0 1.0 true false", "0.0 0.0 false false", "0.0 0.0 true true"]


def test_air_jumps_can_be_given_back(tmp_path):
    jumper = {"control": "platformer", "jump": 60, "gravity": 60, "air_jumps": 1}
    steps = [step(0, buttons=["jump"]), step(1), step(2, buttons=["jump"]), step(3, buttons=["fire"]),
             step(4, buttons=["jump"])]
    body = "print(self.air_jumps_left, self.vy) if input:pressed('fire') then self.air_jumps_left = 1 end"
    assert play(tmp_path, body, ticks=5, steps=steps, player=jumper).log == [
        "0 -59.0", "0 -58.0", "0 -57.0", "0 -56.0", "0 -59.0"]


def test_queries_skip_self_and_what_clients_do_not_predict(tmp_path):
    body = """for _, each in ipairs(world:area { x = 0, y = 0, w = 500, h = 500 }) do print(each.kind) end
        print(world:ray({ x = self.cx, y = self.cy, dx = 500, dy = 0 }).entity.kind)"""
    objects = [place("thing", 120, 100), place("zone", 200, 100), place("ball", 300, 100)]
    assert play(tmp_path, body, objects=objects, player={"mass": 1}).log == ["zone", "ball", "zone"]


def test_a_ray_can_ignore_an_entity(tmp_path):
    body = """local ray = { x = self.cx, y = self.cy, dx = 500, dy = 0 }
        ray.ignore = world:ray(ray).entity
        print(ray.ignore.kind, world:ray(ray).entity.kind)"""
    assert play(tmp_path, body, objects=[place("zone", 200, 100), place("ball", 300, 100)]).log == ["zone ball"]


def test_a_spawn_is_owned_and_first_moves_in_the_next_tick(tmp_path):
    body = "if input:pressed('fire') then world:spawn('shot', { x = 0, y = 0, vx = 60 }) end"
    rules = "spawn = function(_, event) if event.entity.owner then print(event.entity.x, event.entity.team) end end"
    played = play(tmp_path, body, ticks=3, steps=[step(0, buttons=["fire"])], rules=rules, teams=["red"])
    player, shot = played["entities"]
    assert played.log == ["0.0 red"] and (shot["x"], shot["owner"]) == (2, player["id"])


@pytest.mark.parametrize("above, height", [
    (place("wall", 95, 70, w=20, h=20), 20),
    (place("wall", 95, 70, w=20, h=20.5), 10),
    (place("wall", 95, 70, w=20, h=25, solid="top"), 20),
    (place("wall", 110, 70, w=20, h=30), 20),
    (place("thing", 100, 85, solid=True), 10),
    (place("thing", 100, 85), 20),
    (place("ball", 100, 85), 10),
    ({"kind": "wall", "polygon": [[90, 80], [130, 80], [130, 110]]}, 10),
])
def test_a_new_height_keeps_the_feet_and_needs_headroom(tmp_path, above, height):
    played = play(tmp_path, "self.h = 20 print(self.y, self.h)", objects=[above], player={"mass": 1})
    assert list(map(float, played.log[0].split())) == [110 - height, height]
    assert (played.named("a")["y"], played.named("a")["h"]) == (110 - height, height)


@pytest.mark.parametrize("compensated, lag, health", [(True, 12, 1), (True, 0, 2), (False, 12, 2)])
def test_a_compensated_shot_hits_a_player_where_its_owner_saw_it(tmp_path, compensated, lag, health):
    body = """self.vy = input.move_y * 240
        if input:pressed('fire') then world:spawn('shot', { cx = self.cx, cy = self.cy, vx = 1200 }) end"""
    steps = [step(0, "b", move=[0, 1]), step(30, buttons=["fire"], lag=lag)]
    shot = {"w": 2, "h": 2, "damage": 1, "compensated": compensated}
    played = play(tmp_path, body, ticks=45, steps=steps, players=["a", "b"], player={"health": 2},
                  objects=[place("spawn", 200, 0)], kinds={"shot": shot})
    assert played.named("b")["health"] == health


def samples(low, high):
    generator = random.Random(1)
    return [(generator.uniform(low, high),) for _ in range(200)]


AXES = [(y, x) for y in (-2.0, -0.0, 0.0, 1e-9, 2.0) for x in (-2.0, -0.0, 0.0, 2.0, 1e9)]
TURNS = samples(-7, 7) + samples(-1e5, 1e5) + [(quarter * math.pi / 2,) for quarter in range(-4, 5)]


@pytest.mark.parametrize("name, reference, cases", [
    ("sin", math.sin, TURNS), ("cos", math.cos, TURNS), ("tan", math.tan, samples(-7, 7)),
    ("asin", math.asin, samples(-1, 1) + [(1,), (-1,), (0,)]),
    ("acos", math.acos, samples(-1, 1) + [(1,), (-1,), (0,)]),
    ("atan", math.atan, samples(-20, 20)),
    ("atan", math.atan2, AXES + [(y, x) for (y,), (x,) in zip(samples(-9, 9), samples(-9, 9)[1:])]),
    ("exp", math.exp, samples(-700, 700) + samples(-1, 1) + [(0,)]),
    ("log", math.log, samples(0, 2) + samples(0, 1e300) + [(1,), (5e-324,), (10, 3), (0.3, 10)]),
], ids=lambda value: getattr(value, "__name__", ""))
def test_the_portable_maths_agrees_with_pythons(tmp_path, name, reference, cases):
    body = f"self.state.n = self.state.n + 1 print(('%.17g'):format(math.{name}(table.unpack(CASES[self.state.n]))))"
    played = play(tmp_path, body, f"local CASES = {to_lua(cases)}", ticks=len(cases))
    assert list(map(float, played.log)) == pytest.approx([reference(*case) for case in cases], rel=4e-15, abs=1e-20)


def test_the_portable_maths_has_the_usual_special_values(tmp_path):
    body = """print(math.log(1000, 10), math.log(2 ^ 29, 2), math.log(0), math.exp(1e9), math.exp(-1e9))
        for _, nan in ipairs { math.sin(math.huge), math.asin(2), math.log(-1), math.exp(0 / 0) } do
            print(nan ~= nan)
        end"""
    assert play(tmp_path, body).log == ["3.0 29.0 -inf inf 0.0", *["true"] * 4]


def test_a_replay_verifies_only_with_the_same_controller(tmp_path):
    game = tmp_path / "game"
    game.mkdir()
    source = controller("""self.angle = self.angle + 0.1 + input.move_x
        self.vx, self.vy, self.state.n = math.cos(self.angle) * 90, math.sin(self.angle) * 90, self.state.n + 1
        if self.state.n % 5 > 0 then return end
        world:spawn('shot', { cx = self.cx, cy = self.cy, vx = 300 })
        world:emit('e')""")
    (game / "own.lua").write_text(source)
    shot = {"w": 2, "h": 2, "damage": 1, "compensated": True, "lifetime": 0.2}
    settings = {"kinds": {"player": PLAYER | {"health": 99}, "shot": shot},
                "round": {"countdown": 0, "restart": 0.1, "time_limit": 0.5}}
    with hosted(game, FIELD | settings, "--bots", 2, "--data", tmp_path) as crowd:
        crowd.join().move = (1, 0)
        crowd.until(lambda: len(finished_in(tmp_path)) >= 2)
    replay = finished_in(tmp_path)[1]
    summary = summarise(replay, "--verify")
    assert summary["verification"]["verified"] and summary["events"]["custom"] >= 6

    changed = shutil.copytree(game, tmp_path / "changed")
    (changed / "own.lua").write_text(source.replace("0.1", "0.2"))
    verification = summarise(replay, "--verify", "--game", changed, status=1)["verification"]
    assert not verification["verified"] and not verification["same_game"]
