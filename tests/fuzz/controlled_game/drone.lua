return function(self, _, world)
  self.state.lit = not world:blocked { x = self.x, y = self.y + 30, w = 6, h = 6 }
  self.vy = math.sin(self.x) * 20
end
