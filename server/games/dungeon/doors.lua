-- A door is a solid, so it blocks sight and monsters' ways. It opens for a key.

local inventory = require "inventory"

local doors = {}

local REACH = 8 -- px

local function open_for_a_key(match, door)
  local beside = { cx = door.cx, cy = door.cy, w = door.w + 2 * REACH, h = door.h + 2 * REACH, kind = "player" }
  for _, player in ipairs(match:area(beside)) do
    if inventory.spend(player, "key") then return door:remove() end
  end
end

function doors.watch(door) door:every(0.05, open_for_a_key) end

return doors
