-- Reading what a request asks for, and refusing it.
local text = require("gasket_cli.base.text")

local query = {}

---@param status integer
---@param message string
function query.refuse(status, message)
  error({ status = status, message = message })
end

local LARGEST = 2 ^ 53
local NUMBERS = { t = true, from = true, to = true, seconds = true }
-- The least and the most of each. One beyond them is brought within.
local WHOLE = {
  frame = { 1, LARGEST },
  near = { 1, LARGEST },
  id = { 0, LARGEST },
  event = { 0, LARGEST },
  offset = { 0, LARGEST },
  limit = { 1, 1000 },
  points = { 4, 10000 },
  buckets = { 1, 10000 },
  step = { -1000, 1000 },
}

---@param words table<string, string>
---@return table asked with numbers for what should be numbers, and nothing that is empty
function query.read(words)
  local asked = {}
  for name, word in pairs(words) do
    ---@type string|number, number[]|nil
    local value, range = word, WHOLE[name]
    if word ~= "" and (range or NUMBERS[name]) then
      local number = word:find("^[%d.eE+-]+$") and tonumber(word) or math.huge
      if math.abs(number) == math.huge or (range and number % 1 ~= 0) then
        query.refuse(400, ("%s must be a %s"):format(name, range and "whole number" or "number"))
      end
      value = range and math.floor(math.max(range[1], math.min(range[2], number))) or number
    end
    asked[name] = word ~= "" and value or nil
  end
  return asked
end

---@param asked table
---@param name string
---@return any
function query.need(asked, name)
  return asked[name] or query.refuse(400, name .. " is missing")
end

---@param index gasket_cli.Index
---@param asked table
---@return gasket_cli.Member
function query.member(index, asked)
  return index.roster.members[query.need(asked, "id")]
    or query.refuse(404, "there is no entity " .. text.number(asked.id)) --[[@as any]]
end

---@param index gasket_cli.Index
---@param asked table
---@return gasket_cli.Logged
function query.event(index, asked)
  local event = index.log:event(query.need(asked, "event"))
  return event and (event.ordinal > 0 or event.sort.kind == "death") and event
    or query.refuse(404, "there is no event " .. text.number(asked.event)) --[[@as any]]
end

---@param search string|nil
---@return string[]
function query.words(search)
  local words, seen = {}, {}
  for word in text.lower(search or ""):gmatch("[^ \t]+") do
    words[#words + 1], seen[word] = not seen[word] and word or nil, true
  end
  return words
end

return query
