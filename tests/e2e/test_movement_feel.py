"""The optional movement fields, to the exact pixel and tick."""

import pytest
from scenarios import FLOOR, MORTAL, PLATFORMER, RIGHT, SPIKE, TOP_DOWN, at, case, check, hold, tap, wall

JUMPED = -435  # vy at the end of a jump's first tick
STANDING = {"spawns": [(100, 284)], "objects": [FLOOR]}
RUN_AND_STOP = [*RIGHT, hold(10, 0, 0)]
PUCK = {"puck": {"w": 16, "h": 16, "vx": 240, "friction": 1800}}

# 3600 px/s² is a pixel a tick a tick.
RUNNING = [
    case("acceleration builds speed",
         player=TOP_DOWN | {"acceleration": 3600}, steps=RIGHT, ticks=3, expect={"a.x": 106, "a.vx": 180}),
    case("acceleration is no greater on a diagonal",
         player=TOP_DOWN | {"acceleration": 3600}, steps=[hold(0, 1, 1)], ticks=1,
         expect={"a.vx": 60 / 2**0.5, "a.vy": 60 / 2**0.5}),
    case("acceleration stops at the speed, and brakes where there is no friction",
         player=TOP_DOWN | {"acceleration": 3600}, steps=RUN_AND_STOP, ticks=30, expect={"a.x": 140, "a.vx": 0}),
    case("friction alone starts at once and slides to a stop",
         player=TOP_DOWN | {"friction": 1800}, steps=RUN_AND_STOP, ticks=30, expect={"a.x": 154, "a.vx": 0}),
    case("turning round takes acceleration, not friction",
         player=TOP_DOWN | {"acceleration": 3600, "friction": 90}, steps=[*RIGHT, hold(10, -1, 0)], ticks=15,
         expect={"a.x": 139, "a.vx": -60}),
    case("a platformer's acceleration and friction leave its fall alone",
         player=PLATFORMER | {"acceleration": 3600, "friction": 3600}, steps=RUN_AND_STOP, ticks=30,
         expect={"a.x": 120, "a.y": 216.25}),
    case("friction slows what has no control",
         objects=[at("puck", 300, 300, name="puck")], kinds=PUCK, ticks=30, expect={"puck.x": 314, "puck.vx": 0}),
    case("friction slows a falling thing only on the ground",
         objects=[FLOOR, at("puck", 300, 0, gravity=900, name="high"), at("puck", 300, 284, gravity=900, name="low")],
         kinds=PUCK, ticks=30, expect={"high.x": 420, "low.x": 314}),
]

# Running right, it leaves this ledge in tick 1. Dropped from this height, it lands in tick 7.
LEDGE = {"spawns": [(100, 284)], "objects": [wall(0, 300, 104, 16)]}
DROP = {"spawns": [(100, 275)], "objects": [FLOOR]}

JUMPING = [
    case("a fall stops gaining at max_fall",
         player=PLATFORMER | {"max_fall": 120}, ticks=20, expect={"a.y": 133, "a.vy": 120}),
    case("max_fall does not slow a jump",
         player=PLATFORMER | {"max_fall": 120}, **STANDING, steps=tap(0, "jump"), ticks=1, expect={"a.vy": JUMPED}),
    *(
        case(f"with {coyote} s of coyote time, a press in tick {tick} gives vy {vy}",
             player=PLATFORMER | {"coyote": coyote}, **LEDGE, steps=RIGHT + tap(tick, "jump", 1), ticks=tick + 1,
             expect={"a.vy": vy})
        for coyote, tick, vy in ((0, 1, JUMPED), (0, 2, 30), (0.1, 7, JUMPED), (0.1, 8, 120))
    ),
    case("coyote time gives no second jump",
         player=PLATFORMER | {"coyote": 0.1}, **STANDING, steps=tap(0, "jump") + tap(2, "jump"), ticks=3,
         expect={"a.vy": JUMPED + 30}),
    *(
        case(f"with a buffer of {buffer} s, a press in tick {tick} gives vy {vy} on landing",
             player=PLATFORMER | {"jump_buffer": buffer}, **DROP, steps=tap(tick, "jump"), ticks=9, expect={"a.vy": vy})
        for buffer, tick, vy in ((0, 7, 0), (0.1, 2, JUMPED), (0.1, 1, 0))
    ),
    case("a buffered press is one jump",
         player=PLATFORMER | {"jump_buffer": 5}, **DROP, steps=tap(2, "jump"), ticks=80, expect={"a.y": 284}),
    case("letting go cuts a jump, once",
         player=PLATFORMER | {"jump_cut": 0.5}, **STANDING, steps=[hold(0, 0, 0, "jump"), hold(2, 0, 0)], ticks=4,
         expect={"a.vy": -180}),
    case("letting go on the way down cuts nothing",
         player=PLATFORMER | {"jump_cut": 1}, **STANDING, steps=[hold(0, 0, 0, "jump"), hold(35, 0, 0)], ticks=40,
         expect={"a.vy": 150}),
    *(
        case(f"with {air_jumps} air jumps, a third press gives vy {vy}",
             player=PLATFORMER | {"air_jumps": air_jumps}, **STANDING,
             steps=tap(0, "jump") + tap(10, "jump") + tap(20, "jump"), ticks=21, expect={"a.vy": vy})
        for air_jumps, vy in ((0, JUMPED + 300), (1, JUMPED + 150), (2, JUMPED))
    ),
    case("landing gives air jumps back",
         player=PLATFORMER | {"air_jumps": 1}, **STANDING,
         steps=tap(0, "jump") + tap(5, "jump") + tap(100, "jump") + tap(110, "jump"), ticks=111,
         expect={"a.vy": JUMPED}),
    *(
        case(f"a tick of down, with drop_through {drops}, ends at y {y}",
             player=PLATFORMER | {"drop_through": drops}, spawns=[(100, 184)], steps=[hold(5, 0, 1), hold(6, 0, 0)],
             objects=[wall(0, 200, 200, 8, solid="top"), wall(0, 250, 200, 8, solid="top")], ticks=60,
             expect={"a.y": y})
        for drops, y in ((False, 184), (True, 234))
    ),
    case("down drops through no full wall",
         player=PLATFORMER | {"drop_through": True}, **STANDING, steps=[hold(0, 0, 1)], ticks=9, expect={"a.y": 284}),
]

# By default a dash lasts 9 ticks, and the next may start 30 after it.
DASHER = TOP_DOWN | {"dash": 600}

DASHING = [
    case("the dash button does nothing by default", steps=tap(0, "dash"), ticks=9, expect={"a.x": 100}),
    case("a first dash goes right, once however long it is held",
         player=DASHER, steps=[hold(0, 0, 0, "dash")], ticks=90, expect={"a.x": 190, "a.vx": 0}),
    case("a dash goes the way last moved, at full speed, and cannot be steered",
         player=DASHER, steps=[hold(0, 0, 0.25), hold(1, 0, 0, "dash"), hold(2, 1, 0)], ticks=10,
         expect={"a.x": 100, "a.y": 191}),
    *(
        case(f"a second dash in tick {tick} ends at x {x}",
             player=DASHER, steps=tap(0, "dash") + tap(tick, "dash"), ticks=60, expect={"a.x": x})
        for tick, x in ((38, 190), (39, 280))
    ),
    case("a dash's time and cooldown can be set",
         player=DASHER | {"dash_time": 0.05, "dash_cooldown": 0}, steps=tap(0, "dash") + tap(3, "dash"), ticks=30,
         expect={"a.x": 160}),
    case("a dash suspends gravity",
         player=PLATFORMER | {"dash": 600}, steps=tap(0, "dash"), ticks=10, expect={"a.x": 190, "a.y": 100.25}),
    case("a jump ends a dash",
         player=PLATFORMER | {"dash": 600}, **STANDING, steps=tap(0, "dash") + tap(3, "jump"), ticks=4,
         expect={"a.x": 130, "a.vy": JUMPED}),
    case("a wall stops a dash",
         player=DASHER, objects=[wall(150, 0, 1, 720)], steps=tap(0, "dash"), ticks=20, expect={"a.x": 126}),
]

# Level with the player, and to its left. 10 px a tick, fading over 15 ticks, is 80 px.
SHOVER = at("spike", 80, 96, knockback=600)

KNOCKBACK = [
    case("knockback throws a player away from the hazard, and fades",
         player=MORTAL, objects=[SHOVER], kinds=SPIKE, ticks=30, expect={"a.x": 180, "a.y": 100}),
    case("impulse_time sets how long knockback lasts",
         player=MORTAL | {"impulse_time": 0.05}, objects=[SHOVER], kinds=SPIKE, ticks=30, expect={"a.x": 120}),
    case("input adds to knockback",
         player=MORTAL, objects=[SHOVER], kinds=SPIKE, steps=RIGHT, ticks=30, expect={"a.x": 300}),
    case("a wall ends knockback",
         player=MORTAL, objects=[SHOVER, wall(150, 0, 1, 720)], kinds=SPIKE, ticks=30, expect={"a.x": 126}),
    case("a bullet that ends behind its target knocks it the way it flew",
         player=MORTAL, objects=[SHOVER | {"x": 0, "vx": 30000}], kinds=SPIKE, ticks=30, expect={"a.x": 180}),
    case("upward knockback is a platformer's velocity",
         player=PLATFORMER | {"health": 3}, spawns=[(100, 284)], objects=[FLOOR, SHOVER | {"x": 92, "y": 290}],
         kinds=SPIKE, ticks=2, expect={"a.x": 100, "a.vy": -585}),
    case("knockback is the velocity of what has no control",
         objects=[SHOVER | {"x": 300, "y": 292}, at("box", 320, 300, name="box")], ticks=11,
         kinds=SPIKE | {"box": {"w": 16, "h": 16, "health": 2, "detects": ["spike"]}},
         expect={"box.x": 420, "box.vx": 600}),
]


@pytest.mark.parametrize("scenario", RUNNING + JUMPING + DASHING + KNOCKBACK)
def test_feel(tmp_path, scenario):
    check(tmp_path, scenario)
