-- Whether a fighter has an ability or could come by it, and what its damage could be counted under.
local scripts = require("gasket_cli.base.scripts")

local obtainable = {}

---@param list any a name, or a list of names and grants
---@param ability string
---@return boolean
local function lists(list, ability)
  for _, item in ipairs(type(list) == "table" and list or { list }) do
    if (type(item) == "table" and item[1] or item) == ability then
      return true
    end
  end
  return false
end

---@param world gasket.World
---@param name string|nil an archetype's
---@param ability string
---@return boolean
local function inherits(world, name, ability)
  local archetype = name and world:definition("archetype", name)
  if not archetype then
    return false
  end
  return lists(archetype.abilities, ability) or inherits(world, archetype.extends, ability)
end

---@type table<gasket_cli.Sources, table<string, gasket_cli.Call[]>>
local calls_by_file = setmetatable({}, { __mode = "k" })

---@param sources gasket_cli.Sources
---@param path string
---@return gasket_cli.Call[]
local function calls_in(sources, path)
  local known = calls_by_file[sources] or {}
  if not known[path] then
    calls_by_file[sources], known[path] = known, {}
    for name, source in pairs(sources:scripts(path)) do
      scripts.find_calls(known[path], name, source)
    end
  end
  return known[path]
end

---@param world gasket.World
---@param sources gasket_cli.Sources
---@param scenario string its path
---@param fits fun(call: gasket_cli.Call): boolean
---@return boolean
local function any_call(world, sources, scenario, fits)
  local paths = world:rule_files()
  paths[#paths + 1] = scenario
  for _, path in ipairs(paths) do
    for _, call in ipairs(calls_in(sources, path)) do
      if fits(call) then
        return true
      end
    end
  end
  return false
end

---@param world gasket.World
---@param sources gasket_cli.Sources
---@param fighter gasket_cli.Entry
---@param ability string
---@return boolean
function obtainable.ability(world, sources, fighter, ability)
  local fields = fighter.fields
  if lists(fields.abilities, ability) or inherits(world, fields.archetype, ability) then
    return true
  end
  for _, effect in ipairs(world:definitions("effect")) do
    if lists(effect.abilities, ability) then
      return true
    end
  end
  return any_call(world, sources, fighter.file, function(call)
    -- A fighter can come back as a new entity, of another archetype.
    return call.method == "grant" and (call.name or ability) == ability
      or call.method == "spawn" and (not call.name or inherits(world, call.name, ability))
  end)
end

local NOT_EFFECTS = { name = true, abilities = true, data = true }

---@param value any
---@param effect string
---@param depth integer
---@return boolean
local function mentions(value, effect, depth)
  for key, inner in pairs(type(value) == "table" and depth > 0 and value or {}) do
    if not NOT_EFFECTS[key] and mentions(inner, effect, depth - 1) then
      return true
    end
  end
  return value == effect
end

local APPLYING = { apply = true, hold = true, prepare = true }

---Whether an effect could land with no cast behind it.
---@param world gasket.World
---@param sources gasket_cli.Sources
---@param scenario gasket_cli.Scenario
---@param effect string
---@return boolean
local function lands_uncast(world, sources, scenario, effect)
  for _, entry in ipairs(scenario.entries) do
    if entry.fields.apply == effect or lists(entry.fields.effects, effect) then
      return true
    end
  end
  for _, kind in ipairs({ "attribute", "effect", "archetype", "missile" }) do
    if mentions(world:definitions(kind), effect, 5) then
      return true
    end
  end
  return any_call(world, sources, scenario.path, function(call)
    return APPLYING[call.method] and not call.is_by_cast and (call.name or effect) == effect
      or false
  end)
end

---Whether any damage of a fighter's could be counted under an ability's name. A summon's counts
---for its owner, and what no ability caused is counted under its effect.
---@param world gasket.World
---@param sources gasket_cli.Sources
---@param scenario gasket_cli.Scenario
---@param fighter gasket_cli.Entry
---@param name string
---@return boolean
function obtainable.credit(world, sources, scenario, fighter, name)
  return obtainable.ability(world, sources, fighter, name)
    or any_call(world, sources, scenario.path, function(call)
      return call.method == "summon" and (not call.name or inherits(world, call.name, name))
    end)
    or world:definition("effect", name) ~= nil and lands_uncast(world, sources, scenario, name)
end

return obtainable
