-- Fast shots at thin walls, movers put inside solids, and bodies that change size beside walls.
return {
  name = "tight_spots",
  world = { w = 320, h = 200 },
  buttons = { "fire" },
  round = { countdown = 0.2, time_limit = 3, restart = 0.2 },
  objects = {
    { kind = "spawn", x = 40, y = 90 },
    { kind = "spawn", x = 250, y = 90 },
    { kind = "wall", x = 150, y = 40, w = 2, h = 120 },
    { kind = "wall", x = 60, y = 130, w = 60, h = 40 },
    { kind = "wall", x = 200, y = 30, w = 50, h = 30 },
    { kind = "press", path = { { 230, 110 }, { 230, 180 } }, speed = 60 },
  },
  kinds = {
    player = { w = 16, h = 16, control = "top_down", speed = 170, facing = "move", health = 3, respawn = 0.3 },
    press = { w = 70, h = 20, solid = true },
    bullet = { radius = 2, damage = 1, on_hit = "despawn", on_wall = "despawn", lifetime = 0.5 },
    pellet = { w = 3, h = 3, on_wall = "bounce", lifetime = 0.5 },
  },
  on = {
    message = function(_, event) event.player:teleport(75, 140) end,
    tick = function(match)
      for place, player in ipairs(match.players) do
        local phase = (match.tick + place * 7) % 40
        if player.alive and phase % 20 == 0 then
          match:spawn(phase == 0 and "bullet" or "pellet", {
            cx = player.cx, cy = player.cy, vx = math.random(-9000, 9000), vy = math.random(-4000, 4000),
            owner = player,
          })
        elseif phase == 9 then
          player.w, player.h = math.random(8, 44), math.random(8, 44)
        elseif phase == 31 and place == 1 then
          player.x, player.y = 210, 35
        end
      end
    end,
  },
}
