"""Games at the limits play correctly, and those past them end with a reason."""

import json

import pytest
from programs import Lua, tickbox, write_game
from scenarios import COIN, PLATFORMER, RIGHT, TOP_DOWN, at, case, check, game_of, hold, near, play, wall

SIDE, FASTEST, FARTHEST = 262144, 65536, 1048576
LARGEST = {"world": {"w": SIDE, "h": SIDE}, "tick_rate": 10}
STEP = FASTEST / 10


def many(count, fields):
    """A spawn point and `count` objects, whose fields may use `i`, from 0."""
    spawn = '{ kind = "spawn", x = 100, y = 100 }'
    loop = f"for i = 0, {count - 1} do all[#all + 1] = {{ {fields} }} end"
    return Lua(f"(function() local all = {{ {spawn} }} {loop} return all end)()")


def refusal(scratch, game, players=("a",)):
    (scratch / "script.json").write_text(json.dumps({"players": players, "ticks": 3}))
    done = tickbox("simulate", write_game(scratch / "game", game), scratch / "script.json", status=1)
    assert done.stdout == ""
    return done.stderr


EXTREMES = [
    case("the fastest player crosses the largest world, and stops flush",
         player=TOP_DOWN | {"speed": FASTEST}, steps=[hold(0, 1, 1)], ticks=70, **LARGEST,
         expect={"a.x": SIDE - 24, "a.y": SIDE - 24}),
    case("the fastest speck is stopped by the thinnest wall",
         player=TOP_DOWN | {"w": 0.001, "h": 0.001, "speed": FASTEST}, objects=[wall(250000, 0, 0.001, SIDE)],
         steps=RIGHT, ticks=50, **LARGEST, expect={"a.x": near(249999.999, 1e-6)}),
    case("the strongest gravity reaches the speed limit and no more",
         player=PLATFORMER | {"gravity": 1e6}, ticks=9, **LARGEST, expect={"a.vy": FASTEST, "a.y": 100 + 9 * STEP}),
    *(
        case(f"huge, fast circles {gap} px apart as they pass score {score}",
             player={"radius": 60000, "control": "top_down", "speed": FASTEST}, spawns=[(0, 0)], steps=RIGHT,
             kinds={"coin": {"radius": 60000, "pickup": 1, "vx": -FASTEST}}, objects=[at("coin", 7000, 120000 + gap)],
             ticks=1, **LARGEST, expect={"a.score": score})
        for gap, score in ((0, 0), (-0.00001, 1))
    ),
    *(
        case(f"a speck at {corner} px in the corner of the largest circle scores {score}",
             player={"radius": SIDE / 2}, spawns=[(0, 0)], kinds={"coin": {"w": 0.01, "h": 0.01, "pickup": 1}},
             objects=[at("coin", corner, corner)], ticks=1, **LARGEST, expect={"a.score": score})
        for corner, score in ((38390.08, 0), (38390.1, 1))
    ),
    case("a player larger than the world stays put",
         player=TOP_DOWN | {"w": SIDE, "h": SIDE}, steps=[hold(0, 1, -1)], ticks=3, expect={"a.x": 0, "a.y": 0}),
    case("the longest legs of a path are followed exactly",
         objects=[at("coin", 0, 0, name="far", speed=FASTEST, path=[[-FARTHEST, 0], [FARTHEST, 0]] * 512)], kinds=COIN,
         ticks=330, **LARGEST, expect={"far.x": FARTHEST - FASTEST}),
    case("the fastest wrap in the smallest world stays in it",
         player={"w": 0.5, "h": 0.5, "vx": FASTEST, "vy": -FASTEST, "on_edge": "wrap"}, spawns=[(0, 0)],
         world={"w": 1, "h": 1}, tick_rate=10, ticks=1, expect={"a.x": 0.6, "a.y": 0.4}),
    case("the largest points, damage and priorities do not overflow",
         player=TOP_DOWN | {"health": 10**9, "priority": -10**9, "invulnerable": 1e6}, kinds=COIN, ticks=9,
         objects=[at("coin", 100, 100, pickup=10**9, damage=10**9 - 1, priority=10**9, respawn=0)],
         expect={"a.score": 9 * 10**9, "a.health": 1}),
    case("the largest, fastest solid pushes and the hardest hit knocks back",
         player=TOP_DOWN | {"health": 2, "impulse_time": 0}, spawns=[(100000, 100)], ticks=2, **LARGEST,
         kinds={"ram": {"w": 100000, "h": SIDE}},
         objects=[at("ram", 0, 0, solid=True, vx=FASTEST),
                  at("ram", 99990, 100, w=24, h=24, damage=1, knockback=FASTEST)],
         expect={"a.x": 100000 + 3 * STEP, "a.health": 1}),
]


@pytest.mark.parametrize("scenario", EXTREMES)
def test_extremes(tmp_path, scenario):
    check(tmp_path, scenario)


@pytest.mark.slow
def test_a_match_holds_65536_entities_and_one_player_may_take_them_all(tmp_path):
    game = game_of(kinds=COIN) | {"objects": many(65535, 'kind = "coin", x = 100, y = 100')}
    assert play(tmp_path, game, {"players": ["a"], "ticks": 2}, "--summary")["event_count"] == 2 * 65535


@pytest.mark.slow
@pytest.mark.parametrize("objects, players", [(65536, ["a"]), (65535, ["a", "b"])])
def test_one_entity_more_is_refused(tmp_path, objects, players):
    game = game_of(kinds=COIN) | {"objects": many(objects, 'kind = "coin", x = 500, y = 500')}
    assert "limit of 65536 entities" in refusal(tmp_path, game, players)


def test_1024_players_may_share_one_spawn_point(tmp_path):
    script = {"players": [f"p{number}" for number in range(1024)], "ticks": 1}
    outcome = play(tmp_path, game_of(players={"max": 1024}), script, "--summary")
    assert outcome["event_count"] == 1024 * 1023 // 2


def heap(count):
    kinds = {"ant": {"w": 8, "h": 8, "detects": ["ant"]}}
    return game_of(kinds=kinds) | {"objects": many(count, 'kind = "ant", x = 500, y = 500')}


def test_just_under_a_million_contacts_are_played(tmp_path):
    assert play(tmp_path, heap(1000), {"players": ["a"], "ticks": 1}, "--summary")["event_count"] == 1000 * 999 // 2


@pytest.mark.parametrize("count", [1001, 30000])
def test_more_than_a_million_contacts_end_the_match(tmp_path, count):
    assert "at tick 0: too many things in one place: past the limit of a million" in refusal(tmp_path, heap(count))


@pytest.mark.slow
def test_a_heap_of_movers_on_a_heap_of_walls_ends_the_match(tmp_path):
    objects = many(20000, 'kind = i % 2 == 0 and "wall" or "crate", x = 500, y = 500 - i % 2 * 8, w = 8, h = 8')
    game = game_of(kinds={"crate": {"gravity": 900}}) | {"objects": objects}
    assert "limit of 50 million collision checks" in refusal(tmp_path, game)


def test_thousands_of_long_lanes_are_within_the_limit_of_work(tmp_path):
    fields = 'kind = i % 2 == 0 and "wall" or "car", x = 0, y = 200 + i * 2, w = i % 2 == 0 and 200000 or 2, h = 2'
    game = game_of(kinds={"car": {"vx": FASTEST, "detects": ["car"]}}, **LARGEST) | {"objects": many(20000, fields)}
    assert play(tmp_path, game, {"players": ["a"], "ticks": 3}, "--summary")["event_count"] == 0
