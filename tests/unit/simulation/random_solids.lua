-- Makes a random game of walls, moving solids and movers. Half of the games lie on a lattice, where things
-- often touch exactly. In a calm one nothing wraps or respawns.
local function pick(...) return (select(math.random(select("#", ...)), ...)) end

return function(seed, calm)
  math.randomseed(seed)
  local lattice, rate = pick(true, false), pick(10, 60, 77, 240)
  local function length(most) return lattice and 4 * math.random(most // 4) or 0.5 + math.random() * most end
  local function speed() return math.min(length(pick(4, 4, 40, 900)) * rate, 65536) end
  local function velocity() return speed() * pick(-1, 0, 1) end
  local function point() return { length(400), length(400) } end

  local objects = { { kind = "spawn", x = length(400), y = length(400) } }
  local function add(object)
    object.x, object.y = length(400), length(400)
    if not calm and math.random(4) == 1 then object.lifetime, object.respawn = 20 / rate, 5 / rate end
    if not calm and math.random(3) == 1 then object.on_edge = pick("wrap", "wrap", "despawn") end
    objects[#objects + 1] = object
  end
  for _ = 1, math.random(25) do
    add { kind = "wall", w = pick(0, length(80), length(80)), h = length(80), solid = pick(true, true, "top") }
  end
  for _ = 1, math.random(0, 4) do
    add { kind = "lift", w = length(80), h = length(40), vx = velocity(), vy = velocity(), on_edge = "bounce",
          solid = pick(true, true, "top") }
  end
  for _ = 1, math.random(0, 3) do
    add { kind = "lift", w = length(80), h = length(40), speed = speed(), loop = pick(true, false),
          path = { point(), point(), point() } }
  end
  for _ = 1, 40 do
    add { kind = "mover", w = length(24), h = length(24), vx = speed(), vy = velocity(),
          gravity = pick(0, 900, -300), on_wall = pick("slide", "bounce", "bounce", "despawn") }
  end

  local player = {
    w = 12, h = 16, control = pick("top_down", "platformer"), speed = speed(), gravity = 900, jump = speed(),
    dash = speed(), drop_through = true, air_jumps = 3, respawn = calm and 1e6 or 0,
  }
  return {
    tick_rate = rate, world = { w = 480, h = 480 }, objects = objects,
    kinds = { player = player, lift = { solid = true }, mover = {} },
  }
end
