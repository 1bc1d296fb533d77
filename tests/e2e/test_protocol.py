"""docs/protocol.md agrees with the code, and a client written from it can play."""

import re

import pytest

import plain_client
from crowd import FIELD, PLAYER, field_with, hosted
from programs import ROOT, Lua

PAGE = (ROOT / "docs" / "protocol.md").read_text(encoding="utf-8")


def source(path):
    return (ROOT / path).read_text(encoding="utf-8")


def section(heading):
    return re.search(rf"^#+ {heading}\n(.*?)^#", PAGE, re.M | re.S)[1]


def numbered_rows(heading):
    return {int(number): name for number, name in re.findall(r"^\| (\d+) \| `(\w+)`", section(heading), re.M)}


def test_the_page_has_each_sent_field_with_its_number_unit_and_default():
    traits = re.findall(r'ROW\((\w+), +(\w+), +([^,]+),[^,]+,[^,]+, +(true|false), +(?:NULL|"(.*)")\)',
                        source("protocol/motion/fields.h"))
    sent = {number: trait for number, trait in enumerate(traits) if trait[3] == "true"}
    marks = {"TBX_NONE": "-1", "TBX_NO_PICKUP": str(-2**31)}
    assert len(traits) == source("protocol/motion/fields.h").count("    ROW(")
    assert numbered_rows("Fields") == {number: trait[0] for number, trait in sent.items()} | {1000: "pushes"}
    for name, unit, default, _, words in sent.values():
        _, _, _, said_unit, said_default, _ = re.search(rf"^.*\| `{name}` \|.*", section("Fields"), re.M)[0].split("|")
        choices = [word for word in words.split() if word != "after_exit"]  # which has a number of its own
        assert said_unit.startswith(f" {unit.lower()}")
        assert re.findall(r"(\d+) `(\w+)`", said_unit) == [(str(n), word) for n, word in enumerate(choices)]
        assert said_default.split(",")[0].strip() == marks.get(default, default)
    assert plain_client.FIELDS.items() <= numbered_rows("Fields").items()


def test_the_page_has_each_group_and_event_with_its_number():
    groups = [name.lower() for name in re.findall(r"^    TBX_GROUP_(\w+),", source("protocol/wire/record.h"), re.M)]
    events = re.findall(r'ROW\(\w+, "(\w+)"\)', source("protocol/wire/snapshot.h"))
    assert numbered_rows("Entries") == dict(enumerate(groups[:groups.index("count")]))
    assert numbered_rows("Events") == dict(enumerate(events[:events.index("contact")]))


def test_the_page_has_the_body_in_its_order():
    rows = re.findall(r"^    ROW\((\w+), (\w+)\)", source("protocol/motion/body.h"), re.M)
    members = [name + part for type, name in rows for part in ((".x", ".y") if type == "tbx_vec" else ("",))]
    assert re.findall(r"[\w.]+", re.search(r"\[(velocity.*?)\]", section("Predicting"), re.S)[1]) == members


def test_the_page_has_each_control_type_and_key():
    header = source("protocol/wire/control.h")
    in_code = {*re.findall(r'ROW\(\w+, "(\w+)"\)', header), *re.findall(r"ROW\([A-Z]+, (\w+)\)", header)}
    rows = [line.split("|") for line in (section("From a client") + section("From the server")).splitlines()]
    assert {name for row in rows for name in re.findall(r"`(\w+)`", "".join(row[1:3]))} == in_code


def test_the_page_has_each_bye_code():
    session = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "server" / "session").glob("*.c"))
    codes = re.findall(r'(?:tbx_disconnect|tbx_room_close)\([^";]*"(\w+)",', session)
    refusals = (ROOT / "server" / "hub" / "metrics.h").read_text(encoding="utf-8")
    codes += re.findall(r'ROW\(\w+, "\w+", "(\w+)"\)', refusals)
    assert set(re.findall(r"^\| `(\w+)`", section("Bye codes"), re.M)) == set(codes)


def test_a_plain_client_decodes_the_world_and_moves(tmp_path):
    game = field_with({"kind": "coin", "x": 200, "y": 105}, {"kind": "wall", "x": 300, "y": 0, "w": 16, "h": 200})
    with hosted(tmp_path, game) as crowd:
        walker, watcher = crowd.join(name="Ann"), crowd.join(spectate=True)
        assert walker.walls == [(300, 0, 16, 200)]
        assert (walker.me.name, walker.me.place) == ("Ann", (100, 100))
        assert [coin.place for coin in walker.all_of("coin")] == [(200, 105)]

        walker.move = (1, 0)
        crowd.until(lambda: walker.me.place == (280, 100) and watcher.all_of("player")[0].place == (280, 100))
        assert (walker.me.score, walker.all_of("coin"), watcher.me) == (10, [], None)
        assert [(event.entity, event.value) for event in walker.events_of("pickup")] == [(walker.me.id, 10)]


def test_courses_and_paths_put_things_where_the_server_has_them(tmp_path):
    kinds = {
        "player": PLAYER | {"detects": []},
        "ball": {"radius": 4, "vx": 377, "vy": -210, "on_wall": "bounce"},
        "lift": {"w": 8, "h": 8, "speed": 450, "path": [[0, 0], [30, 40], [90, 40]]},
    }
    tell = Lua("function(match) for _, e in ipairs(match:all()) do e.shared.x, e.shared.y = e.x, e.y end end")
    things = [{"kind": "ball", "x": 50, "y": 50}, {"kind": "lift", "x": 0, "y": 0},
              {"kind": "lift", "x": 0, "y": 0, "loop": True}]
    with hosted(tmp_path, field_with(*things, kinds=kinds, on={"tick": tell})) as crowd:
        client = crowd.join()
        client.move = (0.1, 0.1)
        crowd.until(lambda: client.state == "playing" and all(entity.values for entity in client.entities.values()))
        assert len(client.entities) == 4
        while client.clock < 50:
            crowd.play_ticks(client, 1)
            for entity in client.entities.values():
                assert entity.place == pytest.approx((entity.values["x"], entity.values["y"]), abs=0.13), entity.kind


def test_options_and_messages_reach_the_rules_and_their_answers_come_back(tmp_path):
    rules = Lua("""{
        join = function(match, event) match.shared.hat = event.player.options.hat end,
        message = function(match, event) match:send_to(event.player, event.name, { twice = event.data.n * 2 }) end,
    }""")
    with hosted(tmp_path, FIELD | {"on": rules}) as crowd:
        client = crowd.join(options={"hat": "red"})
        client.send("message", name="double", data={"n": 21})
        [answer] = crowd.until(lambda: client.events_of("custom"))
        assert (answer.name, answer.data, client.values) == ("double", {"twice": 42}, {"hat": "red"})


def test_the_server_passes_over_what_a_later_client_adds(tmp_path):
    with hosted(tmp_path, FIELD) as crowd:
        client = crowd.join(hat={"colour": [1, 2]})
        client.send("wave", name=7)
        client.send_inputs(client.tick + 1, [[1, 0, 0, 0, 0, 0, 0, "more"]])
        client.send("leave")
        assert crowd.bye_of(client)[0] == "left"
