"""Mistakes, budgets and determinism: a script can end its match, and nothing more."""

import pytest

from programs import Lua
from ruled import FIRST_LINE, at_start, failure, place, play, step

HOOKS = "join leave spawn press contact bump pickup hit death tick message bot".split()


@pytest.mark.parametrize("code, message", [
    ('error("boom")', "boom"),
    ("error({})", "the error is a table value"),
    ("a.sped = 1", 'no field "sped"; the nearest is "speed"'),
    ("a.inventory = 1", 'no field "inventory"; your own values go in its `data`'),
    ("match.inventory = 1", 'no field "inventory"; your own values go in its `data`'),
    ("return a.exist", 'the nearest is "exists"'),
    ("a.alive = false", "alive cannot be set"),
    ("a.x = 0 / 0", "x: expected a number of pixels"),
    ("a.name = nil", "name: expected a name of 1 to 32 bytes"),
    ("a.w = 0", "above zero"),
    ("a.data = 1", "data: expected a table"),
    ('a.team = "red"', 'unknown team "red"; the game has none'),
    ("a:remove()", "a player cannot be removed"),
    ('a:holding("jmup")', 'the nearest known one is "jump"'),
    ("a.shared.bag = { print }", "shared.bag: a function cannot be sent to clients"),
    ('match:spawn("thing", { x = 0, y = 0 }).kind = "player"', "it cannot become a player"),
    ('match:spawn("con", { x = 0, y = 0 })', 'the nearest known one is "coin"'),
    ('match:spawn("coin")', "expected either x or cx"),
    ('match:spawn("coin", { x = 0, y = 0, alive = true })', 'unknown key "alive"'),
    ('match:spawn("coin", { x = 0, y = 0, w = 1, radius = 1 })', "but not both"),
    ('match.spawn("coin")', "expected a colon"),
    ("match.wins = 1", "your own values go in its `data`"),
    ("match.tick = 1", "tick cannot be set"),
    ('match:request("over")', 'unknown state "over"'),
    ("match:finish(1)", "expected a player, a team"),
    ("match:area { x = 0, y = 0, w = 1 }", "h: expected a number of pixels"),
    ('match:send("e", { 1, a = 2 })', "is a list, or has only strings for keys"),
    ('match:send("e", print)', "a function cannot be sent"),
    ('local t = {} t[1] = t match:send("e", t)', "nested past the limit of 16"),
    ('match:send("e", ("x"):rep(600))', "past the limit of 512 bytes"),
])
def test_a_mistake_is_named_with_its_line(tmp_path, code, message):
    reason = failure(tmp_path, "\n\n" + at_start(code)).splitlines()[0]
    assert f"game.lua:{FIRST_LINE + 2}: " in reason and message in reason


@pytest.mark.parametrize("hook", HOOKS)
def test_an_error_in_any_rule_ends_the_match(tmp_path, hook):
    steps = [step(0, move=[1, 0], buttons=["jump"]), step(1, message="m"), step(9, leave=True)]
    objects = [place("coin", 100, 100), place("door", 110, 50), place("spike", 200, 100, damage=3)]
    rules = f'{hook} = function()\nerror("boom") end'
    players = ["a", {"name": "b", "bot": True}]
    messages = failure(tmp_path, rules, ticks=12, players=players, steps=steps, objects=objects)
    assert f"game.lua:{FIRST_LINE + 1}: boom" in messages


@pytest.mark.parametrize("rule, message", [
    ("bot = function() return 1 end", "expected it to return a table"),
    ("bot = function() return { mvoe = {} } end", 'the nearest known one is "move"'),
    ("bot = function() return { move = { 1 } } end", "move: expected two numbers"),
    ('bot = function() return { buttons = { "x" } } end', 'unknown button "x"'),
    ("join = function(_, e) for _ = 1, 40 do e.player.data = { e.player.data } end end", "nested past the limit"),
    ("join = function(_, e) for i = 1, 2e5 do e.player.data[i] = i end end", "work budget"),
])
def test_an_error_after_a_rule_has_returned_names_that_rule(tmp_path, rule, message):
    reason = failure(tmp_path, "\n" + rule, players=[{"name": "a", "bot": True}]).splitlines()[0]
    assert f"game.lua:{FIRST_LINE + 1}: " in reason and message in reason


@pytest.mark.parametrize("rules", [
    "tick = function() while true do pcall(function() while true do end end) end end",
    'spawn = function(match) match:spawn("thing", { x = 0, y = 0 }) end',
    "spawn = function(match, event) event.entity:revive() end",
    "death = function(match, event) event.entity:revive() event.entity:kill() end," + at_start("a:kill()"),
    at_start("local function twice() match:after(0, twice) match:after(0, twice) end twice()"),
    at_start('while true do match:send("e") end'),
])
def test_rules_that_never_stop_spend_the_budget(tmp_path, rules):
    assert "work budget" in failure(tmp_path, rules, ticks=30)


def test_each_tick_has_a_budget_of_its_own(tmp_path):
    assert play(tmp_path, "tick = function(match) for _ = 1, 6e5 do end print(match.tick) end", ticks=3).log == [
        "0", "1", "2"]


def crowd(kind, count):
    return Lua(f"""(function() local objects = {{ {{ kind = "spawn", x = 0, y = 0 }} }}
        for i = 1, {count} do
            objects[i + 1] = {{ kind = "{kind}", x = 20 + i % 256 * 3, y = 20 + i // 256 * 3, w = 2, h = 2 }}
        end
        return objects end)()""")


@pytest.mark.slow
@pytest.mark.parametrize("kind, call, most", [
    ("thing", "match:area { x = 0, y = 0, w = 900, h = 900 }", 25),
    ("thing", "match:all()", 25),
    ("thing", "match:all(kinds)", 50),
    ("door", "first.x = 20 a:move(1, 0)", 50),
    ("door", "a:teleport(0, 0) a:move(900, 900)", 500),
    ("door", "match:blocked { x = 0, y = 0, w = 900, h = 900 }", 500),
])
def test_a_call_pays_for_the_size_of_the_world(tmp_path, kind, call, most):
    rules = f"""tick = function(match)
        local a, first, kinds = match.players[1], match:entity(1), {{}}
        for i = 1, 10000 do kinds[i] = "coin" end
        print("began")
        for _ = 1, {most} do {call} end
    end"""
    messages = failure(tmp_path, rules, objects=crowd(kind, 10000))
    assert "began" in messages and "work budget" in messages


def test_spawning_stops_at_the_limit_and_old_handles_outlast_the_growth(tmp_path):
    rules = """tick = function(match)
        first = first or match:spawn("thing", { x = 7, y = 500, name = "first" })
        for _ = 1, 3000 do
            local made, why = pcall(match.spawn, match, "thing", { x = 0, y = 0, owner = first })
            if not made then return print(why:match("past the limit.*"), #match:all("player"), first.x, first.name) end
        end
    end"""
    assert play(tmp_path, rules, ticks=22, rewind=0, flags=["--summary"]).log == [
        "past the limit of 65536 entities 1 7.0 first"]


def test_the_memory_budget_holds_across_ticks(tmp_path):
    rules = 'tick = function(match) for i = 1, 200 do table.insert(match.data, ("x"):rep(8000)) end end'
    assert "memory budget" in failure(tmp_path, rules, ticks=40)


def test_a_leave_rule_can_do_anything_to_the_leaver(tmp_path):
    rules = """leave = function(match, event)
        local player = event.player
        for _ = 1, 500 do match:spawn("thing", { x = 0, y = 0, owner = player }) end
        player:kill() player:revive() player:after(0, error)
        player.kind, player.name, player.team, player.x, player.shared.a = "ball", "gone", "blue", 5, 1
        match:send_to(player, "bye")
        match:finish(player)
    end,
    enter = { game_over = function(match) print(match.winner, match:all("thing")[1].owner, #match:all("ball")) end }"""
    played = play(tmp_path, rules, ticks=3, players=["a", "b"], teams=["red", "blue"], steps=[step(1, leave=True)])
    assert played.log == ["nil nil 0"]


# Every rule does something at random, with any entity ever seen and with values sound and unsound.
MONKEY = """(function()
    local seen, done = {}, 0
    local values = { 0, 1, -1, 0.05, 3, 50, 150, 65536, -65536, 131072, 262144, 1048576, -1048576, 1e9, 1e15, 1e-9,
        0 / 0, true, false, {}, { "player" }, "", "red", "blue", "top", "wrap", "bounce", "despawn", "pass",
        "platformer", "first", "aim", "thing", "door", "bullet", "lift", "player", "lobby", "playing", "paused" }
    local fields = {}
    for name in ([[x y cx cy home_x home_y vx vy kind name team owner score health max_health safe_for detects data
        shared w h radius solid control speed jump gravity path loop on_wall on_edge collidable carries pickup damage
        contacts on_hit respawn lifetime acceleration friction dash knockback facing]]):gmatch("%S+") do
        table.insert(fields, name)
    end
    local function any(list) return list[math.random(#list)] end
    local function entity() return seen[math.max(1, #seen - math.random(0, 20))] end
    local function value() return math.random(8) == 1 and entity() or any(values) end
    local function number() return values[math.random(13)] end
    local acts = {
        function() entity()[any(fields)] = value() end,
        function() entity()[any(fields)] = number() end,
        function(match) any(match.players)[any(fields)] = value() end,
        function() local it = entity() it.shared[any(fields)] = it[any(fields)] end,
        function() local it = entity() it[any { "teleport", "move", "impulse", "award" }](it, number(), number()) end,
        function() local it = entity() it[any { "remove", "kill", "revive", "hurt" }](it, value() or nil, entity()) end,
        function(match) any(match.players):revive() end,
        function(match) match:spawn(any { "thing", "door", "bullet", "lift", "spike", "coin" },
                                    { x = number(), y = number(), lifetime = 0.2, [any(fields)] = value() }) end,
        function(match) match:area { x = number(), y = number(), radius = number(), seen_by = any(match.players) } end,
        function(match) match:ray { x = number(), y = number(), dx = number(), dy = number(), ignore = entity() } end,
        function(match) match:blocked { x = number(), y = number(), w = number(), h = number() } end,
        function(match) match:send_near(entity(), "e", { value(), value() }) end,
        function(match) if math.random(20) == 1 then match:request(value()) end end,
        function(match) if math.random(200) == 1 then match:finish(value()) end end,
    }
    local tick, left
    return function(match, event)
        if event and event.entity then table.insert(seen, event.entity) end
        if tick ~= match.tick then tick, left = match.tick, 60 end
        for _ = 1, math.min(left, 12) do
            left = left - 1
            if pcall(any(acts), match) then done = done + 1 end
        end
        pcall(function() match.shared.done = done end)
    end
end)()"""


@pytest.mark.parametrize("seed", range(4))
def test_random_use_of_everything_harms_nothing(tmp_path, seed):
    states = "{ lobby = act, countdown = act, playing = act, paused = act, game_over = act }"
    rules = ", ".join(f"{hook} = act" for hook in HOOKS) + f", enter = {states}, exit = {states}"
    steps = [step(tick, move=[1, tick % 3 - 1], buttons=["jump"] * (tick % 2), lag=5) for tick in range(0, 600, 7)]
    steps += [step(tick, message="m") for tick in range(0, 600, 5)] + [step(300, "c", leave=True)]
    lift = {"w": 30, "h": 5, "solid": True, "speed": 90, "path": [[0, 0], [300, 200]]}
    played = play(tmp_path, rules, ticks=600, seed=seed, steps=steps, teams=["red", "blue"], kinds={"lift": lift},
                  players=["a", {"name": "b", "bot": True}, {"name": "c", "joins": 50}],
                  objects=[place("door", 150, 50), place("wall", 0, 300, w=900, h=9)],
                  round={"countdown": 0, "restart": 0}, preamble=f"local act = {MONKEY}")
    assert played["shared"]["done"] > 1000


def test_the_same_seed_gives_the_same_hash_in_every_process_and_another_does_not(tmp_path):
    rules = """tick = function(match)
        local set, list = {}, {}
        for i = 1, 8 do
            set[match:spawn("thing", { x = math.random(900), y = math.random() * 900, lifetime = 0.1 })] = i
            set["key" .. math.random(1000)] = i
            set[match:after(1, print)] = i
        end
        for key, value in pairs(set) do table.insert(list, { key = key, rank = value % 3, value = value }) end
        table.sort(list, function(a, b) return a.rank < b.rank end)
        for place, item in ipairs(list) do
            match.score = (match.score * 31 + place * item.value + #tostring(item.key)) % 1000003
        end
    end"""
    hashes = [play(tmp_path, rules, ticks=20, seed=seed)["hash"] for seed in (1, 1, 1, 2)]
    assert hashes[0] == hashes[1] == hashes[2] != hashes[3]


def test_the_game_file_returns_the_same_table_whatever_the_seed(tmp_path):
    rules = at_start("print(a.speed == a.data.speed)")
    kinds = {"player": {"w": 1, "h": 1, "speed": Lua("speed"), "data": {"speed": Lua("speed")}}}
    assert play(tmp_path, rules, seed=5, kinds=kinds, preamble="local speed = math.random(60000)").log == ["true"]
