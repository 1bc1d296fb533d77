-- The ship's controller. The server and the ship's own client both run it, so the ship answers at once.

local TURN_SPEED = 4.2 -- radians a second
local THRUST = 380     -- px/s². The kind's `drag` sets the top speed.
local SHOT_SPEED = 520
local RELOAD_TICKS = 15

return function(self, input, world)
  -- A diagonal on the keyboard is only 0.7 of the stick, and should still turn the ship at full speed.
  local turn = math.max(-1, math.min(input.move_x * 1.5, 1))
  self.angle = self.angle + turn * TURN_SPEED * world.dt
  local x, y, state = math.cos(self.angle), math.sin(self.angle), self.state

  state.thrusting = input.move_y < -0.3
  if state.thrusting then
    self.vx, self.vy = self.vx + x * THRUST * world.dt, self.vy + y * THRUST * world.dt
  end

  state.reload = math.max(state.reload - 1, 0)
  if state.reload == 0 and input:holding("fire") then
    state.reload = RELOAD_TICKS
    world:spawn("shot", {
      cx = self.cx + x * self.radius, cy = self.cy + y * self.radius,
      vx = self.vx + x * SHOT_SPEED, vy = self.vy + y * SHOT_SPEED,
    })
  end
end
