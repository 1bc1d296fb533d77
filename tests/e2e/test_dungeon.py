"""The bundled dungeon: doors, chasers, the inventory, and that each level can be finished."""

import itertools
import json
import math
import shutil

import pytest

from programs import ROOT, simulate

SECOND = 60


@pytest.fixture
def staged(tmp_path):
    """Plays a first level of only these objects, each (kind, x, y, w, h), with the player at 100, 100."""

    def staged(objects, seconds, saved=None, **held):
        folder = shutil.copytree(ROOT / "server/games/dungeon", tmp_path / "game", dirs_exist_ok=True)
        placed = [dict(zip(["type", "x", "y", "width", "height"], each), id=number)
                  for number, each in enumerate([("spawn", 100, 100, 22, 22), *objects], 1)]
        (folder / "levels/cellar.tmx").write_text(json.dumps({
            "orientation": "orthogonal", "width": 20, "height": 20, "tilewidth": 32, "tileheight": 32,
            "layers": [{"type": "objectgroup", "name": "Stage", "objects": placed}]}))
        outcome = simulate(tmp_path, folder, {"players": [{"name": "a", "account": "a", "saved": saved or {}}],
                                              "ticks": int(seconds * SECOND),
                                              "steps": [{"tick": 0, "player": "a", **held}] if held else []})
        return {kind: [each for each in outcome["entities"] if each["kind"] == kind]
                for kind in ("player", "door", "rat", "gold")}

    return staged


def test_a_door_opens_only_for_a_key_which_may_be_from_last_time(staged):
    door = ("door", 200, 0, 16, 640)
    assert staged([door], 2, move=[1, 0])["player"][0]["x"] == 178
    for objects, saved in ([door, ("key", 150, 100, 20, 20)], {}), ([door], {"key": 1}):
        after = staged(objects, 2, saved, move=[1, 0])
        assert after["door"] == [] and after["player"][0]["x"] > 216 and after["player"][0]["saved"] == {"key": 0}


def test_gold_adds_to_what_was_saved_and_is_shown_to_its_owner(staged):
    [player] = staged([("gold", 150, 105, 12, 12)], 1, {"gold": 20}, move=[1, 0])["player"]
    assert (player["saved"], player["private"]) == ({"gold": 25}, {"gold": 25, "key": 0, "potion": 0})


def test_a_monster_behind_a_wall_waits_and_those_in_sight_chase_without_stacking(staged):
    [hidden] = staged([("wall", 200, 0, 32, 300), ("rat", 260, 100, 16, 16)], 2)["rat"]
    assert (hidden["x"], hidden["y"]) == (260, 100)
    rats = staged([("rat", 300, 40 + 20 * row, 16, 16) for row in range(8)], 2.5)["rat"]
    assert max(rat["x"] for rat in rats) < 200
    assert min(math.dist((a["x"], a["y"]), (b["x"], b["y"])) for a, b in itertools.combinations(rats, 2)) > 12


def test_the_sword_kills_a_rat_which_drops_gold(staged):
    after = staged([("rat", 150, 103, 16, 16)], 0.1, aim=[1, 0], buttons=["sword"])
    assert (after["rat"], len(after["gold"])) == ([], 1)


def test_two_bots_finish_every_level(tmp_path):
    bots = [{"name": name, "bot": True} for name in "ab"]
    outcome = simulate(tmp_path, "dungeon", {"players": bots, "ticks": 200 * SECOND, "seed": 1})
    assert sum(event.get("to") == "game_over" for event in outcome["events"]) >= 3  # none can run out of time
