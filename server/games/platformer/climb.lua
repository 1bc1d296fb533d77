-- The player's controller: ladders and wall jumps. It runs after the fields have set the velocity, and changes it.

local CLIMB_SPEED = 170
local SLIDE_SPEED = 160 -- the fastest fall while pressing against a wall
local WALL_PUSH = 520   -- away from the wall. It fades over the kind's `impulse_time`.

local function is_on_ladder(self, world)
  return world:area { x = self.cx - 1, y = self.y, w = 2, h = self.h, kind = "ladder" }[1] ~= nil
end

-- Up or down grabs a ladder. A jump lets go, unless up is held, since up is also a jump key in the page.
local function wants_to_climb(self, input)
  if input.move_y < -0.5 then return true end
  if self.grounded or self.dashing or input:pressed("jump") then return false end
  return self.state.climbing or input.move_y > 0.5
end

-- Returns -1 or 1 for the side of a wall that the player presses against. It looks beside the player's head, so
-- that slopes and kerbs do not count.
local function wall_side(self, input, world)
  if self.grounded or math.abs(input.move_x) < 0.5 then return nil end
  local side = input.move_x < 0 and -1 or 1
  return world:blocked { x = self.x + side * 2, y = self.y, w = self.w, h = self.h / 2 } and side or nil
end

return function(self, input, world)
  local was_climbing = self.state.climbing
  local climbing = wants_to_climb(self, input) and is_on_ladder(self, world)
  self.state.climbing = climbing
  -- An air jump is what jumps off a ladder, so it is given back in the tick that lets go too.
  if climbing or was_climbing then self.air_jumps_left = self.air_jumps end
  if climbing then
    self.vy = input.move_y * CLIMB_SPEED
    return
  end

  local side = wall_side(self, input, world)
  if not side then return end
  if input:pressed("jump") then
    self.vy, self.air_jumps_left = -self.jump, self.air_jumps
    self:impulse(-side * WALL_PUSH, 0)
  else
    self.vy = math.min(self.vy, SLIDE_SPEED)
  end
end
