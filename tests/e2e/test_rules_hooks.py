"""When each rule runs, what it is told, and what lasts from round to round."""

import json

from ruled import at_start, place, play, step

QUICK_ROUNDS = {"countdown": 0, "restart": 0}


def test_players_join_spawn_and_leave(tmp_path):
    rules = """
    join = function(match, event) print("join", event.player.name, #match.players, match.state) end,
    spawn = function(match, event) print("spawn", event.entity.name, event.player ~= nil) end,
    leave = function(match, event) print("leave", event.player.name, event.player.x, #match.players) end"""
    played = play(tmp_path, rules, ticks=4, players=["a", {"name": "b", "joins": 1}], steps=[step(2, leave=True)],
                  objects=[place("thing", 0, 0, name="rock")])
    assert played.log == ["spawn rock false", "join a 1 lobby", "spawn a true", "join b 2 playing", "spawn b true",
                          "leave a 100.0 1"]


def test_a_press_is_told_once_and_a_held_button_can_be_read(tmp_path):
    rules = """
    press = function(match, event) print(match.tick, event.player.name, event.button) end,
    tick = function(match) if match.players[1]:holding("fire") then print("held", match.tick) end end"""
    steps = [step(1, buttons=["fire"]), step(3), step(4, buttons=["jump", "fire"])]
    assert play(tmp_path, rules, ticks=5, steps=steps, buttons=["fire"]).log == [
        "1 a fire", "held 1", "held 2", "4 a jump", "4 a fire", "held 4"]


def test_contacts_pickups_hits_deaths_and_bumps_name_both_sides(tmp_path):
    rules = ",".join(f"""{hook} = function(match, event)
        print("{hook}", event.entity.name, event.other and event.other.kind, event.points or event.damage or event.side)
    end""" for hook in ("contact", "pickup", "hit", "death", "bump"))
    objects = [place("coin", 112, 100), place("spike", 125, 100, damage=3), place("door", 170, 50)]
    steps = [step(0, move=[1, 0]), step(0, "b", move=[-1, 0]), step(0, "c", move=[0, -1])]
    assert play(tmp_path, rules, ticks=102, players=["a", "b", "c"], steps=steps, objects=objects).log == [
        "contact a coin nil", "pickup a coin 5", "contact a spike nil", "hit a spike 3", "death a spike nil",
        "bump b door left", "bump c nil top"]


def test_a_player_leads_a_mutual_contact_whichever_is_older(tmp_path):
    rules = 'contact = function(match, event) print(event.player.name, event.other.kind) end,' + at_start(
        'match:spawn("ball", { x = 100, y = 100, detects = { "player" } })')
    assert play(tmp_path, rules, objects=[place("thing", 100, 100, detects=["player"])]).log == ["a ball", "a thing"]


def test_a_tick_runs_bots_then_events_then_timers_then_the_tick_rule(tmp_path):
    rules = """
    message = function() print("message") end,
    bot = function() print("bot") end,
    press = function(match, event) print("press", event.player.x) end,
    pickup = function() print("pickup") end,
    death = function() print("death") end,
    tick = function(match) match.players[1]:kill() print("tick") end,
    """ + at_start('match:after(0, function() print("timer") end)')
    played = play(tmp_path, rules, players=["a", {"name": "b", "bot": True}], objects=[place("coin", 105, 100)],
                  steps=[step(0, move=[1, 0], buttons=["jump"]), step(0, message="hi")])
    assert played.log == ["message", "bot", "press 101.0", "pickup", "timer", "tick", "death"]


def test_each_state_is_entered_and_left_once(tmp_path):
    def hooks(word):
        return f"{word} = {{" + ",".join(
            f'{state} = function(match, event) print("{word}", match.state, event.from, event.to) end'
            for state in ("lobby", "countdown", "playing", "paused", "game_over")) + "}"

    steps = [{"tick": 0, "request": "paused"}, {"tick": 1, "request": "game_over"}]
    log = play(tmp_path, hooks("enter") + "," + hooks("exit"), ticks=5, steps=steps, round=QUICK_ROUNDS).log
    states = ["lobby", "playing", "paused", "game_over", "lobby", "countdown", "playing"]
    assert log == ["enter lobby nil lobby"] + [line for old, new in zip(states, states[1:])
                                               for line in (f"exit {old} {old} {new}", f"enter {new} {old} {new}")]


def test_a_rule_requests_a_state_and_ticks_stop_meanwhile(tmp_path):
    rules = """
    tick = function(match) print(match.tick) match:request("paused") end,
    message = function(match) match:request("playing") end"""
    played = play(tmp_path, rules, ticks=8, steps=[step(5, message="go")])
    assert (played.log, played["state"]) == (["0", "5"], "paused")


def test_a_bot_rule_replaces_the_parts_of_the_input_that_it_names(tmp_path):
    rules = """
    bot = function(match, event) return { move = { 0, 9 }, aim = { -1, 0 }, buttons = { "fire" } } end,
    press = function(match, event) print(event.button, event.player.is_bot, event.player.move_y, event.player.aim_x) end
    """
    played = play(tmp_path, rules, ticks=10, players=[{"name": "a", "bot": True}], buttons=["fire"])
    assert (played.log, played.named("a")["y"]) == (["fire true 1.0 -1.0"], 110)


def test_join_options_pick_a_kind_with_its_data(tmp_path):
    rules = """join = function(match, event)
        local player = event.player
        if player.options.peek then player.data.peeked = player.data.ammo end
        if player.options.class == "knight" then player.kind = "knight" end
        print(player.kind, player.health, player.data.ammo, player.data.bag)
    end"""
    kinds = {"player": {"w": 10, "h": 10, "data": {"ammo": 1, "bag": 2}},
             "knight": {"w": 20, "h": 20, "health": 9, "data": {"ammo": 5}}}
    players = [{"name": "a", "options": {"class": "knight"}}, {"name": "b", "options": {"class": "knight", "peek": 1}},
               {"name": "c", "options": 7}]
    played = play(tmp_path, rules, players=players, kinds=kinds, objects=[place("coin", 115, 115)])
    assert played.log == ["knight 9 5 2", "knight 9 5 2", "player 1 1 2"]
    assert played.named("a")["score"] == 5


def test_a_new_round_returns_a_player_to_how_join_left_it_and_keeps_the_match_values(tmp_path):
    rules = """
    join = function(match, event)
        local player = event.player
        player.kind, player.team = "ball", "blue"
        player.speed, player.max_health, player.shared.hat = 7, 4, "cap"
        player.data = setmetatable({ bag = { 1 } }, { __index = { inherited = 2 } })
        player.data.itself = player.data
    end,
    """ + at_start("""
        print(a.kind, a.team, a.speed, a.health, a.score, #a.data.bag, a.data.inherited, a.data.itself == a.data,
              a.shared.hat, a.shared.cape)
        print(match.round, match.data.wins, match.shared.wins, match.score, #match:all("thing"))
        a.kind, a.score, a.shared.hat, a.shared.cape, match.score = "thing", 3, nil, true, 8
        table.insert(a.data.bag, 2)
        match.data.wins, match.shared.wins = match.round, match.round
        match:spawn("thing", { x = 0, y = 0 })
        a:kill()""")
    log = play(tmp_path, rules, ticks=9, round=QUICK_ROUNDS, teams=["red", "blue"], data={"wins": 0}).log
    assert log[0::2] == ["ball blue 7.0 4 0 1 2 true cap nil"] * 3
    assert log[1::2] == ["1 0 nil 0 0", "2 1 1 0 0", "3 2 2 0 0"]


def test_timers_count_playing_ticks(tmp_path):
    rules = """enter = { lobby = function(match)
        match:after(0.1, function(match) print("once", match.tick, match.time) end)
        local timer
        timer = match:every(0.05, function()
            print("every", match.tick)
            if match.time > 0.12 then timer:cancel() end
        end)
        match:after(0.05, error):cancel()
    end }"""
    steps = [{"tick": 4, "request": "paused"}, {"tick": 14, "request": "playing"}]
    assert play(tmp_path, rules, ticks=30, steps=steps).log == ["every 2", "once 15 0.1", "every 15", "every 18"]


def test_timers_end_with_the_round(tmp_path):
    rules = at_start("""
        match:after(0.1, function() print("set in", match.round) end)
        if match.round == 1 then match:every(0.1, error) match:finish() end""")
    assert play(tmp_path, rules, ticks=30, round=QUICK_ROUNDS).log == ["set in 2"]


def test_an_entitys_timers_end_with_it(tmp_path):
    rules = at_start("""
        a:every(0.05, function(match, player) print(player.name, match.tick) end)
        b:after(0.1, function(match, player) print(player.name, player.alive) end)
        b:kill() b.respawn = 9
        local thing = match:spawn("thing", { x = 0, y = 0 })
        match:after(0.1, function() thing:remove() end)
        thing:after(0.1, error)""")
    assert play(tmp_path, rules, ticks=20, players=["a", "b"], steps=[step(4, leave=True)]).log == ["a 2", "b false"]


def test_any_score_can_win(tmp_path):
    winners = {"b.score = 10": "b", 'match:set_team_score("blue", 10)': "blue", "match.score = 10": True}
    for code, winner in winners.items():
        played = play(tmp_path, at_start(code), ticks=2, players=["a", "b"], teams=["red", "blue"],
                      round={"score_to_win": 10})
        assert (played["state"], played["winner"]) == ("game_over", winner)


def test_an_award_follows_the_rounds_scoring(tmp_path):
    rules = at_start('a:award(4) a:award(-1) print(a.score, match:team_score(match.teams[1]), match.score)')
    for scoring, scores in (("player", "3 0 0"), ("team", "3 3 0"), ("shared", "3 0 3")):
        assert play(tmp_path, rules, teams=["red"], round={"scoring": scoring}).log == [scores]


def test_a_rule_ends_the_round_with_a_winner_and_the_first_call_stands(tmp_path):
    for winner, told in (("match.players[1]", "player 1"), ('"red"', "red"), ("true", "true"), ("", "nil")):
        rules = f"""
        tick = function(match) match:finish({winner}) match:finish(true) match:request("paused") end,
        enter = {{ game_over = function(match) print(match.winner) end }}"""
        assert play(tmp_path, rules, ticks=2, teams=["red"]).log == [told]


def write_map(path, width, objects=()):
    path.write_text(json.dumps({
        "type": "map", "orientation": "orthogonal", "width": width, "height": 40, "tilewidth": 10, "tileheight": 10,
        "tilesets": [], "properties": [{"name": "wind", "type": "int", "value": width}],
        "layers": [{"type": "objectgroup", "name": "things", "objects": list(objects)}]}))


def test_levels_take_turns_unless_a_rule_chooses(tmp_path):
    for name, width in (("a", 40), ("b", 50), ("c", 60)):
        write_map(tmp_path / f"{name}.tmj", width)
    rules = at_start("""
        print(match.level, match.next_level, match.x, match.y, match.width, match.height, match.properties.wind)
        if match.round == 1 then match.next_level = match.levels[3] end
        match:finish()""")
    assert play(tmp_path, rules, ticks=9, levels=["a.tmj", "b.tmj", "c.tmj"], round=QUICK_ROUNDS).log == [
        "a.tmj b.tmj 0.0 0.0 400.0 400.0 40", "c.tmj a.tmj 0.0 0.0 600.0 400.0 60",
        "a.tmj b.tmj 0.0 0.0 400.0 400.0 40"]


def test_a_maps_own_properties_reach_the_rules_as_data(tmp_path):
    properties = [{"name": "opens", "type": "string", "value": "gate"},
                  {"name": "delay", "type": "float", "value": 1.5}]
    shape = {"x": 0, "y": 0, "width": 10, "height": 10, "properties": properties}
    write_map(tmp_path / "a.tmj", 40, [{"id": 7, "name": "lever", "type": "thing", **shape},
                                       {"id": 8, "name": "west", "type": "spawn", **shape}])
    rules = at_start("""
        local lever, start = match:find("lever"), match:spawn_points()[1]
        print(lever.tiled_id, lever.data.opens, lever.data.delay, start.name, start.data.opens)""")
    assert play(tmp_path, rules, levels=["a.tmj"]).log == ["7 gate 1.5 west gate"]
