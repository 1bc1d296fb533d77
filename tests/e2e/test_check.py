"""`tickbox check`: what it reports, what it draws and what it refuses."""

import json
import math
import random
from xml.etree import ElementTree

import pytest

from programs import Lua, tickbox, write_game

PLAYER = {"w": 10, "h": 10}
SVG = {"": "http://www.w3.org/2000/svg"}


def thing(kind, x, y, w=0, h=0, **more):
    return {"type": kind, "x": x, "y": y, "width": w, "height": h, **more}


def write_map(path, *objects, layers=(), **header):
    things = {"type": "objectgroup", "name": "Things",
              "objects": [{"id": number, **each} for number, each in enumerate(objects, 1)]}
    path.write_text(json.dumps({
        "orientation": "orthogonal", "width": 4, "height": 3, "tilewidth": 32, "tileheight": 16,
        "tilesets": [{"firstgid": 1, "name": "tiles", "tilewidth": 32, "tileheight": 16, "tilecount": 1}],
        "layers": [*layers, things], **header}))
    return path


def tile_layer(name, data):
    return {"type": "tilelayer", "name": name, "width": 4, "height": 3, "data": data}


def report(*arguments):
    return json.loads(tickbox("check", "--json", *arguments).stdout)


def drawing(tmp_path, *arguments):
    tickbox("check", "--svg", tmp_path / "out.svg", *arguments)
    return ElementTree.parse(tmp_path / "out.svg").getroot()


def shapes(svg, group, *attributes):
    return [(shape.tag.split("}")[1], *(float(shape.get(name)) for name in attributes if name in shape.attrib))
            for shape in svg.find(f"g[@id='{group}']", SVG)]


def test_a_map_is_reported_with_what_was_found_and_ignored(tmp_path):
    path = write_map(tmp_path / "map.tmj", thing("spawn", 40, 20), thing("coin", 70, 20), thing("Bat", 0, 0),
                     thing("one way", 0, 40, 64, 2),
                     layers=[tile_layer("Walls", [1] * 4 + [0] * 8), tile_layer("Sky", [1] * 12)])
    found = report(path)
    expected = {"width": 4, "height": 3, "tilewidth": 32, "tileheight": 16, "cells": 16, "objects": 4, "walls": 1,
                "one_way": 1, "spawns": 1, "placed": {"coin": 1}, "solid_area": 128 * 16 + 64 * 2, "warnings": []}
    assert {key: found[key] for key in expected} == expected
    assert sorted(found["ignored"]) == ["Bat", "Sky"]
    words = tickbox("check", path).stdout
    assert "1 solid, 1 one-way" in words and "1 coin" in words and "Bat" in words


@pytest.mark.parametrize("cells, area", [([0] * 12, 0), ([1] * 12, 128 * 48)])
def test_a_map_with_no_walls_or_no_room_is_still_reported(tmp_path, cells, area):
    found = report(write_map(tmp_path / "map.tmj", layers=[tile_layer("Walls", cells)]))
    assert (found["solid_area"], found["spawns"]) == (area, 0)
    assert "no spawn points" in found["warnings"][0]


@pytest.mark.parametrize("seed", range(5))
def test_solid_area_counts_overlaps_once(tmp_path, seed):
    dice = random.Random(seed)
    boxes = [[dice.randint(0, 40), dice.randint(0, 40), dice.randint(1, 15), dice.randint(1, 15)] for _ in range(30)]
    covered = {(x + across, y + down) for x, y, w, h in boxes for across in range(w) for down in range(h)}
    walls = [thing(dice.choice(["wall", "one way"]), *box, name=dice.choice(["", "door"])) for box in boxes]
    assert report(write_map(tmp_path / "map.tmj", *walls))["solid_area"] == len(covered)


def test_solid_area_takes_a_lattice_of_a_hundred_million_crossings(tmp_path):
    count = 10000
    bars = [thing("wall", 2 * step, 0, 1, 2 * count) for step in range(count)]
    bars += [thing("wall", 0, 2 * step, 2 * count, 1) for step in range(count)]
    found = report(write_map(tmp_path / "map.tmj", thing("spawn", 0, 0), *bars, width=625, height=1250))
    assert found["solid_area"] == 3 * count * count


def test_solid_area_has_a_moving_solid_where_its_path_starts(tmp_path):
    lift = {"kind": "lift", "path": [[0.5, 0], [0.5, 90]]}
    game = write_game(tmp_path, {
        "world": {"w": 200, "h": 200},
        "kinds": {"player": PLAYER, "lift": {"w": 20, "h": 5, "solid": "top", "speed": 10}, "coin": {"radius": 4}},
        "objects": [lift, {"kind": "wall", "x": 0, "y": 0, "w": 10, "h": 10}, {"kind": "coin", "x": 50, "y": 50}]})
    assert report(game)["solid_area"] == 100 + 10.5 * 5


def test_a_game_is_reported_with_its_rules_and_all_of_its_levels(tmp_path):
    write_map(tmp_path / "one.tmj", thing("spawn", 0, 0), thing("key", 50, 0))
    write_map(tmp_path / "two.tmj", thing("spawn", 0, 0), width=9)
    rule = Lua("function() end")
    write_game(tmp_path, {"name": "keys", "levels": ["one.tmj", "two.tmj"], "teams": ["red"],
                          "kinds": {"player": PLAYER, "key": {"radius": 3}}, "on": {"tick": rule, "join": rule}})
    found = report(tmp_path)
    assert (found["name"], found["rules"], found["teams"]) == ("keys", ["join", "tick"], ["red"])
    assert (found["width"], found["placed"]) == (4, {"key": 1})
    assert [(level["level"], level["width"]) for level in found["levels"]] == [("one.tmj", 4), ("two.tmj", 9)]
    assert report(tmp_path / "game.lua", "--level", "two.tmj")["width"] == 9
    assert "three.tmj" in tickbox("check", tmp_path, "--level", "three.tmj", status=1).stderr


def test_the_drawing_has_everything_where_the_level_has_it(tmp_path):
    def line(*points):
        return [{"x": x, "y": y} for x, y in points]

    write_map(tmp_path / "map.tmj", thing("wall", 0, 0, 20, 10), thing("wall", 60, 5, polyline=line((0, 0), (0, 30))),
              thing("one way", 0, 40, 30, 2), thing("spawn", 30, 20),
              thing("saw", 80, 10, polyline=line((0, 0), (20, 0))))
    write_game(tmp_path, {"level": "map.tmj",
                          "kinds": {"player": PLAYER, "saw": {"radius": 4, "speed": 10, "color": "#123456"}}})
    svg = drawing(tmp_path, tmp_path)
    assert sorted(shapes(svg, "walls", "x", "y", "width", "height", "x1", "y1", "x2", "y2")) == [
        ("line", 60, 5, 60, 35), ("rect", 0, 0, 20, 10)]
    assert shapes(svg, "one-way", "y", "width") == [("rect", 40, 30)]
    assert shapes(svg, "spawns", "x", "y") == [("rect", 30, 20)]
    path, saw = svg.find("g[@id='objects']", SVG)
    assert path.get("points").split() == ["84,14", "104,14"]
    assert (saw.get("cx"), saw.get("r"), saw.get("fill")) == ("84", "4", "#123456")


def world_of(folder, objects, kinds=(), **more):
    return write_game(folder, {"world": {"w": 400, "h": 400}, "kinds": {"player": PLAYER, **dict(kinds)},
                               "objects": [{"kind": "spawn", "x": 380, "y": 380}, *objects], **more})


def test_shapes_are_counted_measured_and_drawn_whole(tmp_path):
    game = world_of(tmp_path, [
        {"kind": "wall", "polygon": [[0, 50], [20, 0], [40, 0], [60, 50]]},
        {"kind": "wall", "polyline": [[0, 90], [30, 80], [60, 90]], "solid": "top"},
        {"kind": "wall", "x": 100, "y": 100, "radius": 10},
        {"kind": "wall", "x": 200, "y": 100, "radius": 20, "name": "post"}])
    found = report(game)
    assert [found[key] for key in ("walls", "one_way", "polygons", "polylines")] == [2, 1, 1, 1]
    assert found["solid_area"] == pytest.approx(2000 + 500 * math.pi, abs=0.01) and found["solid_area_exact"]
    svg = drawing(tmp_path, game)
    assert shapes(svg, "walls", "cx", "r") == [("circle", 110, 10), ("polygon",)]
    assert shapes(svg, "objects", "cx", "r")[0] == ("circle", 220, 20)
    assert svg.find(".//polygon", SVG).get("points") == "0,50 20,0 40,0 60,50"
    assert svg.find("g[@id='one-way']/polyline", SVG).get("points") == "0,90 30,80 60,90"


def covered_height(polygons, x):
    spans = []
    for points in polygons:
        ys = sorted(ay + (by - ay) * (x - ax) / (bx - ax)
                    for (ax, ay), (bx, by) in zip(points, points[1:] + points[:1]) if (ax < x) != (bx < x))
        spans += zip(ys[::2], ys[1::2])
    total = reached = 0
    for top, bottom in sorted(spans):
        total += max(bottom - max(top, reached), 0)
        reached = max(reached, bottom)
    return total


@pytest.mark.parametrize("seed", range(5))
def test_solid_area_counts_overlapping_shapes_once(tmp_path, seed):
    dice = random.Random(seed)
    polygons = [[[dice.randint(0, 60), dice.randint(0, 60)] for _ in range(3)] for _ in range(12)]
    for x, y in ((dice.randint(0, 50), dice.randint(0, 50)) for _ in range(5)):
        polygons.append([[x, y], [x + 10, y], [x + 10, y + 7], [x, y + 7]])
    area = sum(covered_height(polygons, (step + 0.5) / 50) for step in range(3000)) / 50
    found = report(world_of(tmp_path, [{"kind": "wall", "polygon": points} for points in polygons]))
    assert found["solid_area"] == pytest.approx(area, abs=0.05)


def test_solid_area_is_an_upper_bound_where_thousands_of_shapes_overlap(tmp_path):
    game = world_of(tmp_path, [{"kind": "wall", "polygon": [[0, 0], [10, 10], [0, 10]]}] * 10000)
    found = report(game)
    assert found["solid_area"] > 50 and not found["solid_area_exact"]


@pytest.mark.parametrize("fields, complaint", [
    ({"solid": True, "gravity": 900}, "give it a mass"),
    ({"solid": "top", "control": "top_down"}, "give it a mass"),
    ({"solid": True, "mass": 1}, "mass does nothing on a solid"),
    ({"mass": 1, "speed": 9, "path": [[0, 0], [9, 9]]}, "mass does nothing on what follows a path"),
    ({"bounciness": 0.8}, "do nothing without a mass"),
    ({"pushes": ["player"]}, "do nothing without a mass"),
    ({"control": "top_down"}, "control gets no input"),
    ({"mass": 1, "bounciness": 0.8, "pushes": ["player"]}, None),
    ({"solid": True, "gravity": 900, "on_wall": "pass"}, None),
    ({"solid": True, "vx": 9}, None),
    ({"mass": 1, "gravity": 900}, None),
])
def test_a_field_that_will_not_work_is_warned_of_once(tmp_path, fields, complaint):
    objects = [{"kind": "crate", "x": 0, "y": 0}, {"kind": "plain", "x": 50, "y": 0, **fields}]
    warnings = report(world_of(tmp_path, objects, {"crate": PLAYER | fields, "plain": PLAYER}))["warnings"]
    assert [text.split(": ")[1] for text in warnings] == (["kinds.crate", "objects[3]"] if complaint else [])
    assert all(complaint in text for text in warnings)


@pytest.mark.parametrize("fields, rule, warned", [
    ('control = "top_down"', 'event.player.kind = "knight"', False),
    ('control = "top_down"', 'event.player.kind, event.player.score = "knight", 1', False),
    ('control = "top_down"', 'event.player["kind"] = "knight"', False),
    ('control = "top_down"', 'print(event.player.kind == "knight")', True),
    ("bounciness = 1", 'match:spawn("knight", { x = 0, y = 0, mass = 1 })', False),
    ("bounciness = 1", 'match:spawn("knight", { x = 0, y = 0 })', True),
])
def test_a_field_that_a_rule_puts_to_use_is_not_warned_of(tmp_path, fields, rule, warned):
    (tmp_path / "game.lua").write_text(f"""return {{
      world = {{ w = 99, h = 99 }}, objects = {{ {{ kind = "spawn", x = 0, y = 0 }} }},
      kinds = {{ player = {{ w = 9, h = 9 }}, knight = {{ w = 9, h = 9, {fields} }} }},
      on = {{ join = function(match, event) {rule} end }},
    }}""")
    assert [text.split(": ")[1] for text in report(tmp_path)["warnings"]] == ["kinds.knight"] * warned


def test_a_mistake_in_a_map_names_the_map_and_the_object(tmp_path):
    write_map(tmp_path / "map.tmj", thing("spawn", 0, 0),
              thing("crate", 50, 0, properties=[{"name": "gravity", "value": 900}]))
    write_game(tmp_path, {"level": "map.tmj", "kinds": {"player": PLAYER, "crate": PLAYER | {"solid": True}}})
    [warning] = report(tmp_path)["warnings"]
    assert "map.tmj: object 2: a solid with control or gravity" in warning


def test_a_pile_past_the_work_limit_is_a_warning_in_its_level_and_an_error_in_play(tmp_path):
    for name, count in ("few", 20), ("pile", 6000):
        write_map(tmp_path / f"{name}.tmj", thing("spawn", 0, 0), *[thing("ball", 60, 20)] * count)
    game = {"levels": ["few.tmj", "pile.tmj"], "kinds": {"player": PLAYER, "ball": {"radius": 8, "mass": 1}}}
    [warning] = report(write_game(tmp_path, game))["warnings"]
    assert "pile.tmj: its bodies start so crowded" in warning
    write_game(tmp_path, game | {"levels": ["pile.tmj"]})
    (tmp_path / "script.json").write_text('{"players": ["a"], "ticks": 5}')
    assert "too many things in one place" in tickbox("simulate", tmp_path, tmp_path / "script.json", status=1).stderr


def test_names_stay_text_in_the_drawing_and_the_report(tmp_path):
    name = "<script>'é' & \"]]>"
    write_map(tmp_path / "map.tmj", thing("spawn", 0, 0, name=name), thing("\x1b[2J", 0, 0))
    write_game(tmp_path, r"""return { level = "map.tmj", objects = { { kind = "<b>\u{ffff}", x = 0, y = 0 } },
        kinds = { player = { w = 9, h = 9 }, ["<b>\u{ffff}"] = { w = 9, h = 9 } } }""")
    texts = [text.text for text in drawing(tmp_path, tmp_path).iterfind(".//text", SVG)]
    assert name in texts and "<b>???" in texts
    assert "\x1b" not in tickbox("check", tmp_path).stdout


def test_what_is_wrong_is_named_and_nothing_is_reported(tmp_path):
    misspelt = write_game(tmp_path / "misspelt", {"world": {"w": 99, "h": 99}, "kinds": {"player": {"sped": 1}}})
    for arguments, complaint in [
        ([write_map(tmp_path / "map.tmj", orientation="isometric")], "isometric"),
        ([tmp_path / "absent.tmx"], "absent.tmx: No such file"),
        (["coinz"], "coins, crossing"),
        ([misspelt], "speed"),
        (["coins", "--svg", tmp_path / "absent" / "out.svg"], "out.svg: No such file"),
    ]:
        done = tickbox("check", "--json", *arguments, status=1)
        assert complaint in done.stderr and done.stdout == ""


def test_a_missing_operand_is_wrong_usage():
    assert "GAME_OR_MAP" in tickbox("check", status=2).stderr
