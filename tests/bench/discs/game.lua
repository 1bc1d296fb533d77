-- The benchmark for bodies: 2,000 elastic discs that cover a quarter of a closed box.
local SCALE = 1 -- times as many, in a box as many times as tall

local seed = 1
local function roll(n)
  seed = seed * 16807 % 2147483647
  return seed % n
end

local objects = { { kind = "spawn", x = 0, y = 0 } }
for i = 0, 2000 * SCALE - 1 do
  local vx = roll(301) - 150
  local x, y = 10 + i % 60 * 21, 10 + i // 60 * 20
  objects[#objects + 1] = { kind = "disc", x = x, y = y, vx = vx, vy = roll(301) - 150 }
end

return {
  name = "discs",
  world = { w = 1280, h = 720 * SCALE },
  objects = objects,
  kinds = {
    player = { w = 1, h = 1, detects = {} },
    disc = { radius = 6, mass = 1, bounciness = 1 },
  },
}
