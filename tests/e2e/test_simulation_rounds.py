"""States, how rounds end, teams and scores, and bots."""

import pytest
from programs import Lua
from scenarios import (COIN, FLOOR, MORTAL, PLATFORMER, RIGHT, SPIKE, TOP_DOWN, at, case, check, hold, near, request,
                       wall)

TWO = [(100, 100), (300, 100)]
FOUR = [(100, 100), (300, 100), (500, 100), (700, 100)]
TEAMS = ["red", "blue"]
QUICK = {"time_limit": 0.5, "restart": 0.5, "countdown": 0.5}

STATES = [
    case("the last death ends the game once, on the next tick",
         player=MORTAL | {"health": 1}, objects=[at("spike", 100, 100)], kinds=SPIKE, ticks=30,
         expect={"state": "game_over", "entered.game_over": [1]}),
    case("reaching the score wins",
         objects=[at("coin", 104, 104)], kinds=COIN, round={"score_to_win": 10}, ticks=30,
         expect={"entered.game_over": [1], "a.score": 10}),
    case("a pause stops movers and lifetimes",
         objects=[at("bullet", 100, 300, name="shot")], kinds={"bullet": {"w": 4, "h": 4, "vx": 300, "lifetime": 0.5}},
         steps=[*RIGHT, request(10, "paused")], ticks=100,
         expect={"state": "paused", "a.x": near(140), "shot.x": near(150)}),
    case("a pause keeps the round, and the round's clock waits",
         objects=[at("coin", 104, 104), at("coin", 600, 600)], kinds=COIN, round={"time_limit": 1},
         steps=[request(10, "paused"), request(110, "playing")], ticks=170,
         expect={"entered.game_over": [160], "a.score": 10, "count.coin": 1}),
    case("the next round starts clean",
         objects=[at("coin", 200, 104)], kinds=COIN, round={"score_to_win": 10, "restart": 0.5, "countdown": 0.5},
         steps=[*RIGHT, hold(25, 0, 0)], ticks=200,
         expect={"state": "playing", "a.score": 0, "a.x": 100, "count.coin": 1}),
    case("the states go round, each for its time",
         round=QUICK, ticks=122,
         expect={"state:tick": [30, 60, 61, 91, 121], "round": 2,
                 "state:from": ["playing", "game_over", "lobby", "countdown", "playing"],
                 "state:to": ["game_over", "lobby", "countdown", "playing", "game_over"]}),
    case("by default a game over lasts 5 s and a countdown 3",
         steps=[request(0, "game_over")], ticks=500, expect={"state:tick": [0, 300, 301, 481]}),
    case("a state of no time lasts a tick",
         round={"restart": 0, "countdown": 0}, steps=[request(0, "game_over")], ticks=9,
         expect={"state:tick": [0, 1, 2, 3]}),
    case("a request for the current state does nothing",
         steps=[*RIGHT, request(1, "playing"), request(3, "paused"), request(5, "paused")], ticks=9,
         expect={"state:tick": [3], "a.x": 112}),
    case("an input given in a pause holds after it",
         steps=[request(0, "paused"), hold(3, 1, 0), request(10, "playing")], ticks=15, expect={"a.x": 120}),
    case("a pause stops the time of safety",
         player=MORTAL, objects=[at("spike", 100, 100)], kinds=SPIKE,
         steps=[request(1, "paused"), request(101, "playing")], ticks=170, expect={"hit:tick": [0, 160]}),
    case("a pause cannot put off the end of a round, or follow it",
         round=QUICK, steps=[request(30, "paused"), request(35, "paused")], ticks=40,
         expect={"state:to": ["game_over"]}),
    case("a pause and a resume in one tick cancel out",
         steps=[request(1, "paused"), request(1, "playing"), request(3, "paused"), request(5, "playing"),
                request(5, "paused")], ticks=9, expect={"state": "paused", "state:tick": [3]}),
    case("a paused round may be ended",
         steps=[request(1, "paused"), request(5, "game_over")], ticks=9, expect={"state:to": ["paused", "game_over"]}),
    case("asking for the lobby abandons the round",
         objects=[at("coin", 130, 100)], kinds=COIN, steps=[*RIGHT, request(20, "lobby")], ticks=21,
         expect={"state": "lobby", "a.x": 100, "a.score": 0, "count.coin": 1, "round": 2}),
    case("a game over shows the final world, standing still",
         objects=[at("coin", 130, 100)], kinds=COIN, round=QUICK, steps=RIGHT, ticks=60,
         expect={"state": "game_over", "a.x": 220, "a.score": 10, "count.coin": 0}),
    case("nothing moves in the countdown",
         round=QUICK, steps=RIGHT, ticks=91, expect={"state": "countdown", "a.x": 100}),
    case("the lobby waits for enough players",
         names=["a", {"name": "b", "joins": 100}], round=QUICK, ticks=110, expect={"entered.countdown": [101]},
         players={"min": 2}),
    case("a countdown stops when too few are left",
         spawns=TWO, round=QUICK, steps=[{"tick": 70, "player": "b", "leave": True}], ticks=200,
         players={"min": 2}, expect={"entered.lobby": [60, 71], "state": "lobby"}),
    case("a new round revives the dead, restarts paths and gives objects new ids",
         objects=[at("spike", 0, 0, path=[[100, 40], [100, 600]], speed=120, name="spike")], kinds=SPIKE, round=QUICK,
         ticks=50, expect={"death:tick": [14], "a.alive": True, "a.id": 2, "spike.id": 3, "spike.y": 40}),
    case("what an exit hook asks for is judged against the new state",
         on={"exit": {"playing": Lua('function(match) match:request("playing") end')}},
         steps=[request(5, "paused")], ticks=9, expect={"state:to": ["paused", "playing"], "state:tick": [5, 6]}),
]

ENDINGS = [
    case("a round goes on while one player lives",
         spawns=TWO, objects=[at("spike", 100, 100)], kinds=SPIKE, ticks=30, expect={"state": "playing"}),
    case("a round goes on while the dead may come back",
         player=TOP_DOWN | {"respawn": 5}, objects=[at("spike", 100, 100)], kinds=SPIKE, ticks=30,
         expect={"state": "playing", "a.alive": False}),
    case("passing the score wins, and names the winner",
         spawns=TWO, objects=[at("coin", 300, 100)], kinds=COIN, round={"score_to_win": 7}, ticks=2,
         expect={"state": "game_over", "winner": "b"}),
    case("players' scores are not added up",
         spawns=TWO, objects=[at("coin", x, y) for x, y in TWO], kinds=COIN, round={"score_to_win": 20}, ticks=9,
         expect={"state": "playing"}),
    case("at the time limit the best score wins",
         spawns=TWO, objects=[at("coin", 100, 100)], kinds=COIN, round=QUICK, ticks=31, expect={"winner": "a"}),
    case("a tie has no winner",
         spawns=TWO, objects=[at("coin", x, y) for x, y in TWO], kinds=COIN, round={"score_to_win": 10}, ticks=2,
         expect={"state": "game_over", "winner": None}),
    case("winning and dying in one tick end the round once",
         objects=[at("spike", 100, 100), at("coin", 100, 100)], kinds=COIN | SPIKE, round={"score_to_win": 10}, ticks=9,
         expect={"entered.game_over": [1], "winner": "a", "a.alive": False}),
]

SIDES = [
    case("more players than spawn points share them in turn",
         spawns=TWO, names=list("abc"), ticks=0, expect={"a.x": 100, "b.x": 300, "c.x": 100}),
    case("a newcomer takes the place that was left",
         spawns=FOUR, names=["a", "b", "c", {"name": "d", "joins": 5}],
         steps=[{"tick": 2, "player": "b", "leave": True}], ticks=6, expect={"d.x": 300, "count.player": 3}),
    case("players join the smallest team, and start at its spawn points",
         spawns=[], names=list("abcd"), teams=TEAMS, ticks=0,
         objects=[at("spawn", 900, 0, team="blue"), at("spawn", 10, 0, team="red"), at("spawn", 50, 0, team="red")],
         expect={"a.team": "red", "b.team": "blue", "a.x": 10, "b.x": 900, "c.x": 50, "d.x": 900}),
    case("a team's points add up, and win",
         spawns=FOUR, teams=TEAMS, objects=[at("coin", x, y) for x, y in FOUR[1:]], kinds=COIN,
         round={"scoring": "team", "score_to_win": 20}, ticks=2,
         expect={"teams": {"red": 10, "blue": 20}, "winner": "blue", "state": "game_over"}),
    case("shared points win for everyone",
         spawns=TWO, objects=[at("coin", x, y) for x, y in TWO], kinds=COIN,
         round={"scoring": "shared", "score_to_win": 20}, ticks=2, expect={"score": 20, "winner": True}),
    case("teams outlast a round, and their scores do not",
         spawns=TWO, teams=TEAMS, objects=[at("coin", 100, 100)], kinds=COIN, round=QUICK | {"scoring": "team"},
         ticks=70, expect={"teams": {"red": 0, "blue": 0}, "b.team": "blue", "winner": None}),
]

BOT = [{"name": "a", "bot": True}]

BOTS = [
    case("a bot collects pickups from behind walls",
         names=BOT, kinds=COIN, ticks=3600, expect={"count.coin": 0},
         objects=[wall(300, 0, 32, 400), wall(600, 300, 32, 420), wall(800, 200, 300, 32),
                  at("coin", 400, 100), at("coin", 700, 600), at("coin", 950, 100), at("coin", 100, 600)]),
    case("a bot finds a pickup across a huge world",
         names=BOT, player=TOP_DOWN | {"speed": 1200}, world={"w": 20000, "h": 20000},
         objects=[at("coin", 9000, 9000)], kinds=COIN, ticks=900, expect={"a.score": 10}),
    case("a bot goes round a hazard",
         names=BOT, objects=[at("spike", 300, 96), at("coin", 500, 104)], kinds=COIN | SPIKE, ticks=300,
         expect={"a.score": 10, "a.alive": True}),
    case("a bot jumps a wall to reach a pickup",
         names=BOT, player=PLATFORMER, spawns=[(100, 284)], kinds=COIN,
         objects=[FLOOR, wall(200, 250, 16, 50), at("coin", 400, 284)], ticks=1200, expect={"a.score": 10}),
]


@pytest.mark.parametrize("scenario", STATES + ENDINGS + SIDES + BOTS)
def test_rounds(tmp_path, scenario):
    check(tmp_path, scenario)
