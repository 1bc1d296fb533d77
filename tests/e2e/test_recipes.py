"""Plays the text of docs/recipes.md, and the first example of docs/controllers.md."""

import json
import math
import re
from itertools import pairwise
from types import SimpleNamespace

import pytest
from pytest import approx

from programs import ROOT, simulate, tickbox, to_lua, write_game
from scenarios import at, hold, wall


def blocks_in(text):
    return re.findall(r"```lua\n(.*?)```", text, re.S)


SECTIONS = (ROOT / "docs/recipes.md").read_text(encoding="utf-8").split("\n## ")[1:]
RECIPES = {re.search(r'"(\w+)\.lua"', section)[1]: blocks_in(section) for section in SECTIONS}
FLOOR = wall(0, 400, 4000, 32)

TRACE = """tick = function(match)
    local player, words = match.players[1], {}
    local function add(key, value) table.insert(words, ('"%s": %s'):format(key, value)) end
    for key in ("x y cx cy vx vy h angle grounded"):gmatch("%S+") do add(key, player[key]) end
    for key, value in pairs(player.state) do add(key, value) end
    print("{" .. table.concat(words, ", ") .. "}")
end"""


def write(folder, name, objects):
    keys, controller = RECIPES[name]
    write_game(folder, f"return {{ world = {{ w = 4000, h = 4000 }}, {keys} objects = {to_lua(objects)}, "
                       f"on = {{ {TRACE} }} }}")
    (folder / f"{name}.lua").write_text(controller, encoding="utf-8")


class Trace(list):
    """The first player after each tick."""

    def __init__(self, folder, name, start, objects, steps, ticks, players=("a",)):
        write(folder, name, [at("spawn", *start), *objects])
        (folder / "script.json").write_text(json.dumps({"players": players, "ticks": ticks, "steps": steps}))
        done = tickbox("simulate", folder, folder / "script.json")
        super().__init__(SimpleNamespace(**json.loads(line)) for line in done.stderr.splitlines())
        assert len(self) == ticks
        self.outcome = json.loads(done.stdout)

    def ticks_of(self, name):
        return [event["tick"] for event in self.outcome["events"] if name in (event["type"], event.get("name"))]


@pytest.mark.parametrize("name", RECIPES)
def test_each_recipe_passes_check_and_has_a_test(tmp_path, name):
    write(tmp_path, name, [at("spawn", 0, 0)])
    assert tickbox("check", tmp_path).stderr == ""
    assert any(test.startswith(f"test_{name}_") for test in globals())


TOWER = [FLOOR, at("ladder", 100, 304), wall(60, 304, 96, 8, solid="top")]


def test_ladder_climbs_to_the_top_without_a_hop_and_down_again(tmp_path):
    trace = Trace(tmp_path, "ladder", (105, 376), TOWER, [hold(0, 0, -1), hold(90, 0, 1)], 180)
    assert trace[29].climbing and (trace[29].x, trace[29].y) == approx((100, 376 - 45), abs=0.01)
    assert min(each.y for each in trace) == 280
    assert (trace[89].y, trace[89].grounded, trace[89].climbing) == (280, True, False)
    assert trace[119].climbing and trace[119].y == 280 + 45
    assert (trace[-1].y, trace[-1].climbing) == (376, False)


def test_ladder_holds_a_player_still_until_it_steps_off(tmp_path):
    trace = Trace(tmp_path, "ladder", (100, 376), TOWER, [hold(0, 0, -1), hold(30, 0, 0), hold(60, 1, 0)], 100)
    assert {(each.y, each.climbing) for each in trace[29:60]} == {(331, True)}
    assert (trace[-1].y, trace[-1].climbing) == (376, False)


def test_ladder_lets_a_jump_rise_although_up_is_held(tmp_path):
    trace = Trace(tmp_path, "ladder", (100, 376), TOWER, [hold(0, 0, -1), hold(10, 0, -1, "jump")], 40)
    assert trace[10].vy == -420 and not any(each.climbing for each in trace[10:22])
    assert trace[30].climbing


def test_ladder_is_walked_past(tmp_path):
    trace = Trace(tmp_path, "ladder", (60, 376), TOWER, [hold(0, 1, 0)], 30)
    assert trace[-1].x == approx(140) and not any(each.climbing for each in trace)


SHAFT = [FLOOR, wall(84, 0, 16, 400), wall(164, 0, 16, 400)]


def test_wall_jump_slows_a_fall_only_while_pushing(tmp_path):
    trace = Trace(tmp_path, "wall_jump", (148, 50), SHAFT, [hold(0, 1, 0), hold(30, 0, 0)], 40)
    assert (trace[29].vy, trace[29].sliding) == (70, True)
    assert trace[-1].vy > 250 and not trace[-1].sliding


def test_wall_jump_kicks_away_although_the_stick_points_at_the_wall(tmp_path):
    trace = Trace(tmp_path, "wall_jump", (148, 200), SHAFT, [hold(0, 1, 0), hold(10, 1, 0, "jump")], 30)
    assert (trace[10].vx, trace[10].vy, trace.ticks_of("wall_jump")) == (-200, -420, [10])
    assert min(each.x for each in trace) < 148 - 35


@pytest.mark.parametrize("late, jumps", [(4, True), (12, False)])
def test_wall_jump_counts_for_a_moment_after_turning_away(tmp_path, late, jumps):
    steps = [hold(0, 1, 0), hold(10, -1, 0), hold(10 + late, -1, 0, "jump")]
    assert bool(Trace(tmp_path, "wall_jump", (148, 200), SHAFT, steps, 25).ticks_of("wall_jump")) == jumps


def test_wall_jump_climbs_a_shaft(tmp_path):
    steps = [hold(0, 1, 0)]
    for count in range(5):
        way = 1 if count % 2 else -1
        steps += [hold(5 + 18 * count, way, 0, "jump"), hold(10 + 18 * count, way, 0)]
    trace = Trace(tmp_path, "wall_jump", (148, 340), SHAFT, steps, 95)
    assert len(trace.ticks_of("wall_jump")) == 5 and trace[-1].y < 60


def test_wall_jump_leaves_a_jump_from_the_ground_alone(tmp_path):
    trace = Trace(tmp_path, "wall_jump", (148, 376), SHAFT, [hold(5, 0, 0, "jump")], 20)
    assert trace[-1].x == 148 and trace[-1].y < 330 and trace.ticks_of("wall_jump") == []


TUNNEL = [FLOOR, wall(130, 300, 40, 84)]


def test_crouch_crawls_through_a_tunnel_and_stands_only_beyond_it(tmp_path):
    trace = Trace(tmp_path, "crouch", (100, 372), TUNNEL, [hold(0, 1, 0), hold(20, 1, 1), hold(30, 1, 0)], 100)
    assert (trace[19].x, trace[19].h) == (114, 28)
    assert {(each.h, each.crouching, each.vx) for each in trace if 114 < each.x <= 170} == {(14, True, 60)}
    assert (trace[-1].h, trace[-1].crouching, trace[-1].vx) == (28, False, 160)
    assert {each.y + each.h for each in trace} == {400}


def test_crouch_does_not_begin_in_the_air(tmp_path):
    trace = Trace(tmp_path, "crouch", (100, 300), [FLOOR], [hold(0, 0, 1)], 30)
    assert {each.h for each in trace if not each.grounded} == {28} and trace[-1].h == 14


PILLARS = [wall(x, y, 32, 32) for x in range(32, 320, 64) for y in range(32, 320, 64)]


@pytest.mark.parametrize("offset, lane", [(0, 64), (8, 64), (-12, 64), (21, 64), (-21, 64), (44, 128), (32, None)])
@pytest.mark.parametrize("axis", ["x", "y"])
def test_corners_lead_into_a_near_lane(tmp_path, axis, offset, lane):
    order = 1 if axis == "x" else -1
    trace = Trace(tmp_path, "corners", (2, 66 + offset)[::order], PILLARS, [hold(0, *(1, 0)[::order])], 60)
    along, across = (trace[-1].x, trace[-1].y)[::order]
    if lane:
        assert along > 100 and lane <= across <= lane + 4
    else:
        assert (along, across) == (4, 66 + offset)
    assert max(math.dist((a.x, a.y), (b.x, b.y)) for a, b in pairwise(trace)) <= 2 * math.sqrt(2) + 0.001


def slip(car):
    return abs(math.remainder(car.angle - math.atan2(car.vy, car.vx), math.tau))


def test_car_grips_in_a_turn_and_slides_on_the_handbrake(tmp_path):
    def turn(*buttons):
        steps = [hold(0, 0, -1), hold(180, 1, -1, *buttons), hold(210, 0, -1)]
        return Trace(tmp_path, "car", (1000, 1000), [], steps, 260)

    gripping, drifting = turn(), turn("handbrake")
    assert 300 < gripping[179].vx < 350 and gripping[179].vy == 0
    assert gripping[209].angle == approx(1.5)
    assert slip(gripping[209]) < 0.3 and not any(each.skidding for each in gripping)
    assert slip(drifting[209]) > 0.6 and drifting[209].skidding
    assert slip(drifting[-1]) < 0.01 and not drifting[-1].skidding


def test_car_turns_only_while_it_rolls_and_the_other_way_in_reverse(tmp_path):
    trace = Trace(tmp_path, "car", (1000, 1000), [], [hold(0, 1, 0), hold(30, 1, 1)], 60)
    assert trace[29].angle == 0
    assert trace[-1].angle < -0.2 and trace[-1].vx < 0


CAVE = [FLOOR, wall(0, 84, 4000, 16)]


def hook(tick, x=0, y=0, aim=(1, -1)):
    return hold(tick, x, y, "hook") | {"aim": aim}


def test_hook_swings_like_a_pendulum_and_lets_go_with_its_speed(tmp_path):
    trace = Trace(tmp_path, "hook", (92, 238), CAVE, [hook(0)], 100)
    assert (trace[0].hook_x, trace[0].hook_y) == approx((250, 100), abs=0.01) and trace.ticks_of("hooked") == [0]
    assert [math.dist((each.cx, each.cy), (250, 100)) for each in trace] == approx([150 * math.sqrt(2)] * 100, abs=0.1)
    assert 380 < max(each.cx for each in trace) <= 400

    released = Trace(tmp_path, "hook", (92, 238), CAVE, [hook(0), hold(45, 0, 0)], 55)
    assert released[-1].vx == trace[44].vx > 300 and not released[-1].hooked


def test_hook_misses_what_is_out_of_range(tmp_path):
    trace = Trace(tmp_path, "hook", (92, 376), CAVE, [hook(0, aim=(0, 0))], 5)
    assert not any(each.hooked for each in trace) and trace.ticks_of("hooked") == []


def test_hook_reels_in_to_its_shortest_and_out_again(tmp_path):
    trace = Trace(tmp_path, "hook", (92, 238), CAVE, [hook(0, 0, -1, (0, 0)), hook(120, 0, 1)], 180)
    assert trace[29].cy == approx(190, abs=0.1) and trace[119].cy == approx(124, abs=0.1)
    assert trace[-1].cy == approx(244, abs=0.1)


def test_hook_stores_no_speed_behind_a_wall(tmp_path):
    ledge = wall(110, 200, 200, 16)
    steps = [hook(0, aim=(0, -1)), hook(1, 1, 0), hook(30, 1, -1), hook(200, -1, -1)]
    trace = Trace(tmp_path, "hook", (92, 300), [*CAVE, ledge], steps, 300)
    assert max(math.hypot(each.vx, each.vy) for each in trace) < 400


def test_hook_runs_and_jumps(tmp_path):
    trace = Trace(tmp_path, "hook", (92, 376), CAVE, [hold(0, 1, 0), hold(20, 1, 0, "jump")], 30)
    assert (trace[19].vx, trace[20].vy) == approx((160, -400))


def test_gun_empties_its_magazine_and_reloads(tmp_path):
    trace = Trace(tmp_path, "gun", (100, 100), [], [hold(0, 0, 0, "fire")], 120)
    assert trace.ticks_of("shot") == [0, 9, 18, 27, 36, 45, 106, 115] and trace.ticks_of("reload") == [46]
    assert (trace[105].ammo, trace[105].reloading, trace[-1].ammo) == (0, True, 4)


def test_gun_reloads_early_unless_it_is_full(tmp_path):
    steps = [hold(0, 0, 0, "reload"), hold(5, 0, 0, "fire"), hold(6, 0, 0, "reload")]
    trace = Trace(tmp_path, "gun", (100, 100), [], steps, 70)
    assert trace.ticks_of("reload") == [6] and (trace[65].ammo, trace[66].ammo) == (5, 6)


def test_gun_hits_the_player_that_it_aims_at(tmp_path):
    steps = [hold(0, 0, 0, "fire") | {"aim": [0, 1]}, hold(1, 0, 0)]
    trace = Trace(tmp_path, "gun", (100, 100), [at("spawn", 100, 300)], steps, 30, players=("a", "b"))
    assert [(each["name"], each["health"]) for each in trace.outcome["entities"]] == [("a", 3), ("b", 2)]


def test_the_manuals_ship_turns_thrusts_and_fires(tmp_path):
    game, ship = blocks_in((ROOT / "docs/controllers.md").read_text(encoding="utf-8"))[:2]
    (write_game(tmp_path, game) / "ship.lua").write_text(ship, encoding="utf-8")
    steps = [hold(0, 1, 0), hold(15, 0, -1, "fire")]
    player, shot = simulate(tmp_path, tmp_path, {"players": ["a"], "ticks": 25, "steps": steps})["entities"]
    assert [player["angle"], *(math.atan2(each["vy"], each["vx"]) for each in (player, shot))] == approx([1] * 3, 1e-4)
    assert shot["owner"] == player["id"]
