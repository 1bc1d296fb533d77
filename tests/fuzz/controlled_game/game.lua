-- The game that the fuzz targets play with controllers: state, a crouch, queries, spawns and events.

---@type tickbox.Game
return {
  name = "controlled",
  tick_rate = 10,
  world = { w = 400, h = 200 },
  view = { w = 240, h = 200 },
  players = { min = 1, max = 3, spectators = 1, grace = 1 },
  teams = { "red", "blue" },
  buttons = { "fire", "crouch" },
  round = { countdown = 0.1, restart = 0.2, time_limit = 3 },

  kinds = {
    player = {
      w = 12, h = 12, control = "platformer", speed = 120, gravity = 600, jump = 220, air_jumps = 1, dash = 300,
      health = 2, respawn = 0.3, mass = 2, controller = "player.lua", state = { reload = 0, heat = 0.5, low = false },
    },
    shot = { radius = 2, damage = 1, on_hit = "despawn", on_wall = "despawn", lifetime = 0.5, compensated = true },
    drone = { w = 6, h = 6, predict = true, on_wall = "bounce", controller = "drone.lua", state = { lit = true } },
    crate = { w = 10, h = 10, mass = 1, gravity = 600, friction = 400 },
    lift = { w = 40, h = 4, solid = "top", speed = 40 },
  },
  objects = {
    { kind = "wall", x = 0, y = 180, w = 400, h = 20 },
    { kind = "wall", x = 100, y = 150, w = 40, h = 21 },
    { kind = "wall", polygon = { { 200, 180 }, { 240, 160 }, { 300, 180 } } },
    { kind = "spawn", x = 20, y = 168 },
    { kind = "spawn", x = 60, y = 168 },
    { kind = "drone", x = 40, y = 120, vx = 30 },
    { kind = "crate", x = 36, y = 170 },
    { kind = "lift", x = 0, y = 0, path = { { 70, 170 }, { 70, 100 } } },
  },
}
