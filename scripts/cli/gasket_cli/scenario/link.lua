-- Lists a scenario's fighters, and checks its names against them and against the rules.
local failure = require("gasket_cli.base.failure")
local obtainable = require("gasket_cli.scenario.obtainable")
local rules = require("gasket_cli.base.rules")
local schema = require("gasket_cli.scenario.schema")
local target_words = require("gasket_cli.scenario.target_words")
local text = require("gasket_cli.base.text")

local link = {}

---@param entry gasket_cli.Entry a fighter's
---@return string[] names one for each of its `count`
local function names_of(entry)
  local count, names = entry.fields.count or 1, {}
  for index = 1, count do
    names[index] = count == 1 and entry.head or ("%s %d"):format(entry.head, index)
  end
  return names
end

---Where one of a `count` enters: they stand in a square, row by row, around their position.
---@param fields table a fighter's
---@param index integer
---@return number[]|nil
local function start_of(fields, index)
  local middle, count, spacing = fields.position, fields.count or 1, fields.spacing or 1
  local columns = math.ceil(math.sqrt(count))
  local rows = math.ceil(count / columns)
  return middle
    and {
      (middle.x or middle[1]) + ((index - 1) % columns - (columns - 1) / 2) * spacing,
      (middle.y or middle[2]) + (math.floor((index - 1) / columns) - (rows - 1) / 2) * spacing,
      middle.z or middle[3] or 0,
    }
end

---@param scenario gasket_cli.Scenario
local function refuse_too_many(scenario)
  local total = 0
  for _, entry in ipairs(scenario:all("fighter")) do
    total = total + (entry.fields.count or 1)
    if total > schema.MOST_FIGHTERS then
      local message = ("a scenario can have at most %d fighters"):format(schema.MOST_FIGHTERS)
      scenario:complainer(entry)(message)
      scenario:raise_mistakes()
    end
  end
end

---@param scenario gasket_cli.Scenario
---@param world gasket.World
---@return gasket_cli.Actor[] fighters
---@return string[] teams in order of first mention
function link.roster(scenario, world)
  refuse_too_many(scenario)
  local fighters, teams, team_numbers, lines = {}, {}, {}, {}
  for _, entry in ipairs(scenario:all("fighter")) do
    local complain, fields = scenario:complainer(entry), entry.fields
    local archetype = fields.archetype and world:definition("archetype", fields.archetype)
    local team = fields.team or archetype and archetype.team or entry.head
    if not team_numbers[team] then
      teams[#teams + 1] = team
      team_numbers[team] = #teams
    end
    for index, name in ipairs(names_of(entry)) do
      if lines[name] then
        complain(('"%s" is already a fighter, on line %d'):format(name, lines[name]))
      elseif target_words[name] then
        complain("that word picks a target in plans; choose another name")
      end
      lines[name] = entry.line
      fighters[#fighters + 1] = {
        name = name,
        number = #fighters + 1,
        archetype = fields.archetype,
        start = start_of(fields, index),
        team = team,
        side = team,
        team_number = team_numbers[team],
        entry = entry,
      }
    end
  end
  return fighters, teams
end

---@class gasket_cli.Linker
---@field world gasket.World
---@field fighters table<string, boolean> by name
---@field sources gasket_cli.Sources
---@field entry gasket_cli.Entry
---@field weighs boolean
---@field complain gasket_cli.Complain
local Linker = {}
Linker.__index = Linker

---@param kind string
---@param item any a name, a table that starts with one, or nil
function Linker:defined(kind, item)
  local name = type(item) == "table" and item[1] or item
  local message = type(name) == "string" and rules.unknown(self.world, kind, name)
  if message then
    self.complain(message, name)
  end
end

---@param kind string
---@param items table|nil names in a list, or as keys
function Linker:all_defined(kind, items)
  for _, key in ipairs(text.sorted_keys(items or {})) do
    self:defined(kind, type(key) == "string" and key or (items or {})[key])
  end
end

---@param what "target"|"fighter"
---@param name any
function Linker:party(what, name)
  local word = what == "target" and target_words[name]
  self.weighs = self.weighs or (word and word.pick == "weakest") or false
  if type(name) ~= "string" or word or self.fighters[name] then
    return
  end
  local known = what == "target" and text.sorted_keys(target_words) or {}
  for _, fighter in ipairs(text.sorted_keys(self.fighters)) do
    known[#known + 1] = fighter
  end
  self.complain(failure.unknown(what, name, known), name)
end

---@param fields table
function Linker:scenario(fields)
  self:defined("attribute", fields.health)
  self:defined("attribute", fields.damage)
  self:all_defined("attribute", fields.show)
  local health = self.world:definition("attribute", fields.health or "health")
  if health and (health.type == "string" or health.type == "boolean") then
    self.complain(
      ('"%s" is not a number, so it cannot be the health'):format(health.name),
      "health"
    )
  end
  for _, name in ipairs(fields.hide or {}) do
    if
      not self.world:definition("ability", name) and not self.world:definition("attribute", name)
    then
      self:defined("effect", name)
    end
  end
end

---@param ability string|nil
---@param target any
function Linker:aim(ability, target)
  local definition = ability and self.world:definition("ability", ability)
  self:party("target", target or (definition and definition.target == "ally" and "weakest_ally"))
end

---@param ability string a step's
function Linker:owned(ability)
  local world, archetype = self.world, self.entry.fields.archetype
  local is_known = world:definition("ability", ability)
    and (not archetype or world:definition("archetype", archetype))
  if is_known and not obtainable.ability(world, self.sources, self.entry, ability) then
    local message =
      'its plan has "%s", which it lacks and nothing grants; add that to its abilities'
    self.complain(message:format(ability), ability)
  end
end

---@param fields table
function Linker:legs(fields)
  for _, field in ipairs({ "speed", "spacing", "keep_distance" }) do
    local needed = field == "keep_distance" and "speed" or "position"
    if fields[field] and not fields[needed] then
      self.complain(('"%s" needs a "%s"'):format(field, needed), field)
    end
  end
  self:defined("attribute", fields.speed)
  local speed = type(fields.speed) == "string" and self.world:definition("attribute", fields.speed)
  if speed and (speed.type == "string" or speed.type == "boolean") then
    self.complain(('"%s" is not a number, so it cannot be the speed'):format(speed.name), "speed")
  end
end

---@param fields table
function Linker:fighter(fields)
  self:legs(fields)
  self:defined("archetype", fields.archetype)
  self:all_defined("attribute", fields.attributes)
  self:all_defined("ability", fields.abilities)
  self:all_defined("effect", fields.effects)
  for _, step in ipairs(fields.plan or {}) do
    self:defined("ability", step)
    local full = type(step) == "table" and step or { step }
    self:aim(full[1], full.target)
    self:owned(full[1])
    if full.range and not fields.position then
      self.complain('"range" needs the fighter to have a "position"', "range")
    end
  end
end

---@param fields table
function Linker:at(fields)
  self:party("fighter", fields[1])
  self:aim(fields.cast, fields.target)
  self:defined("ability", fields.cast)
  self:defined("effect", fields.apply)
end

---Adds every unknown name to the scenario's mistakes.
---@param scenario gasket_cli.Scenario
---@param world gasket.World
---@param fighters gasket_cli.Actor[]
---@param sources gasket_cli.Sources
---@return boolean weighs whether anything is aimed at the weakest
function link.check(scenario, world, fighters, sources)
  local linker =
    setmetatable({ world = world, sources = sources, fighters = {}, weighs = false }, Linker)
  for _, fighter in ipairs(fighters) do
    linker.fighters[fighter.name] = true
  end
  for _, entry in ipairs(scenario.entries) do
    linker.entry, linker.complain = entry, scenario:complainer(entry)
    if entry.kind ~= "expect" then
      linker[entry.kind](linker, entry.fields)
    end
  end
  return linker.weighs
end

return link
