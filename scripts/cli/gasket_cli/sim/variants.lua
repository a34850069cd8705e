-- A variant is a scenario with something changed. It is plain data, so workers can be sent it.
local failure = require("gasket_cli.base.failure")
local new_fight = require("gasket_cli.fight.fight")
local overrides = require("gasket_cli.base.overrides")
local target_words = require("gasket_cli.scenario.target_words")

local variants = {}

---@class gasket_cli.Entrant
---@field name string an archetype's
---@field model? string the fighter whose plan it follows
---@field plan? string[] or else its own

---@class gasket_cli.Variant
---@field name? string
---@field rules? string another rule file
---@field set? string[] as for --set, and after it
---@field origin? string what messages call the place that `set` came from
---@field effects? { fighter: string, name: string }[] more for fighters to enter with
---@field pair? gasket_cli.Entrant[] two to take the place of the fighters
---@field starts? table[] where those two stand
---@field hindrances? string[] what keeps its `set` from counting in full
---@field against? integer[] earlier variants to set it beside, seed by seed
---@field compared? string[] the measures to do that for

---@param fields table
---@return table copy since fighters may share the original
local function copy_of(fields)
  local copy = {}
  for key, value in pairs(fields) do
    copy[key] = value
  end
  return copy
end

---@param scenario gasket_cli.Scenario
---@param effects { fighter: string, name: string }[]
local function add_effects(scenario, effects)
  for _, effect in ipairs(effects) do
    for _, entry in ipairs(scenario:all("fighter")) do
      if entry.head == effect.fighter then
        entry.fields = copy_of(entry.fields)
        entry.fields.effects = copy_of(entry.fields.effects or {})
        table.insert(entry.fields.effects, effect.name)
      end
    end
  end
end

---@param plan table
---@return table plan without targets that name fighters
local function unaimed(plan)
  local steps = {}
  for index, step in ipairs(plan) do
    steps[index] = type(step) == "table" and copy_of(step) or { step }
    if type(steps[index].target) == "string" and not target_words[steps[index].target] then
      steps[index].target = nil
    end
  end
  return steps
end

---Leaves a scenario its settings, and two archetypes who change places with each seed.
---@param scenario gasket_cli.Scenario
---@param pair gasket_cli.Entrant[]
---@param starts table[]
---@param seed integer
local function pair_off(scenario, pair, starts, seed)
  local models = {}
  for _, entry in ipairs(scenario:all("fighter")) do
    models[entry.head] = entry
  end
  scenario.entries, scenario.settings.ends_when = { scenario.header }, nil
  for seat = 1, 2 do
    local entrant = pair[(seat + seed) % 2 + 1]
    local model = models[entrant.model] or scenario.header
    local fields = entrant.model and model.fields or {}
    scenario.entries[seat + 1] = {
      kind = "fighter",
      head = entrant.name,
      file = model.file,
      line = model.line,
      fields = {
        archetype = entrant.name,
        team = entrant.name,
        position = starts[seat] or starts[1],
        plan = unaimed(entrant.plan or fields.plan),
        abilities = fields.abilities,
        think = fields.think,
        speed = fields.speed,
        keep_distance = fields.keep_distance,
      },
    }
  end
end

---@param work gasket_cli.Work
---@param variant gasket_cli.Variant
---@param seed integer|nil
---@return gasket_cli.Fight unplayed
function variants.fight(work, variant, seed)
  local options, set = work.options, {}
  for index, override in ipairs(options.set) do
    set[index] = override
  end
  for _, typed in ipairs(variant.set or {}) do
    set[#set + 1] = assert(overrides.parse(typed))
    set[#set].origin = variant.origin
  end
  return new_fight(options.scenario, work.sources, {
    seed = seed,
    rules = variant.rules or options.rules,
    set = set,
    loaded = work.loaded,
    edit = function(scenario)
      add_effects(scenario, variant.effects or {})
      if variant.pair then
        pair_off(scenario, variant.pair, variant.starts or {}, seed or 0)
      end
    end,
  })
end

---Calls a function, and names the variant in its failure.
---@param variant gasket_cli.Variant
---@param fn fun(): any
---@return any
function variants.attempt(variant, fn)
  local result, problem = failure.catch(fn)
  if problem then
    table.insert(problem.mistakes, { message = ('in the variant "%s"'):format(variant.name) })
    error(problem, 0)
  end
  return result
end

return variants
