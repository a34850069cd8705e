-- Looks through rules that load for what is probably not meant.
local check_tags = require("gasket_cli.check.tags")
local rules = require("gasket_cli.base.rules")
local scripts = require("gasket_cli.base.scripts")
local text = require("gasket_cli.base.text")

---@class gasket_cli.Inspection
---@field world gasket.World
---@field sources gasket_cli.Sources
---@field calls gasket_cli.Call[]
---@field extra_tags string[] tags that a scenario gives
---@field warnings gasket_cli.Mistake[]
local Inspection = {}
Inspection.__index = Inspection

local LINES_SEARCHED = 40

---@param place table
---@param word string
---@return integer|nil line where the word is quoted, at the definition or soon after
function Inspection:line_of(place, word)
  local number = 0
  for line in ((self.sources.texts[place.file] or "") .. "\n"):gmatch("(.-)\n") do
    number = number + 1
    if number > place.line + LINES_SEARCHED or (number > place.line and line:find("^%a")) then
      break
    elseif number >= place.line and line:find('"' .. word .. '"', 1, true) then
      return number
    end
  end
  return place.line
end

---@param place table a definition or a call
---@param message string
---@param word? string what to look for, to find the line
function Inspection:warn(place, message, word)
  self.warnings[#self.warnings + 1] = {
    file = place.file,
    line = place.kind and place.line and word and self:line_of(place, word) or place.line,
    message = (place.kind and place.kind .. ' "' .. place.name .. '": ' or "") .. message,
  }
end

local NAMING_METHODS = {
  attribute = "get base set_base add_base change landed read_source explain "
    .. "add_attribute has_attribute",
  effect = "apply hold prepare preview",
  ability = "activate can_activate grant revoke cooldown charges set_cooldown set_charges ability"
    .. " queue reduce_cooldown why_not preview_ability",
  archetype = "spawn summon",
  missile = "launch",
}

local BUILT_IN_VALUES = "cooldown cast_time global_cooldown range charges recharge_rate cost"

---What `cast:get` and `explain` take besides attributes.
---@param world gasket.World
---@return table<string, boolean>
local function value_names(world)
  local names = {}
  for name in BUILT_IN_VALUES:gmatch("%S+") do
    names[name] = true
  end
  for _, attribute in ipairs(world:definitions("attribute")) do
    names["cost." .. attribute.name] = true
  end
  for _, ability in ipairs(world:definitions("ability")) do
    for name in pairs(ability.values or {}) do
      names[name] = true
    end
  end
  return names
end

---Names in scripts, which would otherwise fail only when that line runs.
---@param inspection gasket_cli.Inspection
local function check_script_names(inspection)
  local kinds, values = {}, value_names(inspection.world)
  for kind, methods in pairs(NAMING_METHODS) do
    for method in methods:gmatch("%S+") do
      kinds[method] = kind
    end
  end
  for _, call in ipairs(inspection.calls) do
    local message = call.name
      and kinds[call.method]
      and not ((call.method == "get" or call.method == "explain") and values[call.name])
      and rules.unknown(inspection.world, kinds[call.method], call.name)
    if message then
      inspection:warn(call, message)
    end
  end
end

---@param inspection gasket_cli.Inspection
local function check_filters(inspection)
  local message =
    "once %s.source is destroyed, this filter no longer picks by it; write source = %s"
  for _, call in ipairs(inspection.calls) do
    if call.source_of then
      inspection:warn(call, message:format(call.source_of, call.source_of))
    end
  end
end

---@param inspection gasket_cli.Inspection
local function check_ticks(inspection)
  for _, effect in ipairs(inspection.world:definitions("effect")) do
    local period, duration = effect.period, effect.duration
    local constant = type(period) == "number" and type(duration) == "number"
    if constant and period > duration and not effect.tick_on_apply and not effect.stacking then
      inspection:warn(
        effect,
        ("it ends after %ss, before its first tick at %ss"):format(
          text.number(duration),
          text.number(period)
        )
      )
    end
    if period and effect.modifiers and not (effect.tick or effect.on_tick or effect.cues) then
      inspection:warn(effect, "it has a period but no tick, and its modifiers do not repeat")
    end
  end
end

---@param inspection gasket_cli.Inspection
local function check_costs(inspection)
  for _, ability in ipairs(inspection.world:definitions("ability")) do
    local cost = type(ability.cost) == "table" and ability.cost or {}
    for _, name in ipairs(text.sorted_keys(cost)) do
      local attribute, amount = inspection.world:definition("attribute", name) or {}, cost[name]
      local floor = attribute.min or 0
      local constant = type(amount) == "number"
        and type(attribute.max) == "number"
        and type(floor) == "number"
      if constant and amount > attribute.max - floor then
        inspection:warn(
          ability,
          ("it costs %s %s, but %s is at most %s"):format(
            text.number(amount),
            name,
            name,
            text.number(attribute.max)
          )
        )
      end
    end
  end
end

---@param inspection gasket_cli.Inspection
---@param fighters gasket_cli.Entry[]
local function check_bases(inspection, fighters)
  local world = inspection.world
  local function check(place, bases)
    for _, name in ipairs(text.sorted_keys(type(bases) == "table" and bases or {})) do
      local definition = type(name) == "string" and world:definition("attribute", name) or {}
      local bound = rules.passed_bound(bases[name], definition.min, definition.max)
      if bound then
        local form = "%s starts at %.12g, but its %s is %.12g"
        inspection:warn(place, form:format(name, bases[name], bound, definition[bound]))
      end
    end
  end
  for _, attribute in ipairs(world:definitions("attribute")) do
    check(attribute, { [attribute.name] = attribute.base })
  end
  for _, archetype in ipairs(world:definitions("archetype")) do
    check(archetype, archetype.attributes)
  end
  for _, entry in ipairs(fighters) do
    local place = { kind = entry.kind, name = entry.head, file = entry.file, line = entry.line }
    check(place, entry.fields.attributes)
  end
end

---@param world gasket.World
---@param sources gasket_cli.Sources
---@param extra_tags string[]
---@param fighters? gasket_cli.Entry[] a scenario's
---@return gasket_cli.Mistake[] warnings
return function(world, sources, extra_tags, fighters)
  local inspection = setmetatable(
    { world = world, sources = sources, calls = {}, extra_tags = extra_tags, warnings = {} },
    Inspection
  )
  for _, path in ipairs(text.sorted_keys(sources.texts)) do
    local held = sources:scripts(path)
    for _, name in ipairs(text.sorted_keys(held)) do
      scripts.find_calls(inspection.calls, name, held[name])
    end
  end
  check_script_names(inspection)
  check_filters(inspection)
  check_tags(inspection)
  check_ticks(inspection)
  check_costs(inspection)
  check_bases(inspection, fighters or {})
  return inspection.warnings
end
