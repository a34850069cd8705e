-- Small checkers from which the scenario's schema is built.
local failure = require("gasket_cli.base.failure")
local text = require("gasket_cli.base.text")

local shape = {}

---Reports a mistake; `word` is what to look for in the source, to find its line.
---@alias gasket_cli.Complain fun(message: string, word?: string)
---@alias gasket_cli.Shape fun(value: any, label: string, complain: gasket_cli.Complain)

---@param value any
---@return string
local function show(value)
  if type(value) == "string" then
    return '"' .. value .. '"'
  elseif type(value) == "number" or type(value) == "boolean" or value == nil then
    return value ~= value and "NaN" or tostring(value)
  end
  return "a " .. type(value)
end

---@param wanted string
---@param accepts fun(value: any): boolean
---@return gasket_cli.Shape
function shape.where(wanted, accepts)
  return function(value, label, complain)
    if not accepts(value) then
      complain(label .. " must be " .. wanted .. ", not " .. show(value), label:match('"(.*)"'))
    end
  end
end

---@param wanted string
---@param ... string Lua types
---@return gasket_cli.Shape
function shape.typed(wanted, ...)
  local types = " " .. table.concat({ ... }, " ") .. " "
  return shape.where(wanted, function(value)
    return value ~= "" and types:find(" " .. type(value) .. " ", 1, true) ~= nil
  end)
end

---@param noun string
---@param low number
---@param high number
---@param whole? boolean
---@return gasket_cli.Shape
function shape.range(noun, low, high, whole)
  local wanted = ("%s from %s to %s"):format(noun, text.number(low), text.number(high))
  return shape.where(wanted, function(value)
    local within = type(value) == "number" and value >= low and value <= high
    return within and (not whole or value == math.floor(value))
  end)
end

local a_table = shape.typed("a table", "table")
local a_list = shape.where("a list, as in { first, second }", function(value)
  return type(value) == "table" and #text.sorted_keys(value) == #value
end)

---@param member gasket_cli.Shape
---@return gasket_cli.Shape
function shape.list(member)
  return function(value, label, complain)
    a_list(value, label, complain)
    for index, item in ipairs(type(value) == "table" and value or {}) do
      member(item, ("entry %d of %s"):format(index, label), complain)
    end
  end
end

---@param fields table<string|integer, gasket_cli.Shape>
---@param required? table<string|integer, string> what to say when a field is missing
---@return gasket_cli.Shape
function shape.record(fields, required)
  local names = {}
  for _, name in ipairs(text.sorted_keys(fields)) do
    names[#names + 1] = type(name) == "string" and name or nil
  end
  return function(value, label, complain)
    if type(value) ~= "table" then
      return a_table(value, label, complain)
    end
    for _, key in ipairs(text.sorted_keys(value)) do
      if fields[key] then
        local field = type(key) == "string" and '"' .. key .. '"' or "the name in " .. label
        fields[key](value[key], field, complain)
      elseif type(key) == "string" then
        complain(failure.unknown("field", key, names), key)
      else
        local word = type(value[key]) == "string" and value[key] or nil
        complain(show(value[key]) .. " needs a field name before it", word)
      end
    end
    for _, key in ipairs(text.sorted_keys(required or {})) do
      if required and value[key] == nil then
        complain(required[key])
      end
    end
  end
end

return shape
