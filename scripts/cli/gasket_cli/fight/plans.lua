-- One look of a fighter at its plan.
local actions = require("gasket_cli.fight.actions")
local default_target = require("gasket_cli.scenario.default_target")
local guard = require("gasket_cli.scenario.guard")
local idleness = require("gasket_cli.fight.idleness")
local methods = require("gasket_cli.fight.methods")
local targets = require("gasket_cli.fight.targets")
local walking = require("gasket_cli.fight.walking")

---What a fighter remembers between looks. A round is one span of `think`.
---@class gasket_cli.Mind
---@field since integer when it joins
---@field think integer
---@field steps? gasket_cli.Step[]
---@field now? integer the time of the latest look, which the next five are about
---@field round? integer
---@field enemy? gasket.Entity
---@field heading? boolean whether it has chosen where to walk
---@field restless? boolean whether time alone may change what it found
---@field cooling? number the seconds until the first of the cooldowns that it met ends
---@field booked? integer the time of its next look by `think`
---@field alarm? integer the same for a cooldown
---@field idle_from? number in seconds, while it is idle
---@field is_judged? boolean whether its idleness is up to date with its steps' refusals
---@field paused_until? number in seconds: the end of its global cooldown

---@class gasket_cli.Step
---@field fields table as the scenario has them
---@field name string of the ability
---@field aim string|function
---@field is_fickle boolean whether time alone may change its aim
---@field asks? function its `when`, if that is one
---@field options table for the activation
---@field unaimed? table the same with no target
---@field has_hook boolean whether the ability has a `can_activate`
---@field has_pause boolean whether it has a `global_cooldown`
---@field is_sound? boolean whether the world has accepted its options, so asking cannot raise
---@field noted table<string, boolean> the refusals counted since it was last used
---@field refused? string why, if the rules were asked at the latest look and said no
---@field rolled_in? integer a round
---@field lucky? boolean
---@field used_at? integer
---@field cast? gasket.Cast its latest
---@field spent_in? integer the round in which it was used, if nothing has held it back since

local plans = {}

local can_activate, cooldown, valid = methods.can_activate, methods.cooldown, methods.valid

-- Refusals that only a timer or someone's action can lift.
local STEADY = { active = true, blocked = true, cooldown = true, not_granted = true }

---@param fight gasket_cli.Fight
---@param plan table
---@return gasket_cli.Step[]
local function steps_of(fight, plan)
  local steps = {}
  for index, step in ipairs(plan) do
    local fields = type(step) == "string" and { step } or step
    local ability = fight.recorder:definition("ability", fields[1])
    local aim = fields.target or default_target(ability, fields)
    steps[index] = {
      name = fields[1],
      has_hook = ability.can_activate ~= nil,
      has_pause = ability.global_cooldown ~= nil,
      fields = fields,
      aim = aim,
      is_fickle = type(aim) == "function" or aim == "random_enemy" or aim == "random_ally",
      asks = type(fields.when) == "function" and fields.when or nil,
      options = { params = fields.params, level = fields.level },
      unaimed = (fields.params or fields.level)
        and { params = fields.params, level = fields.level },
      is_sound = not (fields.params or type(fields.target) == "function"),
      noted = {},
    }
  end
  return steps
end

---@param fight gasket_cli.Fight
---@param me gasket.Entity
---@param step gasket_cli.Step
---@return number gap the most that may be between their bodies
local function range_of(fight, me, step)
  local name = step.name
  local range = assert(me:ability(name, step.options)).range or math.huge
  if fight.recorder:definition("ability", name).target == "point" then
    range = range - step.options.target.radius
  end
  return math.min(range, step.fields.range or math.huge)
end

---Aims a step, and asks the scenario's own conditions.
---@param fight gasket_cli.Fight
---@param fighter gasket_cli.Actor
---@param mind gasket_cli.Mind
---@param step gasket_cli.Step
---@return boolean
local function is_wanted(fight, fighter, mind, step)
  local fields, aim, me = step.fields, step.aim, fighter.entity --[[@as gasket.Entity]]
  local target = aim == "enemy" and mind.enemy or targets.pick(fight, fighter.entry, aim, fighter)
  mind.enemy = aim == "enemy" and target or mind.enemy
  step.options.target = target
  if step.is_fickle then
    mind.restless = true
  end
  -- A lone team has no enemy to wait for: its default steps go without a target.
  if not target and (fields.target or #fight.teams > 1) then
    return false
  elseif fields.when_target or step.asks then
    fight.attention:watch(fighter, target)
  end
  if fields.when_target and not (target and target:has(fields.when_target)) then
    return false
  elseif step.asks then
    mind.restless = true
    return not not guard.call(fighter.entry, step.asks, me, target)
  end
  return fields.when == nil or me:has(fields.when)
end

---Asks the rules, and heads for a target that is only out of range.
---@param fight gasket_cli.Fight
---@param fighter gasket_cli.Actor
---@param mind gasket_cli.Mind
---@param step gasket_cli.Step
---@return boolean
local function is_allowed(fight, fighter, mind, step)
  local fields, options, me = step.fields, step.options, fighter.entity --[[@as gasket.Entity]]
  local target = options.target
  local allowed, reason, reasons = can_activate(me, step.name, options)
  step.is_sound = step.is_sound or type(step.aim) == "string"
  local too_far = reason == "range" and #reasons == 1
    or (allowed and fields.range and target and walking.gap(me, target) > fields.range)
  if allowed and not too_far then
    return true
  elseif too_far and fighter.legs and not mind.heading and target and target:position() then
    fighter.legs.goal, fighter.legs.range = target, range_of(fight, me, step)
    mind.heading = true
  end
  local cause = reason or "range"
  step.refused = cause
  if not STEADY[cause] then
    mind.restless = true
    fight.attention:watch(fighter, target)
  end
  if cause == "cooldown" then
    fight.attention:await_cooldown(fighter, step.name, options)
  elseif cause ~= "active" and not (step.noted[cause] or STEADY[cause] and step.used_at) then
    step.noted[cause] = true
    actions.note_refusal(fight, fighter, step.name, cause, options)
  end
  return false
end

---A roll stands for its whole round. If it counted only at the round's first instant, a later step
---would always win the moment at which a cast ends.
---@param fight gasket_cli.Fight
---@param mind gasket_cli.Mind
---@param step gasket_cli.Step
---@return boolean
local function is_lucky(fight, mind, step)
  if not step.fields.chance then
    return true
  elseif step.rolled_in ~= mind.round then
    step.rolled_in, step.lucky = mind.round, fight.world:random() < step.fields.chance
  end
  mind.restless = true
  return step.lucky == true
end

---@param fight gasket_cli.Fight
---@param fighter gasket_cli.Actor
---@return boolean acted
local function look(fight, fighter)
  local fields, me = fighter.entry.fields, fighter.entity --[[@as gasket.Entity]]
  local mind = fighter.mind --[[@as gasket_cli.Mind]]
  local steps = mind.steps or steps_of(fight, fields.plan or {})
  mind.steps, mind.is_judged = steps, false
  if fields.keep_distance then
    mind.enemy = fight.scouts:nearest(me, "enemy")
    fighter.legs.threat = mind.enemy
  end
  for index = 1, #steps do
    local step = steps[index]
    step.refused = nil
    if not (is_wanted(fight, fighter, mind, step) and is_allowed(fight, fighter, mind, step)) then
      step.spent_in = nil
    elseif step.spent_in == mind.round or step.used_at == mind.now then
      -- Nothing in the rules paces it, so `think` does.
      step.spent_in, mind.restless = mind.round, true
      idleness.set(fight, fighter, false)
      return false
    elseif is_lucky(fight, mind, step) then
      actions.face(me, step.options.target)
      local cast = me:activate(step.name, step.options)
      if cast then
        step.cast = cast ~= true and cast or nil
        step.spent_in, step.used_at = mind.round, mind.now
        step.noted = next(step.noted) and {} or step.noted
        idleness.act(fight, fighter, step)
        return true
      end
      mind.restless = true
    end
  end
  idleness.judge(fight, fighter)
  return false
end

---@param me gasket.Entity
---@param step gasket_cli.Step
---@return string|nil reason one that holds whatever it is aimed at
local function steady_refusal(me, step)
  local target = step.options.target
  -- A hook is asked only about a target that the step's conditions have just passed.
  if step.has_hook or not (target and step.is_sound and valid(target)) then
    return nil
  end
  if step.refused == "active" and step.cast and step.cast:valid() then
    return "active"
  end
  local _, reason = can_activate(me, step.name, step.options)
  return STEADY[reason] and reason or nil
end

---Whether every step is held back whatever it is aimed at, which is far cheaper to ask than a look.
---@param fight gasket_cli.Fight
---@param fighter gasket_cli.Actor
---@param now number in seconds
---@return boolean
function plans.is_stuck(fight, fighter, now)
  local mind, me = fighter.mind, fighter.entity --[[@as gasket.Entity]]
  local steps = mind and mind.steps
  if not (mind and steps) or fighter.legs then
    return false
  end
  -- In a global cooldown nobody is idle, so no other reason matters, and words for them are costly.
  local is_paused = now < (mind.paused_until or 0)
  for index = 1, #steps do
    local step = steps[index]
    local is_waiting = is_paused and step.has_pause and step.refused == "cooldown"
    if not (is_waiting and cooldown(me, step.name) > 0) then
      local reason = steady_refusal(me, step)
      if not reason then
        return false
      end
      step.spent_in = nil
      if reason ~= step.refused then
        step.refused, mind.is_judged = reason, false
      end
    end
  end
  if not mind.is_judged then
    idleness.judge(fight, fighter)
  end
  return true
end

---Uses the first step that can be used now, and heads for the first that is only out of range.
---@param fight gasket_cli.Fight
---@param fighter gasket_cli.Actor
---@param now integer
---@return boolean acted
function plans.look(fight, fighter, now)
  local mind = fighter.mind --[[@as gasket_cli.Mind]]
  mind.now, mind.round = now, math.floor((now - mind.since) / mind.think)
  mind.enemy, mind.heading, mind.cooling, mind.restless = nil, nil, nil, fighter.legs ~= nil
  return guard.blame(fighter.entry, look, fight, fighter)
end

return plans
