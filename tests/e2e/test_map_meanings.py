"""Maps as people draw them: which names mean walls, aliases, and the warnings when nothing does."""

import json
import re

import pytest

from programs import Lua, tickbox, write_game

CELL = 16 * 16
KINDS = {"player": {"w": 8, "h": 8}, "spike": {"w": 8, "h": 8, "damage": 1}}
SPAWN = {"type": "objectgroup", "name": "things", "objects": [{"id": 1, "name": "spawn", "x": 0, "y": 0}]}


def layer(name, data=(0, 0, 1, 2)):
    return {"type": "tilelayer", "name": name, "width": 2, "height": 2, "data": data}


def tile(number, **properties):
    return {"id": number, "properties": [{"name": name, "value": value} for name, value in properties.items()]}


def check(folder, *layers, tiles=(), status=0, header=(), **game):
    tilesets = [{"firstgid": 1, "name": "Cave", "tiles": tiles}, {"firstgid": 11, "name": "town"}]
    write_game(folder, {"level": "level.json", "kinds": KINDS, **game})
    (folder / "level.json").write_text(json.dumps({
        "width": 2, "height": 2, "tilewidth": 16, "tileheight": 16, "tilesets": tilesets, "layers": [*layers, SPAWN],
        **dict(header)}))
    done = tickbox("check", folder, "--json", status=status)
    return done.stderr if status else json.loads(done.stdout)


@pytest.mark.parametrize("name, walls, one_way", [
    ("house-collisions", 1, 0), ("LevelWalls2", 1, 0), ("01_SOLID_ground", 1, 0), ("Tiles (collidable)", 1, 0),
    ("upper one-way walls", 0, 1), ("wallpaper", 0, 0), ("no collision", 0, 0), ("NonSolid", 0, 0),
    ("Wall Shadows", 0, 0), ("background walls", 0, 0),
])
def test_a_word_of_a_layers_name_can_mean_walls(tmp_path, name, walls, one_way):
    report = check(tmp_path, layer(name))
    assert (report["walls"], report["one_way"]) == (walls, one_way)


@pytest.mark.parametrize("name", ["collide", "Collider", "obstacle", "wall", "collision_box"])
def test_a_word_for_walls_can_name_a_property(tmp_path, name):
    tiles = [tile(0, **{name: True}), tile(1, **{name: False})]
    assert check(tmp_path, layer("world"), tiles=tiles)["solid_area"] == CELL


@pytest.mark.parametrize("aliases, walls, one_way, spikes", [
    ({"wall": "hard"}, 1, 0, 0), ({"wall": "Material = Stone"}, 1, 0, 0), ({"wall": "material=wood"}, 0, 0, 0),
    ({"one_way": "hard"}, 0, 1, 0), ({"one_way": "world"}, 0, 1, 0), ({"spike": "hard"}, 0, 0, 1),
    ({"spike": "weight=2"}, 0, 0, 1), ({"spike": "2-11"}, 0, 0, 2), ({"spike": [1, "town:1"]}, 0, 0, 2),
    ({"spike": "cave:0-20", "one_way": "town:0 - 1"}, 0, 1, 2),
])
def test_an_alias_names_a_property_or_tiles(tmp_path, aliases, walls, one_way, spikes):
    cells = layer("world", [0, 0, 1, 2] if aliases == {"one_way": "world"} else [1, 2, 11, 12 | 1 << 31])
    report = check(tmp_path, cells, tiles=[tile(0, hard=True, material="stone", weight=2)], tiled=aliases)
    assert (report["walls"], report["one_way"], report["placed"].get("spike", 0)) == (walls, one_way, spikes)


@pytest.mark.parametrize("tiles, named", [([], '"Terrain", "Bushes", "Sky"'),
                                          ([tile(0, isBlocking=True)], '"isBlocking"')])
def test_the_line_in_the_warning_of_no_walls_gives_walls(tmp_path, tiles, named):
    layers = (layer("Sky", [3, 0, 0, 0]), layer("Floor", [3] * 4), layer("Bushes", [0, 3, 0, 0]),
              layer("Terrain", [0, 0, 1, 1]))
    [warning] = check(tmp_path, *layers, tiles=tiles)["warnings"]
    assert "no walls" in warning and named in warning and "Floor" not in warning
    mended, silenced = (check(tmp_path, *layers, tiles=tiles, tiled=Lua(line))
                        for line in re.findall(r"tiled = (\{ wall = \S+ \})", warning))
    assert (mended["solid_area"], mended["warnings"], silenced["warnings"]) == (2 * CELL, [], [])


def test_an_object_with_an_unknown_class_does_not_take_its_layers_kind(tmp_path):
    things = [{"id": 2 + n, "type": name, "x": 0, "y": 16 * n, "width": 8, "height": 8}
              for n, name in enumerate(["Saw", ""])]
    report = check(tmp_path, *({"type": "objectgroup", "name": name, "objects": things}
                               for name in ("Spawnpoints", "Walls")))
    assert (report["spawns"], report["walls"]) == (2, 2) and "object 2: it is left out" in report["warnings"][0]


def test_an_infinite_map_holds_its_objects_or_warns(tmp_path):
    chunk = {"type": "tilelayer", "name": "Walls", "chunks": [{"x": 2, "y": 4, "width": 1, "height": 1, "data": [1]}]}
    far = {"type": "objectgroup", "name": "spikes",
           "objects": [{"id": 2, "x": 100, "y": 70}, {"id": 3, "x": 9e5, "y": 0}]}
    report = check(tmp_path, chunk, far, header={"infinite": True})
    assert report["bounds"] == {"x": 0, "y": 0, "w": 108, "h": 80}
    assert [warning.split(": ")[1] for warning in report["warnings"]] == ["the spike at 900000, 0 is outside the world"]


@pytest.mark.parametrize("key", ["x", "height", "rotation", "gid"])
def test_a_null_is_no_number(tmp_path, key):
    things = {"type": "objectgroup", "name": "spikes", "objects": [{"id": 2, "x": 1, "y": 1, key: None}]}
    assert re.search(rf'object 2: "{key}": expected a .*, found null', check(tmp_path, things, status=1))


def test_an_ldtk_project_is_told_how_to_export(tmp_path):
    (tmp_path / "world.ldtk").write_text('{"__header__": {"app": "LDtk"}, "defs": {}, "levels": []}')
    assert "an LDtk project" in (said := tickbox("check", tmp_path / "world.ldtk", status=1).stderr) and "TMX" in said
