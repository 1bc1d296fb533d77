-- Crossing: dodge the traffic, ride logs over the river, and pick a flower on the far bank. Five flowers win.
-- A sleeping crocodile is safe to ride, like a log.

local LANE = 32 -- px, as in the level
local ASLEEP, STIRRING, AWAKE = "#4f9d69", "#e9c46a", "#ef5b6b"

local function nap(match, crocodile)
  crocodile.harmless, crocodile.color = true, ASLEEP
  local seconds = math.random(3, 6)
  match:after(seconds, function() crocodile.color = STIRRING end)
  match:after(seconds + 1, function() crocodile.harmless, crocodile.color = false, AWAKE end)
  match:after(seconds + 3, function() nap(match, crocodile) end)
end

-- Whether the lane at y will be safe for this player a moment from now.
local function is_safe(match, player, y)
  local x, wet, afloat = player.cx, false, false
  for _, thing in ipairs(match:area { x = x - 200, y = y - 1, w = 400, h = 2, kind = player.detects }) do
    local gap = math.abs(thing.cx + thing.vx * 0.4 - x) - thing.w / 2
    if thing.kind == "river" then
      wet = true
    elseif thing.carries then
      local drifts_to = x + thing.vx
      local stays_clear = drifts_to > 3 * LANE and drifts_to < match.width - 3 * LANE
      afloat = afloat or (gap < -8 and stays_clear and (thing.kind == "log" or thing.color == ASLEEP))
    elseif gap < player.w + math.abs(thing.vx) * 0.4 then
      return false
    end
  end
  return afloat or not wet
end

-- Moves a bot forward one lane when that is safe, or back one lane to escape danger.
-- On the far bank, the built-in bot takes over and finds a flower.
local function steer_bot(match, event)
  local bot, data = event.player, event.player.data
  if not bot.alive or bot.y + bot.h < 3 * LANE then
    data.goal = nil
    return
  end
  data.goal = data.goal or (bot.cy // LANE + 0.5) * LANE
  if math.abs(data.goal - bot.cy) < 2 and math.random(12) == 1 then
    if is_safe(match, bot, data.goal - LANE) then
      data.goal = data.goal - LANE
    elseif not is_safe(match, bot, data.goal) and is_safe(match, bot, data.goal + LANE) then
      data.goal = data.goal + LANE
    end
  end
  return { move = { 0, (data.goal - bot.cy) / 4 } }
end

-- Traffic wraps around at the world's edge. Clients predict it instead of interpolating it, so the gaps
-- that a player sees match the gaps on the server.
local function traffic(kind)
  kind.on_wall, kind.on_edge, kind.predict = "pass", "wrap", true
  return kind
end

---@type tickbox.Game
return {
  name = "crossing",
  level = "level.tmx",
  art = true,
  players = { min = 1, max = 16 },
  round = { score_to_win = 5, time_limit = 180 },

  kinds = {
    -- A player keeps only its highest-priority contact, so riding something protects it from the river.
    player = {
      w = 20, h = 20, control = "top_down", speed = 150, respawn = 1,
      contacts = "first", detects = { "flower", "car", "truck", "river", "log", "crocodile" },
    },
    wall = { color = "#2f5d43" },
    flower = { radius = 11, color = "#f9a8d4", pickup = 1, respawn = 6 },

    car = traffic { w = 48, h = 24, color = "#ff8a5b", damage = 1 },
    truck = traffic { w = 104, h = 26, color = "#c792ff", damage = 1 },

    -- The river's hitbox is slightly narrower than the drawn water, so touching the water's edge is safe.
    river = { visible = false, damage = 1 },
    crocodile = traffic { w = 96, h = 26, color = ASLEEP, carries = true, priority = 1, damage = 1, harmless = true },
    log = traffic { w = 128, h = 26, color = "#b07d4f", carries = true, priority = 2 },

    grass = { color = "#1e3a2b", collidable = false, priority = -1 },
    water = { color = "#173a5e", collidable = false, priority = -1 },
    road = { color = "#262a35", collidable = false, priority = -1 },
  },

  on = {
    spawn = function(match, event)
      if event.entity.kind == "crocodile" then nap(match, event.entity) end
    end,
    -- Sends the player back to the start to fetch the next flower.
    pickup = function(match, event) event.player:revive() end,
    bot = steer_bot,
  },
}
