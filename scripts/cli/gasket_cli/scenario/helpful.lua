-- Aims at an ally each step that names no target, if its ability names none either and only helps.
-- Scripts hide what an ability does, so it is previewed, in a fight that is never played.
local failure = require("gasket_cli.base.failure")
local json = require("gasket_cli.base.json")
local rules = require("gasket_cli.base.rules")

-- The worst and the best of luck, and then long enough for ticks.
local TRIALS = { { random = "low" }, { random = "high" }, { random = "high", seconds = 60 } }
local WARNING = '"%s" names no target and only helps, so it is aimed at the weakest ally, '
  .. 'not at an enemy; give the ability target = "ally", or the step a target'

---@type table<gasket_cli.Sources, table<string, table<string, boolean>>> by version, then by step
local verdicts = setmetatable({}, { __mode = "k" })

---@param fight gasket_cli.Fight
---@param outcome table what a preview says of one entity
---@return boolean helps
---@return boolean harms
local function weigh(fight, outcome)
  local health = fight.health.name
  local helps, harms = (outcome.changes[health] or 0) > 0, outcome.destroyed
  for _, change in pairs(outcome.changes) do
    harms = harms or type(change) == "number" and change < 0
  end
  for _, hit in ipairs(outcome.hits) do
    local sign = hit.attribute == health and -1
      or hit.attribute == fight.scenario.settings.damage and 1
    harms = harms or sign and sign * hit.raw > 0
  end
  for _, effect in ipairs(outcome.effects) do
    local definition = assert(fight.world:definition("effect", effect.name))
    helps = helps or definition.absorb ~= nil
    harms = harms or definition.blocks ~= nil or definition.cancels ~= nil
  end
  return helps, harms or false
end

---@param fight gasket_cli.Fight an understudy
---@param caster gasket.Entity
---@param team string
---@param step table
---@return boolean|nil only_helps a wounded entity of that team; nil if it cannot be cast at one
local function try_on(fight, caster, team, step)
  local target = fight.world:spawn(nil, { team = team, position = { 0, 0 } })
  local health = assert(fight.health)
  local least, most = rules.bound(health, target, "min") or 0, rules.bound(health, target, "max")
  target:set_base(health.name, math.ceil((least + (most or least + 200)) / 2))
  local helped = false
  for _, trial in ipairs(TRIALS) do
    local preview = caster:preview_ability(step.cast or step[1], {
      target = target,
      free = true,
      params = step.params,
      level = step.level,
      random = trial.random,
      seconds = trial.seconds,
    })
    if not preview then
      return nil
    elseif preview.on[target] then
      local helps, harms = weigh(fight, preview.on[target])
      if harms then
        return false
      end
      helped = helped or helps
    end
  end
  return helped
end

---@param fight gasket_cli.Fight an understudy
---@param fields table the fighter's
---@param step table
---@return boolean
local function only_helps(fight, fields, step)
  local caster = fight.world:spawn(fields.archetype, {
    level = fields.level,
    attributes = fields.attributes,
    team = "own",
    position = { 0, 0 },
  })
  caster:grant(step.cast or step[1])
  local verdict = try_on(fight, caster, "other", step)
  return verdict or verdict == nil and try_on(fight, caster, "own", step) or false
end

---Rules that cannot be tried in this way, as when they destroy a stranger, leave the step alone.
---@param open fun(): gasket_cli.Fight
---@param fields table
---@param step table
---@return boolean
local function rehearse(open, fields, step)
  local shown = print
  rawset(_G, "print", function() end)
  local ok, verdict = pcall(function()
    return only_helps(open(), fields, step)
  end)
  rawset(_G, "print", shown)
  if not ok and failure.is_interrupt(verdict) then
    error(verdict, 0)
  end
  return ok and verdict
end

---@param fight gasket_cli.Fight one that is linked, and not yet played
---@param sources gasket_cli.Sources
---@param open fun(): gasket_cli.Fight loads the same again, on a fixed seed
return function(fight, sources, open)
  local version = fight.rules_path .. "\0" .. table.concat(fight.set or {}, "\0")
  verdicts[sources] = verdicts[sources] or {}
  local known, warned = verdicts[sources][version] or {}, {}
  verdicts[sources][version] = known
  local understudy, start
  local function afresh()
    if not understudy then
      understudy = open()
      -- The real fight reports them.
      understudy.world:on("error", function() end)
      start = understudy.world:snapshot()
    end
    assert(understudy.world:rollback(start))
    return understudy
  end

  ---@return boolean is_aimed
  local function aim(entry, fighter, step)
    local name = step.cast or step[1]
    if step.target or step.when_target or step.range then
      return false
    end
    local key = ("%s\0%s\0%s\0%s"):format(
      fighter.head,
      name,
      step.level or "",
      step.params and json.encode(step.params) or ""
    )
    if known[key] == nil then
      local ability = assert(fight.world:definition("ability", name))
      known[key] = not (ability.target or ability.area) and rehearse(afresh, fighter.fields, step)
    end
    if known[key] and not warned[name] then
      warned[name], fight.weighs = true, true
      table.insert(
        fight.warnings,
        { file = entry.file, line = entry.line, message = WARNING:format(name) }
      )
    end
    step.target = known[key] and "weakest_ally" or nil
    return known[key]
  end

  for _, entry in ipairs(fight.health and fight.scenario.entries or {}) do
    local fields = entry.fields
    for index, given in ipairs(entry.kind == "fighter" and fields.plan or {}) do
      local step = type(given) == "table" and given or { given }
      fields.plan[index] = aim(entry, entry, step) and step or given
    end
    if entry.kind == "at" and fields.cast then
      aim(entry, assert(fight.by_name[fields[1]].entry), fields)
    end
  end
end
