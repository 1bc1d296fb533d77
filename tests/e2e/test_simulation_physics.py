"""Walls, slopes and bodies, as a game sees them. docs/physics.md has the rules."""

import pytest
from programs import Lua, tickbox, write_game
from scenarios import FLOOR, PLATFORMER, RIGHT, TOP_DOWN, at, case, check, game_of, hold, near, wall

STILL = {"w": 16, "h": 16, "health": 3}
BULLET = {"bullet": {"w": 4, "h": 4, "damage": 1, "on_hit": "despawn", "on_wall": "despawn"}}
LIFT = {"w": 64, "h": 8, "solid": True, "speed": 60}
DISC = {"disc": {"radius": 10, "mass": 1, "bounciness": 1}}
CRATE = {"w": 32, "h": 32, "mass": 1, "gravity": 900}
ASIDE = {"spawns": [(1200, 10)]}
CORRIDOR = [wall(0, 64, 1280, 16), wall(0, 96, 1280, 16)]


def shape(form, *points, **fields):
    return {"kind": "wall", form: list(points), **fields}


def each_tick(source):
    return {"tick": Lua(f"function(match) local a = match.players[1] {source} end")}


def once(tick, source):
    return each_tick(f"if match.tick == {tick} then {source} end")


HILL = [FLOOR, shape("polygon", (200, 300), (300, 200), (600, 200), (700, 300))]

WALLS = [
    case("a fast diagonal bullet stops at a pillar", player=STILL, spawns=[(200, 200)], kinds=BULLET, ticks=30,
         objects=[wall(100, 100, 16, 16), at("bullet", 31, 31, vx=1800, vy=1800)],
         expect={"events.hit": 0, "count.bullet": 0}),
    case("a bullet that starts in a wall is gone, and does not die", player=STILL, spawns=[(200, 80)], kinds=BULLET,
         objects=[wall(100, 0, 16, 720)], on=once(2, 'match:spawn("bullet", { cx = 114, cy = 88, vx = 600 })'), ticks=3,
         expect={"count.bullet": 0, "events.death": 0}),
    case("a fast fall lands on the end of a thin ledge", player=PLATFORMER | {"vy": 3000}, spawns=[(199, 270)],
         objects=[wall(100, 300, 100, 2, solid="top")], steps=RIGHT, ticks=1, expect={"a.y": 284}),
    case("a rule's move does not go round a pillar", player=STILL, spawns=[(50, 50)], objects=[wall(100, 100, 16, 16)],
         on=once(0, "a:move(100, 100)"), ticks=1, expect={"a.x": 150, "a.y": 84}),
    case("a gate closes, and leaves a player in the corridor", player=STILL, spawns=[(124, 80)], ticks=5,
         kinds={"gate": {"w": 64, "h": 16}}, objects=[at("gate", 100, 80, name="gate"), *CORRIDOR],
         on=each_tick('match:find("gate").solid = true'), expect={"a.x": 84, "a.y": 80}),
    case("a gate with no way out crushes", player=STILL, spawns=[(124, 80)], ticks=5,
         kinds={"gate": {"w": 64, "h": 16}},
         objects=[at("gate", 100, 80, name="gate"), *CORRIDOR, wall(90, 80, 10, 16), wall(164, 80, 10, 16)],
         on=each_tick('match:find("gate").solid = true'), expect={"a.alive": False, "a.x": 124}),
    case("a gate does not press a player down through a one-way floor", player=PLATFORMER, spawns=[(124, 284)], ticks=9,
         kinds={"gate": {"w": 64, "h": 100}}, objects=[at("gate", 100, 187, name="gate"),
                                                       wall(0, 300, 900, 8, solid="top")],
         on=each_tick('match:find("gate").solid = true'), expect={"a.y": 284, "a.x": 84}),
    *(case(f"what grows on a floor that is solid = {solid} grows upward", player=PLATFORMER, spawns=[(398, 284)],
           objects=[wall(0, 300, 400, 16, solid=solid)], on=once(3, "a.h = 48"), ticks=4,
           expect={"a.x": 398, "a.y": 252, "a.grounded": True}) for solid in (True, "top")),
    case("a resize in the open keeps the top-left corner", player=STILL, on=once(0, "a.w, a.h = 40, 4"), ticks=2,
         expect={"a.x": 100, "a.y": 100, "a.w": 40}),
    case("a size that does not fit is undone, with its change of place", player=STILL, spawns=[(100, 80)],
         objects=CORRIDOR,
         on=once(0, "a.y, a.h = a.y - 8, 24"), ticks=2, expect={"a.y": 80, "a.h": 16}),
    case("a larger kind that does not fit keeps the old size", player=STILL, spawns=[(100, 80)], objects=CORRIDOR,
         ticks=2,
         kinds={"giant": {"w": 40, "h": 40}}, on=once(0, 'a.kind = "giant"'),
         expect={"a.y": 80, "a.h": 16, "a.kind": "giant"}),
    case("what is teleported as it grows goes to the nearest free place", player=STILL, spawns=[(100, 80)],
         objects=CORRIDOR,
         on=once(0, "a.h = 40 a:teleport(300, 100)"), ticks=2, expect={"a.y": 112, "a.h": 40}),
    case("firm ground holds against a platform", player=PLATFORMER, spawns=[(85, 84)], ticks=115,
         kinds={"lift": LIFT | {"path": [[160, 100], [100, 100]]}}, objects=[wall(0, 100, 100, 32), at("lift", 0, 0)],
         expect={"a.x": 85, "a.y": 84}),
    case("a platform keeps its place as its speed changes", player=PLATFORMER, spawns=[(120, 84)], ticks=180,
         kinds={"lift": LIFT | {"path": [[100, 100], [700, 100]]}}, objects=[at("lift", 0, 0, name="lift")],
         on=each_tick('match:find("lift").speed = ({ 60, 0, 120 })[(match.tick + 1) // 60 + 1] or 0'),
         expect={"lift.x": 280, "a.x": 300}),
    case("a solid that a rule moves carries its rider", player=PLATFORMER, spawns=[(120, 184)], ticks=60,
         kinds={"lift": {"w": 64, "h": 8, "solid": "top"}}, objects=[at("lift", 100, 200, name="lift")],
         on=each_tick('match:find("lift"):move(1, 0) match:find("lift"):move(1, -1)'), expect={"a.x": 240, "a.y": 124}),
    case("a solid that a rule moves pushes, and crushes", player=STILL, ticks=60,
         on=each_tick('match:find("ram"):move(30, 0)'),
         kinds={"ram": {"w": 4, "h": 64, "solid": True}}, objects=[at("ram", 0, 80, name="ram"), wall(500, 0, 2, 720)],
         expect={"a.alive": False, "a.x": 484}),
    case("a bomb lets out who it appeared on, and nobody in", spawns=[(100, 100), (20, 100)], ticks=90,
         kinds={"bomb": {"w": 32, "h": 32, "solid": "after_exit"}},
         on=once(0, 'match:spawn("bomb", { x = 96, y = 96 })'),
         steps=[hold(0, 1, 0, player="b"), hold(5, 1, 0), hold(30, -1, 0)], expect={"a.x": 128, "b.x": 72}),
    *(case(f"a ray does not pass between solids that meet at a point: {name}", player=STILL, spawns=[(600, 0)], ticks=1,
           objects=objects, expect={"a.score": 100},
           on=each_tick("a.score = math.floor(match:ray { x = 50, y = 50, dx = 200, dy = 200, kind = {} }.x + 0.5)"))
      for name, objects in {"boxes": [wall(100, 68, 32, 32), wall(68, 100, 32, 32)],
                            "tips": [shape("polygon", (100, 100), (120, 60), (140, 80)),
                                     shape("polygon", (100, 100), (60, 120), (80, 140))]}.items()),
    case("a ray passes a lone corner that it only touches", player=STILL, spawns=[(600, 0)],
         objects=[wall(100, 68, 32, 32)],
         on=each_tick("a.score = match:ray { x = 50, y = 50, dx = 200, dy = 200, kind = {} } and 1 or 2"), ticks=1,
         expect={"a.score": 2}),
]

SHAPES = [
    case("a hill is crossed at full speed, with one bump", player=PLATFORMER, spawns=[(100, 284)], objects=HILL,
         steps=RIGHT,
         ticks=330, expect={"a.x": near(760, 0.01), "a.y": 284, "bump:side": ["bottom"]}),
    case("a box rests on a ramp by its corner", player=PLATFORMER, spawns=[(220, 100)], objects=HILL, ticks=300,
         expect={"a.x": near(220, 0.01), "a.y": near(248, 0.01), "a.grounded": True, "a.vy": 0}),
    case("a dash follows a slope", player=PLATFORMER | {"dash": 600, "dash_time": 1}, spawns=[(150, 284)], objects=HILL,
         steps=[hold(0, 0, 0, "dash")], ticks=50, expect={"a.x": near(650, 0.01), "a.y": near(234, 0.01),
                                                          "a.grounded": True}),
    case("a lower max_slope makes the same hill a wall", player=PLATFORMER | {"max_slope": 44}, spawns=[(100, 284)],
         objects=HILL, steps=RIGHT, ticks=120, expect={"a.x": near(184, 0.01), "a.y": 284}),
    case("ground at exactly max_slope is walked on", player=PLATFORMER | {"max_slope": 45}, spawns=[(100, 284)],
         objects=HILL, steps=RIGHT, ticks=120, expect={"a.x": near(340, 0.01), "a.y": 184}),
    case("a player wedged between two steep faces can jump out", player=PLATFORMER, spawns=[(192, 100)], ticks=100,
         objects=[shape("polyline", (150, 150), (200, 300), (250, 150))], steps=[hold(90, 0, 0, "jump")],
         expect={"a.y": (170, 200)}),
    case("a one-way slope is walked up from its foot, and dropped through", player=PLATFORMER | {"drop_through": True},
         spawns=[(100, 284)], objects=[FLOOR, shape("polyline", (200, 300), (400, 200), solid="top")], ticks=160,
         steps=[hold(0, 1, 0), hold(100, 0, 1)], on=once(99, "a.score = math.floor(a.y + 0.5)"),
         expect={"a.score": 226, "a.y": 284}),
    case("a one-way slope lets a walker pass under it", player=PLATFORMER, spawns=[(450, 284)], ticks=180,
         objects=[FLOOR, shape("polyline", (200, 300), (400, 200), solid="top")], steps=[hold(0, -1, 0)],
         expect={"a.x": 90, "a.y": 284}),
    case("a ceiling that slopes down stops a walker", player=PLATFORMER, spawns=[(100, 284)], steps=RIGHT, ticks=200,
         objects=[FLOOR, shape("polygon", (200, 200), (400, 200), (400, 300))],
         expect={"a.x": near(352, 0.01), "a.y": 284, "a.grounded": True}),
    case("a moving wall pushes a player up a slope", player=PLATFORMER, spawns=[(170, 284)], ticks=60,
         kinds={"ram": {"w": 16, "h": 200, "solid": True, "vx": 90}}, objects=[*HILL, at("ram", 150, 100)],
         expect={"a.alive": True, "a.x": near(256, 0.01), "a.y": near(212, 0.01)}),
    case("what spawns inside a polygon comes out by the nearest face", player=STILL, spawns=[(240, 260)], objects=HILL,
         ticks=1, expect={"a.x": near(224, 0.01), "a.y": near(244, 0.01)}),
    case("step_height climbs a kerb, and no more", player=PLATFORMER | {"step_height": 4}, spawns=[(100, 284)],
         steps=RIGHT,
         objects=[FLOOR, wall(200, 296, 400, 4), wall(300, 291, 100, 5)], ticks=150, expect={"a.x": 284, "a.y": 280}),
    case("a bounce keeps its speed and reflects about the normal", **ASIDE, ticks=50,
         kinds={"ball": {"w": 8, "h": 8, "vx": 300, "on_wall": "bounce"}},
         objects=[shape("polyline", (200, 400), (500, 100)), at("ball", 100, 296, name="ball")],
         expect={"ball.vx": near(0, 0.01), "ball.vy": near(-300, 0.01), "ball.x": near(288, 0.01)}),
    case("blocked and rays see the true shape", **ASIDE, objects=HILL, ticks=1, expect={"a.score": 250},
         on=each_tick("assert(not match:blocked { x = 210, y = 210, w = 39, h = 39 })"
                      "assert(match:blocked { x = 210, y = 210, w = 41, h = 41 })"
                      "assert(match:blocked { x = 400, y = 250, radius = 1 })"
                      "assert(not match:blocked { x = 240, y = 240, radius = 14 })"
                      "a.score = math.floor(match:ray { x = 0, y = 250, dx = 600, dy = 0, kind = {} }.x + 0.5)")),
]

BODIES = [
    case("a blow passes along a row of touching balls", **ASIDE, kinds=DISC, ticks=60,
         objects=[at("disc", 100, 100, name="p", vx=120),
                  *(at("disc", 200 + 20 * n, 100, name=f"q{n}") for n in range(4))],
         expect={"p.vx": near(0), "q2.vx": near(0), "q3.vx": near(120), "q3.x": near(300, 2)}),
    case("a glancing blow leaves along the line of centres", **ASIDE, kinds=DISC, ticks=60,
         objects=[at("disc", 100, 100, name="p", vx=120), at("disc", 200, 110, name="q")],
         expect={"q.vx": near(90, 0.1), "q.vy": near(51.96, 0.1), "p.vx": near(30, 0.1)}),
    case("a fast body hits the nearer of two", **ASIDE, kinds=DISC, ticks=1,
         objects=[at("disc", 190, 100, name="far"), at("disc", 150, 100, name="near", mass=1e6),
                  at("disc", 100, 100, name="p", vx=6000)], expect={"p.vx": near(-6000, 1), "far.x": 190}),
    case("a light body moves a heavy one that sleeps", **ASIDE, kinds={"crate": CRATE}, ticks=150,
         objects=[FLOOR, at("crate", 100, 268, name="p", vx=110), at("crate", 300, 268, name="q", mass=10)],
         expect={"p.vx": near(10), "q.vx": near(10)}),
    case("a ball rolls down a slope, and a crate stays", **ASIDE, ticks=240,
         kinds={"ball": {"radius": 8, "mass": 1, "gravity": 900, "drag": 0.9}, "crate": CRATE},
         objects=[*HILL, at("ball", 260, 200, name="ball"), at("crate", 630, 150, name="crate")],
         expect={"ball.x": (0, 190), "ball.y": 284, "crate.x": near(630, 0.01), "crate.y": near(198, 0.01)}),
    case("a bouncy ball comes to rest", **ASIDE, kinds={"ball": {"radius": 8, "mass": 1, "gravity": 900,
                                                                 "bounciness": 0.8}},
         objects=[FLOOR, at("ball", 100, 100, name="ball")], ticks=600, expect={"ball.y": 284, "ball.vy": 0}),
    case("a ball bounces off a crate as it would off the floor", **ASIDE, ticks=50,
         kinds={"ball": {"radius": 8, "mass": 1, "gravity": 900, "bounciness": 1}, "crate": CRATE},
         objects=[FLOOR, at("crate", 92, 268), at("ball", 100, 100, name="ball")], expect={"ball.vy": (-450, -250)}),
    case("a player pushes a stack up a hill", player=PLATFORMER | {"mass": 5}, spawns=[(80, 284)], steps=RIGHT,
         ticks=200,
         kinds={"crate": CRATE | {"w": 24, "h": 24}},
         objects=[*HILL, at("crate", 120, 276, name="low"), at("crate", 120, 252, name="high")],
         expect={"low.x": (400, 520), "low.y": 176, "high.y": 152}),
    case("a player jumps off a crate, which stays", player=PLATFORMER | {"mass": 1}, spawns=[(108, 200)], ticks=70,
         kinds={"crate": CRATE}, objects=[FLOOR, at("crate", 100, 268, name="crate")], steps=[hold(60, 0, 0, "jump")],
         expect={"a.y": near(252 - 61.25, 0.01), "crate.y": 268}),
    case("a stack falls when its lowest crate is removed", **ASIDE, kinds={"crate": CRATE}, ticks=130,
         objects=[FLOOR, *(at("crate", 100, 268 - 32 * level, name=f"c{level}") for level in range(5))],
         on=once(100, 'match:find("c0"):remove()'), expect={"c1.y": 268, "c4.y": 172}),
    case("a sleeping crate falls when a trapdoor opens", **ASIDE, ticks=160,
         on=once(100, 'match:find("door").solid = false'),
         kinds={"crate": CRATE, "door": {"w": 64, "h": 8, "solid": True}},
         objects=[FLOOR, at("door", 90, 200, name="door"), at("crate", 100, 168, name="crate")],
         expect={"crate.y": 268}),
    case("a moving wall pushes a row of crates", **ASIDE, ticks=60,
         kinds={"crate": CRATE, "ram": {"w": 16, "h": 64, "solid": True, "vx": 120}},
         objects=[FLOOR, at("ram", 84, 236), *(at("crate", 100 + 32 * n, 268, name=f"c{n}") for n in range(3))],
         expect={"c0.x": 220, "c2.x": near(284, 0.01)}),
    case("bodies that touch do damage", player=TOP_DOWN | {"mass": 1, "health": 3}, ticks=60,
         kinds={"mine": DISC["disc"] | {"damage": 1}}, objects=[at("mine", 200, 102, vx=-600)],
         expect={"events.contact": 1, "a.health": 2}),
    case("a body passes through kinds that it does not push, and through what has no mass", spawns=[(180, 100)],
         ticks=60,
         kinds=DISC | {"ghost": DISC["disc"] | {"pushes": ["player"]}},
         objects=[at("ghost", 100, 100, name="p", vx=120), at("disc", 150, 100, name="q")],
         expect={"p.x": 220, "q.x": 150, "a.x": 180}),
    case("rules set and read a body's fields", **ASIDE, kinds=DISC, ticks=61,
         objects=[at("disc", 100, 100, name="p", vx=300)],
         on=once(0, 'local p = match:find("p") p.drag, p.mass, p.pushes = 0.5, 2.5, { "disc" } '
                    'assert(p.drag == 0.5 and p.mass == 2.5 and p.pushes[1] == "disc" and a.mass == nil)'),
         expect={"p.vx": near(150, 0.01)}),
    *(case(f"drag halves a speed in a second at {rate} Hz", **ASIDE, kinds={"puck": {"w": 8, "h": 8, "drag": 0.5}},
           tick_rate=rate, ticks=rate, objects=[at("puck", 100, 100, name="p", vx=300)],
           expect={"p.vx": near(150, 0.01)})
      for rate in (10, 77, 240)),
]


@pytest.mark.parametrize("scenario", WALLS + SHAPES + BODIES)
def test_outcome(tmp_path, scenario):
    check(tmp_path, scenario)


@pytest.mark.parametrize("given, said", [
    (shape("polygon", (0, 0), (9, 9), (9, 0), (0, 9)), "objects[2]: the polygon crosses itself"),
    (shape("polygon", *((n, n * n % 7) for n in range(1025))), "1024"),
    (shape("polygon", (0, 0), (9, 9)), "objects[2].polygon: expected at least 3 points"),
    (shape("polyline", (5, 5), (5, 5)), "all of the polyline's points are the same"),
    (shape("polyline", (0, 0), (9, 9), vx=5), "objects[2].vx: a polyline is a fixed part of the level"),
    (shape("polyline", (0, 0), (9, 9), kind="disc"), 'only the kind "wall" can be a polyline'),
    (at("disc", 0, 0, mass=0), "objects[2].mass: expected a number from 0.001 to 1000000"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_a_wrong_shape_or_body_is_refused_with_its_cause(tmp_path, given, said):
    assert said in tickbox("check", write_game(tmp_path, game_of(objects=[given], kinds=DISC)), status=1).stderr


STACK = [at("crate", 100, 268, name="low"), at("crate", 100, 236, name="high")]
RAM = {"crate": CRATE, "ram": {"w": 16, "h": 64, "solid": True}}
ROW = [at("crate", 100 + 32 * n, 268, name=f"c{n}") for n in range(8)]


@pytest.mark.parametrize("scenario", [
    *(case(f"a rule's move by {x}, {y} at tick {tick} carries a whole stack", **ASIDE, kinds={"crate": CRATE},
           objects=[wall(50, 300, 200, 16, name="p"), *STACK], on=once(tick, f'match:find("p"):move({x}, {y})'),
           ticks=tick + 2, expect={"high.x": 100 + x, "high.y": 236 + y})
      for x, y in ((40, 0), (0, 40), (0, -40)) for tick in (5, 100)),
    case("a stack rides a lift from the first tick", **ASIDE, ticks=30,
         kinds={"crate": CRATE, "lift": LIFT | {"vx": 120}}, objects=[at("lift", 90, 300), *STACK],
         expect={"low.x": 160, "high.x": 160}),
    *(case(f"a player walks over level crates from tick {tick}", kinds={"crate": CRATE}, objects=[FLOOR, *ROW],
           player=PLATFORMER | {"mass": 1, "speed": 180}, spawns=[(100, 252)], steps=[hold(tick, 1, 0)],
           ticks=tick + 60, expect={"a.x": 280, "a.y": 252, "c1.x": 132, "c7.x": 324}) for tick in (0, 20, 60)),
    *(case(f"a row that is {lack} px short of room keeps {left} crates", **ASIDE, kinds=RAM, ticks=110,
           objects=[FLOOR, at("ram", 84, 236, name="ram"), *ROW[:3], wall(206 - lack, 0, 16, 300)],
           on=each_tick('if match.tick >= 60 and match.tick < 70 then match:find("ram"):move(1, 0) end'),
           expect={"count.crate": left, "c2.x": near(174 - lack, 0.01)}) for lack, left in ((1, 3), (5, 2))),
    case("a gate crushes a player against a crate", player=PLATFORMER | {"mass": 1}, spawns=[(108, 252)], ticks=40,
         kinds=RAM, objects=[FLOOR, ROW[0], at("ram", 108, 160, vy=60)], expect={"a.alive": False, "c0.y": 268}),
])
def test_bodies_in_stacks_and_rows(tmp_path, scenario):
    check(tmp_path, scenario)


@pytest.mark.parametrize("scenario", [
    case(f"at {rate} Hz", tick_rate=rate, ticks=5 * rate, spawns=[(72, 102)], steps=RIGHT,
         player=TOP_DOWN | {"w": 28, "h": 28, "speed": 200, "acceleration": 900, "mass": 2},
         kinds={"crate": {"w": 32, "h": 32, "mass": 4, "friction": 200}}, objects=[at("crate", 100, 100, name="c")],
         expect={"c.x": near(950, 25)}) for rate in (30, 60, 128)
])
def test_the_manuals_player_pushes_its_crate_about_as_far_at_any_usual_tick_rate(tmp_path, scenario):
    check(tmp_path, scenario)


@pytest.mark.parametrize("scenario", [
    case(f"at {rate} Hz", tick_rate=rate, ticks=5 * rate, spawns=[(72, 102)], steps=RIGHT,
         player=TOP_DOWN | {"w": 28, "h": 28, "speed": 200, "acceleration": 900, "mass": 2},
         kinds={"crate": {"w": 32, "h": 32, "mass": 4, "friction": 500}}, objects=[at("crate", 100, 100, name="c")],
         expect={"c.x": 100}) for rate in (10, 30, 60, 128)
])
def test_friction_holds_a_crate_against_a_weaker_push(tmp_path, scenario):
    check(tmp_path, scenario)


@pytest.mark.parametrize("scenario", [
    case(f"at {rate} Hz", tick_rate=rate, ticks=5 * rate, spawns=[(72, 102)], steps=RIGHT,
         player=TOP_DOWN | {"w": 28, "h": 28, "speed": 200, "mass": 2},
         kinds={"crate": {"w": 32, "h": 32, "mass": 4, "friction": 2000}}, objects=[at("crate", 100, 100, name="c")],
         expect={"c.x": near(760, 20)}) for rate in (10, 30, 60, 128)
])
def test_a_player_with_no_acceleration_pushes_as_hard_at_any_tick_rate(tmp_path, scenario):
    check(tmp_path, scenario)
