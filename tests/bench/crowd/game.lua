-- The physics benchmark: 10,000 movers that detect each other, among 1,000 walls.
local SCALE = 1 -- times as many of both, at the same density
local side = math.floor(4096 * math.sqrt(SCALE))

local seed = 1
local function roll(n)
  seed = seed * 16807 % 2147483647
  return seed % n
end

local headings = {
  { 200, 0 }, { 141, 141 }, { 0, 200 }, { -141, 141 }, { -200, 0 }, { -141, -141 }, { 0, -200 }, { 141, -141 },
}
local objects = { { kind = "spawn", x = side // 2, y = side // 2 } }
for _ = 1, 1000 * SCALE do
  local x, y = roll(side - 64), roll(side - 64)
  objects[#objects + 1] = { kind = "wall", x = x, y = y, w = 16 + roll(49), h = 16 + roll(49) }
end
for _ = 1, 10000 * SCALE do
  local heading = headings[roll(8) + 1]
  objects[#objects + 1] = { kind = "mover", x = roll(side - 12), y = roll(side - 12), vx = heading[1], vy = heading[2] }
end

return {
  name = "crowd",
  world = { w = side, h = side },
  objects = objects,
  kinds = {
    player = { w = 12, h = 12, control = "top_down", speed = 200 },
    mover = { w = 12, h = 12, on_wall = "bounce", detects = { "mover" } },
  },
}
