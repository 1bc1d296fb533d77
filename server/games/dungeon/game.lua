-- Dungeon: find the keys, fight past the monsters, and take the stairs together. Each round is the next level.
-- Gold, keys and potions are saved with the player's account. A client is sent only what its player can see.

local bots = require "bots"
local doors = require "doors"
local inventory = require "inventory"
local monsters = require "monsters"

local SWORD_REACH, SWORD_SECONDS = 26, 0.35

local function swing(match, player)
  if match.time < (player.data.ready_at or 0) then return end
  player.data.ready_at = match.time + SWORD_SECONDS
  local cx, cy = player.cx + player.facing_x * SWORD_REACH, player.cy + player.facing_y * SWORD_REACH
  match:spawn("slash", { cx = cx, cy = cy })
  local arc = { cx = cx, cy = cy, radius = SWORD_REACH, kind = monsters.NAMES, seen_by = player }
  for _, monster in ipairs(match:area(arc)) do
    if monsters.sees(match, monster, player) and monster:hurt(1, player) then
      monster:impulse(player.facing_x * 320, player.facing_y * 320)
    end
  end
end

local BUTTONS = { sword = swing, potion = function(_, player) inventory.drink(player) end }

---@type tickbox.Game
return {
  name = "dungeon",
  levels = { "levels/cellar.tmx", "levels/crypt.tmx", "levels/vault.tmx" },
  art = true,
  chat = true,
  players = { min = 1, max = 16, roster = true },
  view = { line_of_sight = true },
  buttons = { "sword", "potion" },
  round = { scoring = "shared", time_limit = 300 },

  kinds = {
    player = { radius = 11, control = "top_down", facing = "aim", speed = 170, dash = 460, health = 5, respawn = 3 },
    wall = { color = "#4a4462" },
    door = { color = "#b07d48", solid = true },
    stairs = { color = "#5ad1e6", priority = -1 },
    slash = { radius = 6, color = "#fff3b0", collidable = false, lifetime = 0.12 },

    rat = monsters.kind { radius = 8, color = "#c792ff", speed = 120, health = 1, mass = 1 },
    ogre = monsters.kind { radius = 13, color = "#ef5b6b", speed = 75, health = 4, mass = 4 },

    gold = { radius = 6, color = "#ffd166", pickup = 5 },
    potion = { radius = 8, color = "#6ee7a8", pickup = 0 },
    -- A key comes back, since whoever took it may leave.
    key = { radius = 10, color = "#f4f1de", pickup = 0, respawn = 20 },
  },

  on = {
    enter = { lobby = function(match) match.shared.goal = "Find the keys, and reach the stairs" end },

    spawn = function(match, event)
      local entity = event.entity
      if event.player then inventory.show(entity) end
      if entity.kind == "door" then doors.watch(entity) end
      if entity.data.is_monster then monsters.watch(entity) end
    end,

    press = function(match, event)
      local action = BUTTONS[event.button]
      if action and event.player.alive then action(match, event.player) end
    end,

    pickup = function(match, event) inventory.add(event.player, event.other.kind) end,

    death = function(match, event)
      local dead = event.entity
      if dead.data.is_monster then match:spawn("gold", { cx = dead.cx, cy = dead.cy }) end
    end,

    contact = function(match, event)
      if event.player and event.other.kind == "stairs" then match:finish(true) end
    end,

    bot = bots.steer,
  },
}
