-- As much work as a ship that turns and fires, but it moves at the arena's speed and spawns nothing.
return function(self, input, world)
  self.angle = self.angle + input.move_x * 4 * world.dt
  self.state.thrusting = input.move_y < 0
  local x, y = math.cos(self.angle), math.sin(self.angle)
  self.vx, self.vy = input.move_x * 200, input.move_y * 200
  self.state.reload = math.max(self.state.reload - 1, 0)
  if input:holding("fire") and self.state.reload == 0 then
    self.state.reload = 15
    self.vx, self.vy = self.vx - x * 5, self.vy - y * 5
  end
end
