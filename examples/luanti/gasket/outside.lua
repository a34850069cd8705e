-- What other mods set on a player directly becomes one more modifier, so neither undoes the other.
---@class luanti.Mod
local mod = ...
local outside = {}
mod.outside = outside

local KEY, STAGE = "other mods", 100

-- The engine's getters and setters, by the end of their names, and the field of each attribute.
local FIELDS = {
  physics_override = { speed = "speed", jump = "jump", gravity = "gravity" },
  properties = { max_health = "hp_max" },
}

---@param attribute string
---@return number
local function default(attribute)
  return attribute == "max_health" and core.PLAYER_MAX_HP_DEFAULT or 1
end

---@param body luanti.Body
---@param attribute string
function outside.apply(body, attribute)
  local entity, value = body.entity, body.outside[attribute]
  if value == default(attribute) then
    entity:remove_modifiers(KEY, attribute)
  elseif attribute == "max_health" then
    entity:set_modifier(KEY, { attribute, add = value - default(attribute) })
  elseif math.abs(value) < math.huge then
    entity:set_modifier(KEY, { attribute, multiply = value, stage = STAGE })
  end
end

---What the engine would hold without Gasket, now that a mod has changed it to `value`. A value
---that was worked out from one that the mod had read has our modifiers in it already.
---@param body luanti.Body
---@param attribute string
---@param value number
---@return number
local function without_ours(body, attribute, value)
  local written, old, before =
    body.written[attribute], body.outside[attribute], body.before[attribute]
  local neutral, has_read = default(attribute), written and body.writer
  -- A bed puts back what it found, and a sprint ends with the default.
  local earlier = before and before.written == value and before.outside
  local is_reset = value == neutral and old ~= neutral
  if not has_read or is_reset or body.writer == "hands back" and (earlier or value == neutral) then
    return earlier or value
  elseif attribute == "max_health" then
    return old + value - written
  elseif written == 0 then
    return earlier or value
  end
  local scaled = old * value / written
  -- The engine rounds to a float.
  return math.abs(scaled - neutral) < 1e-6 and neutral or scaled
end

---@param body luanti.Body
---@param attribute string
---@param value number What the engine holds now.
function outside.take(body, attribute, value)
  local written, old = body.written[attribute], body.outside[attribute]
  if value ~= written then
    body.outside[attribute] = without_ours(body, attribute, value)
    body.before[attribute] = written and { written = written, outside = old }
    body.written[attribute] = value
    outside.apply(body, attribute)
  end
end

local OWN_FILES = "@" .. core.get_modpath "gasket" .. "/"

---@param body? luanti.Body
---@param suffix string
---@return string? key For the file that has called a wrapper, if it is another mod's.
local function caller(body, suffix)
  local info = body and body.name and debug.getinfo(3, "S")
  return info and info.source:sub(1, #OWN_FILES) ~= OWN_FILES and suffix .. info.source or nil
end

---@param methods table<string, function>
---@param suffix string
local function wrap(methods, suffix)
  local get, set = methods["get_" .. suffix], methods["set_" .. suffix]
  methods["get_" .. suffix] = function(object)
    local values, body = get(object), mod.bodies.of(object)
    local key = caller(body, suffix)
    if body and key then
      body.reads[key] = values
    end
    return values
  end
  methods["set_" .. suffix] = function(object, given, ...)
    local body = mod.bodies.of(object)
    local key = caller(body, suffix)
    if not (body and key) then
      return set(object, given, ...)
    end
    -- Lowering hp_max runs the callbacks for health, which take it before `set` returns.
    local read = body.reads[key]
    body.writer = read and (read == given and "hands back" or "has read")
    set(object, given, ...)
    local values = get(object)
    for attribute, field in pairs(values and body.entity:valid() and FIELDS[suffix] or {}) do
      outside.take(body, attribute, values[field])
    end
    body.writer = nil
  end
end

local is_watching = false

---The engine has no callback for these calls. All objects share one table of methods.
---@param player luanti.Object
function outside.watch(player)
  for suffix in pairs(is_watching and {} or FIELDS) do
    wrap(getmetatable(player), suffix)
  end
  is_watching = true
end
