-- Turns, thrusts and fires. Its state also records what must be the same in every build of Lua, so that any
-- difference is a misprediction.

-- Each goes as deep as Lua allows, or nearly, by a different path through C.
local DEPTHS = {
  function() local function dive() return assert(pcall(dive)) end dive() end,
  function() local function dive() return (("x"):gsub(".", dive)) end dive() end,
  function() local function dive() table.sort({ 1, 2 }, dive) end dive() end,
  function() local function dive() return xpcall(error, dive) and 1 or error() end dive() end,
  function() return ("a"):rep(300):match(("a?"):rep(300) .. ("(a-)"):rep(40)) end,
}
local survived = 0
for _, dive in ipairs(DEPTHS) do
  if not pcall(dive) then survived = survived + 1 end
end

-- More errors than the stack would have room for, if each left a frame on it.
for _ = 1, 20000 do pcall(error) end

local function digest_of(x)
  local digest = 0
  for _, value in ipairs { math.sin(x), math.cos(x * 1e3), math.tan(x), math.asin(x % 1), math.acos(x % 1),
                           math.atan(x, 3 - x), math.exp(x % 40 - 20), math.log(x), math.log(x, 10), math.sqrt(x),
                           math.fmod(x * x, 0.7), tonumber(("%.14g"):format(x / 7)) } do
    digest = (digest * 31 + string.unpack("i8", string.pack("d", value))) % 1000000007
  end
  return digest
end

return function(self, input, world)
  local state = self.state
  state.ticks, state.survived = state.ticks + 1, survived
  state.digest = digest_of(state.ticks * 0.37)
  if not pcall(error, "on purpose") then state.caught = state.caught + 1 end

  self.angle = self.angle + input.move_x * 4 * world.dt
  state.thrusting = input.move_y < 0
  local x, y = math.cos(self.angle), math.sin(self.angle)
  if state.thrusting then self.vx, self.vy = self.vx + x * 5, self.vy + y * 5 end
  self.vx, self.vy = self.vx * 0.97, self.vy * 0.97
  if input:holding("fire") and state.ticks % 15 == 0 then
    world:spawn("shot", { cx = self.cx, cy = self.cy, vx = x * 500, vy = y * 500 })
  end
end
