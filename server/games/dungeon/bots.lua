-- A bot follows a person. With nobody to follow, it fetches keys and heads for the stairs.

local inventory = require "inventory"
local monsters = require "monsters"

local bots = {}

local NEAR, REACH = 64, 44 -- px

local function way_to(match, bot, cx, cy)
  return match:route { x = bot.x, y = bot.y, w = bot.w, h = bot.h, to_x = cx - bot.w / 2, to_y = cy - bot.h / 2 }
end

local function way_to_any(match, bot, kind)
  for _, goal in ipairs(match:all(kind)) do
    local way = way_to(match, bot, goal.cx, goal.cy)
    if way then return way end
  end
end

local function way_to_a_door(match, bot)
  for _, door in ipairs(match:all("door")) do
    local dx, dy = door.w / 2 + bot.w / 2 + 1, door.h / 2 + bot.h / 2 + 1
    for _, side in ipairs { { -dx, 0 }, { dx, 0 }, { 0, -dy }, { 0, dy } } do
      local way = way_to(match, bot, door.cx + side[1], door.cy + side[2])
      if way then return way end
    end
  end
end

local function plan(match, bot)
  for _, person in ipairs(match.players) do
    if not person.is_bot then
      local is_far = math.abs(person.x - bot.x) + math.abs(person.y - bot.y) > NEAR
      return is_far and way_to(match, bot, person.cx, person.cy) or nil
    end
  end
  local has_key = inventory.count(bot, "key") > 0
  return way_to_any(match, bot, "stairs") or has_key and way_to_a_door(match, bot) or way_to_any(match, bot, "key")
end

function bots.steer(match, event)
  local bot, input = event.player, { move = { 0, 0 }, buttons = {} }
  if not bot.alive then return input end
  if (match.tick + bot.id) % 20 == 0 then bot.data.way = plan(match, bot) end
  local corner = bot.data.way and bot.data.way[1]
  if corner then
    input.move = { (corner.x - bot.x) / 3, (corner.y - bot.y) / 3 }
    if math.abs(corner.x - bot.x) + math.abs(corner.y - bot.y) < 1 then table.remove(bot.data.way, 1) end
  end
  local monster = match:area({ cx = bot.cx, cy = bot.cy, radius = REACH, kind = monsters.NAMES })[1]
  if monster and match.tick % 2 == 0 then
    input.aim, input.buttons = { monster.cx - bot.cx, monster.cy - bot.cy }, { "sword" }
  end
  return input
end

return bots
