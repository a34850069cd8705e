-- JSON through dkjson, made the same on every VM: sorted keys, whole numbers without ".0".
local dkjson = require("dkjson")
local output = require("gasket_cli.base.output")
local text = require("gasket_cli.base.text")

local json = {}

local OBJECT = {}

---Marks a table as an object even when it is empty.
---@generic T: table
---@param map T
---@return T
function json.object(map)
  return setmetatable(map, OBJECT)
end

local NUMBER = {
  __tojson = function(self)
    local number = self[1]
    if number ~= number or math.abs(number) == math.huge then
      return "null"
    elseif number % 1 == 0 then
      return math.abs(number) < 2 ^ 63 and text.number(number) or ("%.17g"):format(number)
    end
    return ("%.14g"):format(number)
  end,
}

---@param value any
---@return any
local function prepare(value)
  if type(value) == "number" then
    -- Boxing also stops dkjson from taking a number under the key "n" for a list's length.
    return setmetatable({ value }, NUMBER)
  elseif type(value) ~= "table" then
    return value
  end
  local copy = {}
  for key, member in pairs(value) do
    copy[key] = prepare(member)
  end
  if value[1] == nil and (next(value) ~= nil or getmetatable(value) == OBJECT) then
    setmetatable(copy, { __jsontype = "object", __jsonorder = text.sorted_keys(value) })
  end
  return copy
end

---@param value table
---@return string line
function json.encode(value)
  return dkjson.encode(prepare(value)) --[[@as string]]
end

---@param value table
function json.print(value)
  output.write(text.valid_utf8(dkjson.encode(prepare(value), { indent = true })), "\n")
end

---@param source string
---@return table|nil value nil unless it is a JSON object or array
function json.decode(source)
  local ok, value = pcall(dkjson.decode, source, 1, nil, nil, nil)
  return ok and type(value) == "table" and value or nil
end

return json
