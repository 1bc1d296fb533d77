"""Tables in `shared` and `private`, `visible_to`, `view`, `saved`, and several winners, as rules see them."""

import pytest

from ruled import at_start, failure, play, step

NEXT_ROUND = [{"tick": 1, "request": "lobby"}]


def test_a_table_is_sent_as_it_is_at_the_end_of_each_tick(tmp_path):
    rules = at_start("""
        match.shared.top, a.private.bag, a.shared.empty = { "x" }, { keys = { a } }, {}
        KEPT = { n = 0 }
        match:spawn("thing", { x = 0, y = 0, name = "thing", shared = { kept = KEPT } })""") + """,
        tick = function(match)
            table.insert(match.shared.top, match.tick)
            match.players[1].private.bag.gold, KEPT.n = match.tick, KEPT.n + 1
        end"""
    played = play(tmp_path, rules, ticks=3)
    player = played.named("a")
    assert played["shared"] == {"top": ["x", 0, 1, 2]} and played.named("thing")["shared"] == {"kept": {"n": 3}}
    assert (player["private"], player["shared"]) == ({"bag": {"gold": 2, "keys": [player["id"]]}}, {"empty": []})


@pytest.mark.parametrize("code, reason", [
    ('a.private.x = string.rep("x", 800)', "private.x: past the limit of 768 bytes"),
    ("match.shared.list = {} for i = 1, 600 do match.shared.list[i] = i end", "shared.list: past the limit of 512"),
    ("match.shared.t = {} match.shared.t.t = match.shared.t", "nested past the limit"),
    ('match:spawn("thing", { x = 0, y = 0 }).private = {}', "only a player has `private`"),
    ("a.visible_to = { 5 }", "visible_to: expected players and teams' names"),
    ("a.visible_to = { [a] = true }", "visible_to: expected a list"),
    ("a.visible_to = {} table.insert(a.visible_to, a)", "visible_to cannot be changed in place"),
    ("a.view = { w = 10 }", "view.h"),
    ("match:finish { a, true }", "the winners: expected players"),
    ("a.saved.me = a", "player.saved.me: an entity cannot be saved"),
    ("a.saved.list = { { print } }", "player.saved.list[1][1]: a function cannot be saved"),
    ('a.saved.text = string.rep("x", 40000)', "past the limit of 32768 bytes of saved values"),
    ("a.saved.self = a.saved", "a table that contains itself"),
    ("a.saved.n = 0 / 0", "only if it is finite"),
])
def test_a_value_that_cannot_be_kept_is_refused_by_name(tmp_path, code, reason):
    assert reason in failure(tmp_path, at_start(code))


def test_a_new_round_restores_what_join_left(tmp_path):
    rules = """
        join = function(_, event)
            local player = event.player
            player.private.bag, player.view, player.visible_to = { "map" }, { w = 10, h = 20 }, { player }
        end,
        tick = function(match)
            local player = match.players[1]
            table.insert(player.private.bag, "key")
            player.view, player.visible_to, player.saved.kept = nil, nil, true
        end,
        enter = { lobby = function(match)
            local a = match.players[1]
            if a then print(#a.private.bag, a.view.h, a.visible_to[1] == a, a.saved.kept) end
        end }"""
    assert play(tmp_path, rules, ticks=2, steps=NEXT_ROUND).log == ["1 20.0 true true"]


@pytest.mark.parametrize("winners, names, winner", [
    ("{ c, a, a }", ["a", "c"], None), ("{ b }", ["b"], "b"), ("{}", [], None), ('{ "blue", a }', ["a", "b"], None),
    ('"red"', ["a", "c"], "red"), ("true", ["a", "b", "c"], True),
])
def test_any_players_can_win(tmp_path, winners, names, winner):
    rules = f"""tick = function(match) local a, b, c = table.unpack(match.players) match:finish({winners}) end,
        enter = {{ game_over = function(match) print(#match.winners) end }}"""
    played = play(tmp_path, rules, ticks=2, players=["a", "b", "c"], teams=["red", "blue"])
    assert (played["winners"], played["winner"], played.log) == (names, winner, [str(len(names))])


def test_saved_values_come_back_as_they_were(tmp_path):
    rules = at_start("""
        if not next(a.saved) then
            a.saved = { whole = 1 << 60, float = 2.0, list = { 1, { 2 } }, sparse = { [5] = "x", ["[5]"] = "y" } }
        else
            local saved = a.saved
            print(saved.whole == 1 << 60, math.type(saved.float), saved.list[2][1], saved.sparse[5],
                  saved.sparse["[5]"])
        end""")
    [left] = play(tmp_path, rules, ticks=2, steps=[step(1, leave=True)])["left"]
    assert play(tmp_path, rules, players=[left]).log == ["true float 2 x y"]
