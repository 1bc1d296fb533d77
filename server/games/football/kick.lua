-- The player's controller. The server and the player's own client both run it, so the ball leaves at once.

local KICK_SPEED = 400
local KICK_REACH = 24 -- from the player's centre to the ball's edge

return function(self, input, world)
  local ball = input:pressed("kick") and world:area { x = self.cx, y = self.cy, radius = KICK_REACH, kind = "ball" }[1]
  self.state.kicked = ball and true or false
  if not ball then return end
  local dx, dy = ball.cx - self.cx, ball.cy - self.cy
  local distance = math.max(math.sqrt(dx * dx + dy * dy), 0.001)
  ball:impulse(dx / distance * KICK_SPEED, dy / distance * KICK_SPEED)
end
