-- One number for all that was counted in a fight, by which variants that play alike are found.
local text = require("gasket_cli.base.text")

-- Its square is still exact in a double, and so is the sum of millions of digests.
local PRIME = 67108859

---@param digest number
---@param number number a whole one
---@return number digest not linear, so that changes on two seeds do not cancel in a sum
local function mix(digest, number)
  local sum = (digest + number % PRIME) % PRIME
  return (sum * (sum + 12345) + digest) % PRIME
end

---@param digest number
---@param value any
---@return number
local function take_in(digest, value)
  if type(value) == "table" then
    for _, key in ipairs(text.sorted_keys(value)) do
      digest = take_in(mix(digest, #tostring(key)), value[key])
    end
  elseif type(value) == "number" and math.abs(value) < 1e300 then
    local millionths = value * 1e6 + 0.5
    digest = mix(digest, millionths - millionths % 1)
  elseif type(value) == "string" then
    for index = 1, #value do
      digest = mix(digest, value:byte(index))
    end
  end
  return digest
end

---@param fight gasket_cli.Fight one that has been played
---@return number
return function(fight)
  return take_in(take_in(mix(0.0, fight.seed), fight.outcome), fight.stats.actors)
end
