"""Sloped walls drawn in Tiled, in play; polygons that cannot be filled; and properties named like newer fields."""

import json
import math

import pytest

from programs import Lua, simulate, tickbox, write_game
from scenarios import PLATFORMER, TOP_DOWN, hold

FLIP_X = 1 << 31
COUNT_AIR = Lua("function(match) if match.time > 0.3 and not match.players[1].grounded then match.score = 1 end end")


def polygon(points, attributes='id="7" name="hill"', form="polygon"):
    return f'<object {attributes}><{form} points="{" ".join(f"{x},{y}" for x, y in points)}"/></object>'


def walls(*objects, name="Walls"):
    return f'<objectgroup name="{name}">{"".join(objects)}</objectgroup>'


def tileset(*shapes, size=16):
    tiles = "".join(f'<tile id="{id}"><objectgroup>{polygon(points)}</objectgroup></tile>'
                    for id, points in enumerate(shapes))
    return f'<tileset firstgid="1" name="hills" tilewidth="{size}" tileheight="{size}" tilerendersize="grid">' \
           f'{tiles}</tileset>'


def cells(rows, attributes=""):
    return f'<layer name="Walls" width="{len(rows[0])}" height="{len(rows)}" {attributes}><data encoding="csv">' \
           f'{",".join(str(gid) for row in rows for gid in row)}</data></layer>'


def game_with(folder, body, player=PLATFORMER, spawn=(0, 0), kinds=(), **more):
    (folder / "level.tmx").write_text(
        f'<map width="80" height="40" tilewidth="16" tileheight="16">{body}'
        f'<objectgroup><object name="spawn" x="{spawn[0]}" y="{spawn[1]}"/></objectgroup></map>')
    return write_game(folder, {"level": "level.tmx", "kinds": {"player": player, **dict(kinds)}, **more})


def report(game):
    return json.loads(tickbox("check", "--json", game).stdout)


def played(game, ticks, *steps):
    outcome = simulate(game, game, {"players": ["a"], "ticks": ticks, "steps": list(steps)})
    return outcome, {entity["name"]: entity for entity in outcome["entities"]}


@pytest.mark.parametrize("size, offset", [(16, 0), (70, 0.1), (48, 1 / 3)])
@pytest.mark.parametrize("speed", [120, 437])
def test_a_hill_of_slope_tiles_is_crossed_at_full_speed_and_on_the_ground(tmp_path, size, offset, speed):
    half = size / 2
    shapes = [[(0, size), (size, 0), (size, size)], [(0, size), (size, half), (size, size)],
              [(0, half), (size, 0), (size, size), (0, size)]]
    rise = [(1, 1), (2, 1), (3, 2), (3, 3), (4, 2), (4, 3), (5, 1)]  # each column's height, and its top tile
    columns = [(0, 9)] * 6 + rise + [(height, gid | FLIP_X) for height, gid in rise[::-1]] + [(0, 9)] * 20
    rows = [[gid if 8 - row == height else 9 * (8 - row < height) for height, gid in columns] for row in range(9)]
    game = game_with(tmp_path, tileset(*shapes, size=size) + cells(rows, f'offsetx="{offset}" offsety="{offset}"'),
                     PLATFORMER | {"speed": speed}, (16, 111), on={"tick": COUNT_AIR})
    ticks = 60 * 400 // speed
    outcome, named = played(game, 20 + ticks, hold(20, 1, 0))
    assert (named["a"]["x"], named["a"]["y"]) == pytest.approx((16 + ticks * speed / 60, 112 + offset), abs=0.01)
    assert outcome["score"] == 0


def test_a_one_way_slope_is_jumped_through_and_stood_on(tmp_path):
    body = walls('<object y="400" width="900" height="9"/>') + walls(
        polygon([(100, 320), (300, 360), (100, 330)]), name="One way")
    _, named = played(game_with(tmp_path, body, spawn=(192, 384)), 120, hold(5, 0, 0, "jump"))
    assert named["a"]["y"] == pytest.approx(338.4 - 16, abs=0.01) and named["a"]["grounded"]


def ring(count):
    return [(round(300 + 100 * math.cos(math.tau * step / count), 6),
             round(300 + 100 * math.sin(math.tau * step / count), 6)) for step in range(count)]


@pytest.mark.parametrize("points, complaint, pieces", [
    ([(400, 200), (200, 400), (200, 200), (400, 400)], "crosses itself", 1),
    ([(200, 200), (400, 400), (400, 200), (200, 400)], "crosses itself", 1),
    (ring(1025), "past the limit of 1024 points", 2),
    (ring(6000), "past the limit of 1024 points", 6),
])
def test_a_polygon_that_cannot_be_filled_is_a_warning_and_its_outline_a_wall(tmp_path, points, complaint, pieces):
    game = game_with(tmp_path, walls(polygon(points)), TOP_DOWN, (100, 288))
    found = report(game)
    [warning] = found["warnings"]
    assert 'level.tmx:1: object 7 "hill": the polygon' in warning and complaint in warning
    assert (found["polygons"], found["polylines"]) == (0, pieces)
    assert played(game, 20, hold(0, 1, 0))[1]["a"]["x"] == pytest.approx(176, abs=0.01)


def test_the_longest_polygon_and_a_longer_line_need_no_warning(tmp_path):
    found = report(game_with(tmp_path, walls(polygon(ring(1024)), polygon(ring(3000), form="polyline"))))
    assert (found["polygons"], found["polylines"], found["warnings"]) == (1, 3, [])


def test_a_tile_that_crosses_itself_is_named_once(tmp_path):
    body = tileset([(0, 0), (16, 16), (16, 0), (0, 16)]) + cells([[0, 0, 1, 1, 1 | FLIP_X]])
    found = report(game_with(tmp_path, body + walls('<object gid="1"/>')))
    [warning] = found["warnings"]
    assert 'level.tmx:1: tileset "hills", tile 0: the polygon crosses itself' in warning and found["polylines"] == 4


def test_a_shape_that_reaches_far_outside_the_world_keeps_its_slope(tmp_path):
    far = 1000000
    body = walls(polygon([(-far, 300 + far / 2), (far, 300 - far / 2), (far, far)]),
                 polygon([(-far, 0), (9 - far, 9), (-far, 9)]))
    game = game_with(tmp_path, body, spawn=(84, 0))
    assert report(game)["polygons"] == 1
    assert played(game, 90)[1]["a"]["y"] == pytest.approx(234, abs=0.01)


def test_a_hundred_thousand_slope_tiles_load(tmp_path):
    body = tileset([(0, 16), (16, 0), (16, 16)]) + cells([[1, 1 | FLIP_X] * 250] * 200, 'offsety="32"')
    found = report(game_with(tmp_path, body))
    assert (found["polygons"], found["solid_area"], found["solid_area_exact"]) == (100000, 12800000, True)


def test_a_polygon_of_a_kind_is_an_entity_with_its_box(tmp_path):
    game = game_with(tmp_path, walls(polygon([(50, 90), (90, 60), (90, 90)], 'id="7" class="rock"')),
                     kinds={"rock": {"w": 1, "h": 1, "solid": True}})
    found = report(game)
    assert (found["walls"], found["placed"], found["solid_area"]) == (0, {"rock": 1}, 40 * 30)
    assert "object 7: a polygon with no speed is approximated by the box around it" in found["warnings"][0]


@pytest.mark.parametrize("field, value, default", [
    ("max_slope", 30, 50), ("step_height", 3, 0), ("mass", 5, None), ("bounciness", 0.5, 0), ("drag", 0.25, 0)])
def test_a_newer_fields_name_is_data_and_sets_the_field_only_if_the_kind_does(tmp_path, field, value, default):
    body = walls(*(f'<object name="{kind}" x="{x}"><properties><property name="{field}" type="float" value="{value}"/>'
                   '</properties></object>' for kind, x in (("plain", 100), ("declaring", 200))))
    rule = Lua(f"""function(match) for _, name in ipairs {{ "plain", "declaring" }} do local it = match:find(name)
        match.shared[name], match.shared[name .. "_data"] = it.{field}, it.data.{field} end end""")
    kinds = {"plain": {"w": 9, "h": 9}, "declaring": {"w": 9, "h": 9, field: 1}}
    shared = played(game_with(tmp_path, body, kinds=kinds, on={"tick": rule}), 1)[0]["shared"]
    assert shared.get("plain") == default
    assert shared["plain_data"] == shared["declaring"] == shared["declaring_data"] == value


@pytest.mark.parametrize("fields, warnings", [({}, 0), ({"pushes": ["player"]}, 1)])
def test_pushes_is_read_as_kinds_only_if_the_kind_sets_it(tmp_path, fields, warnings):
    body = walls('<object class="crate"><properties><property name="pushes" value="buttons"/></properties></object>')
    found = report(game_with(tmp_path, body, kinds={"crate": {"w": 9, "h": 9, **fields}}))
    assert sum('unknown kind "buttons"' in text for text in found["warnings"]) == warnings
