-- A game whose Lua state has one of everything. Twice a second it prints all that it holds.
local Stack = require "lib.stack"

local function counter()
  local count = 0
  return function() count = count + 1 end, function() return count end
end

local bump, read = counter()
local ring = { name = "ring", [1.5] = -0.0, [true] = math.mininteger, text = "a\0b" }
ring.next = { back = ring }
local held = { ring = ring, again = ring, stack = Stack.new(), visits = {}, timers = {}, floor = math.floor }
held.words = ("word "):rep(500):gmatch("%a+")
held.letters = utf8.codes("héllo")
held.step = pairs({ a = 1, b = 2 })
function string.shout(text) return text:upper() end

local function describe(value, seen)
  if type(value) == "function" or type(value) == "thread" then return type(value) end
  if type(value) == "userdata" then return "handle" end
  if type(value) ~= "table" then return (math.type(value) or "") .. tostring(value) end
  if seen[value] then return "#" .. seen[value] end
  seen.count = seen.count + 1
  seen[value] = seen.count
  local parts = { #value, describe(getmetatable(value), seen) }
  for key, item in pairs(value) do parts[#parts + 1] = describe(key, seen) .. "=" .. describe(item, seen) end
  return "{" .. table.concat(parts, ",") .. "}"
end

local function report(match)
  local text, sum = describe({ held, match.data }, { count = 0 }), 0
  for index = 1, #text do sum = (sum * 31 + text:byte(index)) % 1000000007 end
  print(sum, read(), math.random(1000), held.words(), held.step(), ("x"):shout(), held.floor(2.5))
end

local function drop_coin(match)
  local coin = match:spawn("coin", { x = math.random(380), y = math.random(180) })
  coin.data.born = read()
  held.stack:push(coin)
  held.timers[coin:every(0.3, function(_, self) self.data.born = self.data.born + 1 end)] = read()
  coin:after(1.1, function(_, self)
    held.last_born = self.data.born
    self:remove()
  end)
  local oldest = next(held.timers)
  if read() % 3 == 0 then oldest:cancel() end
  if match.time > 2 then held.timers[oldest] = nil end
end

return {
  name = "keepsake",
  world = { w = 400, h = 200 },
  round = { countdown = 0, restart = 600 },
  kinds = { player = { w = 20, h = 20, control = "top_down", speed = 200 }, coin = { w = 10, h = 10 } },
  objects = { { kind = "spawn", x = 100, y = 100 } },
  on = {
    enter = {
      playing = function(match)
        match.shared.board = { ticks = 0 }
        held.board, held.values = match.shared.board, match.shared
        match:every(0.25, drop_coin)
        match:every(0.5, report)
      end,
    },
    join = function(_, event)
      held.visits[event.player] = 0
      event.player.private.bag = { event.player.name }
    end,
    leave = function(_, event) held.visits[event.player] = nil end,
    tick = function(match)
      bump()
      held.board.ticks, held.values.count = read(), #held.stack
      for player, visits in pairs(held.visits) do held.visits[player] = visits + player.x // 50 end
      -- A coroutine that is under way for a part of each second, and one that has yet to start.
      if read() % 60 == 10 then held.job, held.next_job = held.next_job, nil end
      held.next_job = held.next_job or coroutine.wrap(function()
        for step = 1, 20 do coroutine.yield(step) end
      end)
      match.data.step = held.job and held.job()
      if not match.data.step then held.job = nil end
    end,
    message = function(match, event)
      if event.name == "score" then event.player.score = event.player.score + 1 end
      if event.name == "hold" then
        held.forever = coroutine.wrap(function() coroutine.yield() end)
        held.forever()
      end
      if event.name == "win" then match:finish(event.player) end
      match:send("heard")
    end,
  },
}
