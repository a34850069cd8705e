-- A number to vary, and the values to give it: "Dragon.power=50..60:2" or "Dragon.power=1,2,5".
local overrides = require("gasket_cli.base.overrides")

local axis = {}

local MOST_VALUES, MOST_WHOLE_STEPS = 200, 20

---@class gasket_cli.Axis
---@field key string
---@field values number[] rising

---@class gasket_cli.Range
---@field key string
---@field from number
---@field to number
---@field step? number

---@param word string|nil
---@return number|nil
function axis.number(word)
  local override = overrides.parse("a.b=" .. (word or ""))
  return override and override.key == "a.b" and tonumber(override.value) or nil
end

---@param value number
---@return string digits without what sums of fractions leave behind
function axis.spell(value)
  return value == 0 and "0" or ("%.12g"):format(value)
end

---@param from number
---@param offset number
---@return number sum in which -0.3 and three tenths make 0
function axis.past(from, offset)
  local sum = from + offset
  return math.abs(sum) < math.abs(from) * 1e-12 and 0 or assert(tonumber(axis.spell(sum)))
end

---@param size number
---@return number power the greatest of ten that is no more than it
function axis.power_below(size)
  return 10 ^ math.floor(math.log(size) / math.log(10) + 1e-9)
end

---@param typed string
---@return string|nil key
---@return string values
local function split(typed)
  local key, rest = typed:match("^%s*(.-)%s*=([^=]*)$")
  return key and overrides.parse(key .. "=0") and key or nil, rest or ""
end

---@param typed string
---@return gasket_cli.Range|nil
function axis.range(typed)
  local key, rest = split(typed)
  local ends, step = rest:match("^(.-):(.*)$")
  local first, last = (ends or rest):match("^(.-)%.%.([^.].*)$")
  local from, to, size = axis.number(first), axis.number(last), axis.number(step)
  if
    key
    and from
    and to
    and from < to
    and to - from < math.huge
    and (not step or (size or 0) > 0)
  then
    return { key = key, from = from, to = to, step = size }
  end
  return nil
end

---@param range gasket_cli.Range
---@return number step 1 across a few whole numbers, else a round one that makes about ten
local function natural_step(range)
  local size = range.to - range.from
  if range.from % 1 == 0 and size % 1 == 0 and size > 1 and size <= MOST_WHOLE_STEPS then
    return 1
  end
  local power = axis.power_below(size / 10)
  return power
    * (size / power < 15 and 1 or size / power < 30 and 2 or size / power < 75 and 5 or 10)
end

---@param range gasket_cli.Range
---@param step number
---@return number[] values with both ends, cut short once there are too many for a sweep
function axis.values(range, step)
  local values = {}
  for index = 0, math.min(math.ceil((range.to - range.from) / step - 1e-9) - 1, MOST_VALUES) do
    values[index + 1] = axis.past(range.from, index * step)
  end
  values[#values + 1] = range.to
  return values
end

---@param typed string what follows --sweep
---@return gasket_cli.Axis|nil
---@return string|nil message
function axis.parse(typed)
  local key, rest = split(typed)
  local range, values = axis.range(typed), {}
  if range then
    values = axis.values(range, range.step or natural_step(range))
  else
    for word in (rest .. ","):gmatch("(.-),") do
      local value = axis.number(word)
      key = value and value > (values[#values] or -math.huge) and key or nil
      values[#values + 1] = value
    end
  end
  if not (key and values[2]) then
    local form =
      "--sweep takes rising numbers, as in Dragon.power=50..60, =50..60:2 or =1,2,5, not '%s'"
    return nil, form:format(typed)
  elseif #values > MOST_VALUES then
    return nil, ("--sweep %s has over %d values; take a longer step"):format(typed, MOST_VALUES)
  end
  return { key = key, values = values }
end

return axis
