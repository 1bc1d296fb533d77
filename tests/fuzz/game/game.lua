-- The game that the fuzz targets play: a little of everything that goes on the wire, with short rounds, and rules
-- that read all that a client sends. No client may make them fail.

local function weight(value)
  if type(value) == "string" then return #value end
  if type(value) ~= "table" then return 1 end
  local sum = 0
  for key, item in pairs(value) do sum = sum + weight(key) + weight(item) end
  return sum
end

local REQUESTS = {
  echo = function(match, player, data) pcall(match.send_to, match, player, "echo", data) end,
  shout = function(match, player, data) pcall(match.send_near, match, player, "shout", data) end,
  share = function(match, _, data) pcall(function() match.shared.note = data end) end,
  mark = function(match, player, data)
    local target = match:entity(data)
    if target and target ~= player then target.shared.marked = player end
  end,
  print = function(_, _, data) print(data) end,
}

---@type tickbox.Game
return {
  name = "fuzz",
  tick_rate = 10,
  world = { w = 400, h = 200 },
  view = { w = 240, h = 200 },
  players = { min = 1, max = 3, spectators = 1, grace = 1 },
  teams = { "red", "blue" },
  buttons = { "fire" },
  round = { countdown = 0.1, restart = 0.2, time_limit = 3, score_to_win = 3, scoring = "team" },

  kinds = {
    player = {
      w = 12, h = 12, control = "platformer", speed = 120, gravity = 600, jump = 220, dash = 300, coyote = 0.1,
      facing = "aim", health = 2, respawn = 0.3, color = "#ffffff", mass = 2,
    },
    ghost = { radius = 6, control = "top_down", speed = 150, acceleration = 900, on_edge = "wrap" },
    coin = { radius = 4, pickup = 1, respawn = 0.5 },
    bullet = { radius = 2, damage = 1, knockback = 80, on_hit = "despawn", on_wall = "despawn", lifetime = 0.5 },
    ball = { radius = 5, on_wall = "bounce", predict = true },
    crate = { w = 10, h = 10, mass = 1, gravity = 600, friction = 400, detects = { "log" } },
    marble = { radius = 4, mass = 0.2, gravity = 600, bounciness = 0.8, drag = 0.2, pushes = { "player", "marble" } },
    lift = { w = 40, h = 4, solid = "top", speed = 40 },
    log = { w = 30, h = 8, carries = true, on_edge = "wrap" },
  },
  objects = {
    { kind = "wall", x = 0, y = 180, w = 400, h = 20 },
    { kind = "wall", name = "door", x = 150, y = 140, w = 8, h = 40 },
    { kind = "wall", polygon = { { 200, 180 }, { 240, 160 }, { 250, 170 }, { 280, 150 }, { 300, 180 } } },
    { kind = "wall", polyline = { { 30, 180 }, { 60, 165.5 }, { 100, 160 } }, solid = "top" },
    { kind = "wall", x = 180, y = 90, radius = 10 },
    { kind = "spawn", x = 20, y = 168 },
    { kind = "spawn", x = 80, y = 150 },
    { kind = "coin", x = 50, y = 170 },
    { kind = "coin", x = 380, y = 170 },
    { kind = "ball", x = 100, y = 100, vx = 200, vy = 130 },
    { kind = "crate", x = 36, y = 170 },
    { kind = "crate", x = 38, y = 160 },
    { kind = "marble", x = 22, y = 120 },
    { kind = "lift", x = 0, y = 0, path = { { 70, 170 }, { 70, 100 }, { 120, 100 } } },
    { kind = "log", x = 0, y = 172, vx = 30 },
  },

  on = {
    join = function(_, event)
      local player = event.player
      if player.options.class == "ghost" then player.kind = "ghost" end
      player.shared.options = weight(player.options)
    end,

    message = function(match, event)
      event.player.shared.said = weight(event.data)
      local request = REQUESTS[event.name]
      if request then request(match, event.player, event.data) end
    end,

    press = function(match, event)
      local player = event.player
      if event.button ~= "fire" then return end
      local dx, dy = player.aim_x * 200, player.aim_y * 200
      match:spawn("bullet", { cx = player.cx, cy = player.cy, vx = dx, vy = dy, owner = player })
      local hit = match:ray { x = player.cx, y = player.cy, dx = dx, dy = dy, ignore = player, seen_by = player }
      if hit then match:send("ray", { hit.x, hit.y }) end
    end,
  },
}
