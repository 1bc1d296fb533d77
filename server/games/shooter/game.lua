-- Shooter: red against blue. A kill is worth three points to the team, and an orb one.
-- `fire` shoots bullets, which can be dodged. `laser` hits at once, and is slow to recharge.
-- guns.lua fires both. The rules here run only on the server: they deal the laser's damage, and keep the score.

local COLORS = { red = "#ff6b6b", blue = "#5aa9ff" }
local LASER_DAMAGE = 2

local function hit_with_laser(match, player, reach)
  local hit = match:ray {
    x = player.cx, y = player.cy, dx = player.facing_x * reach, dy = player.facing_y * reach,
    kind = "player", ignore_team = player.team,
    seen_by = player, -- lag compensation: tests the targets where this player saw them
  }
  local target = hit and hit.entity
  if target and target.is_player then target:hurt(LASER_DAMAGE, player) end
end

local function nearest_enemy(match, bot)
  local nearest, least = nil, math.huge
  for _, other in ipairs(match.players) do
    local distance = math.abs(other.x - bot.x) + math.abs(other.y - bot.y)
    if other.team ~= bot.team and other.alive and distance < least then nearest, least = other, distance end
  end
  return nearest
end

-- The built-in bot handles movement. This function adds aiming, with some deliberate error.
local function plan_shot(match, bot)
  local enemy = nearest_enemy(match, bot)
  if not enemy then return nil end
  local dx, dy = enemy.x - bot.x, enemy.y - bot.y
  local hit = match:ray { x = bot.cx, y = bot.cy, dx = dx, dy = dy, kind = "player", ignore = bot }
  if not hit or hit.entity ~= enemy or hit.distance > 420 then return nil end
  return {
    aim = { dx + math.random(-40, 40), dy + math.random(-40, 40) },
    buttons = { math.random(6) == 1 and "laser" or "fire" },
  }
end

local function bullet(color)
  return {
    radius = 4, color = color, damage = 1, on_hit = "despawn", on_wall = "despawn", lifetime = 1,
    compensated = true, -- it hits players where its owner saw them
  }
end

---@type tickbox.Game
return {
  name = "shooter",
  level = "level.tmx",
  art = true,
  players = { min = 1, max = 16 },
  teams = { "red", "blue" },
  buttons = { "fire", "laser" },
  round = { scoring = "team", score_to_win = 50, time_limit = 180 },

  kinds = {
    player = {
      radius = 12, control = "top_down", facing = "aim", speed = 190, dash = 520, dash_cooldown = 1.5,
      health = 4, invulnerable = 0, respawn = 2,
      detects = { "red_bullet", "blue_bullet", "orb", "medkit" },
      controller = "guns.lua", state = { gun_reload = 0, laser_reload = 0 },
    },
    wall = { color = "#46527a" },

    red_bullet = bullet("#ffb3a7"),
    blue_bullet = bullet("#a8d4ff"),
    spark = { radius = 3, color = "#fff3b0", collidable = false, lifetime = 0.15, state = { reach = 0 } },

    orb = { radius = 9, color = "#ffd166", pickup = 1, respawn = 15 },
    medkit = { radius = 10, color = "#6ee7a8", pickup = 0, respawn = 12 },
  },

  on = {
    join = function(match, event) event.player.color = COLORS[event.player.team] end,

    spawn = function(match, event)
      local spark = event.entity
      if spark.kind == "spark" and spark.state.reach > 0 then hit_with_laser(match, spark.owner, spark.state.reach) end
    end,

    pickup = function(match, event)
      if event.other.kind == "medkit" then event.player.health = event.player.max_health end
    end,

    death = function(match, event)
      local cause = event.other -- a bullet, or the player whose laser it was
      local killer = cause and (cause.owner or cause)
      if killer then killer:award(3) end
    end,

    bot = function(match, event)
      local bot = event.player
      if (match.tick + bot.id) % 15 == 0 then bot.data.shot = bot.alive and plan_shot(match, bot) or nil end
      return bot.data.shot
    end,
  },
}
