-- Gravity, jumps, dashes, impulses, paths and moving solids. The rules set fields on single entities.
local objects = {
  { kind = "spawn", x = 60.3, y = 250 },
  { kind = "spawn", x = 250.7, y = 150 },
  { kind = "spawn", x = 420, y = 250 },
  { kind = "wall", x = 0, y = 300.1, w = 520, h = 20 },
  { kind = "wall", x = 150, y = 240, w = 70, h = 6, solid = "top" },
  { kind = "wall", name = "door", x = 330, y = 250, w = 10, h = 50 },
  { kind = "lift", path = { { 220, 200 }, { 300.3, 170 }, { 260, 270 } }, speed = 61, loop = true },
  { kind = "lift", x = 20, y = 280, vx = 77, on_edge = "bounce", solid = "top" },
  { kind = "lift", path = { { 400, 200 }, { 400, 289 } }, speed = 83 },
  { kind = "spike", x = 120, y = 285, vx = 93 },
  { kind = "ball", x = 200, y = 40, vx = 140 },
}
for place = 1, 8 do objects[#objects + 1] = { kind = "coin", x = place * 57.5, y = 275 - place % 3 * 30 } end

return {
  name = "platforms",
  world = { w = 520, h = 320 },
  round = { countdown = 0.2, time_limit = 4, restart = 0.2 },
  objects = objects,
  kinds = {
    player = {
      w = 17, h = 23, control = "platformer", speed = 211, gravity = 1013, jump = 399, acceleration = 1700,
      friction = 2300, max_fall = 601, coyote = 0.1, jump_buffer = 0.1, jump_cut = 0.37, air_jumps = 1, dash = 513,
      drop_through = true, facing = "move", health = 2, invulnerable = 0.3, respawn = 0.4,
    },
    lift = { w = 80, h = 11, solid = true },
    coin = { radius = 7.3, pickup = 3, respawn = 0.9 },
    spike = { w = 15, h = 15, damage = 1, knockback = 301, on_wall = "bounce", respawn = 1 },
    ball = { radius = 9.1, gravity = 331, on_wall = "bounce", respawn = 1 },
  },
  on = {
    join = function(_, event)
      event.player.shared.skin = event.player.options.skin
      if event.player.options.skin then event.player.jump = 450 end
    end,
    pickup = function(match, event)
      match.shared.coins = (match.shared.coins or 0) + 1
      event.entity.speed, event.entity.color = 290, "#ffcc00"
      event.entity:after(0.5, function(_, runner) runner.speed = 211 end)
    end,
    message = function(match, event)
      event.player:impulse(event.data.x, -200)
      event.player.gravity = 800
      match:send("launched", { id = event.player.id })
    end,
    tick = function(match)
      if match.tick % 50 ~= 0 then return end
      local door = match:find("door")
      door.solid = not door.solid
      for _, ball in ipairs(match:all("ball")) do ball:impulse(math.random(-90, 90), -60) end
    end,
  },
}
