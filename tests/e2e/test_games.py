"""The bundled games: each can be won, and its own mechanic works."""

import json
import math
import random
import shutil

import pytest

from programs import ROOT, simulate, tickbox

GAMES = ["coins", "platformer", "crossing", "shooter", "football", "asteroids"]
SCORE_TO_WIN = {"coins": 500, "platformer": 400, "crossing": 5, "shooter": 50, "football": 3, "asteroids": 150}
SECOND = 60
FOLDER = ROOT / "server" / "games"


@pytest.fixture
def play(tmp_path):
    """Each step is (tick, input) for the first player, or (tick, input, name)."""

    def play(game, ticks, *steps, players=("a",), seed=0):
        steps = [{"tick": tick, "player": who[0] if who else "a", **held} for tick, held, *who in steps]
        return simulate(tmp_path, game, {"players": players, "ticks": ticks, "steps": steps, "seed": seed})

    return play


@pytest.fixture
def staged(tmp_path):
    """A bundled game on a level of only these objects, each (kind, x, y, w, h, properties)."""

    def staged(game, *objects):
        folder = shutil.copytree(FOLDER / game, tmp_path / game)
        placed = [{"id": number, "type": kind, "x": x, "y": y, "width": w, "height": h,
                   "properties": [{"name": name, "value": str(value)} for name, value in properties.items()]}
                  for number, (kind, x, y, w, h, properties) in enumerate(objects, 1)]
        (folder / "level.tmx").write_text(json.dumps({
            "orientation": "orthogonal", "width": 32, "height": 32, "tilewidth": 32, "tileheight": 32,
            "layers": [{"type": "objectgroup", "name": "Stage", "objects": placed}]}))
        return folder

    return staged


def named(outcome, name):
    return next(entity for entity in outcome["entities"] if entity["name"] == name)


def of_kind(outcome, kind):
    return [entity for entity in outcome["entities"] if entity["kind"] == kind]


def events(outcome, kind):
    return [event for event in outcome["events"] if event["type"] == kind]


def causes(outcome, kind):
    kinds = {entity["id"]: entity["kind"] for entity in outcome["entities"]}
    return [kinds.get(event.get("other")) for event in events(outcome, kind)]


def move(x, y, *buttons):
    return {"move": [x, y], "buttons": list(buttons)}


def bots(count):
    return [{"name": f"bot {number}", "bot": True} for number in range(count)]


@pytest.mark.parametrize("game", [*GAMES, "dungeon"])
def test_a_game_checks_without_warnings_and_plays_its_own_script(game):
    report = json.loads(tickbox("check", game, "--json").stdout)
    assert (report["name"], report["warnings"], report["players"]) == (game, [], {"min": 1, "max": 16})
    outcome = json.loads(tickbox("simulate", game, FOLDER / game / "script.json").stdout)
    assert outcome["state"] == "playing" and named(outcome, "you")["alive"]


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.parametrize("game", GAMES)
def test_four_bots_play_to_the_winning_score(play, game, seed):
    whole = play(game, 181 * SECOND, players=bots(4), seed=seed)
    end = next(event["tick"] for event in events(whole, "state") if event["to"] == "game_over")
    outcome = play(game, end + 1, players=bots(4), seed=seed)
    scores = outcome["teams"] or {player["name"]: player["score"] for player in of_kind(outcome, "player")}
    assert scores[outcome["winner"]] >= SCORE_TO_WIN[game]
    assert min(scores.values()) > 0


def flail(game, names, ticks):
    """Steps of players who move, aim and press every button at random."""
    dice = random.Random(7)
    buttons = ["jump", "dash"]
    buttons += {"shooter": ["fire", "laser"], "football": ["kick"], "asteroids": ["fire"],
                "dungeon": ["sword", "potion"]}.get(game, [])
    for name in names:
        tick = 0
        while (tick := tick + dice.randint(1, SECOND // 2)) < ticks:
            sticks = {stick: dice.choice([[0, 0]] + 5 * [[dice.uniform(-1, 1), dice.uniform(-1, 1)]])
                      for stick in ("move", "aim")}
            pressed = [button for button in buttons if dice.random() < 0.5]
            yield tick, {**sticks, "buttons": pressed, "lag": dice.randint(0, 40)}, name


@pytest.mark.parametrize("game", [*GAMES, "dungeon"])
def test_a_full_match_survives_random_input_and_players_leaving(play, game):
    names = [f"p{number}" for number in range(16)]
    leaving = [(30 * SECOND, {"leave": True}, name) for name in names[8:]]
    steps = [*flail(game, names[:8], 40 * SECOND), *flail(game, names[8:], 30 * SECOND), *leaving]
    assert len(of_kind(play(game, 40 * SECOND, *steps, players=names), "player")) == 8


def test_coins_spikes_hurt_and_knock_back(play):
    outcome = play("coins", 110, (0, move(0, 1)), (10, move(1, 0)), (71, move(0, 1)), (93, move(0, 0)))
    assert causes(outcome, "hit") == ["spikes"]
    player, top_of_spikes = named(outcome, "a"), 194
    assert player["health"] == 2 and player["y"] + player["h"] < top_of_spikes - 20


def test_platformer_platforms_let_a_player_up_through_them_and_down_again(play):
    jump = [(0, move(1, 0)), (20, move(1, 0, "jump")), (32, move(0, 0, "jump"))]
    assert named(play("platformer", 70, *jump), "a")["y"] == 608 - 28
    assert named(play("platformer", 120, *jump, (70, move(0, 1))), "a")["y"] == 704 - 28


def test_platformer_lift_carries_a_player_to_the_top(play):
    jump, rest = move(0, 0, "jump"), move(0, 0)
    outcome = play("platformer", 576, (300, jump), (319, rest), (320, jump), (350, rest), (365, jump))
    player, lift = named(outcome, "a"), named(outcome, "left lift")
    assert player["grounded"] and player["y"] + player["h"] == lift["y"] == 160


def test_platformer_rarely_kills_a_player_who_runs_and_jumps_at_random(play):
    names = [f"p{number}" for number in range(16)]
    outcome = play("platformer", 60 * SECOND, *flail("platformer", names, 60 * SECOND), players=names)
    assert len(events(outcome, "pickup")) > 30 and len(events(outcome, "death")) <= 2


def test_platformer_slopes_are_walked_up_without_a_jump(play):
    player = named(play("platformer", SECOND, (0, move(-1, 0))), "a")
    assert (player["x"], player["grounded"]) == (32, True) and player["y"] == pytest.approx(640 - 28, abs=0.1)


def test_platformer_crates_are_pushed_along(play):
    before, after = (of_kind(play("platformer", ticks, (0, move(1, 0))), "crate") for ticks in (1, 3 * SECOND))
    assert after[0]["x"] > before[0]["x"] + 50


@pytest.fixture
def tower(play, staged):
    """The player starts on the floor at the foot of a ladder, which leads up to a platform. A wall is to the right."""
    game = staged("platformer", ("wall", 0, 800, 1024, 32, {}), ("ladder", 100, 600, 24, 200, {}),
                  ("platform", 64, 600, 96, 12, {}), ("wall", 300, 0, 32, 800, {}), ("spawn", 101, 772, 22, 28, {}))
    return lambda ticks, *steps: named(play(game, ticks, *steps), "a")


@pytest.mark.parametrize("buttons", [[], ["jump"]], ids=["stick", "key that also jumps"])
def test_platformer_ladders_are_climbed_held_and_left_at_either_end(tower, buttons):
    up = (5, move(0, -1, *buttons))
    held = tower(2 * SECOND, up, (35, move(0, 0)))
    assert held["state"] == {"climbing": True} and held["y"] == pytest.approx(772 - 170 / 2, abs=0.01)
    top = tower(2 * SECOND, up)
    assert (top["y"], top["grounded"], top["state"]) == (600 - 28, True, {"climbing": False})
    assert tower(150, up, (2 * SECOND, move(0, 1)))["vy"] == pytest.approx(170)
    bottom = tower(4 * SECOND, up, (2 * SECOND, move(0, 1)))
    assert (bottom["y"], bottom["state"]) == (772, {"climbing": False})


def test_platformer_a_jump_lets_go_of_a_ladder(tower):
    player = tower(41, (5, move(0, -1)), (35, move(0, 0)), (40, move(0, 0, "jump")))
    assert player["vy"] < -600 and player["state"] == {"climbing": False}


def test_platformer_wall_jumps_climb_higher_than_two_jumps_and_push_away_from_the_wall(tower):
    hops = [(tick, move(1, 0, *["jump"] * (tick % 30 == 0))) for start in range(60, 240, 30)
            for tick in (start, start + 25)]
    assert tower(240, (0, move(1, 0)), *hops)["y"] < 772 - 400
    assert tower(96, (0, move(1, 0)), *hops)["x"] < 300 - 22 - 10
    assert tower(100, (0, move(1, 0)), hops[0])["vy"] == pytest.approx(160)


def afloat_on(kind, speed):
    return ("river", 0, 0, 1024, 400, {}), (kind, 100, 100, 96, 26, {"vx": speed}), ("spawn", 120, 103, 20, 20, {})


def test_crossing_traffic_kills_and_the_player_comes_back(play):
    outcome = play("crossing", 2 * SECOND, (0, move(0, -1)), (40, move(0, 0)))
    assert causes(outcome, "death") == ["truck"] and named(outcome, "a")["alive"]


def test_crossing_logs_carry_a_player_who_drowns_on_stepping_off(play, staged):
    game = staged("crossing", *afloat_on("log", 60))
    outcome = play(game, 2 * SECOND)
    assert events(outcome, "hit") == [] and named(outcome, "a")["x"] == pytest.approx(240, abs=1)
    assert causes(play(game, SECOND, (30, move(0, 1))), "death") == ["river"]


def test_crossing_crocodiles_are_safe_to_ride_until_they_wake(play, staged):
    outcome = play(staged("crossing", *afloat_on("crocodile", 10)), 8 * SECOND)
    assert causes(outcome, "death")[0] == "crocodile"
    assert 4 * SECOND <= events(outcome, "death")[0]["tick"] <= 7 * SECOND


def test_crossing_a_flower_scores_and_sends_its_picker_back(play, staged):
    game = staged("crossing", ("spawn", 100, 200, 20, 20, {}), ("flower", 100, 100, 22, 22, {}))
    scored = events(play(game, SECOND, (0, move(0, -1))), "pickup")[0]["tick"]
    player = named(play(game, scored + 1, (0, move(0, -1))), "a")
    assert (player["score"], player["y"]) == (1, 200)


@pytest.fixture
def duel(play, staged):
    """In a row: a, its friend c, and their enemy b."""
    spawns = [("spawn", x, 100, 24, 24, {"team": team}) for x, team in [(100, "red"), (200, "red"), (400, "blue")]]
    game = staged("shooter", *spawns, ("medkit", 402, 200, 20, 20, {}))
    return lambda ticks, *steps, players="ab": play(game, ticks, *steps, players=list(players))


def test_shooter_bullets_pass_a_friend_and_kill_an_enemy_who_respawns(duel):
    burst = (0, {"aim": [1, 0], "buttons": ["fire"]}), (50, {})
    outcome = duel(2 * SECOND, *burst, players="abc")
    assert [event["entity"] for event in events(outcome, "hit")] == 4 * [named(outcome, "b")["id"]]
    assert not named(outcome, "b")["alive"] and outcome["teams"] == {"red": 3, "blue": 0}
    assert named(duel(4 * SECOND, *burst), "b")["health"] == 4


def test_shooter_fires_where_a_player_last_moved_when_it_has_no_aim(duel):
    [bullet] = of_kind(duel(10, (0, move(0, 1)), (5, move(0, 0, "fire"))), "red_bullet")
    assert (bullet["vx"], bullet["vy"]) == (0, 620)


def test_shooter_tapping_fires_no_faster_than_holding(duel):
    taps = [(tick, move(0, 0, *["fire"] * (tick % 2 == 0))) for tick in range(50)]
    assert len(events(duel(2 * SECOND, *taps), "hit")) <= 4


@pytest.mark.parametrize("lag, health", [(0, 4), (12, 2)])
def test_shooter_laser_hits_where_the_shooter_saw_its_target(duel, lag, health):
    outcome = duel(33, (20, move(0, -1), "b"), (32, {"aim": [1, 0], "buttons": ["laser"], "lag": lag}))
    assert named(outcome, "b")["health"] == health and of_kind(outcome, "spark")


@pytest.mark.parametrize("lag, health", [(0, 4), (20, 3)])
def test_shooter_bullets_hit_where_the_shooter_saw_its_target(duel, lag, health):
    aim = {"aim": [1, 0], "lag": lag}
    outcome = duel(SECOND, (10, aim | {"buttons": ["fire"]}), (11, aim), (25, move(0, -1), "b"))
    assert named(outcome, "b")["health"] == health


def test_shooter_laser_passes_a_friend_and_recharges_in_two_seconds(duel):
    outcome = duel(3 * SECOND, (0, {"aim": [1, 0], "buttons": ["laser"]}), players="abc")
    first, second = events(outcome, "hit")
    assert first["entity"] == named(outcome, "b")["id"] and second["tick"] - first["tick"] == 2 * SECOND


def test_shooter_medkits_heal(duel):
    outcome = duel(SECOND, (0, {"aim": [1, 0], "buttons": ["laser"]}), (10, move(0, 1), "b"))
    assert len(events(outcome, "hit")) == 1 and named(outcome, "b")["health"] == 4


def test_football_a_kick_reaches_only_a_near_ball(play):
    assert named(play("football", 20, (0, move(0, 0, "kick"))), "ball")["vx"] == 0
    assert named(play("football", 49, (0, move(1, 0)), (47, move(1, 0, "kick"))), "ball")["vx"] > 350


def test_football_a_kick_makes_the_scorer_without_a_touch(play, staged):
    game = staged("football", ("spawn", 100, 100, 28, 28, {}), ("goal", 300, 50, 26, 160, {"team": "blue"}),
                  ("ball", 134, 104, 20, 20, {}))
    (game / "level.tmx").write_text((game / "level.tmx").read_text().replace('"type": "ball"', '"name": "ball"'))
    assert named(play(game, SECOND, (5, move(0, 0, "kick"))), "a")["score"] == 1


def test_football_a_goal_counts_once_and_is_followed_by_a_kick_off(play):
    dribble = (0, move(1, 0)), (4 * SECOND, move(0, 0))
    scored = play("football", 5 * SECOND, *dribble)
    assert scored["teams"] == {"red": 1, "blue": 0} and named(scored, "a")["score"] == 1
    restarted = play("football", 7 * SECOND, *dribble)
    assert restarted["teams"] == scored["teams"]
    assert (named(restarted, "a")["x"], named(restarted, "ball")["x"]) == (386, 534 + 48)


def test_football_an_own_goal_counts_for_the_other_team(play, staged):
    game = staged("football", ("spawn", 100, 100, 28, 28, {}), ("goal", 300, 50, 26, 160, {"team": "red"}),
                  ("ball", 150, 104, 20, 20, {}))
    (game / "level.tmx").write_text((game / "level.tmx").read_text().replace('"type": "ball"', '"name": "ball"'))
    outcome = play(game, 2 * SECOND, (0, move(1, 0)))
    assert outcome["teams"] == {"red": 0, "blue": 1} and named(outcome, "a")["score"] == 0


@pytest.mark.parametrize("count", [2, 6, 16])
def test_football_bots_score_and_spread_out(play, count):
    moments = [play("football", seconds * SECOND, players=bots(count), seed=1) for seconds in (10, 20, 30, 120)]
    assert "goal" in [event["name"] for event in events(moments[-1], "custom")]
    for outcome in moments:
        ball = named(outcome, "ball")
        gaps = [abs(player["x"] - ball["x"]) + abs(player["y"] - ball["y"]) for player in of_kind(outcome, "player")]
        assert sum(gap < 60 for gap in gaps) <= 4


def test_asteroids_a_ship_turns_thrusts_along_its_angle_and_coasts(play):
    steps = (0, move(1, 0)), (15, move(0, -1)), (45, move(0, 0))
    turned, pushed, coasting = (named(play("asteroids", ticks, *steps), "a") for ticks in (15, 45, 60))
    assert math.sin(turned["angle"]) == pytest.approx(math.sin(-math.pi / 2 + 4.2 / 4), abs=0.001)
    assert (turned["vx"], turned["vy"]) == (0, 0)
    assert pushed["state"]["thrusting"]
    assert pushed["vy"] / pushed["vx"] == pytest.approx(math.tan(turned["angle"]), 0.01)
    assert not coasting["state"]["thrusting"] and 0 < coasting["vx"] < pushed["vx"]


def test_asteroids_a_ship_wraps_at_the_edge(play):
    ship = named(play("asteroids", 2 * SECOND, (0, move(0, -1))), "a")
    assert ship["vy"] < 0 and ship["y"] > 500


def test_asteroids_a_shot_splits_a_rock_in_two_and_scores(play):
    spin = (0, move(0.2, 0, "fire"))
    first = events(play("asteroids", 20 * SECOND, spin), "death")[0]
    outcome = play("asteroids", first["tick"] + 1, spin)
    assert len(of_kind(outcome, "medium_rock")) == 2 and named(outcome, "a")["score"] == 1
    assert events(outcome, "hit") == []


def test_asteroids_a_rock_kills_a_ship_which_comes_back_shielded(play):
    thrust = (0, move(0.05, -1))
    death = events(play("asteroids", 60 * SECOND, thrust), "death")[0]
    outcome = play("asteroids", death["tick"] + 4 * SECOND, thrust)
    assert causes(outcome, "death") == ["large_rock"] and named(outcome, "a")["alive"]
