"""How a Tiled map's objects become entities."""

import json

import pytest
from programs import Lua, tickbox, write_game
from scenarios import COIN, LIFT, RIGHT, SPIKE, TOP_DOWN, at, look_up, request

KINDS = {"player": TOP_DOWN, "orb": {"radius": 8}, "zone": {}} | COIN | SPIKE | LIFT
SPAWN = {"name": "spawn", "x": 100, "y": 100, "point": True}


def drawn(kind, x, y, width=0, height=0, **more):
    return {"type": kind, "name": "it", "x": x, "y": y, "width": width, "height": height, **more}


def properties(**values):
    types = {bool: "bool", int: "int", float: "float", str: "string"}
    return [{"name": name, "type": types[type(value)], "value": value} for name, value in values.items()]


def points(*pairs):
    return [{"x": x, "y": y} for x, y in pairs]


def write_map(file, objects):
    numbered = [{"id": number, **one} for number, one in enumerate(objects, 1)]
    layer = {"type": "objectgroup", "name": "Things", "objects": numbered}
    file.write_text(json.dumps({"orientation": "orthogonal", "width": 40, "height": 20, "tilewidth": 16,
                                "tileheight": 16, "tilesets": [], "layers": [layer]}))


def run(scratch, things, ticks=0, steps=(), status=0, game=None, spawn=SPAWN):
    write_game(scratch, {"level": "map.json", "kinds": KINDS} | (game or {}))
    write_map(scratch / "map.json", [spawn, *things])
    (scratch / "script.json").write_text(json.dumps({"players": ["a"], "ticks": ticks, "steps": steps}))
    done = tickbox("simulate", scratch, scratch / "script.json", status=status)
    return json.loads(done.stdout or "null"), done.stderr


def box_of(outcome):
    return tuple(look_up(outcome, f"it.{field}") for field in "xywh")


@pytest.mark.parametrize("thing, box", [
    pytest.param(drawn("coin", 200, 50, 40, 10), (200, 50, 40, 10), id="a rectangle gives the size"),
    pytest.param(drawn("coin", 200, 50, point=True), (200, 50, 16, 16), id="a point is the corner of the kind's size"),
    pytest.param(drawn("coin", 200, 50, 30, 30, ellipse=True), (200, 50, 30, 30), id="a circle gives the radius"),
    pytest.param(drawn("orb", 200, 50, 40, 20), (212, 52, 16, 16), id="a round kind is centred in a rectangle"),
    pytest.param(drawn("coin", 200, 50, 40, 10, properties=properties(w=5)), (200, 50, 5, 10), id="a property wins"),
    pytest.param(drawn("zone", 200, 50, polygon=points((0, 0), (20, 30), (-20, 30))), (180, 50, 40, 30),
                 id="a polygon with no speed gives its box"),
])
def test_what_is_drawn_is_what_collides(tmp_path, thing, box):
    assert box_of(run(tmp_path, [thing])[0]) == box


def test_a_drawn_circle_is_round(tmp_path):
    assert look_up(run(tmp_path, [drawn("coin", 120, 120, 40, 40, ellipse=True)], 1)[0], "a.score") == 0


@pytest.mark.parametrize("given", [{"pickup": 3}, {"pickup": 3.0}, {"Pickup": "3", "note": "mine"}])
def test_a_property_overrides_a_field_in_any_case_and_as_text(tmp_path, given):
    outcome, warnings = run(tmp_path, [drawn("coin", 100, 100, properties=properties(**given))], 1)
    assert (look_up(outcome, "a.score"), warnings) == (3, "")


def test_a_property_that_does_not_fit_is_a_warning(tmp_path):
    outcome, warnings = run(tmp_path, [drawn("coin", 100, 100, properties=properties(pickup="lots"))], 1)
    assert look_up(outcome, "a.score") == 10
    assert 'map.json: object 2: ignored the property "pickup": expected a whole number' in warnings


def test_properties_give_a_team_and_what_is_detected(tmp_path):
    things = [drawn("orb", 300, 100, properties=properties(team="Blue", detects="spike, coin")),
              drawn("coin", 300, 100)]
    outcome, _ = run(tmp_path, things, 1, game={"teams": ["red", "blue"]})
    assert (look_up(outcome, "it.team"), look_up(outcome, "count.coin")) == ("blue", 0)


@pytest.mark.parametrize("form, place", [("polyline", (330, 115)), ("polygon", (315, 120))])
def test_a_line_with_a_speed_is_a_patrol_and_a_polygon_a_loop(tmp_path, form, place):
    thing = drawn("lift", 300, 100, properties=properties(speed=60), **{form: points((0, 0), (30, 0), (30, 40))})
    assert box_of(run(tmp_path, [thing], 95)[0]) == (*place, 64, 16)


def test_a_line_with_no_speed_is_a_warning(tmp_path):
    outcome, warnings = run(tmp_path, [drawn("lift", 300, 100, polyline=points((0, 0), (30, 0)))], 9)
    assert box_of(outcome) == (300, 100, 64, 16)
    assert "object 2: ignored its line: a path needs a speed" in warnings


def test_an_object_with_no_size_is_refused_by_its_id(tmp_path):
    _, message = run(tmp_path, [drawn("zone", 300, 100, point=True)], status=1)
    assert "map.json: object 2: expected w and h, or a radius, here or in kinds.zone" in message


def test_an_object_of_the_class_player_is_a_spawn_point(tmp_path):
    outcome, warnings = run(tmp_path, [], spawn=drawn("Player", 64, 32, 24, 24))
    assert [(one["name"], one["x"], one["y"]) for one in outcome["entities"]] == [("a", 64, 32)]
    assert warnings == ""


def test_the_game_files_objects_come_after_the_levels(tmp_path):
    outcome, _ = run(tmp_path, [drawn("coin", 300, 100)], game={"objects": [at("orb", 9, 9), at("spawn", 9, 9)]})
    assert [(one["kind"], one["x"], one.get("tiled_id")) for one in outcome["entities"]] == [
        ("coin", 300, 2), ("orb", 9, None), ("player", 100, None)]


def test_the_maps_edge_is_the_worlds_and_the_game_may_name_its_walls(tmp_path):
    rock = [drawn("rock", 300, 0, 16, 320)]
    assert look_up(run(tmp_path, rock, 200, RIGHT)[0], "a.x") == 616
    assert look_up(run(tmp_path, rock, 200, RIGHT, game={"tiled": {"wall": ["rock"]}})[0], "a.x") == 276


def test_levels_take_turns(tmp_path):
    write_map(tmp_path / "second.json", [SPAWN | {"x": 50}])
    game = {"level": Lua("nil"), "levels": ["map.json", "second.json"], "round": {"restart": 0}}
    steps = [request(0, "game_over"), request(5, "playing"), request(6, "game_over")]
    played = [run(tmp_path, [], ticks, steps, game=game)[0] for ticks in (0, 3, 9)]
    assert [(outcome["level"], look_up(outcome, "a.x")) for outcome in played] == [
        ("map.json", 100), ("second.json", 50), ("map.json", 100)]
