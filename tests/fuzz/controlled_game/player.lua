return function(self, input, world)
  local state = self.state
  self.angle = self.angle + input.move_x * world.dt
  self.h = input:holding("crouch") and 6 or 12
  state.low = self.h < 12
  state.reload = math.max(state.reload - 1, 0)
  for _, crate in ipairs(world:area { x = self.cx, y = self.cy, radius = 20, kind = "crate" }) do
    crate:impulse(0, -9)
  end
  if input:pressed("fire") and state.reload == 0 then
    state.reload, state.heat = 2, state.heat * 1.1
    local hit = world:ray { x = self.cx, y = self.cy, dx = 99, dy = 0 }
    world:spawn("shot", { cx = self.cx, cy = self.cy, vx = input.aim_x * 200, angle = self.angle })
    world:emit("fired", { team = self.team, x = hit and hit.x })
  end
end
