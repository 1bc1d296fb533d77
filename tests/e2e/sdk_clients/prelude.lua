-- What the tests' LuaJIT scripts share.
-- luacheck: std luajit, globals tickbox wait_until wait_for_event join fails same

local ffi = require "ffi"
ffi.cdef "int usleep(unsigned microseconds);"

tickbox = require "tickbox"

-- Updates the clients until the condition gives a value, and returns that.
function wait_until(condition, ...)
  local deadline = os.time() + 30
  repeat
    for _, client in ipairs { ... } do client:update() end
    local value = condition()
    if value then return value end
    ffi.C.usleep(2000)
  until os.time() > deadline
  error("gave up waiting: " .. ((...):reason() or (...):status()), 2)
end

function wait_for_event(type, client)
  return wait_until(function()
    for event in client:events() do
      if event.type == type then return event end
    end
  end, client)
end

function join(options)
  local client = tickbox.connect(options)
  wait_until(function() return client:status() == "connected" end, client)
  return client
end

-- Asserts that a call raises an error with this text, and blames the script.
function fails(text, call)
  local succeeded, message = pcall(call)
  assert(not succeeded, "no error; expected: " .. text)
  assert(message:find(text, 1, true) and message:find("^stdin:%d+: tickbox: "), message)
end

function same(found, expected, path)
  path = path or "the value"
  if type(found) ~= "table" or type(expected) ~= "table" then
    return assert(found == expected, ("%s is %s, not %s"):format(path, tostring(found), tostring(expected)))
  end
  for key in pairs(found) do same(found[key], expected[key], path .. "." .. key) end
  for key in pairs(expected) do same(found[key], expected[key], path .. "." .. key) end
end
