-- Where each fighter's starting numbers come from, and what keeps a changed one from counting.
local failure = require("gasket_cli.base.failure")
local guard = require("gasket_cli.scenario.guard")
local loadout = require("gasket_cli.scenario.loadout")
local rules = require("gasket_cli.base.rules")
local text = require("gasket_cli.base.text")

local starts = {}

local LEVEL = "level"

---@param value any
---@return string
local function spell(value)
  return type(value) == "number" and ("%.12g"):format(value) or tostring(value)
end

---@param world gasket.World
---@param entry gasket_cli.Entry a fighter's
---@return table<string, { from: string, value: any }[]> givers by attribute, the winner first
local function givers_of(world, entry)
  local givers = {}
  local function add(name, from, value)
    if type(name) == "string" and value ~= nil then
      givers[name] = givers[name] or {}
      table.insert(givers[name], { from = from, value = value })
    end
  end
  ---@type table|nil, string
  local fields, from = entry.fields, ('fighter "%s"'):format(entry.head)
  while fields do
    for name, value in pairs(type(fields.attributes) == "table" and fields.attributes or {}) do
      add(name, from, value)
    end
    add(LEVEL, from, fields.level)
    local parent = fields.archetype or fields.extends
    fields, from =
      parent and world:definition("archetype", parent), ('archetype "%s"'):format(parent or "")
  end
  for _, attribute in ipairs(world:definitions("attribute")) do
    add(attribute.name, ('attribute "%s"'):format(attribute.name), attribute.base)
  end
  return givers
end

---@param fight gasket_cli.Fight one that will not be played
---@param entry gasket_cli.Entry
---@return gasket.Entity|nil entity as the fighter enters
local function stand_in(fight, entry)
  local fields, entity = entry.fields, nil
  -- The fight itself reports what goes wrong here.
  failure.catch(function()
    guard.call(entry, function()
      entity = fight.world:spawn(fields.archetype, loadout(fields))
    end)
  end)
  return entity and entity:valid() and entity or nil
end

---@class gasket_cli.Start
---@field givers table<string, { from: string, value: any }[]>
---@field cuts table<string, string> by attribute, the bound that its base is past

---@param fight gasket_cli.Fight one that will not be played
---@return table<string, gasket_cli.Start> by fighter
function starts.of(fight)
  local found = {}
  fight.world:on("error", function() end)
  for _, entry in ipairs(fight.scenario:all("fighter")) do
    local start, entity =
      { givers = givers_of(fight.world, entry), cuts = {} }, stand_in(fight, entry)
    for name, givers in pairs(start.givers) do
      local definition = fight.world:definition("attribute", name)
      if entity and definition and entity:has_attribute(name) then
        local bounds = {
          min = rules.bound(definition, entity, "min"),
          max = rules.bound(definition, entity, "max"),
        }
        local bound = rules.passed_bound(givers[1].value, bounds.min, bounds.max)
        start.cuts[name] = bound
          and ("%s's %s is held to its %s of %s%s"):format(
            entry.head,
            name,
            bound,
            spell(bounds[bound]),
            type(definition[bound]) == "string" and " (" .. definition[bound] .. ")" or ""
          )
      end
    end
    found[entry.head] = start
  end
  return found
end

---@param givers { from: string, value: any }[]|nil
---@param giver { from: string, value: any }
---@return boolean
local function is_new(givers, giver)
  for _, old in ipairs(givers or {}) do
    if old.from == giver.from then
      return old.value ~= giver.value
    end
  end
  return true
end

---What keeps the changes between two versions of a scenario from counting in full.
---@param before table<string, gasket_cli.Start>
---@param after table<string, gasket_cli.Start>
---@return string[] causes
function starts.hindrances(before, after)
  local causes, seen = {}, {}
  for _, fighter in ipairs(text.sorted_keys(after)) do
    local old, new = before[fighter] or { givers = {}, cuts = {} }, after[fighter]
    for _, name in ipairs(text.sorted_keys(new.givers)) do
      local givers = new.givers[name]
      local is_changed = is_new(old.givers[name], givers[1])
      if new.cuts[name] and (is_changed or new.cuts[name] ~= old.cuts[name]) then
        causes[#causes + 1] = new.cuts[name]
      end
      for index = 2, is_changed and 0 or #givers do
        if is_new(old.givers[name], givers[index]) then
          local form = "%s has its own %s, %s, which overrides that of %s"
          local cause =
            form:format(givers[1].from, name, spell(givers[1].value), givers[index].from)
          causes[#causes + 1] = not seen[cause] and cause or nil
          seen[cause] = true
        end
      end
    end
  end
  return causes
end

---@param fight gasket_cli.Fight
---@return gasket_cli.Mistake[] warnings its own, and what hinders its --set
function starts.warnings(fight)
  local warnings = {}
  for index, warning in ipairs(fight.warnings) do
    warnings[index] = warning
  end
  if fight.set then
    -- The files may load only with the changes.
    local plain = failure.catch(fight.understudy)
    local changed = starts.of(fight.understudy(fight.overrides))
    for _, cause in ipairs(starts.hindrances(plain and starts.of(plain) or changed, changed)) do
      warnings[#warnings + 1] = { message = "--set: " .. cause }
    end
  end
  return warnings
end

return starts
