-- The pathfinding benchmark: 200 chasers of one player, who keeps moving, in a maze of 256 by 256 tiles.
local SIDE, TILE, CHASERS = 256, 16, 200

local seed = 1
local function roll(n)
  seed = seed * 16807 % 2147483647
  return seed % n
end

-- Rooms are the odd tiles. A depth-first walk opens the walls between them, so there is one way between any two.
local open, trail = { [SIDE + 1] = true }, { SIDE + 1 }
while #trail > 0 do
  local here, ways = trail[#trail], {}
  for _, step in ipairs { 1, -1, SIDE, -SIDE } do
    local there = here + 2 * step
    local x, y = there % SIDE, there // SIDE
    if x > 0 and x < SIDE - 1 and y > 0 and y < SIDE - 1 and not open[there] then ways[#ways + 1] = step end
  end
  local step = #ways > 0 and ways[roll(#ways) + 1]
  if step then
    open[here + step], open[here + 2 * step], trail[#trail + 1] = true, true, here + 2 * step
  else
    trail[#trail] = nil
  end
end

local function in_any_room(kind)
  return { kind = kind, x = (2 * roll(SIDE // 2 - 1) + 1) * TILE + 2, y = (2 * roll(SIDE // 2 - 1) + 1) * TILE + 2 }
end

local objects = { in_any_room "spawn" }
for y = 0, SIDE - 1 do
  local run
  for x = 0, SIDE - 1 do
    if open[y * SIDE + x] then
      run = nil
    elseif run then
      run.w = run.w + TILE
    else
      run = { kind = "wall", x = x * TILE, y = y * TILE, w = TILE, h = TILE }
      objects[#objects + 1] = run
    end
  end
end
for _ = 1, CHASERS do objects[#objects + 1] = in_any_room "hound" end

return {
  name = "maze",
  world = { w = SIDE * TILE, h = SIDE * TILE },
  objects = objects,
  kinds = { player = { w = 12, h = 12, speed = 200 }, hound = { w = 12, h = 12, speed = 160 } },
  on = {
    enter = {
      playing = function(match)
        local player = match.players[1]
        player:go_to(1.5 * TILE, 1.5 * TILE)
        for _, hound in ipairs(match:all "hound") do hound:chase(player) end
      end,
    },
  },
}
