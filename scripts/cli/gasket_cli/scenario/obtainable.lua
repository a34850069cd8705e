-- Whether a fighter has an ability, or could come by it.
local scripts = require("gasket_cli.base.scripts")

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
---@param fighter gasket_cli.Entry
---@param ability string
---@return boolean
return function(world, sources, fighter, ability)
  local fields = fighter.fields
  if lists(fields.abilities, ability) or inherits(world, fields.archetype, ability) then
    return true
  end
  for _, effect in ipairs(world:definitions("effect")) do
    if lists(effect.abilities, ability) then
      return true
    end
  end
  local paths = world:rule_files()
  paths[#paths + 1] = fighter.file
  for _, path in ipairs(paths) do
    for _, call in ipairs(calls_in(sources, path)) do
      -- A fighter can come back as a new entity, of another archetype.
      local gives = call.method == "grant" and (call.name or ability) == ability
        or call.method == "spawn" and (not call.name or inherits(world, call.name, ability))
      if gives then
        return true
      end
    end
  end
  return false
end
