local Stack = {}
Stack.__index = Stack
Stack.__len = function(self) return self.size end

function Stack.new() return setmetatable({ size = 0, items = {} }, Stack) end

function Stack:push(item)
  self.size = self.size % 7 + 1
  self.items[self.size] = item
end

return Stack
