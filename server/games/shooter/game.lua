-- Shooter: red against blue. A kill is worth three points to the team, and an orb one.
-- `fire` shoots bullets, which can be dodged. `laser` hits at once, and is slow to recharge.

local COLORS = { red = "#ff6b6b", blue = "#5aa9ff" }
local BULLETS = { red = "red_bullet", blue = "blue_bullet" }
local BULLET_SPEED, BULLET_RADIUS = 620, 4
local LASER_RANGE, LASER_DAMAGE = 560, 2

-- With facing = "aim", a player faces where it aims, or else where it last moved. This lets keyboards aim too.
local function shoot_bullet(match, player)
  match:spawn(BULLETS[player.team], {
    x = player.cx - BULLET_RADIUS, y = player.cy - BULLET_RADIUS,
    vx = player.facing_x * BULLET_SPEED, vy = player.facing_y * BULLET_SPEED,
    owner = player, -- the bullet passes through the player and the player's team
  })
end

local function shoot_laser(match, player)
  local x, y, dx, dy = player.cx, player.cy, player.facing_x, player.facing_y
  local hit = match:ray {
    x = x, y = y, dx = dx * LASER_RANGE, dy = dy * LASER_RANGE, kind = "player", ignore = player,
    seen_by = player, -- lag compensation: tests the targets where this player saw them
  }
  local target = hit and hit.entity
  if target and target.is_player and target.team ~= player.team then target:hurt(LASER_DAMAGE, player) end
  -- Each spark costs bandwidth for every player, and three in a row are enough to draw a beam.
  local reach = hit and hit.distance or LASER_RANGE
  local muzzle = math.min(player.w, reach)
  for _, along in ipairs { muzzle, (muzzle + reach) / 2, reach } do
    match:spawn("spark", { x = x + dx * along - 3, y = y + dy * along - 3 })
  end
end

local WEAPONS = {
  fire = { shoot = shoot_bullet, reload = 0.25 },
  laser = { shoot = shoot_laser, reload = 2 },
}

-- Fires repeatedly while the button is held. It uses a timer, so no Lua runs for players who are not firing.
local function pull_trigger(match, player, button)
  local weapon, reloading = WEAPONS[button], player.data.reloading
  if not weapon or reloading[button] then return end
  weapon.shoot(match, player)
  reloading[button] = true
  match:after(weapon.reload, function()
    reloading[button] = false
    if player.exists and player.alive and player:holding(button) then pull_trigger(match, player, button) end
  end)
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
  return { radius = BULLET_RADIUS, color = color, damage = 1, on_hit = "despawn", on_wall = "despawn", lifetime = 1 }
end

---@type tickbox.Game
return {
  name = "shooter",
  level = "level.tmx",
  players = { min = 1, max = 16 },
  teams = { "red", "blue" },
  buttons = { "fire", "laser" },
  round = { scoring = "team", score_to_win = 50, time_limit = 180 },

  kinds = {
    player = {
      radius = 12, control = "top_down", facing = "aim", speed = 190, dash = 520, dash_cooldown = 1.5,
      health = 4, invulnerable = 0, respawn = 2,
      detects = { "red_bullet", "blue_bullet", "orb", "medkit" },
      data = { reloading = {} },
    },
    wall = { color = "#46527a" },

    red_bullet = bullet("#ffb3a7"),
    blue_bullet = bullet("#a8d4ff"),
    spark = { radius = 3, color = "#fff3b0", collidable = false, lifetime = 0.15 },

    orb = { radius = 9, color = "#ffd166", pickup = 1, respawn = 15 },
    medkit = { radius = 10, color = "#6ee7a8", pickup = 0, respawn = 12 },
  },

  on = {
    join = function(match, event) event.player.color = COLORS[event.player.team] end,
    press = function(match, event) pull_trigger(match, event.player, event.button) end,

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
