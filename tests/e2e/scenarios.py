"""Small games with known outcomes: how they are written, played through `tickbox simulate` and checked."""

import pytest
from programs import simulate, write_game

EXACT = 0.001  # pixels

# At 60 Hz these move 4 and 2 px a tick. The second gains 0.25 px a tick in a fall, and jumps at 7.5.
TOP_DOWN = {"w": 24, "h": 24, "control": "top_down", "speed": 240}
PLATFORMER = {"w": 16, "h": 16, "control": "platformer", "speed": 120, "gravity": 900, "jump": 450}
MORTAL = TOP_DOWN | {"health": 3, "invulnerable": 1}
COIN = {"coin": {"w": 16, "h": 16, "pickup": 10}}
SPIKE = {"spike": {"w": 32, "h": 32, "damage": 1}}
LIFT = {"lift": {"w": 64, "h": 16, "solid": True}}


def near(value, margin=0.5):
    return (value - margin, value + margin)


def at(kind, x, y, **fields):
    return {"kind": kind, "x": x, "y": y, **fields}


def wall(x, y, w, h, **fields):
    return at("wall", x, y, w=w, h=h, **fields)


def hold(tick, x, y, *buttons, player="a"):
    return {"tick": tick, "player": player, "move": [x, y], "buttons": list(buttons)}


def tap(tick, button, x=0):
    return [hold(tick, x, 0, button), hold(tick + 1, x, 0)]


def request(tick, state):
    return {"tick": tick, "request": state}


RIGHT = [hold(0, 1, 0)]
FLOOR = wall(0, 300, 1280, 16)


def game_of(player=TOP_DOWN, spawns=((100, 100),), objects=(), kinds=None, **settings):
    return {
        "name": "case",
        "world": {"w": 1280, "h": 720},
        "kinds": {"player": player, **(kinds or {})},
        "objects": [at("spawn", x, y) for x, y in spawns] + list(objects),
        **settings,
    }


def case(about, *, ticks, expect, spawns=((100, 100),), steps=(), names=None, **game):
    """One game, one script, one outcome. Players are named a, b, ... after their spawn points."""
    script = {"players": names or list("abcdefgh"[: len(spawns)]), "ticks": ticks, "steps": list(steps)}
    return pytest.param((game_of(spawns=spawns, **game), script, expect), id=about)


def play(scratch, game, script, *flags):
    return simulate(scratch, write_game(scratch / "game", game), script, *flags)


def look_up(outcome, key):
    """Keys: count.KIND, events.TYPE, TYPE:FIELD, entered.STATE, total.FIELD, NAME.FIELD, or the outcome's own."""
    entities, events = outcome["entities"], outcome["events"]
    if ":" in key:
        wanted, field = key.split(":")
        return [event.get(field) for event in events if event["type"] == wanted]
    head, _, tail = key.partition(".")
    if not tail:
        return outcome[key]
    if head == "count":
        return sum(entity["kind"] == tail for entity in entities)
    if head == "events":
        return sum(event["type"] == tail for event in events)
    if head == "entered":
        return [event["tick"] for event in events if event["type"] == "state" and event["to"] == tail]
    if head == "total":
        return sum(entity[tail] for entity in entities if entity["kind"] == "player")
    return next((entity.get(tail) for entity in entities if entity["name"] == head), None)


def agrees(got, want):
    if type(want) not in (int, float, tuple):
        return got == want
    low, high = want if isinstance(want, tuple) else near(want, EXACT)
    return type(got) in (int, float) and low <= got <= high


def check(scratch, scenario):
    game, script, expect = scenario
    outcome = play(scratch, game, script)
    found = {key: look_up(outcome, key) for key in expect}
    faults = [f"{key} is {found[key]}, not {want}" for key, want in expect.items() if not agrees(found[key], want)]
    assert not faults, "; ".join(faults)
