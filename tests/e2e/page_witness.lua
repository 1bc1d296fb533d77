-- A LuaJIT client that joins a match, and reports how far right it sees a player go: ADDRESS CODE NAME DISTANCE

local ffi = require "ffi"
local tickbox = require "tickbox"

ffi.cdef "int usleep(unsigned microseconds);"

local address, code, name, distance = arg[1], arg[2], arg[3], tonumber(arg[4])
local client = tickbox.connect { address = address, name = "Lua", match = code, timeout = 30 }
local deadline = os.time() + 60

local function next_x()
  while true do
    assert(client:update() ~= "closed", client:reason())
    assert(os.time() < deadline, "gave up waiting")
    ffi.C.usleep(8000)
    for entity in client:entities() do
      if entity.name == name then return entity.x end
    end
  end
end

io.stdout:setvbuf("line")
local start = next_x()
print("watching")
repeat until next_x() >= start + distance
print("moved")
client:close()
