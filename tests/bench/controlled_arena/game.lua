-- The benchmark's arena, with a controller on every player.
local objects = {
  { kind = "wall", x = 0, y = 0, w = 1280, h = 16 },
  { kind = "wall", x = 0, y = 704, w = 1280, h = 16 },
  { kind = "wall", x = 0, y = 0, w = 16, h = 720 },
  { kind = "wall", x = 1264, y = 0, w = 16, h = 720 },
}
for i = 0, 15 do
  local x, y = 150 + i % 4 * 290, 80 + i // 4 * 160
  local wide = (i + i // 4) % 2 == 0
  objects[#objects + 1] = { kind = "wall", x = x, y = y, w = wide and 120 or 24, h = wide and 24 or 90 }
  objects[#objects + 1] = { kind = "spawn", x = x - 70, y = y + 30 }
  objects[#objects + 1] = { kind = "coin", x = x + 70, y = y + 70 }
  objects[#objects + 1] = { kind = "coin", x = x + 170, y = y - 30 }
end

return {
  name = "arena",
  world = { w = 1280, h = 720 },
  objects = objects,
  players = { min = 1, max = 16 },
  round = { countdown = 0 },
  buttons = { "fire" },
  kinds = {
    player = { w = 24, h = 24, controller = "ship.lua", state = { reload = 0, thrusting = false } },
    coin = { w = 12, h = 12, pickup = 1, respawn = 1 },
  },
}
