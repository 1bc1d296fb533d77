-- Asteroids: left and right turn the ship, up thrusts, and `fire` shoots. A rock that is shot splits in two.
-- ship.lua flies the ship. The rules here run only on the server: they make the rocks, and keep the score.

local ROCKS = {
  large_rock = { points = 1, speed = 45, splits_into = "medium_rock" },
  medium_rock = { points = 2, speed = 75, splits_into = "small_rock" },
  small_rock = { points = 3, speed = 110 },
}
local ROCK_KINDS = { "large_rock", "medium_rock", "small_rock" }
local SHIELD = 2.5 -- seconds for which a new ship is safe

local function launch(match, kind, x, y, angle)
  local speed = ROCKS[kind].speed * (0.7 + 0.6 * math.random())
  match:spawn(kind, { cx = x, cy = y, angle = angle, vx = math.cos(angle) * speed, vy = math.sin(angle) * speed })
end

local function split(match, rock)
  local piece = ROCKS[rock.kind].splits_into
  if not piece then return end
  for side = -1, 1, 2 do launch(match, piece, rock.cx, rock.cy, rock.angle + side * (0.3 + math.random())) end
end

-- The shortest way from one entity to another, which may be across an edge.
local function offset(match, from, to)
  local w, h = match.width, match.height
  return (to.cx - from.cx + w / 2) % w - w / 2, (to.cy - from.cy + h / 2) % h - h / 2
end

local function nearest(match, from, entities)
  local found, least = nil, math.huge
  for _, entity in ipairs(entities) do
    local x, y = offset(match, from, entity)
    local distance = math.sqrt(x * x + y * y)
    if distance < least then found, least = entity, distance end
  end
  return found, least
end

-- A new rock comes in at an edge, but never on top of a ship.
local function add_rock(match)
  if #match:all(ROCK_KINDS) >= 8 + 2 * #match.players then return end
  local along = math.random()
  local place = math.random(2) == 1 and { cx = along * match.width, cy = 0 } or { cx = 0, cy = along * match.height }
  local _, room = nearest(match, place, match:all("player"))
  if room > 150 then launch(match, "large_rock", place.cx, place.cy, math.random() * 2 * math.pi) end
end

-- A bot turns to where its rock will be when a shot gets there, and flies closer if the rock is far away.
local function fly(match, bot)
  local rock = bot.data.rock
  if (match.tick + bot.id) % 20 == 0 or not (rock and rock.exists) then
    rock = nearest(match, bot, match:all(ROCK_KINDS))
    bot.data.rock = rock
  end
  if not rock then return { move = { 0, 0 } } end
  local x, y = offset(match, bot, rock)
  local distance = math.sqrt(x * x + y * y)
  local flight = distance / 520
  local bearing = math.atan(y + (rock.vy - bot.vy) * flight, x + (rock.vx - bot.vx) * flight)
  local turn = (bearing - bot.angle + math.pi) % (2 * math.pi) - math.pi
  local is_lined_up = math.abs(turn) < 0.3
  return {
    move = { math.max(-1, math.min(turn * 2, 1)) * 0.5, is_lined_up and distance > 260 and -0.7 or 0 },
    buttons = is_lined_up and distance < 380 and match.tick % 40 < 10 and { "fire" } or {},
  }
end

-- Clients predict the rocks, so a player sees them at the same moment in time as its own ship and shots.
local function rock(radius, color)
  return { radius = radius, color = color, damage = 1, on_edge = "wrap", predict = true }
end

local spawns = {}
for place = 0, 15 do
  local column, row = place * 3 % 4, (place + place // 4 + 1) % 4
  spawns[#spawns + 1] = { kind = "spawn", x = 388 + 160 * column, y = 198 + 100 * row }
end

---@type tickbox.Game
return {
  name = "asteroids",
  level = "level.tmx",
  art = true,
  tiled = { wall = {} }, -- the map is only a backdrop
  objects = spawns,
  players = { min = 1, max = 16 },
  buttons = { "fire" },
  round = { score_to_win = 150, time_limit = 180 },

  kinds = {
    player = {
      radius = 15, controller = "ship.lua", state = { reload = 0, thrusting = false },
      angle = -math.pi / 2, drag = 0.6, on_edge = "wrap", respawn = 2, detects = ROCK_KINDS,
    },
    shot = { radius = 3, color = "#fff3b0", lifetime = 1, on_edge = "wrap", on_hit = "despawn", detects = ROCK_KINDS },

    large_rock = rock(44, "#8d86a8"),
    medium_rock = rock(26, "#a79bb0"),
    small_rock = rock(14, "#c4b2b4"),
  },

  on = {
    enter = {
      playing = function(match, event)
        if event.from == "paused" then return end
        for _ = 1, 5 do add_rock(match) end
        match:every(1, add_rock)
        for _, player in ipairs(match.players) do player.safe_for = SHIELD end
      end,
    },

    -- A rock's `damage` would otherwise hurt shots too.
    spawn = function(match, event)
      if event.player or event.entity.kind == "shot" then event.entity.safe_for = SHIELD end
    end,

    contact = function(match, event)
      local shot, target = event.entity, event.other
      if shot.kind ~= "shot" or not target.alive then return end
      if shot.owner then shot.owner:award(ROCKS[target.kind].points) end
      split(match, target)
      target:kill(shot)
    end,

    bot = function(match, event) return fly(match, event.player) end,
  },
}
