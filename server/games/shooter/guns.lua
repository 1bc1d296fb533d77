-- The player's controller. The server and the player's own client both run it, so a shot shows at once.

local BULLETS = { red = "red_bullet", blue = "blue_bullet" }
local BULLET_SPEED, LASER_RANGE = 620, 560
local GUN_RELOAD_TICKS, LASER_RELOAD_TICKS = 15, 120

-- With facing = "aim", a player faces where it aims, or else where it last moved. This lets keyboards aim too.
-- The player owns the bullet, so it passes through the player and the player's team.
local function shoot_bullet(self, world)
  world:spawn(BULLETS[self.team], {
    cx = self.cx, cy = self.cy, vx = self.facing_x * BULLET_SPEED, vy = self.facing_y * BULLET_SPEED,
  })
end

-- This only draws the beam, as three sparks in a row. A controller cannot see other players, so a rule in
-- game.lua decides who is hit, when the last spark appears.
local function shoot_laser(self, world)
  local x, y, dx, dy = self.cx, self.cy, self.facing_x, self.facing_y
  local wall = world:ray { x = x, y = y, dx = dx * LASER_RANGE, dy = dy * LASER_RANGE, kind = {} }
  local reach = wall and wall.distance or LASER_RANGE
  local muzzle = math.min(self.w, reach)
  for place, along in ipairs { muzzle, (muzzle + reach) / 2, reach } do
    world:spawn("spark", { cx = x + dx * along, cy = y + dy * along, state = { reach = place == 3 and reach or 0 } })
  end
end

return function(self, input, world)
  local state = self.state
  local gun, laser = state.gun_reload, state.laser_reload
  if gun > 0 then state.gun_reload = gun - 1 end
  if laser > 0 then state.laser_reload = laser - 1 end

  if gun <= 1 and input:holding("fire") then
    state.gun_reload = GUN_RELOAD_TICKS
    shoot_bullet(self, world)
  end
  if laser <= 1 and input:holding("laser") then
    state.laser_reload = LASER_RELOAD_TICKS
    shoot_laser(self, world)
  end
end
