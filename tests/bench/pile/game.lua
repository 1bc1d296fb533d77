-- The benchmark for resting bodies: 2,000 crates, laid like bricks, 20 high.
local objects = { { kind = "spawn", x = 0, y = 0 } }
for i = 0, 1999 do
  local row = i // 100
  objects[#objects + 1] = { kind = "crate", x = 10 + i % 100 * 12 + row % 2 * 6, y = 706 - row * 13 }
end

return {
  name = "pile",
  world = { w = 1280, h = 720 },
  objects = objects,
  kinds = {
    player = { w = 1, h = 1, detects = {} },
    crate = { w = 12, h = 12, mass = 1, gravity = 900 },
  },
}
