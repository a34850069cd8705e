-- Loading a world's rules, and questions about them that several commands ask.
local failure = require("gasket_cli.base.failure")
local files = require("gasket_cli.base.files")
local kinds = require("gasket_cli.base.kinds")
local overrides = require("gasket_cli.base.overrides")

local rules = {}

rules.is_scenario = kinds.is_scenario

---@param lines string[]
---@return gasket_cli.Mistake[]
local function findings(lines)
  local list = {}
  for index, line in ipairs(lines) do
    list[index] = failure.parse(line)
  end
  return list
end

---@param report table what a load or a reload returned
---@return gasket_cli.Mistake[]
function rules.warnings(report)
  return findings(report.warnings)
end

---Loads a rule file, or raises its mistakes.
---@param world gasket.World|gasket.Rules
---@param path string
---@param set? gasket_cli.Override[]
---@return gasket_cli.Mistake[] warnings
---@return gasket_cli.Mistake[] skipped the rows of sheets that are switched off
function rules.load(world, path, set)
  local verify = overrides.attach(world, set)
  local report, message, mistakes = world:load_rules(path)
  if not report then
    if failure.is_interrupt(message) then
      error(message, 0)
    end
    kinds.expect(path, files.read(path), "a rule file")
    verify(mistakes or {})
    failure.raise_all(mistakes or { failure.parse(message, path) })
  end
  verify()
  ---@cast report table
  return findings(report.warnings), findings(report.skipped)
end

---@param world gasket.World
---@param kind string
---@return string[]
function rules.names(world, kind)
  local names = {}
  for index, definition in ipairs(world:definitions(kind)) do
    names[index] = definition.name
  end
  return names
end

---@param world gasket.World
---@param kind string
---@param name string
---@return string|nil message nil if it is defined
function rules.unknown(world, kind, name)
  if world:definition(kind, name) then
    return nil
  end
  return failure.unknown(kind, name, rules.names(world, kind))
end

---An attribute's bound as it stands for one entity.
---@param definition table|nil the attribute's
---@param entity gasket.Entity
---@param which "min"|"max"
---@return number|nil
function rules.bound(definition, entity, which)
  local bound = definition and definition[which]
  return type(bound) == "string" and entity:get(bound) or bound
end

---@param value any
---@param min any
---@param max any
---@return "min"|"max"|nil bound one that is a number, and that the value is past
function rules.passed_bound(value, min, max)
  if type(value) ~= "number" then
    return nil
  end
  return type(min) == "number" and value < min and "min"
    or type(max) == "number" and value > max and "max"
    or nil
end

---@param entity gasket.Entity
---@return number[]|nil point x, y and z
function rules.position(entity)
  return entity:valid() and entity:position() and { entity:position() } or nil
end

---Whether a hit's two ends are at war. Those on no team may be anything to each other.
---@param hit gasket.Hit
---@return boolean
function rules.is_between_enemies(hit)
  local from, to = hit.credit, hit.target
  return from ~= nil
    and from ~= to
    and from:valid()
    and to:valid()
    and from.team ~= nil
    and to.team ~= nil
    and from:relation(to) == "enemy"
end

return rules
