"""`chase`, `go_to` and `route`, the bots that share them, and queries in large worlds."""

import itertools
import math
import random

import pytest

from programs import Lua
from ruled import at_start, failure, place, play, step

HOUND = {"hound": {"w": 24, "h": 24, "speed": 240}}


def wall(x, y, w, h, **fields):
    return place("wall", x, y, w=w, h=h, **fields)


def hunt(folder, order, objects, ticks, rules="", hound=(), start=(700, 100), **options):
    """The player is at 100, 100."""
    code = f'local hound = match:find("hound") {order}'
    played = play(folder, f"{at_start(code)}, {rules}", ticks=ticks, kinds=HOUND,
                  objects=[*objects, place("hound", *start, name="hound", **dict(hound))], **options)
    return played, played.named("hound")


def centre(entity):
    return entity["x"] + entity["w"] / 2, entity["y"] + entity["h"] / 2


def fits(boxes, x, y):
    return all(x + 24 <= bx or bx + w <= x or y + 24 <= by or by + h <= y for bx, by, w, h in boxes)


def steps_between(boxes, start):
    """From `start` to each place on a grid of 4 px, to which all the boxes keep."""
    steps, frontier = {start: 0}, [start]
    for x, y in frontier:
        for near in (x + 4, y), (x - 4, y), (x, y + 4), (x, y - 4):
            if near not in steps and 0 <= min(near) and max(near) <= 400 - 24 and fits(boxes, *near):
                steps[near] = steps[x, y] + 1
                frontier.append(near)
    return steps


@pytest.mark.parametrize("seed", range(12))
def test_a_mover_arrives_if_and_only_if_there_is_a_way(tmp_path, seed):
    roll = random.Random(seed)
    boxes = [(roll.randrange(0, 400, 4), roll.randrange(0, 400, 4), *roll.sample([roll.choice([0, 8]), 80], 2))
             for _ in range(12 + 2 * seed)]
    free = [spot for spot in itertools.product(range(0, 377, 4), repeat=2) if fits(boxes, *spot)]
    goal, *starts = roll.sample(free, 31)
    steps = steps_between(boxes, goal)
    rules = at_start(f"""
        for _, hound in ipairs(match:all "hound") do
            local route = match:route {{ x = hound.x, y = hound.y, to_x = {goal[0]}, to_y = {goal[1]}, w = 24, h = 24 }}
            hound.shared.route = route and #route > 0 and route[#route].x == {goal[0]} and route[#route].y == {goal[1]}
            hound:go_to({goal[0] + 12}, {goal[1] + 12})
        end""")
    objects = [*(wall(*box, **({"name": "solid"} if n % 2 else {})) for n, box in enumerate(boxes)),
               *(place("hound", *start, name=str(start)) for start in starts)]
    ticks = round(1.2 * max(steps.get(start, 0) for start in starts)) + 20  # it covers 4 px a tick
    played = play(tmp_path, rules, ticks=ticks, players=[], kinds=HOUND, objects=objects, world={"w": 400, "h": 400})
    for start in starts:
        hound = played.named(str(start))
        assert (hound["x"], hound["y"]) == (goal if start in steps else start)
        assert hound.get("shared", {}).get("route", False) == (start in steps)


@pytest.mark.parametrize("gap, passes", [(24, True), (23.99, False)])
def test_a_gap_counts_to_a_fraction_of_a_pixel(tmp_path, gap, passes):
    objects = [wall(400, 0, 30, 333.25), wall(400, 333.25 + gap, 30, 700)]
    _, hound = hunt(tmp_path, "hound:chase(a)", objects, 240)
    assert centre(hound) == ((105, 105) if passes else (712, 112))


def test_it_goes_straight_and_at_its_speed_across_a_large_world(tmp_path):
    _, hound = hunt(tmp_path, "hound:go_to(4712, 3112)", [], 100, world={"w": 9000, "h": 9000})
    assert centre(hound) == pytest.approx((712 + 320, 112 + 240))


def test_the_way_round_a_wall_is_short_and_touches_nothing(tmp_path):
    shortest = math.dist((700, 100), (430, 3000)) + 54 + math.dist((376, 3000), (93, 93))
    _, hound = hunt(tmp_path, "hound:go_to(105, 105)", [wall(400, 0, 30, 3000)], round(shortest / 4) + 8,
                    hound={"on_wall": "despawn"}, world={"w": 9000, "h": 9000})
    assert centre(hound) == (105, 105)


def test_it_finds_another_way_when_a_door_shuts_and_waits_when_there_is_none(tmp_path):
    objects = [wall(400, 200, 30, 600), wall(400, 0, 30, 200, name="near", solid=False),
               wall(400, 800, 30, 200, name="far")]
    rules = """tick = function(match)
        if match.tick == 30 then match:find("near").solid = true end
        if match.tick == 200 then print(match:find("hound").vx) match:find("far"):remove() end
    end"""
    played, hound = hunt(tmp_path, "hound:chase(a)", objects, 700, rules)
    assert played.log == ["0.0"] and centre(hound) == (105, 105)


def test_it_goes_round_a_slope(tmp_path):
    ramp = {"kind": "wall", "polygon": [[300, 0], [600, 0], [500, 700], [450, 700]]}
    assert centre(hunt(tmp_path, "hound:chase(a)", [ramp], 400)[1]) == (105, 105)


def test_it_follows_a_target_that_moves_and_reaches_one_where_it_does_not_fit(tmp_path):
    steps = [step(0, move=[-1, 1]), step(300, move=[0, 0])]
    played, hound = hunt(tmp_path, "hound:chase(a)", [wall(400, 0, 30, 600)], 500, steps=steps)
    assert (played.named("a")["x"], hound["x"], centre(hound)[1]) == (0, 0, pytest.approx(centre(played.named("a"))[1]))


def test_it_reaches_the_near_side_of_a_solid_target(tmp_path):
    _, hound = hunt(tmp_path, 'hound:chase(match:find "gate")', [wall(400, 0, 30, 1000, name="gate")], 200)
    assert hound["x"] == 430


def test_an_order_in_every_tick_works_as_one_does(tmp_path):
    rules = "tick = function(match) match:find('hound'):go_to(match.players[1].cx, match.players[1].cy) end"
    _, hound = hunt(tmp_path, "", [wall(400, 0, 30, 600)], 400, rules)
    assert centre(hound) == (105, 105)


@pytest.mark.parametrize("end", ["hound:chase(nil)", "hound:go_to()", "match:find('bait'):remove()"])
def test_it_stops_when_told_to_or_when_its_target_is_gone(tmp_path, end):
    order = f"hound:chase(match:find 'bait') match:after(0.5, function() {end} end)"
    _, hound = hunt(tmp_path, order, [place("thing", 7, 107, name="bait")], 60)
    assert (hound["vx"], hound["x"]) == (0, pytest.approx(700 - 4 * 29.5, abs=2))


def test_a_chaser_is_knocked_back(tmp_path):
    order = "hound:chase(a) hound:impulse(1000, 0)"
    assert hunt(tmp_path, order, [], 10)[1]["x"] > 700


def test_bodies_get_through_a_door_and_do_not_stack(tmp_path):
    pack = [place("hound", 600 + 30 * (n % 5), 100 + 30 * (n // 5), mass=1, radius=12) for n in range(20)]
    played, _ = hunt(tmp_path, 'for _, each in ipairs(match:all "hound") do each:chase(a) end',
                     [wall(400, 0, 30, 500), wall(400, 540, 30, 460), *pack], 900, start=(900, 900))
    centres = [centre(each) for each in played["entities"] if each["kind"] == "hound" and not each["name"]]
    assert max(math.dist(each, (105, 105)) for each in centres) < 100
    assert min(itertools.starmap(math.dist, itertools.combinations(centres, 2))) > 20


@pytest.mark.parametrize("code, reason", [
    ('match:spawn("thing", { x = 0, y = 0 }):chase(a)', "a thing needs a `speed`"),
    ('match:spawn("thing", { x = 0, y = 0, speed = 9, gravity = 9 }):go_to(1, 1)', "since it has gravity"),
    ("a:chase(a)", "cannot chase itself"),
    ("match:route { x = 0, y = 0, to_x = 1, to_y = 1, w = 0, h = 1 }", "expected w and h above zero"),
    ("for n = 1, 1e9 do match:route { x = 0, y = 0, to_x = 900, to_y = 900, w = 1 + n / 1e6, h = 1 } end", "budget"),
    ("match:area { x = 0, cx = 0, y = 0, radius = 1 }", "expected either x or cx"),
])
def test_mistakes_are_explained(tmp_path, code, reason):
    assert reason in failure(tmp_path, at_start(code))


def test_a_bot_finds_its_way_to_a_coin(tmp_path):
    objects = [wall(150, 0, 10, 700), wall(400, 300, 10, 700), place("coin", 600, 900)]
    kinds = {"player": {"w": 10, "h": 10, "control": "top_down", "speed": 240}}
    played = play(tmp_path, "", ticks=900, players=[{"name": "a", "bot": True}], objects=objects, kinds=kinds)
    assert played.named("a")["score"] == 5


def test_an_area_takes_its_centre(tmp_path):
    rules = at_start("""print(#match:area { cx = 90, cy = 105, w = 22, h = 2 },
        #match:area { cx = 90, y = 105, w = 20, h = 2 },
        #match:area { cx = 95, cy = 105, radius = 6 }, match:blocked { cx = 4, cy = 50, w = 10, h = 10 })""")
    assert play(tmp_path, rules).log == ["1 0 1 true"]


COINS = Lua("""(function() local all = { { kind = "spawn", x = 0, y = 0 } }
    for n = 0, 29999 do
      all[n + 2] = { kind = "coin", x = 20 + n % 200 * 20, y = 20 + n // 200 * 20, name = "c" .. n }
    end
    return all end)()""")


def test_queries_cost_what_they_find(tmp_path):
    rules = """tick = function(match)
        local a, found = match.players[1], 0
        for n = 0, 499 do
            found = found + #match:area { x = 21 + n % 100 * 20, y = 21, w = 2, h = 2,
                                          seen_by = n % 2 == 0 and a or nil }
                + #match:all "player" + (match:find("c" .. n) == match:entity(n + 1) and 1 or 0)
                + (match:ray { x = 15, y = 25 + n // 5 * 20, dx = 300, dy = 0, kind = "spike" } and 0 or 1)
        end
        print(found)
    end"""
    played = play(tmp_path, rules, ticks=3, objects=COINS, world={"w": 5000, "h": 5000}, flags=["--summary"],
                  steps=[step(0, lag=2)])
    assert played.log == ["2000"] * 3


def test_indexed_queries_agree_with_a_search_of_everything(tmp_path):
    rules = """tick = function(match)
        local random, compared = math.random, 0
        THINGS = THINGS or {}
        for _ = 1, 60 do
            local index = random(match.tick < 40 and 1500 or 100)
            local thing, x, y = THINGS[index], random(900), random(900)
            if not (thing and thing.exists) then
                THINGS[index] = match:spawn("thing", { x = x, y = y, vx = random(0, 1) * 90, lifetime = 0.6 })
            else
                ({ function() thing:teleport(x, y) end, function() thing.x = x end, function() thing:remove() end,
                   function() thing.kind = "coin" end, function() thing.name = "n" .. random(5) end,
                   function() thing.w = random(200) end })[random(6)]()
            end
            local inside, coins, oldest = 0, 0, nil
            for _, each in pairs(random(10) == 1 and THINGS or {}) do
                if each.exists then
                    if each.x < x + 99 and x < each.x + each.w and each.y < y + 99 and y < each.y + each.h then
                        inside = inside + 1
                    end
                    if each.kind == "coin" then coins = coins + 1 end
                    if each.name == "n1" and (not oldest or each.id < oldest.id) then oldest = each end
                    compared = compared + 1
                end
            end
            local found = #match:area { x = x, y = y, w = 99, h = 99 }
            assert(inside + coins == 0 or found == inside and #match:all "coin" == coins and match:find "n1" == oldest)
        end
        match.shared.compared = (match.shared.compared or 0) + compared
    end"""
    assert play(tmp_path, rules, ticks=120, players=[])["shared"]["compared"] > 100000


def test_a_full_match_can_share_a_spawn_point(tmp_path):
    rules = """contact = function(_, event) if event.other.kind == "player" then COUNT = (COUNT or 0) + 1 end end,
        tick = function() print(COUNT) end"""
    played = play(tmp_path, rules, players=[f"p{n}" for n in range(400)],
                  objects=Lua('{ { kind = "spawn", x = 9, y = 9 } }'),
                  flags=["--summary"], settings={"players": {"max": 400}})
    assert played.log == [str(400 * 399 // 2)]
