"""Spawning, changing and finding entities, and what clients are told."""

import pytest

from ruled import at_start, failure, place, play, step

TRIO = {"players": ["a", "b", "c"], "teams": ["red", "blue"]}  # a and c are red


def test_a_spawn_takes_fields_data_and_shared_values(tmp_path):
    rules = at_start("""
        local made = match:spawn("thing", { name = "made", cx = 50, y = 20, w = 4, vx = 120, health = 7, owner = b,
                                            data = { b = 3 }, shared = { z = 1, from = a }, detects = "coin" })
        print(made.owner == b, made.team, made.max_health, made.data.a, made.data.b, made.detects[1])
        print(match:spawn("thing", { x = 0, y = 0, owner = b, team = false }).team)""")
    played = play(tmp_path, rules, ticks=3, kinds={"thing": {"w": 10, "h": 10, "data": {"a": 1, "b": 2}}}, **TRIO)
    assert played.log == ["true blue 7 1 3 coin", "nil"]
    made = played.named("made")
    assert (made["x"], made["y"], made["w"], made["shared"]) == (54, 20, 4, {"from": 1, "z": 1})


def test_a_refused_spawn_leaves_nothing_behind(tmp_path):
    rules = at_start("""
        for _, fields in ipairs { { team = "none" }, { data = 1 },
                                  { name = "n", shared = { t = print } }, { w = 0 } } do
            fields.x, fields.y = 0, 0
            print((pcall(match.spawn, match, "thing", fields)), #match:all("thing"))
        end""")
    assert play(tmp_path, rules).log == ["false 0"] * 4


def test_each_entity_has_its_own_copy_of_its_kinds_data(tmp_path):
    rules = at_start("""
        local first, second = table.unpack(match:all("thing"))
        table.insert(first.data.bag, 2)
        print(#first.data.bag, #second.data.bag, first.data.own, second.data.own)""")
    objects = [place("thing", 0, 0), place("thing", 0, 0, data={"own": 1})]
    assert play(tmp_path, rules, objects=objects, kinds={"thing": {"w": 1, "h": 1, "data": {"bag": [1]}}}).log == [
        "2 1 nil 1"]


def test_a_bullet_spares_its_owner_and_team(tmp_path):
    rules = at_start('match:spawn("bullet", { cx = c.cx, cy = c.cy, vx = -600, owner = c }) b.x, a.x = 100, 200')
    played = play(tmp_path, rules, ticks=30, **TRIO)
    assert [played.named(name)["health"] for name in "abc"] == [3, 2, 3]


def test_fields_change_at_run_time(tmp_path):
    rules = at_start("""
        match:find("door").solid, match:find("spike").harmless, a.speed = false, true, 120
        print(a.speed, b.speed, a.control, a.respawn, match:find("door").solid)""")
    objects = [place("door", 120, 50, name="door"), place("spike", 140, 100, name="spike")]
    played = play(tmp_path, rules, ticks=30, players=["a", "b"], objects=objects, steps=[step(0, move=[1, 0])])
    assert played.log == ["120.0 60.0 top_down nil false"]
    assert (played.named("a")["x"], played.named("a")["health"]) == (160, 3)


def test_move_stops_at_solids_and_teleport_does_not(tmp_path):
    rules = at_start("a:move(100, 5) print(a.x, a.y) a:teleport(400, 100) print(a.x) a:teleport(151, 100) print(a.x)")
    played = play(tmp_path, rules, objects=[place("door", 150, 50), place("coin", 250, 100)])
    assert played.log == ["140.0 105.0", "400.0", "160.0"]
    assert played.events("pickup") == []


def test_setting_x_then_y_ignores_a_wall_between_but_not_one_at_the_end(tmp_path):
    rules = at_start("a.x, a.y = 151, 500 b.y, b.x = 500, 151 c.cx, c.cy = 156, 105")
    played = play(tmp_path, rules, objects=[place("door", 150, 50)], **TRIO)
    assert [(each["x"], each["y"]) for each in map(played.named, "abc")] == [(151, 500), (151, 500), (160, 100)]


def test_a_velocity_or_an_impulse_sets_a_resting_thing_moving(tmp_path):
    rules = at_start('match:find("slid").vx = 60 match:find("kicked"):impulse(0, 120)')
    played = play(tmp_path, rules, ticks=10, objects=[place("thing", 0, 0, name=name) for name in ("slid", "kicked")])
    assert (played.named("slid")["x"], played.named("kicked")["y"]) == (10, 20)


def test_hurt_kill_and_revive_raise_their_events(tmp_path):
    rules = """
    hit = function(match, event) print("hit", event.entity.name, event.other.name, event.damage) end,
    death = function(match, event) print("death", event.entity.name, event.other and event.other.name) end,
    """ + at_start("""
        print(a:hurt(3, b), a:hurt(1, b), a.alive)
        b:kill(c) b.x = 0 b:revive()
        c.health = 0
        print(b.alive, b.health, b.x)""")
    assert play(tmp_path, rules, **TRIO).log == [
        "true false false", "true 3 200.0", "hit a b 3", "death a b", "death b c", "death c nil"]


def test_max_health_fills_the_unhurt_and_caps_the_rest(tmp_path):
    rules = at_start("b:hurt(1) c:hurt(1) a.max_health, b.max_health, c.max_health = 5, 5, 1 "
                     "print(a.health, b.health, c.health)")
    assert play(tmp_path, rules, **TRIO).log == ["5 2 1"]


def test_safe_for_protects_until_it_runs_out(tmp_path):
    rules = at_start("a.safe_for = 0.5 print(a.safe_for)")
    played = play(tmp_path, rules, ticks=30, objects=[place("spike", 100, 100)])
    assert (played.log, [event["tick"] for event in played.events("hit")]) == (["0.5"], [29])


def test_a_death_rule_can_set_where_and_when_a_player_returns(tmp_path):
    rules = """
    death = function(match, event) event.player.home_x, event.player.respawn = 500, 0.1 end,
    spawn = function(match, event) print(match.tick, event.entity.x, event.entity.home_y) end,
    tick = function(match) if match.tick == 0 then match.players[1]:kill() end end"""
    assert play(tmp_path, rules, ticks=10).log == ["0 100.0 100.0", "6 500.0 100.0"]


def test_a_player_who_changes_team_gets_its_spawn_point(tmp_path):
    objects = [place("spawn", 10, 500, team="red"), place("spawn", 900, 500, team="blue")]
    rules = at_start('print(a.x) a.team = "blue" a:revive() print(a.x)')
    assert play(tmp_path, rules, objects=objects, teams=["red", "blue"]).log == ["10.0", "900.0"]


def test_a_lifetime_counts_from_when_it_is_set(tmp_path):
    rules = """tick = function(match)
        local thing = match:find("thing")
        if match.tick == 10 then thing.lifetime = 0.1 end
        if not thing then print(match.tick) end
    end"""
    assert play(tmp_path, rules, ticks=17, objects=[place("thing", 0, 0, name="thing")]).log == ["16"]


def test_a_removed_entity_is_readable_until_the_tick_ends_and_then_stale(tmp_path):
    rules = """tick = function(match)
        if match.tick == 0 then
            old = match:spawn("thing", { x = 1, y = 0, data = { n = 2 } })
            shared = old.shared
            old:remove()
            print(old.x, old.data.n, old.exists, old.alive, match:entity(old.id))
            return
        end
        local new = match:spawn("thing", { x = 9, y = 0 })
        print(old.id, new.id, old.exists, old == new, old, new.data.n)
        for _, use in ipairs { function() return old.x end, function() old.x = 1 end, function() old:remove() end,
                               function() return old.data end, function() new.owner = old end,
                               function() return shared.n end } do
            print(select(2, pcall(use)):match("stale handle: entity 2"))
        end
    end"""
    assert play(tmp_path, rules, ticks=2).log == ["1.0 2 false false nil", "2 3 false false stale entity 2 nil"] + [
        "stale handle: entity 2"] * 6


def test_a_player_who_left_and_last_rounds_entities_are_stale(tmp_path):
    keep = 'spawn = function(match, event) kept = kept or event.entity end, message = function() return kept.x end'
    assert "stale" in failure(tmp_path, keep, ticks=2, players=["a", "b"],
                              steps=[step(0, leave=True), step(1, "b", message="m")])
    assert "stale" in failure(tmp_path, keep, ticks=2, objects=[place("thing", 0, 0)],
                              steps=[{"tick": 0, "request": "lobby"}, step(1, message="m")])


NAMES = """local function names(list)
    for place, entity in ipairs(list) do list[place] = entity.name end
    print("[" .. table.concat(list, " ") .. "]")
end """


def test_an_area_holds_what_overlaps_it_oldest_first(tmp_path):
    objects = [place("thing", 20, 20, name="box"), place("ball", 40, 20, name="ball"),
               place("door", 60, 0, name="door"), place("thing", 20, 20, name="ghost", collidable=False)]
    rules = at_start(NAMES + """
        names(match:area { x = 0, y = 0, w = 1000, h = 1000 })
        names(match:area { x = 30, y = 20, w = 11, h = 1 })
        names(match:area { x = 35, y = 25, radius = 6 })
        names(match:area { x = 25, y = 25, w = 0, h = 0 })
        names(match:area { x = 0, y = 0, w = 1000, h = 1000, kind = { "player", "ball" }, ignore = b })
        names(match:area { x = 0, y = 0, w = 1000, h = 1000, kind = "player", ignore_team = "red" })
        b:kill()
        names(match:all { "player", "thing" })""")
    assert play(tmp_path, rules, objects=objects, **TRIO).log == [
        "[box ball door a b c]", "[]", "[box ball]", "[box]", "[ball a c]", "[b]", "[box ghost a c]"]


def test_blocked_sees_walls_solids_and_the_edge(tmp_path):
    objects = [place("wall", 0, 0, w=10, h=10), place("door", 50, 0), place("door", 80, 0, solid="top")]
    rules = at_start("""
        for _, x in ipairs { 9, 10, 41, 80, 990, 991 } do print(match:blocked { x = x, y = 0, w = 10, h = 10 }) end
        print(match:blocked { x = 14, y = 14, radius = 5 })""")
    assert play(tmp_path, rules, objects=objects).log == ["true", "false", "true", "false", "false", "true", "false"]


@pytest.mark.parametrize("ray, hit", [
    ("x = 105, y = 105, dx = 800, dy = 0, ignore = a", "200.0 105.0 95.0 b"),
    ("x = 105, y = 105, dx = 800, dy = 0", "105.0 105.0 0.0 a"),
    ("x = 350, y = 105, dx = -800, dy = 0, ignore_team = a.team", "210.0 105.0 140.0 b"),
    ("x = 105, y = 105, dx = 800, dy = 0, kind = {}", "400.0 105.0 295.0 door"),
    ("x = 105, y = 105, dx = 95, dy = 0, ignore = a", "missed"),
    ("x = 500, y = 510, dx = 800, dy = 0", "600.0 510.0 100.0 wall"),
    ("x = 673, y = 664, dx = 300, dy = 400", "697.0 696.0 40.0 ball"),
    ("x = 50, y = 700, dx = 0, dy = 200", "50.0 800.0 100.0 wall"),
    ("x = 50, y = 900, dx = 0, dy = -200", "missed"),
])
def test_a_ray_stops_at_the_first_thing_it_meets(tmp_path, ray, hit):
    objects = [place("door", 400, 50, name="door"), place("ball", 695, 695, name="ball"),
               place("wall", 600, 500, w=10, h=10), place("wall", 600, 510, w=10, h=10),
               place("wall", 0, 800, w=100, h=10, solid="top")]
    rules = at_start(f"""local hit = match:ray {{ {ray} }}
        if not hit then return print("missed") end
        print(hit.x, hit.y, hit.distance, hit.entity and hit.entity.name or "wall")""")
    assert play(tmp_path, rules, objects=objects, **TRIO).log == [hit]


@pytest.mark.parametrize("lag, seen_at", [(0, 241), (1, 240), (10, 231), (12, 229), (500, 229)])
def test_seen_by_rewinds_others_by_the_inputs_lag_up_to_the_limit(tmp_path, lag, seen_at):
    rules = """press = function(match, event)
        local a = event.player
        local x = match:ray { x = a.cx, y = a.cy, dx = 500, dy = 0, ignore = a, seen_by = a }.x
        print(x, #match:area { x = x, y = 105, w = 0.5, h = 1, seen_by = a },
              #match:area { x = a.x + 9.5, y = 105, w = 0.5, h = 1, seen_by = a })
    end"""
    steps = [step(0, "b", move=[1, 0]), step(40, move=[1, 0], buttons=["jump"], lag=lag)]
    assert play(tmp_path, rules, ticks=41, players=["a", "b"], steps=steps, rewind=0.2).log == [f"{seen_at}.0 1 1"]


def test_find_passes_over_players_and_entity_takes_any_value(tmp_path):
    rules = at_start("""
        print(match:find("a"), match:find("b"), match:entity(a.id) == a)
        print(match:entity(0), match:entity(99), match:entity("1"), match:entity(1.5), match:entity((1 << 32) + 1),
              match:entity({}), match:entity())""")
    assert play(tmp_path, rules, objects=[place("thing", 0, 0, name="b")]).log == [
        "nil thing 1 true", " ".join(["nil"] * 7)]


def test_shared_values_are_set_replaced_listed_and_removed(tmp_path):
    rules = at_start("""
        for _, key in ipairs { "m", "z", "a", "gone" } do match.shared[key] = key end
        match.shared.m, match.shared.gone, match.shared.never, match.shared.off = 1.5, nil, nil, false
        for key, value in pairs(match.shared) do print(key, value) end
        a.shared.old = 1
        a.shared = { target = b }
        b.shared.x = 1
        b.shared.x = nil
        print(pcall(function() a.shared.long = ("x"):rep(256) end), a.shared.target, b.shared.x)""")
    played = play(tmp_path, rules, players=["a", "b"])
    assert played.log == ["a a", "m 1.5", "off false", "z z", "false 2 nil"]
    assert played["shared"] == {"a": "a", "m": 1.5, "off": False, "z": "z"}
    assert (played.named("a")["shared"], "shared" in played.named("b")) == ({"target": 2}, False)


def test_events_go_to_everyone_to_one_player_or_near_an_entity(tmp_path):
    rules = at_start("""
        match:send("all", { list = { 1, 2.5, "x", b }, empty = {} })
        match:send_to(b, "one", false)
        match:send_near(a, "near")""")
    assert play(tmp_path, rules, players=["a", "b"]).events("custom") == [
        {"tick": 0, "type": "custom", "name": "all", "data": {"list": [1, 2.5, "x", 2], "empty": {}}},
        {"tick": 0, "type": "custom", "name": "one", "audience": 2, "data": False},
        {"tick": 0, "type": "custom", "name": "near", "entity": 1}]


def nested(depth, core):
    return [nested(depth - 1, core)] if depth else core


@pytest.mark.parametrize("sent, read", [
    ({"a": [1, "é", True]}, {"a": [1, "é", True]}),
    ([1, None, 3], [1, False, 3]),
    (nested(200, 1), nested(8, False)),
    (-2 ** 63, -2 ** 63),
    ("%s\n" * 80, "%s\n" * 80),
])
def test_whatever_a_client_sends_can_be_read_and_sent_on(tmp_path, sent, read):
    rules = """message = function(match, event)
        match:send(event.name, { data = event.data, options = type(event.player.options) })
    end"""
    played = play(tmp_path, rules, players=[{"name": "a", "options": sent}], steps=[step(0, message="say", data=sent)])
    assert [(event["name"], event["data"]) for event in played.events("custom")] == [
        ("say", {"data": read, "options": "table"})]
