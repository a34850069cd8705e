-- A seeded generator for property tests, with the same sequence on every Lua version.
local MODULUS = 2147483647

local Random = {}
Random.__index = Random

-- A whole number from low to high, both included.
function Random:integer(low, high)
  self.state = self.state * 48271 % MODULUS
  return low + math.floor(self.state / MODULUS * (high - low + 1))
end

function Random:pick(list)
  return list[self:integer(1, #list)]
end

function Random:shuffle(list)
  for index = #list, 2, -1 do
    local other = self:integer(1, index)
    list[index], list[other] = list[other], list[index]
  end
  return list
end

return function(seed)
  return setmetatable({ state = (seed * 7919 + 104729) % MODULUS }, Random)
end
