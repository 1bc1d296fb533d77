-- A monster waits until it sees a player, and then chases that player round any corner.

local monsters = { NAMES = { "rat", "ogre" } }

local SIGHT = 300 -- px

-- Monsters are bodies, so they crowd and queue instead of stacking.
function monsters.kind(fields)
  fields.pushes, fields.damage, fields.knockback, fields.invulnerable = monsters.NAMES, 1, 300, 0.2
  fields.data = { is_monster = true }
  return fields
end

function monsters.sees(match, monster, player)
  local dx, dy = player.cx - monster.cx, player.cy - monster.cy
  return not match:ray { x = monster.cx, y = monster.cy, dx = dx, dy = dy, kind = {} }
end

local function look_around(match, monster)
  local prey = monster.data.prey
  if prey and prey.exists and prey.alive then return end
  prey = nil
  for _, player in ipairs(match:area { cx = monster.cx, cy = monster.cy, radius = SIGHT, kind = "player" }) do
    if not prey and monsters.sees(match, monster, player) then prey = player end
  end
  monster.data.prey = prey
  monster:chase(prey)
end

function monsters.watch(monster) monster:every(0.25, look_around) end

return monsters
