-- Teams, carriers, shots, rays with lag compensation and changes of kind, at a tick rate that divides badly.
local function fire(match, player)
  local dx, dy = player.facing_x, player.facing_y
  match:spawn("bullet", { cx = player.cx, cy = player.cy, vx = dx * 300, vy = dy * 300, owner = player })
  local hit = match:ray {
    x = player.cx, y = player.cy, dx = dx * 200, dy = dy * 200, kind = "player", ignore = player, seen_by = player,
  }
  player.shared.range = hit and hit.distance
end

return {
  name = "arena",
  tick_rate = 47,
  world = { w = 360, h = 240 },
  teams = { "red", "blue" },
  buttons = { "fire" },
  round = { scoring = "team", countdown = 0.2, time_limit = 4, restart = 0.2 },
  objects = {
    { kind = "spawn", x = 60, y = 110, team = "red" },
    { kind = "spawn", x = 280, y = 110, team = "blue" },
    { kind = "wall", x = 170, y = 30, w = 20, h = 50 },
    { kind = "log", x = 20, y = 95, vx = 53 },
    { kind = "log", x = 220, y = 125, vx = -41 },
    { kind = "guard", path = { { 120, 60 }, { 230, 190 } }, speed = 70 },
    { kind = "shield", x = 110, y = 112 },
    { kind = "shield", x = 235, y = 112 },
  },
  kinds = {
    player = {
      radius = 9, control = "top_down", speed = 130, acceleration = 900, dash = 400, facing = "aim", health = 2,
      invulnerable = 0.2, respawn = 0.4,
    },
    knight = { radius = 9, control = "top_down", speed = 90, facing = "aim", health = 4, respawn = 0.4 },
    log = { w = 110, h = 36, carries = true, on_edge = "wrap", on_wall = "pass" },
    guard = { w = 14, h = 14, damage = 1, knockback = 250 },
    shield = { radius = 8, pickup = 2, respawn = 1.3 },
    bullet = { radius = 3, damage = 1, on_hit = "despawn", on_wall = "despawn", lifetime = 0.8 },
  },
  on = {
    press = function(match, event)
      if event.button == "fire" then fire(match, event.player) end
    end,
    bot = function(match)
      return { aim = { math.random(-9, 9), math.random(-3, 3) }, buttons = match.tick % 23 == 0 and { "fire" } or {} }
    end,
    pickup = function(_, event) event.entity.safe_for, event.entity.dash = 0.5, 500 end,
    death = function(match, event)
      match.shared.deaths = (match.shared.deaths or 0) + 1
      local killer = event.other and event.other.owner
      if killer then killer:award(5) end
    end,
    message = function(match, event)
      event.player.kind = event.player.kind == "knight" and "player" or "knight"
      match:send_near(event.player, "changed", event.data)
    end,
  },
}
