-- A scenario's `expect` entries: their fields, and the checks that they stand for.
local failure = require("gasket_cli.base.failure")
local obtainable = require("gasket_cli.scenario.obtainable")
local rules = require("gasket_cli.base.rules")
local shape = require("gasket_cli.scenario.shape")
local text = require("gasket_cli.base.text")

local expect = {}

---One figure of a batch, and the range that it should be in.
---@class gasket_cli.Check
---@field kind "wins"|"defeated"|"duration"|"damage_share"|"attribute"
---@field line integer
---@field min? number
---@field max? number
---@field who? string
---@field fighters gasket_cli.Actor[] those whom `who` names
---@field ability? string
---@field attribute? string
---@field at? number

local MEASURES = { "wins", "defeated", "duration", "damage_share", "attributes" }

---@param range table
---@return any min
---@return any max
local function ends_of(range)
  return range.min or range[1], range.max or range[2]
end

---@param bound gasket_cli.Shape
---@param example string
---@return gasket_cli.Shape
local function range_of(bound, example)
  local wanted = "a range, as in " .. example .. ", or have a min or a max"
  return function(range, label, complain)
    local keys = type(range) == "table" and table.concat(text.sorted_keys(range), " ")
    local word = label:match('"(.*)"')
    if keys ~= "1 2" and keys ~= "max min" and keys ~= "min" and keys ~= "max" then
      return complain(label .. " must be " .. wanted, word)
    end
    for _, key in ipairs(text.sorted_keys(range)) do
      bound(range[key], "each end of " .. label, complain)
    end
    local min, max = ends_of(range)
    if type(min) == "number" and type(max) == "number" and min > max then
      complain(label .. " must have its lower end first", word)
    end
  end
end

local name = shape.typed("a name", "string")
local seconds = shape.range("seconds", 0, 86400)
local shares = range_of(shape.range("a share", 0, 1), "{ 0.55, 0.65 }")
local amounts = range_of(shape.range("a number", -1e15, 1e15), "{ 50, 80 }")
local by_name = shape.where("a table, as in { health = { 50, 80 } }", function(value)
  return type(value) == "table" and next(value) ~= nil and value[1] == nil
end)

local record = shape.record({
  name,
  wins = shares,
  defeated = shares,
  duration = range_of(seconds, "{ 60, 90 }"),
  damage_share = shares,
  ability = name,
  at = seconds,
  attributes = function(value, label, complain)
    by_name(value, label, complain)
    for _, key in ipairs(type(value) == "table" and text.sorted_keys(value) or {}) do
      if type(key) == "string" then
        amounts(value[key], '"' .. key .. '"', complain)
      end
    end
  end,
})

---@type gasket_cli.Shape
function expect.shape(fields, label, complain)
  if type(fields) ~= "table" then
    return complain('it takes one table, as in expect { "Party", wins = { 0.55, 0.65 } }')
  end
  record(fields, label, complain)
  local count = 0
  for _, measure in ipairs(MEASURES) do
    count = count + (fields[measure] ~= nil and 1 or 0)
    if fields[measure] ~= nil and measure ~= "duration" and fields[1] == nil then
      complain(('name whom it is about first, as in { "Aria", %s = ... }'):format(measure))
    end
  end
  if count == 0 then
    complain('it needs one of "wins", "defeated", "duration", "damage_share" and "attributes"')
  end
  for field, measure in pairs({ ability = "damage_share", at = "attributes" }) do
    if fields[field] ~= nil and fields[measure] == nil then
      complain(('"%s" is only for "%s"'):format(field, measure), field)
    end
  end
end

---@param fighters gasket_cli.Actor[]
---@param who string
---@return gasket_cli.Actor[] named one fighter or all of a `count`, or else a team
---@return gasket_cli.Actor[] team those on the team of that name
local function named(fighters, who)
  local own, team = {}, {}
  for _, fighter in ipairs(fighters) do
    own[#own + 1] = (fighter.name == who or fighter.entry.head == who) and fighter or nil
    team[#team + 1] = fighter.team == who and fighter or nil
  end
  return own[1] and own or team, team
end

---@param world gasket.World
---@param attribute any
---@return string|nil message
local function attribute_mistake(world, attribute)
  local unknown = rules.unknown(world, "attribute", tostring(attribute))
  local kind = not unknown and world:definition("attribute", attribute).type
  if kind == "string" or kind == "boolean" then
    return ('"%s" is not a number, so it has no mean'):format(attribute)
  end
  return unknown
end

---@param fields table
---@param fighters gasket_cli.Actor[]
---@return string|nil message why the entry cannot be about whom it names
local function subject_mistake(fields, fighters)
  local who = fields[1]
  local subjects, team = named(fighters, who)
  if not subjects[1] then
    local known = {}
    for _, fighter in ipairs(fighters) do
      known[fighter.name], known[fighter.team] = true, true
    end
    return failure.unknown("fighter or team", who, text.sorted_keys(known))
  elseif fields.wins and not team[1] then
    return ('only a team wins, and "%s" fights for "%s"'):format(who, subjects[1].team)
  elseif (fields.defeated or fields.attributes) and subjects[2] then
    return ('"%s" is several fighters; name one, such as "%s"'):format(who, subjects[1].name)
  elseif fields.at and fields.at < (subjects[1].entry.fields.joins or 0) then
    return ('"%s" has not joined by then'):format(who)
  elseif fields.damage_share and not fields.ability then
    local _, side = named(fighters, subjects[1].team --[[@as string]])
    return #side == #subjects
        and ('"%s" deals all of its team\'s damage; name one of several, or an "ability"'):format(
          who
        )
      or nil
  end
  return nil
end

---@param scenario gasket_cli.Scenario
---@param world gasket.World
---@param sources gasket_cli.Sources
---@param subjects gasket_cli.Actor[]
---@param ability string
---@return boolean
local function is_out_of_reach(scenario, world, sources, subjects, ability)
  local asked = {}
  for _, fighter in ipairs(subjects) do
    local entry = fighter.entry --[[@as gasket_cli.Entry]]
    local is_unknown = fighter.archetype and not world:definition("archetype", fighter.archetype)
    if
      not asked[entry]
      and (is_unknown or obtainable.credit(world, sources, scenario, entry, ability))
    then
      return false
    end
    asked[entry] = true
  end
  return subjects[1] ~= nil
end

---Lists a scenario's checks, and adds to its mistakes whatever they name wrongly.
---@param scenario gasket_cli.Scenario
---@param world gasket.World
---@param fighters gasket_cli.Actor[]
---@param time_limit number
---@param sources gasket_cli.Sources
---@return gasket_cli.Check[]
function expect.checks(scenario, world, fighters, time_limit, sources)
  local checks = {}
  for _, entry in ipairs(scenario:all("expect")) do
    local fields, complainer = entry.fields, scenario:complainer(entry)
    local function complain(message, word)
      return message and complainer(message, word)
    end
    local function add(kind, range, attribute)
      local min, max = ends_of(range)
      checks[#checks + 1] = {
        kind = kind,
        line = entry.line,
        min = min,
        max = max,
        who = kind ~= "duration" and fields[1] or nil,
        fighters = fields[1] and named(fighters, fields[1]) or {},
        ability = kind == "damage_share" and fields.ability or nil,
        attribute = attribute,
        at = attribute and fields.at,
      }
    end
    complain(fields[1] and subject_mistake(fields, fighters), fields[1])
    -- Damage that no ability caused is counted under its effect.
    if fields.ability and not world:definition("effect", fields.ability) then
      complain(rules.unknown(world, "ability", fields.ability), fields.ability)
    end
    if
      fields.ability
      and world:definition("ability", fields.ability)
      and is_out_of_reach(scenario, world, sources, named(fighters, fields[1]), fields.ability)
    then
      local message = '"%s" lacks "%s" and nothing grants it, so its share is always 0'
      complain(message:format(fields[1], fields.ability), fields.ability)
    end
    complain((fields.at or 0) > time_limit and '"at" is past the time limit', "at")
    for _, measure in ipairs(MEASURES) do
      if measure ~= "attributes" and fields[measure] then
        add(measure, fields[measure])
      end
    end
    for _, attribute in ipairs(text.sorted_keys(fields.attributes or {})) do
      complain(attribute_mistake(world, attribute), tostring(attribute))
      add("attribute", fields.attributes[attribute], attribute)
    end
  end
  return checks
end

return expect
