-- Uses every part of the simulation, at a tick rate and with numbers that divide badly.
local objects = {
  { kind = "spawn", x = 100.3, y = 400, team = "red" },
  { kind = "spawn", x = 800.7, y = 400, team = "blue" },
  { kind = "wall", x = 0, y = 560.1, w = 1000, h = 40 },
  { kind = "lift", path = { { 200, 500 }, { 433.3, 310 }, { 700, 480 } }, speed = 91, loop = true },
  { kind = "lift", x = 50, y = 470, vx = 77, on_edge = "bounce", solid = "top" },
  { kind = "lift", path = { { 480, 380 }, { 480, 545 } }, speed = 133 },
  { kind = "log", x = 300, y = 530 },
}
local function scatter(count, kind, moving)
  for _ = 1, count do
    local object = { kind = kind, x = math.random() * 980, y = math.random() * 540 }
    if moving then object.vx, object.vy = math.random(-900, 900) / 3, math.random(-900, 900) / 7 end
    objects[#objects + 1] = object
  end
end
scatter(12, "wall")
scatter(60, "coin")
scatter(20, "ball", true)
scatter(4, "spike", true)

local function shoot(match, player)
  match:spawn("bullet", {
    x = player.cx, y = player.cy, vx = player.facing_x * 1777, vy = player.facing_y * 1777, owner = player,
  })
end

-- The order of `pairs` and of equal items in a sort both reach the world here.
local function stir(match)
  local balls = match:all("ball")
  table.sort(balls, function(a, b) return a.y // 200 < b.y // 200 end)
  local place = 0
  for _, strength in pairs { north = -90, south = 70, [3] = 11, calm = 0.5 } do
    place = place + 1
    if balls[place] then balls[place]:impulse(strength, math.random(-50, 50)) end
  end
end

return {
  name = "everything",
  tick_rate = 77,
  world = { w = 1000, h = 600 },
  teams = { "red", "blue" },
  buttons = { "fire" },
  round = { scoring = "team", time_limit = 11, restart = 0.3, countdown = 0.3 },
  objects = objects,
  kinds = {
    player = {
      w = 17, h = 23, control = "platformer", speed = 211, gravity = 1013, jump = 499, acceleration = 1700,
      friction = 2300, max_fall = 701, coyote = 0.1, jump_buffer = 0.1, jump_cut = 0.37, air_jumps = 1, dash = 613,
      drop_through = true, facing = "aim", health = 3, invulnerable = 0.3, respawn = 0.7,
    },
    wall = { w = 61.7, h = 13.1 },
    lift = { w = 90, h = 11, solid = true },
    log = { w = 120, h = 30, vx = -53, carries = true, on_edge = "wrap", on_wall = "pass" },
    coin = { radius = 7.3, pickup = 3, respawn = 1.9 },
    ball = { radius = 9.1, on_wall = "bounce", on_hit = "bounce", detects = { "ball" }, gravity = 131, respawn = 1 },
    spike = { w = 15, h = 15, damage = 1, knockback = 401, on_wall = "bounce", respawn = 1 },
    bullet = { radius = 2, damage = 1, on_hit = "despawn", on_wall = "despawn", detects = { "ball" }, lifetime = 1 },
  },
  on = {
    press = function(match, event)
      if event.button == "fire" then shoot(match, event.player) end
    end,
    hit = function(match, event)
      local below = match:ray { x = event.entity.cx, y = event.entity.cy, dx = 133, dy = 400, ignore = event.entity }
      match.shared.depth = below and below.distance or 0
    end,
    tick = function(match)
      if match.tick % 19 == 0 then stir(match) end
    end,
  },
}
