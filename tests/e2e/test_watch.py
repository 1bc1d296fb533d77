"""`serve --watch`: a save applies at the next round, and drops nobody."""

import json

import pytest

from crowd import FIELD, PLAYER, hosted
from programs import Lua, write_game

ENDS_WHEN_TOLD = Lua("{ message = function(match) match:finish() end }")
GAME = FIELD | {"name": "first", "on": ENDS_WHEN_TOLD}
RELOADED = "reloaded: each match"


def end_round(crowd, client):
    crowd.until(lambda: client.state == "playing")
    number = client.round.number
    client.send("message", name="end")
    crowd.until(lambda: client.bye or (client.state == "playing" and client.round.number > number))
    assert not client.bye


def save_level(folder, wall_x):
    """By renaming, as editors do."""
    objects = [{"id": 1, "type": "wall", "x": wall_x, "y": 0, "width": 16, "height": 160},
               {"id": 2, "type": "spawn", "x": 10, "y": 10, "width": 20, "height": 20}]
    level = {"orientation": "orthogonal", "width": 20, "height": 10, "tilewidth": 16, "tileheight": 16,
             "layers": [{"type": "objectgroup", "name": "things", "objects": objects}]}
    (folder / "draft").write_text(json.dumps(level))
    (folder / "draft").rename(folder / "level.json")


def test_a_saved_game_applies_at_the_next_round_and_drops_nobody(tmp_path):
    with hosted(tmp_path, GAME, "--watch", "--bots", 1) as crowd:
        ann, bob, spectator = crowd.join(name="Ann"), crowd.join_sdk(name="Bob"), crowd.join(spectate=True)
        crowd.until(lambda: ann.state == "playing")
        write_game(tmp_path, GAME | {"name": "second", "kinds": {"player": PLAYER | {"w": 50}}})
        crowd.until_logged(RELOADED)
        assert crowd.join(create=True).setup["name"] == "second"
        assert ann.setup["name"] == "first"

        end_round(crowd, ann)
        assert (ann.setup["name"], ann.round.number, ann.round.leader) == ("second", 2, ann.me.id)
        crowd.until(lambda: spectator.setup["name"] == "second" and spectator.round and bob.round == 2)
        assert sorted(player.name for player in spectator.all_of("player")) == ["Ann", "Bob", "Bot 1"]
        bob.order("move", 1, 0)
        crowd.until(lambda: bob.me.x == 400 - 50)


def test_a_save_also_reaches_a_game_that_skips_the_lobby(tmp_path):
    game = GAME | {"on": Lua("{ message = function(match) match:request('countdown') end }")}
    with hosted(tmp_path, game, "--watch") as crowd:
        client = crowd.join()
        crowd.until(lambda: client.state == "playing")
        write_game(tmp_path, game | {"name": "second"})
        crowd.until_logged(RELOADED)
        end_round(crowd, client)
        assert client.setup["name"] == "second"


def test_a_saved_controller_applies_at_the_next_round(tmp_path):
    def save_controller(height):
        (tmp_path / "shrink.lua").write_text(f"return function(self) self.h = {height} end")

    save_controller(10)
    with hosted(tmp_path, GAME | {"kinds": {"player": PLAYER | {"controller": "shrink.lua"}}}, "--watch") as crowd:
        client = crowd.join()
        crowd.until(lambda: client.me.place[1] == 110)
        save_controller(5)
        crowd.until_logged(RELOADED)
        assert client.me.place[1] == 110
        end_round(crowd, client)
        crowd.until(lambda: client.me.place[1] == 115)


def test_a_saved_level_applies_at_the_next_round(tmp_path):
    save_level(tmp_path, 100)
    game = {"level": "level.json", "round": FIELD["round"], "kinds": FIELD["kinds"], "on": ENDS_WHEN_TOLD}
    with hosted(tmp_path, game, "--watch") as crowd:
        client = crowd.join()
        client.move = (1, 0)
        crowd.until(lambda: client.me.place[0] == 80)
        save_level(tmp_path, 200)
        crowd.until_logged(RELOADED)
        assert client.walls == [(100, 0, 16, 160)]
        end_round(crowd, client)
        assert client.walls == [(200, 0, 16, 160)]
        crowd.until(lambda: client.me.place[0] == 180)


@pytest.mark.slow
@pytest.mark.parametrize("broken, complaint", [
    ("return {", "game.lua:1"),
    (GAME | {"tick_rate": 30}, "a change needs a restart"),
    (GAME | {"on": Lua("{ enter = { lobby = function() error('too soon') end } }")}, "too soon"),
    (GAME | {"on": Lua("{ join = function(match, event) event.player.sped = 1 end }")}, '"sped"'),
    (GAME | {"on": Lua("{ tick = function(match) return match.data.count + 1 end }")}, "field 'count'"),
    (GAME | {"on": Lua("{ enter = { game_over = function() error('too late') end } }")}, "too late"),
], ids=["syntax", "tick rate", "first rule", "join rule", "tick rule", "last rule"])
def test_a_broken_save_is_reported_and_the_running_version_stays_until_it_is_mended(tmp_path, broken, complaint):
    with hosted(tmp_path, GAME, "--watch") as crowd:
        client = crowd.join()
        write_game(tmp_path, broken)
        crowd.until_logged(complaint)
        assert "not reloaded, so the running version stays" in crowd.server.log
        end_round(crowd, client)
        assert (client.setup["name"], client.setup["epoch"]) == ("first", 1)

        write_game(tmp_path, GAME | {"name": "mended"})
        crowd.until_logged(RELOADED)
        end_round(crowd, client)
        assert client.setup["name"] == "mended"
